package kube

// The server compiles a rule again at each path that leads to it, and once more for each default above it.
// This file compiles the rules of equal schemas once, with the server's compiler, and applies its limits to each use.
// It only ever vouches for a schema. Where it does not, the server's validation decides.

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/google/cel-go/common/types"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// A ruleSet is the rules of one schema.
type ruleSet struct {
	key        ruleSetKey
	node       *schema.Node
	isResource bool
	// compiled is nil if the server may refuse a rule wherever it is.
	compiled []cel.CompilationResult
}

// A ruleUse is a ruleSet at one path.
type ruleUse struct {
	*ruleSet
	// times is how many values an object may have there, or nil if nothing bounds that.
	times *uint64
	// uncorrelatable is set below a list whose items have no keys, and so no old value.
	uncorrelatable bool
	// defaults are the values that the defaults at and above the path put there. amongOthers is set if a list of several holds one.
	defaults    []jsonval.Value
	amongOthers bool
}

// A ruleIndex finds the uses of rules, and shares the sets among them.
type ruleIndex struct {
	digests *schema.Digests
	byKey   map[ruleSetKey]*ruleSet
	sets    []*ruleSet
}

type ruleSetKey struct {
	schema.Digest
	isRoot bool
}

// usesIn returns the uses of rules in a root schema, or false if one is where the server has conditions of its own.
func (x *ruleIndex) usesIn(root *schema.Node) (uses []ruleUse, ok bool) {
	hasRules := func(n *schema.Node) bool { return x.digests.Of(n).Rules > 0 }
	var visit func(n *schema.Node, use ruleUse, isRoot bool) bool
	visit = func(n *schema.Node, use ruleUse, isRoot bool) bool {
		if n.Default != nil {
			use.defaults = append(slices.Clip(use.defaults), *n.Default)
		}
		if len(n.Rules) > 0 {
			use.ruleSet = x.setOf(n, isRoot)
			uses = append(uses, use)
		}
		for step, child := range n.Children() {
			if !hasRules(child) {
				continue
			}
			isTyped := !n.IntOrString && (n.Type == schema.Array && step.Kind == schema.ItemsStep || n.Type == schema.Object && step.Kind != schema.ItemsStep)
			if !isTyped || (isRoot || n.EmbeddedResource) && isMetaField(step.Name) || !visit(child, use.below(n, step), false) {
				return false
			}
		}
		return !slices.ContainsFunc(n.Junctors(), hasRules)
	}
	ok = visit(root, ruleUse{times: new(uint64(1))}, true)
	return uses, ok
}

func isMetaField(name string) bool {
	return name == "apiVersion" || name == "kind" || name == "metadata"
}

func (x *ruleIndex) setOf(n *schema.Node, isRoot bool) *ruleSet {
	key := ruleSetKey{x.digests.Of(n), isRoot}
	if x.byKey[key] == nil {
		x.byKey[key] = &ruleSet{key: key, node: n, isResource: isRoot || n.EmbeddedResource}
		x.sets = append(x.sets, x.byKey[key])
	}
	return x.byKey[key]
}

// below returns the place one step down from that of n.
func (u ruleUse) below(n *schema.Node, step schema.Step) ruleUse {
	most := new(int64(1))
	if n.Type == schema.Array {
		most, u.uncorrelatable = n.MaxItems, u.uncorrelatable || n.ListType != "map"
	} else if n.AdditionalProperties != nil || n.AllowsAdditional != nil {
		most = n.MaxProperties
	}
	if u.times == nil || most == nil {
		u.times = nil
	} else {
		u.times = new(saturatingProduct(*u.times, uint64(max(*most, 0))))
	}
	var values []jsonval.Value
	for _, v := range u.defaults {
		if step.Kind == schema.ItemsStep {
			values, u.amongOthers = append(values, v.Items...), u.amongOthers || len(v.Items) > 1
		}
		for _, m := range v.Members {
			if step.Kind == schema.ValuesStep || m.Key == step.Name {
				values = append(values, m.Value)
			}
		}
	}
	u.defaults = values
	return u
}

func saturatingProduct(a, b uint64) uint64 {
	if overflow, product := bits.Mul64(a, b); overflow == 0 {
		return product
	}
	return math.MaxUint64
}

// compile needs a schema that the server takes without its rules.
func (s *ruleSet) compile() {
	self := readable(s.node, textOf(s.node.Rules), s.isResource)
	self.Rules = s.node.Rules
	structure, err := structural.NewStructural(props(self))
	if err != nil {
		return
	}
	base := environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion())
	results, err := cel.Compile(structure, model.SchemaDeclType(structure, s.isResource), celconfig.PerCallLimit, base, cel.NewExpressionsEnvLoader())
	if err != nil {
		return
	}
	for i, r := range s.node.Rules {
		if !isSound(r, results[i]) {
			return
		}
	}
	s.compiled = results
}

