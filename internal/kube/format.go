package kube

import (
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/kube-openapi/pkg/validation/spec"
)

// twiceInteger is the type of an integer on a server that lets a near-integer such as 1.0000000001 pass.
// The linked library refuses those only under a schema that has exactly one type.
const twiceInteger = "integer,integer"

// dropNewerChecks removes from a schema what makes the linked library stricter than the server.
func (v Version) dropNewerChecks(s *spec.Schema) error {
	if v.Before(numberFormatsSince) && slices.Equal(s.Type, []string{"integer"}) {
		s.Type = strings.Split(twiceInteger, ",")
	}
	return v.stripFormat(s)
}

// stripFormat removes a format that the server does not check.
func (v Version) stripFormat(s *spec.Schema) error {
	strip := validation.StripUnsupportedFormatsPostProcessorForVersion(v.compatibility())
	if s.Format == "" || !v.Before(numberFormatsSince) {
		return strip(s)
	}
	// These servers know only the formats of strings, and keep them on any type.
	untyped := spec.Schema{SchemaProps: spec.SchemaProps{Format: s.Format}}
	err := strip(&untyped)
	s.Format = untyped.Format
	return err
}

// FormatSince returns the first version that checks a format on a type of schema, and false if none does.
func FormatSince(schemaType, format string) (Version, bool) {
	checks := func(v Version) bool {
		s := spec.Schema{SchemaProps: spec.SchemaProps{Type: []string{schemaType}, Format: format}}
		return v.stripFormat(&s) == nil && s.Format != ""
	}
	if !checks(Newest) {
		return 0, false
	}
	v := Oldest
	for !checks(v) {
		v++
	}
	return v, true
}
