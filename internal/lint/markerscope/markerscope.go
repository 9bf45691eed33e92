// Package markerscope is the rule that a marker stands where it has an effect.
//
// The markers that the generators read are judged by the generators' own code. This package adds the
// tags of other tools, the user's own entries, controller-gen's refusals, and the fixes.
package markerscope

import (
	"cmp"
	"slices"

	"github.com/crdwright/crdwright/internal/config"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/lint/generators"
	"github.com/crdwright/crdwright/internal/lint/rule"
	"github.com/crdwright/crdwright/internal/marker"
	"github.com/crdwright/crdwright/internal/model"
	"github.com/crdwright/crdwright/internal/schema"
)

const name = "markerscope"

// Rule returns the rule.
func Rule() *rule.Rule {
	return &rule.Rule{
		Name: name, Default: true,
		Summary: "Each marker stands in its scope, on a JSON kind that it applies to.",
		Reason: "`+optional` on a type or `printcolumn` on a field is dropped without a word, and `MaxItems` on a string stops the " +
			"generator. The scopes and kinds are those of the marker reference, which the generators read too. The rule looks through " +
			"pointers, aliases, named and imported types and `+k8s:` wrappers, and honours a `Type` marker.",
		Fix: "Moves the marker to the one place where it is valid and means the same, though never onto a type that other fields " +
			"share; or swaps it for its sibling, such as `MaxLength` for `MaxItems` on a string; or else removes it.",
		Check: rule.With(options{Policy: suggestFix}, run),
	}
}

// A site is what a set of markers stands on.
type site struct {
	name    string
	scope   marker.Scope
	markers marker.Set
	pkg     *model.Package
	// at is the declaration's name. decl is the type or the field's owner, and field is set for a field.
	at    diag.Range
	decl  *model.Decl
	field *model.Field
	schema.Subject
}

func (s *site) typ() *model.Type {
	switch {
	case s.field != nil:
		return s.field.Type()
	case s.decl != nil:
		return s.decl.Named()
	}
	return nil
}

type judge struct {
	*rule.Pass
	*options
	builder *schema.Builder
	forPeer bool
	types   map[*model.Decl]*site
	fields  map[*model.Field]*site
	// verdicts are those of the generators, by the marker's place.
	verdicts map[diag.Range]diag.Diagnostic
}

func run(p *rule.Pass, o *options) {
	var diags diag.List
	j := &judge{
		Pass: p, options: o, builder: schema.NewBuilder(schema.Options{Markers: p.Markers}, &diags),
		forPeer: cmp.Or(o.Generator, p.Config.Generator) == config.ControllerGen,
		types:   map[*model.Decl]*site{}, fields: map[*model.Field]*site{}, verdicts: map[diag.Range]diag.Diagnostic{},
	}
	sites := j.sites()
	for _, d := range diags.Sorted() {
		if d.Name == name || j.forPeer && d.Name == "markervalue" && d.Severity == diag.Error {
			j.verdicts[d.Range] = d
		}
	}
	fromKinds := generators.Diagnostics(p.Input, name)
	for _, d := range fromKinds {
		j.verdicts[d.Range] = d
	}
	seen := map[diag.Range]bool{}
	for _, s := range sites {
		if j.forPeer && s.PeerRefusesType() {
			j.Report(diag.Errorf(s.at, name, "controller-gen %s refuses %s, because its type is an alias of a slice", gen.PeerVersion, s.name).
				WithHint(`declare that type without the "=", or spell the slice out`))
		}
		for _, m := range s.markers {
			// "A, B int" is two fields with the same markers.
			if !seen[m.At] {
				seen[m.At] = true
				j.review(s, m)
			}
		}
	}
	// A kind may use the user's own types from packages that were not named.
	for _, d := range fromKinds {
		if !seen[d.Range] {
			j.reportElsewhere(d)
		}
	}
}

func (j *judge) reportElsewhere(d diag.Diagnostic) {
	if text := d.Range.Text(); text != "" {
		if m := j.Markers.Parse(text[1:], d.Range); j.excludes(m) || j.entryFor(m) != nil {
			return
		}
	}
	j.Report(generators.About(d, j.Subject(d.Range)))
}