// readable returns, without its rules, the part of a schema that gives the rules in a text the same types and costs as the whole.
// That is what they may mention, and what is required, since the least size of an item bounds the length of a list.
func readable(n *schema.Node, text string, isResource bool) *schema.Node {
	c := new(*n)
	c.Rules, c.Properties, c.AllOf, c.AnyOf, c.OneOf, c.Not = nil, nil, nil, nil, nil, nil
	for _, p := range n.Properties {
		switch {
		case isResource && isMetaField(p.Name):
			c.Properties = append(c.Properties, p)
		case mayMention(text, p.Name):
			c.Properties = append(c.Properties, schema.Property{Name: p.Name, Schema: readable(p.Schema, text, p.Schema.EmbeddedResource)})
		case n.Requires(p.Name):
			c.Properties = append(c.Properties, schema.Property{Name: p.Name, Schema: readable(p.Schema, "", p.Schema.EmbeddedResource)})
		}
	}
	if n.Items != nil {
		c.Items = readable(n.Items, text, n.Items.EmbeddedResource)
	}
	if values := n.AdditionalProperties; values != nil {
		c.AdditionalProperties = readable(values, text, values.EmbeddedResource)
	}
	return c
}

// textOf joins the parts of some rules that can name a property.
func textOf(rules []schema.Rule) string {
	var text strings.Builder
	for _, r := range rules {
		text.WriteString(r.Rule + " " + r.MessageExpression + " " + r.FieldPath + " ")
	}
	return text.String()
}

// mayMention reports whether the text of some rules could name a property. CEL escapes a name that is no identifier.
func mayMention(text, name string) bool {
	return strings.Contains(text, name) || strings.Contains(text, "__")
}

var ruleReasons = []apiextensions.FieldValueErrorReason{
	"", apiextensions.FieldValueRequired, apiextensions.FieldValueForbidden, apiextensions.FieldValueInvalid, apiextensions.FieldValueDuplicate,
}

// isSound reports whether a rule compiles, and has the texts that the server asks for.
func isSound(r schema.Rule, c cel.CompilationResult) bool {
	shown := strings.TrimSpace(cmp.Or(r.Message, r.Rule))
	return c.Program != nil && c.MessageExpressionError == nil && c.MessageExpressionMaxCost <= validation.StaticEstimatedCostLimit &&
		shown != "" && !strings.ContainsAny(shown+r.FieldPath, "\r\n") && (r.FieldPath == "" || c.NormalizedRuleFieldPath != "") &&
		slices.Contains(ruleReasons, apiextensions.FieldValueErrorReason(r.Reason)) && (r.OptionalOldSelf == nil || c.UsesOldSelf)
}

// vouchFor reports whether the server is sure to take the compiled rules of one root schema, and the defaults under them.
func vouchFor(uses []ruleUse) bool {
	var estimated, spent uint64
	for _, u := range uses {
		if u.compiled == nil {
			return false
		}
		for _, c := range u.compiled {
			cost := saturatingProduct(c.MaxCost, *cmp.Or(u.times, &c.MaxCardinality))
			if cost > validation.StaticEstimatedCostLimit || c.UsesOldSelf && u.uncorrelatable {
				return false
			}
			estimated += cost + c.MessageExpressionMaxCost
		}
		cost, ok := u.runOnDefaults()
		spent += cost
		if !ok || spent >= celconfig.RuntimeCELCostBudget {
			return false
		}
	}
	return estimated <= validation.StaticEstimatedCRDCostLimit
}

// runOnDefaults reports whether the defaults surely pass the rules, and what that costs. A default is its own old value.
func (u ruleUse) runOnDefaults() (cost uint64, ok bool) {
	if len(u.defaults) == 0 {
		return 0, true
	}
	structure, err := structural.NewStructural(props(u.node))
	if err != nil || u.isResource {
		return 0, false
	}
	for _, value := range u.defaults {
		// The server rewrites the metadata of a resource in a default before the rules see it.
		if strings.Contains(value.String(), `"metadata"`) {
			return 0, false
		}
		self := cel.UnstructuredToVal(Unstructured(value), structure)
		for i, c := range u.compiled {
			if u.node.Rules[i].OptionalOldSelf != nil || c.UsesOldSelf && u.amongOthers {
				return 0, false
			}
			result, details, _ := c.Program.Eval(map[string]any{cel.ScopedVarName: self, cel.OldScopedVarName: self})
			if result != types.True {
				return 0, false
			}
			cost += *details.ActualCost()
		}
	}
	return cost, true
}
