package crd

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/crdwright/crdwright/internal/analysis/example"
	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/kube/celrule"
)

// To select a field that an object lacks is an error in CEL. Take the rule
//
//	self.mode != 'tls' || has(self.secret)
//
// where mode is optional. The rule's text shows a read of mode without has(self.mode), which is only a suspicion.
// So we build objects without mode that are valid but for this rule, and run the rule on them. The object {} fails with
// "no such key", and passes once mode has its zero value, which is what a Go program takes an absent field for.

// checkAbsentReads warns about each rule of a schema that fails on a valid object because an optional field is absent.
func (c *nodeChecker) checkAbsentReads(l location, path schema.Path) (ds []diag.Diagnostic) {
	for _, rule := range l.node.Rules {
		if !rule.At.IsValid() || rule.IsOptional() || c.said[rule.At] || c.cleared[rule.At] {
			continue
		}
		suspects := unguardedReads(l.node, rule.Rule)
		if len(suspects) == 0 {
			continue
		}
		search := c.newAbsenceSearch(l.node, path, rule)
		// To compile the other rules takes long, so a first search, which clears most suspects, does without them.
		search.draw(c.kind, c.version, withoutRules(search.narrowed))
		suspects = slices.DeleteFunc(suspects, func(read schema.Path) bool {
			_, found := search.without(read)
			return !found
		})
		if len(suspects) == 0 {
			c.cleared[rule.At] = true
			continue
		}
		search.draw(c.kind, c.version, search.narrowed.WithoutRule(path, rule.Rule))
		var confirmed []schema.Path
		var first any
		for _, read := range suspects {
			if object, found := search.without(read); found {
				if confirmed == nil {
					first = object
				}
				confirmed = append(confirmed, read)
			}
		}
		if confirmed == nil {
			continue
		}
		rejected := "the API server rejects "
		if rule.OnlyOnUpdate() {
			rejected += "every update of "
		}
		ds = append(ds, diag.Warnf(rule.At, "celoptional", "this rule reads self%s, which is optional, without has(), so %s%s",
			confirmed[0], rejected, example.Encode(first)).WithHint("%s", guardHint(rule, confirmed)))
	}
	return ds
}

func guardHint(rule schema.Rule, reads []schema.Path) string {
	var guards, unchanged []string
	for _, read := range reads {
		if len(read.Keys()) < len(read) {
			return "test " + read[len(read)-1].Name + " with has() before the rule reads it, or give it a default"
		}
		selector := ""
		for _, name := range read.Keys() {
			escaped, _ := celrule.Escape(name)
			selector += "." + escaped
		}
		guards = append(guards, "!has(self"+selector+")")
		unchanged = append(unchanged, "has(self"+selector+") == has(oldSelf"+selector+")")
	}
	guarded := strings.Join(guards, " || ") + " || (" + rule.Rule + ")"
	if rule.OnlyOnUpdate() {
		guarded = strings.Join(unchanged, " && ") + " && (" + guarded + ")"
	}
	return fmt.Sprintf("write rule=%q, or give the field a default", guarded)
}

