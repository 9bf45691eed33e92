// Package v1 has the types that crdwright closes and the poison module lacks, and known types in odd places.
// +groupName=known.example.test
package v1

import (
	"encoding/json"
	"net"
	"net/netip"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// +kubebuilder:object:root=true
type Known struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec KnownSpec `json:"spec"`
}

type (
	Size    = resource.Quantity
	Port    uint16
	Blob    []byte
	Timeout struct {
		metav1.Duration `json:",inline"`
	}
	Bounded[T any] struct {
		Least T `json:"least"`
	}
)

type KnownSpec struct {
	Prefix netip.Prefix               `json:"prefix"`
	Object *unstructured.Unstructured `json:"object,omitempty"`
	// +kubebuilder:validation:EmbeddedResource
	Embedded *unstructured.Unstructured `json:"embedded,omitempty"`
	// +kubebuilder:validation:EmbeddedResource
	Raw    runtime.RawExtension `json:"raw,omitzero"`
	Fields *metav1.FieldsV1     `json:"fields,omitempty"`
	Any    any                  `json:"any,omitempty"`

	QuotedInt8    int8        `json:"quotedInt8,string"`
	QuotedUint64  uint64      `json:"quotedUint64,string"`
	QuotedFloat32 float32     `json:"quotedFloat32,string"`
	QuotedFloat64 float64     `json:"quotedFloat64,string"`
	QuotedString  string      `json:"quotedString,string"`
	QuotedNumber  json.Number `json:"quotedNumber,string"`

	Sizes     map[string][]*Size              `json:"sizes,omitempty"`
	Ports     []Port                          `json:"ports,omitempty"`
	Blobs     []Blob                          `json:"blobs,omitempty"`
	Times     map[string]time.Time            `json:"times,omitempty"`
	Hosts     []net.IP                        `json:"hosts,omitempty"`
	Values    map[string]apiextensionsv1.JSON `json:"values,omitempty"`
	Timeout   Timeout                         `json:"timeout"`
	Bounded   Bounded[intstr.IntOrString]     `json:"bounded"`
	Uint      uint                            `json:"uint"`
	Pointer   uintptr                         `json:"pointer"`
	Character rune                            `json:"character"`

	// +kubebuilder:validation:Pattern=`^[0-9a-z.]+$`
	OwnPattern metav1.Duration `json:"ownPattern"`
	// +kubebuilder:validation:Format=duration
	OwnFormat metav1.Duration `json:"ownFormat"`
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:Format=date-time
	Restated metav1.Time `json:"restated"`
	// +kubebuilder:validation:Maximum=1000
	Wide uint8 `json:"wide"`
	// +nullable
	Nullable *metav1.MicroTime `json:"nullable"`
	// +kubebuilder:validation:XIntOrString
	Amount resource.Quantity `json:"amount"`
}