func (j *judge) sites() []*site {
	var sites []*site
	for _, d := range j.Types {
		j.types[d] = &site{name: d.Name, scope: marker.OnType, markers: d.Markers, pkg: d.Pkg, at: d.At, decl: d, Subject: j.builder.TypeSubject(d)}
		sites = append(sites, j.types[d])
	}
	for _, f := range j.Fields {
		if !f.JSON.Skip && (f.JSON.Present || f.Role() != model.Ignored) {
			j.fields[f] = &site{
				name: f.String(), scope: marker.OnField, markers: f.Markers, pkg: f.Owner.Pkg, at: f.At, decl: f.Owner, field: f,
				Subject: j.builder.FieldSubject(f),
			}
			sites = append(sites, j.fields[f])
		}
	}
	for _, p := range j.Roots {
		if p.NamedFiles != nil || !slices.ContainsFunc(j.Types, func(d *model.Decl) bool { return d.Pkg == p }) && !rule.IsAPIPackage(p) {
			continue
		}
		sites = append(sites, &site{scope: marker.OnPackage, markers: p.Markers(), pkg: p}, &site{markers: p.Strays(), pkg: p})
		for _, c := range p.Consts() {
			sites = append(sites, &site{name: c.Name, scope: marker.OnConst, markers: c.Markers, pkg: p, at: c.At})
		}
	}
	return sites
}

func (j *judge) review(s *site, m *marker.Marker) {
	d, found := j.verdict(s, m)
	if !found {
		return
	}
	if j.Policy == suggestFix && d.Name != "markervalue" {
		d.Edits = j.fix(s, m)
	}
	j.Report(generators.About(d, s.name))
}

func (j *judge) verdict(s *site, m *marker.Marker) (diag.Diagnostic, bool) {
	if j.excludes(m) || m.IsTombstone() {
		return diag.Diagnostic{}, false
	}
	if own := j.entryFor(m); own != nil {
		return byEntry(s, m, own)
	}
	if d, ok := j.verdicts[m.At]; ok || m.Def == nil {
		return d, ok
	}
	switch {
	case m.Place > marker.Above || m.Def.Places()&s.scope == 0:
		return m.Misplaced(s.scope), true
	case m.Err != nil:
		return diag.Diagnostic{}, false
	case m.Def.Tag != nil && (m.Def.Generator == "" || m.Def.Scope&s.scope == 0):
		d, _, found := j.byTag(j.valueOf(s), m)
		return d, found
	case m.Def.Generator != marker.CRD:
		return byEntry(s, m, m.Def)
	case j.forPeer && slices.Contains(s.PeerRefusals(s.markers, s.scope), m):
		return peerRefusal(s, m), true
	}
	return diag.Diagnostic{}, false
}

// byEntry judges a marker by the scope and the kinds of an entry alone.
func byEntry(s *site, m *marker.Marker, entry *marker.Def) (diag.Diagnostic, bool) {
	if m.Place > marker.Above || entry.Scope&s.scope == 0 {
		declared := *m
		declared.Name, declared.Def = entry.Name, entry
		return declared.Misplaced(s.scope), true
	}
	if s.Kinds != 0 && !entry.Fits(s.Kinds) {
		return rule.Finding(m.At, "%s", schema.Mismatch("+"+entry.Name, entry.Applies, s.name, s.Kinds)).WithHint("remove it"), true
	}
	return diag.Diagnostic{}, false
}

func peerRefusal(s *site, m *marker.Marker) diag.Diagnostic {
	why := "it does not see the JSON kind through the Go type"
	hint := "move the marker to the declaration of the type, or state the kind here with +kubebuilder:validation:Type="
	if m.Def == marker.TagEnum {
		why, hint = "it finds no string literal among the constants", "declare the values as constants of this type"
	} else if m.Def.Each != nil {
		why, hint = "it does not see the items through a named type", "move the marker to the declaration of the list, or of its items"
	}
	return diag.Errorf(m.At, name, "controller-gen %s refuses %s on %s, because %s", gen.PeerVersion, m.Def.Short(), s.name, why).WithHint("%s", hint)
}
