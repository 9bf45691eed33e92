// Package knowntype names the Go types whose JSON encoding crdwright knows, and describes what their decoders accept.
package knowntype

import "strings"

// The known types, as "import/path.Name".
const (
	metav1 = "k8s.io/apimachinery/pkg/apis/meta/v1."

	Quantity     = "k8s.io/apimachinery/pkg/api/resource.Quantity"
	IntOrString  = "k8s.io/apimachinery/pkg/util/intstr.IntOrString"
	Duration     = metav1 + "Duration"
	Time         = metav1 + "Time"
	MicroTime    = metav1 + "MicroTime"
	ObjectMeta   = metav1 + "ObjectMeta"
	TypeMeta     = metav1 + "TypeMeta"
	ListMeta     = metav1 + "ListMeta"
	FieldsV1     = metav1 + "FieldsV1"
	Unstructured = "k8s.io/apimachinery/pkg/apis/meta/v1/unstructured.Unstructured"
	RawExtension = "k8s.io/apimachinery/pkg/runtime.RawExtension"
	JSON         = "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1.JSON"
	JSONBeta     = "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1beta1.JSON"
	RawMessage   = "encoding/json.RawMessage"
	JSONNumber   = "encoding/json.Number"
	JSONValue    = "encoding/json/jsontext.Value"
	BigInt       = "math/big.Int"
	GoTime       = "time.Time"
	IP           = "net.IP"
	Addr         = "net/netip.Addr"
	Prefix       = "net/netip.Prefix"
	// Bytes stands for every slice that is written as base64.
	Bytes = "[]byte"
)

// Kubernetes 1.38 moved the types of CRDs to a module of their own, and left aliases behind.
const (
	extensionsBefore = "k8s.io/apiextensions-apiserver/"
	extensionsMoved  = "k8s.io/apiextensions-api/"

	MovedJSON     = extensionsMoved + "pkg/apis/apiextensions/v1.JSON"
	MovedJSONBeta = extensionsMoved + "pkg/apis/apiextensions/v1beta1.JSON"
)

// Canonical returns an import path, or an "import/path.Name", as it was before Kubernetes moved the package.
// OpenAPI keeps to that name too. Any other is returned as it is.
func Canonical(name string) string {
	if rest, ok := strings.CutPrefix(name, extensionsMoved); ok {
		return extensionsBefore + rest
	}
	return name
}

// IsMoved reports whether a name is one that Kubernetes has given a package by moving it.
func IsMoved(name string) bool { return Canonical(name) != name }
