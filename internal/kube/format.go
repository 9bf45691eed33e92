package kube

import (
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/kube-openapi/pkg/validation/spec"
)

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
