package kube

import (
	"cmp"
	"context"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	openapivalidate "k8s.io/kube-openapi/pkg/validation/validate"
	"strings"
	"sync"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// A ValueValidator validates the values of one schema on their own, apart from the object that holds them.
// What it refuses, the whole schema refuses too; the rules of an outer schema may refuse more.
type ValueValidator struct {
	Schema *schema.Node
	// Digest is equal for schemas that admit the same values.
	Digest        schema.Digest
	Properties    map[string]*ValueValidator
	Items, Values *ValueValidator

	isRoot     bool
	structural *structuralschema.Structural
	openAPI    *spec.Schema
	rules      *cel.Validator
	// members holds the values of a long enum. It is nil for any other schema.
	members func() map[any]bool
}

// longEnum is the number of values from which an enum is indexed.
const longEnum = 64

// openAPIFor returns the schema without a long enum that lists a scalar, since the server would compare that with each of its values.
func (p *ValueValidator) openAPIFor(value any) *spec.Schema {
	if p.members == nil || !isScalar(value) || !p.members()[value] {
		return p.openAPI
	}
	unlisted := *p.openAPI
	unlisted.Enum = nil
	return &unlisted
}

func isScalar(value any) bool {
	switch value.(type) {
	case string, int64:
		return true
	}
	return false
}

func membersOf(enum []any) map[any]bool {
	members := make(map[any]bool, len(enum))
	for _, value := range enum {
		if isScalar(value) {
			members[value] = true
		}
	}
	return members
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

// Values returns the validator of the root schema, from which those of all its parts can be reached.
func (v *Validator) Values() *ValueValidator {
	root := split(v.node, v.structure, v.openAPI, v.rules, schema.NewDigests(schema.IgnoreDocs))
	root.isRoot = true
	return root
}

// NewValueValidator is Newest.ValueValidator.
func NewValueValidator(n *schema.Node) (*ValueValidator, error) { return Newest.ValueValidator(n) }

// ValueValidator compiles a schema that is not that of a whole object.
func (server Version) ValueValidator(n *schema.Node) (*ValueValidator, error) {
	c, err := server.compile(n, false)
	if err != nil {
		return nil, err
	}
	return split(n, c.structure, c.openAPI, c.rules, schema.NewDigests(schema.IgnoreDocs)), nil
}

// split walks the four forms of one schema side by side.
func split(n *schema.Node, s *structuralschema.Structural, openAPI *spec.Schema, rules *cel.Validator, digests *schema.Digests) *ValueValidator {
	p := &ValueValidator{Schema: n, Digest: digests.Of(n), structural: s, openAPI: openAPI, rules: rules}
	if len(openAPI.Enum) >= longEnum {
		p.members = sync.OnceValue(func() map[any]bool { return membersOf(openAPI.Enum) })
	}
	if rules == nil {
		rules = &cel.Validator{}
	}
	if len(n.Properties) > 0 {
		p.Properties = make(map[string]*ValueValidator, len(n.Properties))
	}
	for _, property := range n.Properties {
		name := property.Name
		var below *cel.Validator
		if v, ok := rules.Properties[name]; ok {
			below = new(v)
		}
		p.Properties[name] = split(property.Schema, new(s.Properties[name]), new(openAPI.Properties[name]), below, digests)
	}
	if n.Items != nil {
		p.Items = split(n.Items, s.Items, openAPI.Items.Schema, rules.Items, digests)
	}
	if n.AdditionalProperties != nil {
		p.Values = split(n.AdditionalProperties, s.AdditionalProperties.Structural, openAPI.AdditionalProperties.Schema, rules.AdditionalProperties, digests)
	}
	return p
}

// Validate prunes, defaults and validates a copy of a value, as the server does with a new object.
// It does not look at the root's metadata.
func (p *ValueValidator) Validate(value any) Outcome {
	ctx := context.Background()
	o := Outcome{Stored: runtime.DeepCopyJSONValue(value)}
	o.Pruned = pruning.PruneWithOptions(o.Stored, p.structural, p.isRoot, structuralschema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})
	defaulting.PruneNonNullableNullsWithoutDefaults(o.Stored, p.structural)
	if err := objectmeta.Coerce(nil, o.Stored, p.structural, false, false); err != nil {
		o.Refusals = []error{err}
		return o
	}
	defaulting.Default(o.Stored, p.structural)
	o.Refusals = openapivalidate.NewSchemaValidator(p.openAPIFor(o.Stored), nil, "", strfmt.Default).Validate(o.Stored).Errors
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

// ScalarRefusals returns what the keywords of a schema say against a value, each as in "should be at least 1 chars long".
// It is empty for a value of another type and for a pattern that does not compile, which are faults of the schema.
func ScalarRefusals(n *schema.Node, value jsonval.Value) (reasons []string) {
	isConstrained := n.Pattern != "" || len(n.Enum)+len(n.AllOf) > 0 || cmp.Or(n.MinLength, n.MaxLength) != nil ||
		cmp.Or(n.Minimum, n.Maximum, n.MultipleOf) != nil || n.Format != "" && n.Type == schema.String
	if !isConstrained {
		return nil
	}
	keywords := *n
	keywords.Rules, keywords.Default = nil, nil
	validator, err := NewValueValidator(&keywords)
	if err != nil {
		return nil
	}
	for _, refusal := range validator.Validate(Unstructured(value)).Refusals {
		reason := strings.TrimSpace(strings.Replace(refusal.Error(), "in body", "", 1))
		if strings.HasPrefix(reason, "must be of type "+n.Type+":") || strings.Contains(reason, "pattern is invalid") {
			return nil
		}
		if strings.HasPrefix(reason, "should match") {
			reason = "should match its pattern"
		}
		reasons = append(reasons, strings.TrimSuffix(reason, ": "+value.String()))
	}
	return reasons
}
