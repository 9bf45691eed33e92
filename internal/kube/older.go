package kube

// The linked validation compiles CEL rules as the newest server does, and takes no version.
// This file compiles them again as an older server would, and adds up their cost.

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apimachinery/pkg/util/version"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	apiservercel "k8s.io/apiserver/pkg/cel"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/crdwright/crdwright/internal/api/schema"
)

// withOlder adds to the newest server's refusals those of an older one, each with the first version that accepts the rule.
func withOlder(refusals []rawRefusal, n *schema.Node, oldest Version) []rawRefusal {
	own := slices.DeleteFunc(oldest.checkRules(n), func(r rawRefusal) bool { return refusesPath(refusals, r.Path) })
	for v := oldest + 1; slices.ContainsFunc(own, func(r rawRefusal) bool { return r.Since == 0 }); v++ {
		var later []rawRefusal
		if v < Newest {
			later = v.checkRules(n)
		}
		for i, r := range own {
			if r.Since == 0 && !refusesPath(later, r.Path) {
				own[i].Since = v
			}
		}
	}
	return append(refusals, own...)
}

func refusesPath(refusals []rawRefusal, path string) bool {
	return slices.ContainsFunc(refusals, func(r rawRefusal) bool { return r.Path == path })
}

// checkRules returns the rules of a schema that a server cannot compile, or finds too costly.
func (v Version) checkRules(n *schema.Node) []rawRefusal {
	root := props(n)
	v.dropUncountedBounds(root, true)
	c := ruleChecker{server: v, base: environment.MustBaseEnvSet(v.compatibility())}
	context := validation.RootCELContext(root)
	c.walk(root, context, "")
	if total := context.TotalCost; total.Total > validation.StaticEstimatedCRDCostLimit {
		for _, rule := range total.MostExpensive {
			c.refuse(rule.Path.String(), "contributed to estimated rule cost total exceeding cost limit for entire OpenAPIv3 schema")
		}
	}
	return c.refusals
}

// dropUncountedBounds removes the bounds that the server's estimate of cost does not see.
func (v Version) dropUncountedBounds(p *apiextensions.JSONSchemaProps, isResource bool) {
	if p.XIntOrString && v.Before(intOrStringLengthSince) {
		p.MaxLength = nil
	}
	for name, property := range p.Properties {
		v.dropUncountedBounds(&property, false)
		p.Properties[name] = property
	}
	if p.Items != nil {
		v.dropUncountedBounds(p.Items.Schema, false)
	}
	if p.AdditionalProperties != nil && p.AdditionalProperties.Schema != nil {
		v.dropUncountedBounds(p.AdditionalProperties.Schema, false)
	}
	if (isResource || p.XEmbeddedResource) && p.Properties != nil && v.Before(nameLengthSince) {
		// The library bounds the names only where it has to add these four properties itself.
		text, meta := apiextensions.JSONSchemaProps{Type: schema.String}, p.Properties["metadata"].Properties
		if !slices.Equal([]string{p.Properties["apiVersion"].Type, p.Properties["kind"].Type, meta["name"].Type, meta["generateName"].Type}, slices.Repeat([]string{schema.String}, 4)) {
			p.Properties["apiVersion"], p.Properties["kind"] = text, text
			p.Properties["metadata"] = apiextensions.JSONSchemaProps{Type: schema.Object, Properties: map[string]apiextensions.JSONSchemaProps{"name": text, "generateName": text}}
		}
	}
}

type ruleChecker struct {
	server   Version
	base     *environment.EnvSet
	refusals []rawRefusal
}

func (c *ruleChecker) refuse(path, detail string) {
	c.refusals = append(c.refusals, rawRefusal{Version: -1, InSchema: true, Path: path, Detail: detail})
}

func (c *ruleChecker) walk(p *apiextensions.JSONSchemaProps, context *validation.CELSchemaContext, path string) {
	for _, name := range slices.Sorted(maps.Keys(p.Properties)) {
		property := p.Properties[name]
		c.walk(&property, context.ChildPropertyContext(&property, name), path+".properties["+name+"]")
	}
	if p.Items != nil {
		c.walk(p.Items.Schema, context.ChildItemsContext(p.Items.Schema), path+".items")
	}
	if values := p.AdditionalProperties; values != nil && values.Schema != nil {
		c.walk(values.Schema, context.ChildAdditionalPropertiesContext(values.Schema), path+".additionalProperties")
	}
	if len(p.XValidations) == 0 {
		return
	}
	// The linked validation reports a schema that has no CEL type.
	info, err := context.TypeInfo()
	if err != nil || info == nil || info.DeclType == nil {
		return
	}
	self := info.DeclType
	times := *cmp.Or(context.MaxCardinality, new(uint64(celconfig.MaxRequestSizeBytes/(self.MinSerializedSize+1))))
	for i, rule := range p.XValidations {
		env, err := c.environment(self, rule.OptionalOldSelf != nil && *rule.OptionalOldSelf)
		if err != nil {
			return
		}
		at := fmt.Sprintf("%s.%s[%d].", path, KeywordRules, i)
		c.check(env, self, context.TotalCost, at, "rule", rule.Rule, times)
		c.check(env, self, context.TotalCost, at, "messageExpression", rule.MessageExpression, 1)
	}
}

func (c *ruleChecker) environment(self *apiservercel.DeclType, optionalOldSelf bool) (*cel.Env, error) {
	self = self.MaybeAssignTypeName("selfType")
	old := self.CelType()
	if optionalOldSelf {
		old = cel.OptionalType(old)
	}
	set, err := c.base.Extend(environment.VersionedOptions{
		IntroducedVersion: version.MajorMinor(1, 0), DeclTypes: []*apiservercel.DeclType{self},
		EnvOptions: []cel.EnvOption{cel.Variable("self", self.CelType()), cel.Variable("oldSelf", old)},
	})
	if err != nil {
		return nil, err
	}
	return set.NewExpressionsEnv(), nil
}

// check compiles one expression of a rule, which runs a number of times for one object.
func (c *ruleChecker) check(env *cel.Env, self *apiservercel.DeclType, total *validation.TotalCost, at, part, expression string, times uint64) {
	if strings.TrimSpace(expression) == "" {
		return
	}
	tree, issues := env.Compile(expression)
	if issues.Err() != nil {
		c.refuse(at+part, "compilation failed: "+issues.String())
		return
	}
	if name := c.server.missingFunction(tree); name != "" {
		c.refuse(at+part, fmt.Sprintf("compilation failed: undeclared reference to '%s'", name))
		return
	}
	cost := saturatingProduct(c.server.estimateCost(env, tree, self), times)
	total.ObserveExpressionCost(field.NewPath(at+part), cost)
	if factor := float64(cost) / validation.StaticEstimatedCostLimit; factor > 100 {
		c.refuse(at+part, "estimated "+part+" cost exceeds budget by factor of more than 100x")
	} else if factor > 1 {
		c.refuse(at+part, fmt.Sprintf("estimated %s cost exceeds budget by factor of %.3gx", part, factor))
	}
}

// missingFunction returns a function that a rule calls and that the server's cel-go lacks, or "".
func (v Version) missingFunction(tree *cel.Ast) string {
	if !v.Before(optionalListsSince) {
		return ""
	}
	for _, call := range ast.MatchDescendants(ast.NavigateAST(tree.NativeRep()), ast.KindMatcher(ast.CallKind)) {
		if name := call.AsCall().FunctionName(); slices.Contains([]string{"first", "last", "unwrapOpt", "optional.unwrap"}, name) {
			return name
		}
	}
	return ""
}
