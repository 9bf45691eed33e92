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
	return newPart(s, path, p.pair.Index(i), p.all)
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