// unguardedReads returns the paths of the optional fields without a default that a rule selects and never tests with has().
func unguardedReads(n *schema.Node, rule string) []schema.Path {
	if !mayReadUnguarded(n, rule) || celrule.Parse(rule) == nil {
		return nil
	}
	var reads []schema.Path
	tested := map[string]bool{}
	// visit returns the path from self to the value of an expression, if it has one.
	var visit func(e *celrule.Expr, names map[string]schema.Path) (schema.Path, bool)
	visit = func(e *celrule.Expr, names map[string]schema.Path) (schema.Path, bool) {
		if len(e.Args) == 0 {
			path, known := names[e.Text]
			return path, known && e.Kind == celrule.Ident
		}
		path, known := visit(e.Args[0], names)
		holder := n.Lookup(path)
		known = known && holder != nil
		if variables := e.Variables(); variables != nil {
			names = maps.Clone(names)
			for _, name := range variables {
				delete(names, name)
			}
			if known && holder.Items != nil {
				names[variables[len(variables)-1]] = path.With(schema.Step{Kind: schema.ItemsStep})
			}
		}
		for _, arg := range e.Args[1:] {
			visit(arg, names)
		}
		switch {
		case !known:
		case e.Kind == celrule.Select && holder.Property(e.Text) != nil:
			path = path.With(schema.Key(e.Text))
			isMeta := schema.IsResourceField(e.Text) && (len(path) == 1 || holder.EmbeddedResource)
			if !holder.Requires(e.Text) && holder.Property(e.Text).Default == nil && !isMeta {
				reads = append(reads, path)
			}
			return path, true
		case e.Kind != celrule.Call:
		case e.Text == "has":
			tested[path.String()] = true
		case e.Text == "filter":
			return path, true
		case e.Text == "_[_]" && holder.Items != nil:
			return path.With(schema.Step{Kind: schema.ItemsStep}), true
		case e.Text == "_[_]" && holder.AdditionalProperties != nil:
			return path.With(schema.Step{Kind: schema.ValuesStep}), true
		}
		return nil, false
	}
	visit(celrule.Parse(rule), map[string]schema.Path{"self": nil, "oldSelf": nil})
	return slices.DeleteFunc(reads, func(read schema.Path) bool {
		isKnown := tested[read.String()]
		tested[read.String()] = true
		return isKnown
	})
}

// selections matches a name and the fields that are selected from it, as in self.a.b.
var selections = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\w*(\.\w+)+`) })

// mayReadUnguarded spares most rules the parser, which is slow. It reports whether the text of a rule
// selects a name that some optional field below n has, and nowhere has the same selection in has().
func mayReadUnguarded(n *schema.Node, rule string) bool {
	if len(n.Properties) == 0 && n.Element() == nil {
		return false
	}
	// isUnguarded has an entry for each name that the rule selects.
	isUnguarded := map[string]bool{}
	for _, selection := range selections().FindAllString(rule, -1) {
		names := strings.Split(selection, ".")
		for i := 1; i < len(names); i++ {
			name := celrule.FieldName(names[i])
			isUnguarded[name] = isUnguarded[name] || !strings.Contains(rule, "has("+strings.Join(names[:i+1], ".")+")")
		}
	}
	var search func(n *schema.Node) bool
	search = func(n *schema.Node) bool {
		for step, child := range n.Children() {
			unguarded, selected := isUnguarded[step.Name]
			if unguarded && !n.Requires(step.Name) && child.Default == nil || (selected || step.Kind != schema.KeyStep) && search(child) {
				return true
			}
		}
		return false
	}
	return search(n)
}

// An absenceSearch looks for objects on which one rule fails for want of a field.
type absenceSearch struct {
	// narrowed is the part of the kind's schema that bears on the rule.
	narrowed *schema.Node
	// valid gives the objects that the kind admits without the rule. It is nil if the schema does not compile.
	valid *example.Source
	// path leads to the schema with the rule.
	path   schema.Path
	fields []string
	// asIs runs the rule alone, and withZeros runs it once each absent field has its zero value.
	asIs, withZeros *kube.ValueValidator
}

var oldSelf = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\boldSelf\b`) })

func (c *nodeChecker) newAbsenceSearch(n *schema.Node, path schema.Path, rule schema.Rule) *absenceSearch {
	s := &absenceSearch{path: path, fields: celrule.MentionsOf(rule.Rule).Fields}
	// A transition rule is tried on an update that changes nothing.
	alone := []schema.Rule{{Rule: oldSelf().ReplaceAllString(rule.Rule, "self")}}
	bare, zeroed := typesOnly(n, s.fields, false), typesOnly(n, s.fields, true)
	bare.Rules, zeroed.Rules = alone, alone

	skeleton := jsonval.Obj()
	for _, step := range slices.Backward(path) {
		if step.Kind == schema.ItemsStep {
			skeleton = jsonval.List(skeleton)
		} else {
			skeleton = jsonval.Obj(jsonval.Member{Key: step.Name, Value: skeleton})
		}
	}
	s.narrowed, _ = kube.Narrow(c.version.Schema, skeleton)

	// The API server's own validation reports a schema that does not compile.
	s.asIs, _ = kube.NewValueValidator(bare)
	s.withZeros, _ = kube.NewValueValidator(zeroed)
	return s
}

