package marker

import (
	"context"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/operation"
	"k8s.io/apimachinery/pkg/api/validate"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

func TestTagFormatsAgreeWithKubernetes(t *testing.T) {
	checks := map[string]func(context.Context, operation.Operation, *field.Path, *string, *string) field.ErrorList{
		"k8s-short-name": validate.ShortName[string], "k8s-long-name": validate.LongName[string],
		"k8s-long-name-caseless": validate.LongNameCaseless[string], //nolint:staticcheck // The tag still exists.
		"k8s-label-key":          validate.LabelKey[string], "k8s-prefixed-label-key": validate.PrefixedLabelKey[string],
		"k8s-label-value": validate.LabelValue[string], "k8s-path-segment-name": validate.PathSegmentName[string],
		"k8s-uuid": validate.UUID[string], "k8s-resource-pool-name": validate.ResourcePoolName[string],
		"k8s-resource-fully-qualified-name": validate.ResourceFullyQualifiedName[string],
		"k8s-extended-resource-name":        validate.ExtendedResourceName[string],
	}
	pieces := []string{"a", "a", "a", "Z", "1", "-", "_", ".", ".", "/", "/", "%", "é", "01234567-89ab-cdef-0123-456789abcdef"}
	for _, length := range []int{32, 63, 244, 253} {
		pieces = append(pieces, strings.Repeat("a", length))
	}
	for name, format := range TagFormats {
		var patterns []*regexp.Regexp
		for _, pattern := range format.Patterns {
			patterns = append(patterns, regexp.MustCompile(pattern))
		}
		r, valid := rand.New(rand.NewPCG(1, 2)), 0
		for range 10000 {
			text := ""
			for range r.IntN(6) {
				text += pieces[r.IntN(len(pieces))]
			}
			// Kubernetes checks nothing of a name with two slashes, which its own message rules out.
			if name == "k8s-resource-fully-qualified-name" && strings.Count(text, "/") > 1 {
				continue
			}
			want := len(checks[name](t.Context(), operation.Operation{}, nil, &text, nil)) == 0
			got := (format.MaxLength == 0 || int64(len(text)) <= format.MaxLength) &&
				!slices.ContainsFunc(patterns, func(p *regexp.Regexp) bool { return !p.MatchString(text) })
			if got != want {
				t.Fatalf("%s: %q is admitted: %v, but valid in Kubernetes: %v", name, text, got, want)
			}
			if want {
				valid++
			}
		}
		if valid == 0 {
			t.Errorf("%s: no valid string was drawn", name)
		}
	}
}
