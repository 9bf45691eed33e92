package kube

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	metav1validation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/crdwright/crdwright/internal/api/schema"
)

// A ConversionRefusal is a reason for which the server rejects the answer of a conversion webhook, and fails the request.
type ConversionRefusal struct {
	Path   schema.Path
	Detail string
}

// ReceiveConverted does what the server does with an object that a conversion webhook returns. The object must have the
// wanted apiVersion, the kind, name, namespace and uid of the original, and valid labels and annotations. All its other
// metadata is replaced by the original's. Whatever is refused is replaced too, so that a caller can go on with the result.
func ReceiveConverted(original, converted map[string]any, apiVersion string) (received map[string]any, refusals []ConversionRefusal) {
	before, after := unstructured.Unstructured{Object: original}, unstructured.Unstructured{Object: converted}
	inMetadata := func(name string) schema.Path { return schema.Path{schema.Key("metadata"), schema.Key(name)} }
	for _, c := range []struct {
		path      schema.Path
		want, got string
	}{
		{schema.Path{schema.Key("apiVersion")}, apiVersion, after.GetAPIVersion()},
		{schema.Path{schema.Key("kind")}, before.GetKind(), after.GetKind()},
		{inMetadata("name"), before.GetName(), after.GetName()},
		{inMetadata("namespace"), before.GetNamespace(), after.GetNamespace()},
		{inMetadata("uid"), string(before.GetUID()), string(after.GetUID())},
	} {
		if c.got != c.want {
			detail := fmt.Sprintf("%s must be %q, but is %q", strings.TrimPrefix(c.path.String(), "."), c.want, c.got)
			refusals = append(refusals, ConversionRefusal{c.path, detail})
		}
	}
	metadata := map[string]any{}
	if kept, ok := original["metadata"].(map[string]any); ok {
		maps.Copy(metadata, kept)
	}
	returned, _ := converted["metadata"].(map[string]any)
	for _, c := range []struct {
		name      string
		was, is   map[string]string
		validator func(map[string]string, *field.Path) field.ErrorList
	}{
		{"labels", before.GetLabels(), after.GetLabels(), metav1validation.ValidateLabels},
		{"annotations", before.GetAnnotations(), after.GetAnnotations(), validation.ValidateAnnotations},
	} {
		if maps.Equal(c.was, c.is) {
			continue
		}
		var reasons []string
		for _, err := range c.validator(c.is, field.NewPath("metadata", c.name)) {
			reasons = append(reasons, err.Error())
		}
		switch {
		case len(reasons) > 0:
			// The errors come in the order of a map.
			refusals = append(refusals, ConversionRefusal{inMetadata(c.name), slices.Min(reasons)})
		case len(c.is) == 0:
			delete(metadata, c.name)
		default:
			metadata[c.name] = returned[c.name]
		}
	}
	received = maps.Clone(converted)
	received["apiVersion"], received["kind"], received["metadata"] = apiVersion, before.GetKind(), metadata
	return received, refusals
}

// SameQuantity reports whether two texts are spellings of one quantity, as 1Ki and 1024 are.
func SameQuantity(a, b string) bool {
	if stalls(a) || stalls(b) {
		return false
	}
	x, errA := resource.ParseQuantity(a)
	y, errB := resource.ParseQuantity(b)
	return errA == nil && errB == nil && x.Cmp(y) == 0
}
