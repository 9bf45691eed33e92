package kube

import (
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apiserver/pkg/cel/common"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	openapivalidate "k8s.io/kube-openapi/pkg/validation/validate"
)

// A gatherer runs the server's validator of a schema in linear time. Left to itself,
// that compares each error with all before it, at every level on the way up.
type gatherer struct {
	schema *spec.Schema
	// pair is the value beside its old one, or nil. The errors of a value that has not changed are excused.
	pair *common.CorrelatedObject
}

// Validate implements validation.SchemaCreateValidator.
func (g gatherer) Validate(value any, _ ...validation.ValidationOption) *openapivalidate.Result {
	var all openapivalidate.Result
	newPart(g.schema, "", g.pair, &all.Errors).Validate(value)
	return &all
}

// A gatheringValidator validates one value, and adds its errors to those of the whole in place of returning them.
type gatheringValidator struct {
	*openapivalidate.SchemaValidator
	pair *common.CorrelatedObject
	all  *[]error
	// scalars validates all items of a list of scalars, since to make a validator takes longer than to run it.
	scalars *openapivalidate.SchemaValidator
}

func newPart(s *spec.Schema, path string, pair *common.CorrelatedObject, all *[]error) *gatheringValidator {
	p := &gatheringValidator{pair: pair, all: all}
	p.SchemaValidator = openapivalidate.NewSchemaValidator(s, nil, path, strfmt.Default, func(o *openapivalidate.SchemaValidatorOptions) {
		o.NewValidatorForField, o.NewValidatorForIndex = p.field, p.item
	})
	return p
}

func (p *gatheringValidator) field(name string, s *spec.Schema, _ any, path string, _ strfmt.Registry, _ ...openapivalidate.Option) openapivalidate.ValueValidator {
	if p.Path == "" && (name == "apiVersion" || name == "kind") {
		return newPart(s, path, nil, p.all)
	}
	return newPart(s, path, p.pair.Key(name), p.all)
}

func (p *gatheringValidator) item(i int, s *spec.Schema, _ any, path string, _ strfmt.Registry, _ ...openapivalidate.Option) openapivalidate.ValueValidator {
	exact := func() *gatheringValidator { return newPart(s, path, p.pair.Index(i), p.all) }
	if i == 0 || len(s.Type) == 0 || s.Type.Contains("object") || s.Type.Contains("array") {
		return exact()
	}
	if p.scalars == nil || p.scalars.Schema != s {
		p.scalars = openapivalidate.NewSchemaValidator(s, nil, p.Path, strfmt.Default)
	}
	return scalarItem{p.scalars, exact}
}

// A scalarItem is validated by the validator that its list shares, and again under its own path only if it has an error.
type scalarItem struct {
	*openapivalidate.SchemaValidator
	exact func() *gatheringValidator
}

// SetPath implements openapivalidate.ValueValidator. The shared validator's path is never shown.
func (scalarItem) SetPath(string) {}

// Validate implements openapivalidate.ValueValidator.
func (s scalarItem) Validate(value any) *openapivalidate.Result {
	if s.SchemaValidator.Validate(value).IsValid() {
		return nil
	}
	return s.exact().Validate(value)
}

// Validate implements openapivalidate.ValueValidator.
func (p *gatheringValidator) Validate(value any) *openapivalidate.Result {
	before := len(*p.all)
	own := p.SchemaValidator.Validate(value).Errors
	*p.all = append(*p.all, own...)
	if len(*p.all) > before && p.pair.CachedDeepEqual() {
		*p.all = (*p.all)[:before]
	}
	return nil
}