// draw has the search take its objects from a root schema.
func (s *absenceSearch) draw(k *api.Kind, v *api.Version, root *schema.Node) {
	version := *v
	version.Schema, s.valid = root, nil
	if whole, err := kube.NewValidator(k, &version); err == nil && s.asIs != nil && s.withZeros != nil {
		s.valid = example.ForKind(whole.Values(), k.GVK(v))
	}
}

func withoutRules(n *schema.Node) *schema.Node {
	bare := n.MapChildren(withoutRules)
	bare.Rules, bare.AllOf, bare.AnyOf = nil, n.AllOf, n.AnyOf
	return bare
}

// typesOnly returns the structure of a schema, as far as some fields reach, without its constraints.
func typesOnly(n *schema.Node, fields []string, withZeros bool) *schema.Node {
	selected := *n
	selected.Keywords = schema.Keywords{Type: n.Type, Format: n.Format, IntOrString: n.IntOrString, Nullable: n.Nullable}
	selected.Properties = slices.DeleteFunc(slices.Clone(n.Properties), func(p schema.Property) bool { return !slices.Contains(fields, p.Name) })
	bare := selected.MapChildren(func(child *schema.Node) *schema.Node { return typesOnly(child, fields, withZeros) })
	for _, p := range bare.Properties {
		if zero, ok := zeroValues[p.Schema.Type]; ok && withZeros {
			p.Schema.Default = &zero
		}
	}
	return bare
}

var zeroValues = map[string]jsonval.Value{
	schema.String: jsonval.Str(""), schema.Integer: jsonval.Int(0), schema.Number: jsonval.Int(0),
	schema.Boolean: jsonval.Boolean(false), schema.Array: jsonval.List(), schema.Object: jsonval.Obj(),
}

// without returns an object, but for its apiVersion, kind and metadata, that lacks a field and that the rule wrongly fails on.
// A rule that fails only where it would be false anyway demands the field on purpose, unless it fails on every object without it.
func (s *absenceSearch) without(read schema.Path) (object any, found bool) {
	if s.valid == nil {
		return nil, false
	}
	name := read[len(read)-1].Name
	var route example.Route
	holder := s.valid
	for _, step := range slices.Concat(s.path, read[:len(read)-1]) {
		edge := holder.Edge(step)
		if edge == nil {
			return nil, false
		}
		route, holder = append(route, edge), edge.Child
	}
	least, _ := holder.Example(0).(map[string]any)
	least = example.Without(least, name)
	candidates := []any{least}
	for _, e := range holder.Edges {
		if e.Name != name && slices.Contains(s.fields, e.Name) {
			for _, value := range e.Child.Examples() {
				candidates = append(candidates, e.Put(least, value))
			}
		}
	}

	escaped, _ := celrule.Escape(name)
	failsAlways := true
	for _, candidate := range candidates {
		whole, ok := s.valid.Embed(route, candidate)
		outcome := s.valid.Validate(whole)
		if !ok || !outcome.Admitted() {
			continue
		}
		value, _ := route[:len(s.path)].Get(outcome.Stored)
		refusals := fmt.Sprint(s.asIs.Validate(value).Refusals)
		failsAlways = failsAlways && strings.Contains(refusals, "no such key: ")
		if !strings.Contains(refusals, "no such key: "+escaped+" ") && !strings.Contains(refusals, "no such key: "+name+" ") {
			continue
		}
		shown := maps.Clone(whole.(map[string]any))
		maps.DeleteFunc(shown, func(key string, _ any) bool { return schema.IsResourceField(key) })
		if s.withZeros.Validate(value).Admitted() {
			return shown, true
		}
		if object == nil {
			object = shown
		}
	}
	return object, object != nil && failsAlways
}
