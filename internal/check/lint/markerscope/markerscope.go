// Package markerscope is the rule that a marker appears where it has an effect.
//
// The markers that the generators read are checked by the generators' own code. This package adds the
// tags of other tools, the user's own entries, controller-gen's refusals, and the fixes.
package markerscope

import (
	"cmp"
	"slices"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/check/lint/generatorrules"
	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/project"
	"github.com/crdwright/crdwright/internal/project/config"
)

const name = "markerscope"

// Rule returns the rule.
func Rule() *rule.Rule {
	return &rule.Rule{
		Name: name, Default: true, Bug: true,
		Summary: "Each marker is in its scope, on a JSON kind that it applies to.",
		Reason: "`+optional` on a type or `printcolumn` on a field is dropped without a word, and `MaxItems` on a string stops the " +
			"generator. The scopes and kinds are those of the marker reference, which the generators read too. The rule looks through " +
			"pointers, aliases, named and imported types and `+k8s:` wrappers, and honours a `Type` marker.",
		Fix: "Moves the marker to the one place where it is valid and means the same, though never onto a type that other fields " +
			"share; or swaps it for its sibling, such as `MaxLength` for `MaxItems` on a string; or else removes it.",
		Check: rule.With(options{Policy: suggestFix}, run),
	}
}

// A markedDecl is what a set of markers stands on.
type markedDecl struct {
	name  string
	scope marker.Scope
	pkg   *model.Package
	// at is the declaration's name. decl is the type or the field's owner, and field is set for a field.
	at    diag.Range
	decl  *model.Decl
	field *model.Field
	// Declared is empty unless the target is a type or a field.
	*api.Declared
}

func (s *markedDecl) typ() *model.Type {
	switch {
	case s.field != nil:
		return s.field.Type()
	case s.decl != nil:
		return s.decl.Named()
	}
	return nil
}

type checker struct {
	*rule.Pass
	*options
	forControllerGen bool
	types            map[*model.Decl]*markedDecl
	fields           map[*model.Field]*markedDecl
	// verdicts are those of the generators, by the marker's position.
	verdicts map[diag.Range]diag.Diagnostic
}

func run(p *rule.Pass, o *options) {
	c := &checker{
		Pass: p, options: o,
		forControllerGen: cmp.Or(o.Generator, p.Config.Generator) == config.ControllerGen,
		types:            map[*model.Decl]*markedDecl{}, fields: map[*model.Field]*markedDecl{}, verdicts: map[diag.Range]diag.Diagnostic{},
	}
	targets := c.targets()
	var problems *diag.Group
	for _, s := range targets {
		problems = problems.Include(s.Problems)
	}
	for _, d := range problems.Sorted() {
		if d.Name == name || c.forControllerGen && d.Name == "markervalue" && d.Severity == diag.Error {
			c.verdicts[d.Range] = d
		}
	}
	fromKinds := generatorrules.Diagnostics(p.Input, name)
	for _, d := range fromKinds {
		c.verdicts[d.Range] = d
	}
	seen := map[diag.Range]bool{}
	for _, s := range targets {
		if c.forControllerGen && s.decl != nil && s.ControllerGen.RefusesType() {
			c.Report(diag.Errorf(s.at, name, "controller-gen %s rejects %s, because its type is an alias of a slice", project.ControllerGenVersion, s.name).
				WithHint(`declare that type without the "=", or spell the slice out`))
		}
		for _, m := range s.Markers {
			// "A, B int" is two fields with the same markers.
			if !seen[m.At] {
				seen[m.At] = true
				c.check(s, m)
			}
		}
	}
	// A kind may use the user's own types from packages that were not named.
	for _, d := range fromKinds {
		if !seen[d.Range] {
			c.reportElsewhere(d)
		}
	}
}

func (c *checker) reportElsewhere(d diag.Diagnostic) {
	if text := d.Range.Text(); text != "" {
		if m := marker.Builtin.Parse(text[1:], d.Range); c.excludes(m) || c.entryFor(m) != nil {
			return
		}
	}
	c.Report(generatorrules.About(d, c.Subject(d.Range)))
}

