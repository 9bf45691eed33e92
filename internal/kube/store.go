package kube

import (
	"errors"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	openapierrors "k8s.io/kube-openapi/pkg/validation/errors"

	"github.com/crdwright/crdwright/internal/api/schema"
)

// Store prunes and defaults a copy of a value, as the server does with the result of a conversion. It validates nothing.
func (p *ValueValidator) Store(value any) any {
	value = runtime.DeepCopyJSONValue(value)
	pruning.Prune(value, p.structural, p.isRoot)
	defaulting.PruneNonNullableNullsWithoutDefaults(value, p.structural)
	defaulting.Default(value, p.structural)
	return value
}

// Locate returns the path in the schema of one of an Outcome's refusals, and its words. The path is never nil.
func (p *ValueValidator) Locate(o Outcome, refusal error) (schema.Path, string) {
	name := ""
	if e, ok := errors.AsType[*field.Error](refusal); ok {
		name = e.Field
	} else if e, ok := errors.AsType[*openapierrors.Validation](refusal); ok {
		name = e.Name
	}
	path, n := schema.Path{}, p.Schema
	for _, key := range resolve(strings.TrimPrefix(name, "."), o.Stored) {
		step := schema.Key(key)
		if n.Items != nil {
			step = schema.Step{Kind: schema.ItemsStep}
		} else if n.Property(key) == nil {
			step = schema.Step{Kind: schema.ValuesStep}
		}
		n = n.Lookup(schema.Path{step})
		if n == nil {
			break
		}
		path = append(path, step)
	}
	return path, strings.Replace(refusal.Error(), " in body", "", 1)
}

// IsMissing reports whether one of an Outcome's refusals is that of a required field which is not there.
func IsMissing(refusal error) bool {
	e, ok := errors.AsType[*openapierrors.Validation](refusal)
	return ok && e.Code() == openapierrors.RequiredFailCode
}
