package rust

import (
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/api/schema"
)

// The paths of external types. The crate's root exports them.
const (
	valuePath        = "crate::Value"
	quantityPath     = "crate::Quantity"
	rawExtensionPath = "crate::RawExtension"
	intOrStringPath  = "crate::IntOrString"
	dateTimePath     = "crate::DateTime"
	durationPath     = "crate::Duration"
	bytesPath        = "crate::ByteString"
	metaPath         = "crate::meta::"
	objectMetaPath   = metaPath + "ObjectMeta"
	conditionPath    = metaPath + "Condition"
	selectorPath     = metaPath + "LabelSelector"
)

func named(path string) *typ { return &typ{path: path} }

// knownPath returns the external type for a Go type or a definition, or "". The runtime implements Field for each.
func knownPath(name string) string {
	switch knowntype.Canonical(name) {
	case knowntype.GoTime:
		return dateTimePath
	case knowntype.JSON, knowntype.JSONBeta, knowntype.RawMessage:
		return valuePath
	}
	rest, ok := strings.CutPrefix(name, apimachinery)
	if !ok {
		if rest, ok = strings.CutPrefix(name, "k8s.io/apimachinery/"); !ok {
			return ""
		}
	}
	switch rest = strings.ReplaceAll(rest, "/", "."); rest {
	case "pkg.api.resource.Quantity":
		return quantityPath
	case "pkg.util.intstr.IntOrString":
		return intOrStringPath
	case "pkg.runtime.RawExtension":
		return rawExtensionPath
	}
	switch local, _ := strings.CutPrefix(rest, "pkg.apis.meta.v1."); local {
	case "Duration":
		return durationPath
	case "Condition", "DeleteOptions", "FieldSelectorRequirement", "LabelSelector", "LabelSelectorRequirement",
		"ListMeta", "MicroTime", "ObjectMeta", "OwnerReference", "Status", "Time":
		return metaPath + local
	}
	return ""
}

// hasZero reports whether a type has a value that can stand for a missing one. Go writes its zero time as null.
func hasZero(t *typ) bool {
	return !slices.Contains([]string{metaPath + "Time", metaPath + "MicroTime", dateTimePath, conditionPath}, t.path)
}

// knownScalar returns the external type of a schema that is not a container, or "".
func knownScalar(n *schema.Node) string {
	switch known := n.KnownType(); {
	case known == knowntype.Time:
		// metav1.Time and time.Time have one schema, and write different numbers of digits.
		return dateTimePath
	case known == knowntype.Bytes:
		return bytesPath
	case n.Format == "int-or-string":
		return intOrStringPath
	case n.Type == schema.String && n.Format == "duration":
		return durationPath
	default:
		return knownPath(known)
	}
}

// knownShape returns the type of apimachinery that an object without a name has the shape of, or "".
func knownShape(n *schema.Node) string {
	switch {
	case isCondition(n):
		return conditionPath
	case hasShape(n, "matchExpressions:array matchLabels:object") &&
		hasShape(n.Property("matchExpressions").Items, "key:string! operator:string! values:array") &&
		isString(n.Property("matchExpressions").Items.Property("values").Items) && isString(n.Property("matchLabels").AdditionalProperties):
		return selectorPath
	}
	return ""
}

// isCondition reports whether an object has the shape of metav1.Condition. Its message is required before Kubernetes 1.38.
// Since then it is optional, with the default "" where the generator reads +default. k8s-openapi writes a missing message as "",
// so an optional one must admit that.
func isCondition(n *schema.Node) bool {
	const others = " observedGeneration:integer reason:string! status:string! type:string!"
	hasMessage := func(form string) bool { return hasShape(n, "lastTransitionTime:string! message:string"+form+others) }
	if !slices.ContainsFunc([]string{"!", "", `=""`, `=""!`}, hasMessage) {
		return false
	}
	message := n.Property("message").Flattened()
	admitsEmpty := (message.MinLength == nil || *message.MinLength == 0) && message.Pattern == "" && message.Enum == nil
	return n.Property("lastTransitionTime").Format == "date-time" && (admitsEmpty || n.Requires("message"))
}

func isString(n *schema.Node) bool { return n != nil && n.Type == schema.String && !n.Nullable }

// hasShape compares the properties of an object with a list of name:type, in which ! marks those that are required,
// and = gives a default in JSON.
func hasShape(n *schema.Node, shape string) bool {
	if n == nil || len(n.Properties) != strings.Count(shape, ":") || n.PreserveUnknownFields || isMap(n) {
		return false
	}
	for i, want := range strings.Fields(shape) {
		p := n.Properties[i]
		got := p.Name + ":" + p.Schema.Type
		if p.Schema.Default != nil {
			got += "=" + p.Schema.Default.String()
		}
		if n.Requires(p.Name) {
			got += "!"
		}
		if got != want || p.Schema.Nullable {
			return false
		}
	}
	return true
}