func (c *checker) targets() []*markedDecl {
	var targets []*markedDecl
	for _, d := range c.Types {
		c.types[d] = &markedDecl{name: d.Name, scope: marker.OnType, pkg: d.Pkg, at: d.At, decl: d, Declared: c.Type(d)}
		targets = append(targets, c.types[d])
	}
	for _, f := range c.Fields {
		if !f.JSON.Skip && (f.JSON.Present || f.Role() != model.Ignored) {
			c.fields[f] = &markedDecl{
				name: f.String(), scope: marker.OnField, pkg: f.Owner.Pkg, at: f.At, decl: f.Owner, field: f,
				Declared: c.Field(f),
			}
			targets = append(targets, c.fields[f])
		}
	}
	for _, p := range c.Roots {
		if p.NamedFiles != nil || !slices.ContainsFunc(c.Types, func(d *model.Decl) bool { return d.Pkg == p }) && !rule.IsAPIPackage(p) {
			continue
		}
		targets = append(targets, &markedDecl{scope: marker.OnPackage, Declared: &api.Declared{Markers: c.Project.Gates().Resolve(p.Markers(), true)}, pkg: p}, &markedDecl{Declared: &api.Declared{Markers: c.Project.Gates().Resolve(p.Strays(), true)}, pkg: p})
		for _, k := range p.Consts() {
			targets = append(targets, &markedDecl{name: k.Name, scope: marker.OnConst, Declared: &api.Declared{Markers: k.Markers}, pkg: p, at: k.At})
		}
	}
	return targets
}

func (c *checker) check(s *markedDecl, m *marker.Marker) {
	if c.forControllerGen && m.IsContinued() && !c.excludes(m) {
		d := diag.Errorf(m.At, name, "controller-gen %s reads only the first line of +%s", project.ControllerGenVersion, m.Name).WithHint("write it on one line")
		if c.Policy == suggestFix {
			d.Edits = []diag.Edit{rule.Replace(m.At, "+"+m.Text)}
		}
		c.Report(generatorrules.About(d, s.name))
		return
	}
	d, found := c.verdict(s, m)
	if !found {
		return
	}
	if c.Policy == suggestFix && d.Name != "markervalue" {
		d.Edits = c.fix(s, m)
	}
	c.Report(generatorrules.About(d, s.name))
}

func (c *checker) verdict(s *markedDecl, m *marker.Marker) (diag.Diagnostic, bool) {
	if c.excludes(m) || m.IsTombstone(s.scope) || m.LacksPlus {
		return diag.Diagnostic{}, false
	}
	if own := c.entryFor(m); own != nil {
		return byEntry(s, m, own)
	}
	if d, ok := c.verdicts[m.At]; ok || m.Def == nil {
		return d, ok
	}
	switch {
	case m.Placement > marker.Above || m.Def.AllScopes()&s.scope == 0:
		return m.Misplaced(s.scope), true
	case m.Err != nil:
		return diag.Diagnostic{}, false
	case m.Def.Tag != nil && (m.Def.Generator == "" || m.Def.Scope&s.scope == 0):
		d, _, found := c.byTag(c.valueOf(s), m)
		return d, found
	case m.Def.Generator != marker.CRD:
		return byEntry(s, m, m.Def)
	case c.forControllerGen && s.decl != nil && slices.Contains(s.ControllerGen.Refused(s.Markers, s.scope), m):
		return controllerGenRefusal(s, m), true
	}
	return diag.Diagnostic{}, false
}

// byEntry checks a marker by the scope and the kinds of an entry alone.
func byEntry(s *markedDecl, m *marker.Marker, entry *marker.Def) (diag.Diagnostic, bool) {
	if m.Placement > marker.Above || entry.Scope&s.scope == 0 {
		declared := *m
		declared.Name, declared.Def = entry.Name, entry
		return declared.Misplaced(s.scope), true
	}
	if s.Kinds != 0 && !entry.Fits(s.Kinds) {
		return rule.Finding(m.At, "%s", marker.Mismatch("+"+entry.Name, entry.Applies, s.name, s.Kinds)).WithHint("remove it"), true
	}
	return diag.Diagnostic{}, false
}

func controllerGenRefusal(s *markedDecl, m *marker.Marker) diag.Diagnostic {
	why := "it does not see the JSON kind through the Go type"
	hint := "move the marker to the declaration of the type, or state the kind here with +kubebuilder:validation:Type="
	if m.Def == marker.TagEnum {
		why, hint = "it finds no string literal among the constants", "declare the values as constants of this type"
	} else if m.Def.Each != nil {
		why, hint = "it does not see the items through a named type", "move the marker to the declaration of the list, or of its items"
	}
	return diag.Errorf(m.At, name, "controller-gen %s rejects %s on %s, because %s", project.ControllerGenVersion, m.Def.Short(), s.name, why).WithHint("%s", hint)
}
