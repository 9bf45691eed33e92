package kube

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	metavalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/common"
)

// validate checks a decoded object, against the one before it if there is one.
func (v *Validator) validate(r, before *request) (errs field.ErrorList, rulesSkipped bool) {
	ctx := context.Background()
	for _, want := range [][2]string{{"apiVersion", v.apiVersion}, {"kind", v.kind}} {
		if got := r.content[want[0]]; got != want[1] {
			return field.ErrorList{field.Invalid(field.NewPath(want[0]), got, "must be "+want[1])}, false
		}
	}
	errs = metavalidation.ValidateObjectMeta(r.meta, v.namespaced, metavalidation.NameIsDNSSubdomain, field.NewPath("metadata"))
	var old any
	var ratchet []cel.Option
	keywords := gatherer{schema: v.openAPI}
	if before != nil {
		old = before.content
		keywords.pair = common.NewCorrelatedObject(r.content, old, &model.Structural{Structural: v.structure})
		ratchet = append(ratchet, cel.WithRatcheting(keywords.pair))
		if before.meta.DeletionTimestamp != nil {
			errs = append(errs, metavalidation.ValidateNoNewFinalizers(r.meta.Finalizers, before.meta.Finalizers, field.NewPath("metadata", "finalizers"))...)
		}
	}
	errs = append(errs, validation.ValidateCustomResource(nil, r.content, keywords)...)
	errs = append(errs, v.validateScale(r.content)...)
	errs = append(errs, objectmeta.Validate(ctx, nil, r.content, v.structure, false)...)
	// One old duplicate excuses all new ones.
	if before == nil || len(listtype.ValidateListSetsAndMaps(nil, v.structure, before.content)) == 0 {
		errs = append(errs, listtype.ValidateListSetsAndMaps(nil, v.structure, r.content)...)
	}
	if v.rules == nil {
		return errs, false
	}
	if slices.ContainsFunc(errs, blocksRules) {
		return errs, true
	}
	broken, _ := v.rules.Validate(ctx, nil, v.structure, r.content, old, celconfig.RuntimeCELCostBudget, ratchet...)
	for _, err := range broken {
		err.Origin = originRule
	}
	return append(errs, broken...), false
}

// blocksRules reports whether an error voids the cost estimate or the types that CEL rules rely on.
func blocksRules(err *field.Error) bool {
	switch err.Type {
	case field.ErrorTypeTypeInvalid, field.ErrorTypeRequired, field.ErrorTypeNotSupported, field.ErrorTypeTooMany, field.ErrorTypeTooLong:
		return true
	}
	return false
}

func (v *Validator) validateScale(content map[string]any) (errs field.ErrorList) {
	if v.scale == nil {
		return nil
	}
	keys := func(path string) []string { return strings.Split(strings.TrimPrefix(path, "."), ".") }
	for _, path := range []string{v.scale.SpecPath, v.scale.StatusPath} {
		if n, _, err := unstructured.NestedInt64(content, keys(path)...); err != nil || n < 0 || n > math.MaxInt32 {
			errs = append(errs, field.Invalid(field.NewPath(path), n, fmt.Sprintf("the scale subresource needs a whole number from 0 to %d", math.MaxInt32)))
		}
	}
	if path := v.scale.SelectorPath; path != nil {
		if _, _, err := unstructured.NestedString(content, keys(*path)...); err != nil {
			errs = append(errs, field.Invalid(field.NewPath(*path), "", "the scale subresource needs a string"))
		}
	}
	return errs
}
