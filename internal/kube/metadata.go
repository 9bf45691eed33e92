package kube

import (
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// A NameRule says which names the objects of a kind may have.
type NameRule uint8

// The rules. PathSegment holds for every kind.
const (
	PathSegment NameRule = iota
	DNSSubdomain
	DNSLabel
)

var nameRules = [...]validation.ValidateNameFunc{
	PathSegment:  func(name string, _ bool) []string { return content.IsPathSegmentName(name) },
	DNSSubdomain: validation.NameIsDNSSubdomain,
	DNSLabel:     validation.NameIsDNSLabel,
}

// CheckMetadata validates the name, namespace, labels, annotations and finalizers of an object of any kind.
// They must be of the right JSON types.
func CheckMetadata(object jsonval.Value, namespaced bool, names NameRule) (problems []Problem) {
	m := object.Lookup("metadata")
	texts := func(key string) map[string]string {
		entries := map[string]string{}
		for _, e := range m.Lookup(key).Members {
			entries[e.Key] = e.Value.Text
		}
		return entries
	}
	meta := &metav1.ObjectMeta{
		Name: m.Lookup("name").Text, GenerateName: m.Lookup("generateName").Text, Namespace: m.Lookup("namespace").Text,
		Labels: texts("labels"), Annotations: texts("annotations"), Finalizers: m.Lookup("finalizers").Strings(),
	}
	fillMetadata(meta, namespaced)
	for _, err := range validation.ValidateObjectMeta(meta, namespaced, nameRules[names], field.NewPath("metadata")) {
		problems = append(problems, problemOf(err, map[string]any{"metadata": Unstructured(m)}))
	}
	return inOrder(problems)
}
