package kube

import (
	"context"
	"crypto/sha256"
	stdjson "encoding/json"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	openapivalidate "k8s.io/kube-openapi/pkg/validation/validate"

	"github.com/crdwright/crdwright/internal/jsonschema"
)

// Props is a schema as the server holds it.
type Props = apiextensions.JSONSchemaProps

// A Part is a schema, or a schema within one, that judges values on its own. What
// a part refuses, the whole refuses too; the rules of an outer part may refuse more.
type Part struct {
	Schema *Props
	// Digest is equal for parts that judge alike.
	Digest        [sha256.Size]byte
	Properties    map[string]*Part
	Items, Values *Part

	isRoot     bool
	structural *structuralschema.Structural
	openAPI    *spec.Schema
	rules      *cel.Validator
}

// An Outcome is what the server does with a value.
type Outcome struct {
	// Stored is the value after pruning and defaulting.
	Stored any
	// Pruned holds the paths of the unknown fields that were dropped.
	Pruned []string
	// Refusals are those of the schema or, if it has none, those of the CEL rules.
	Refusals []error
	ByRules  bool
}

// Admitted reports whether the server would store the value.
func (o Outcome) Admitted() bool { return len(o.Refusals) == 0 }

// ParseValue decodes JSON as the server does, whole numbers as int64.
func ParseValue(data []byte) (value any, err error) {
	err = json.Unmarshal(data, &value)
	return value, err
}

// A ServedVersion is one version of a kind that a CRD serves.
type ServedVersion struct {
	Group, Version, Kind string
	Schema               *Props
	// HasStatus is set if the status is a subresource.
	HasStatus bool
}

// ServedVersions decodes a CRD from JSON.
func ServedVersions(crdJSON []byte) ([]ServedVersion, error) {
	var crd apiextensionsv1.CustomResourceDefinition
	if err := json.Unmarshal(crdJSON, &crd); err != nil {
		return nil, err
	}
	var served []ServedVersion
	for _, v := range crd.Spec.Versions {
		if !v.Served {
			continue
		}
		if v.Schema == nil || v.Schema.OpenAPIV3Schema == nil {
			return nil, fmt.Errorf("version %s has no schema", v.Name)
		}
		schema := &Props{}
		if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(v.Schema.OpenAPIV3Schema, schema, nil); err != nil {
			return nil, err
		}
		served = append(served, ServedVersion{crd.Spec.Group, v.Name, crd.Spec.Names.Kind, schema, v.Subresources != nil && v.Subresources.Status != nil})
	}
	return served, nil
}

// PropsOf returns a generated schema as the server would hold it.
func PropsOf(n *jsonschema.Node) *Props { return props(n) }

// NewPart compiles a schema. isRoot says that it is that of a whole custom resource.
func NewPart(schema *Props, isRoot bool) (*Part, error) {
	structural, err := structuralschema.NewStructural(schema)
	if err != nil {
		return nil, err
	}
	if isRoot {
		if err := structuralschema.ValidateStructural(nil, structural).ToAggregate(); err != nil {
			return nil, err
		}
		// The server prunes defaults once, in a copy.
		structural = structural.DeepCopy()
		if err := defaulting.PruneDefaults(structural); err != nil {
			return nil, err
		}
	}
	_, openAPI, err := validation.NewSchemaValidator(schema)
	if err != nil {
		return nil, err
	}
	p := divide(schema, structural, openAPI, cel.NewValidator(structural, isRoot, celconfig.PerCallLimit))
	p.isRoot = isRoot
	return p, nil
}

// divide walks the four forms of one schema side by side.
func divide(schema *Props, s *structuralschema.Structural, openAPI *spec.Schema, rules *cel.Validator) *Part {
	p := &Part{Schema: schema, structural: s, openAPI: openAPI, rules: rules}
	if rules == nil {
		rules = &cel.Validator{}
	}
	own := *schema
	own.Description, own.Title, own.Properties, own.Items = "", "", nil, nil
	digest := sha256.New()
	if len(schema.Properties) > 0 {
		p.Properties = make(map[string]*Part, len(schema.Properties))
	}
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		var below *cel.Validator
		if v, ok := rules.Properties[name]; ok {
			below = new(v)
		}
		p.Properties[name] = divide(new(schema.Properties[name]), new(s.Properties[name]), new(openAPI.Properties[name]), below)
		digest.Write(append([]byte(name+"\x00"), p.Properties[name].Digest[:]...))
	}
	if s.Items != nil {
		p.Items = divide(schema.Items.Schema, s.Items, openAPI.Items.Schema, rules.Items)
		digest.Write(p.Items.Digest[:])
	}
	if more := s.AdditionalProperties; more != nil && more.Structural != nil {
		p.Values = divide(schema.AdditionalProperties.Schema, more.Structural, openAPI.AdditionalProperties.Schema, rules.AdditionalProperties)
		own.AdditionalProperties = nil
		digest.Write(p.Values.Digest[:])
	}
	// The schema came from JSON, so it can be encoded.
	_ = stdjson.NewEncoder(digest).Encode(&own)
	digest.Sum(p.Digest[:0])
	return p
}

// Judge prunes, defaults and validates a copy of a value, as the server does with a new object.
// It does not look at the root's metadata.
func (p *Part) Judge(value any) Outcome {
	ctx := context.Background()
	o := Outcome{Stored: runtime.DeepCopyJSONValue(value)}
	o.Pruned = pruning.PruneWithOptions(o.Stored, p.structural, p.isRoot, structuralschema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})
	defaulting.PruneNonNullableNullsWithoutDefaults(o.Stored, p.structural)
	if err := objectmeta.Coerce(nil, o.Stored, p.structural, false, false); err != nil {
		o.Refusals = []error{err}
		return o
	}
	defaulting.Default(o.Stored, p.structural)
	o.Refusals = openapivalidate.NewSchemaValidator(p.openAPI, nil, "", strfmt.Default).Validate(o.Stored).Errors
	refuse := func(errs field.ErrorList) {
		for _, err := range errs {
			o.Refusals = append(o.Refusals, err)
		}
	}
	switch stored := o.Stored.(type) {
	case map[string]any:
		refuse(listtype.ValidateListSetsAndMaps(nil, p.structural, stored))
	case []any:
		holder := &structuralschema.Structural{Properties: map[string]structuralschema.Structural{"list": *p.structural}}
		refuse(listtype.ValidateListSetsAndMaps(nil, holder, map[string]any{"list": stored}))
	}
	refuse(objectmeta.Validate(ctx, nil, o.Stored, p.structural, false))
	if o.Admitted() && p.rules != nil {
		errs, _ := p.rules.Validate(ctx, nil, p.structural, o.Stored, nil, celconfig.RuntimeCELCostBudget)
		refuse(errs)
		o.ByRules = len(errs) > 0
	}
	return o
}
