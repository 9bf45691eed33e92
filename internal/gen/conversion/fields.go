package conversion

import (
	"fmt"
	"slices"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// This file matches the fields of two structs.

// A fieldsPlan converts the fields that have a partner, and lists the others.
type fieldsPlan struct {
	write     step
	unmatched []unmatchedField
}

// An unmatchedField is one that is not converted. partner is the field of the same name but an unfit type, or nil.
type unmatchedField struct{ field, partner *model.Field }

// planFields plans the conversion of one struct literal to another. open is as in plan.
func (c *converter) planFields(in, out *model.Type, open []string) (result fieldsPlan) {
	if c.isOpaque(in) && in.Identity() == out.Identity() {
		// Both are declared as one type of another package, such as time.Time.
		return fieldsPlan{write: func(at site) { c.Linef("%s = %s(%s)", at.out, c.Type(at.target), at.in) }}
	}
	var steps []step
	partners := c.partners(in, out)
	for _, f := range in.Fields {
		partner := partners[f]
		c.compared[f], c.matched[f] = true, c.matched[f] || partner != nil
		var convert step
		if partner != nil && c.canUse(f) && c.canUse(partner) {
			convert = c.plan(f.Type(), partner.Type(), open)
		}
		switch {
		case f.Name == "_" || f.Markers.Says(marker.ConversionGen, "false"):
		case convert != nil:
			steps = append(steps, func(at site) {
				convert(site{in: at.in.Field(f.Name), out: at.out.Field(partner.Name), depth: at.depth, field: f, partner: partner})
			})
		case partner == nil && c.hub != nil && f.Markers.Has(marker.KeepInAnnotation):
		default:
			result.unmatched = append(result.unmatched, unmatchedField{f, partner})
		}
	}
	result.write = func(at site) {
		for _, s := range steps {
			s(at)
		}
	}
	return result
}

func (c *converter) canUse(f *model.Field) bool {
	return f.Exported() || f.Owner.Pkg.Path == c.Pkg.Path
}

// isOpaque reports whether a struct has fields that the generated code cannot name.
func (c *converter) isOpaque(t *model.Type) bool {
	return slices.ContainsFunc(t.Fields, func(f *model.Field) bool { return !c.canUse(f) })
}

// partners returns, for the fields of one struct, those of another that they are converted to.
func (c *converter) partners(in, out *model.Type) map[*model.Field]*model.Field {
	partners, isTaken := map[*model.Field]*model.Field{}, map[*model.Field]bool{}
	for _, f := range in.Fields {
		if partner := c.renamedTo(f, out, isTaken); partner != nil {
			partners[f] = partner
		}
	}
	for _, f := range out.Fields {
		if partner := c.renamedTo(f, in, isTaken); partner != nil {
			partners[partner] = f
		}
	}
	byName := make(map[string]*model.Field, len(out.Fields))
	for _, f := range out.Fields {
		if !isTaken[f] {
			byName[f.Name] = f
		}
	}
	for _, f := range in.Fields {
		if !isTaken[f] {
			partners[f] = byName[f.Name]
		}
	}
	return partners
}

// renamedTo returns the field of a struct that a field's marker names, by its name in Go or in JSON, and notes that both are taken.
// A marker in a peer package is about that package's own peer, and so has no effect.
func (c *converter) renamedTo(f *model.Field, other *model.Type, isTaken map[*model.Field]bool) *model.Field {
	m := f.Markers.Last(marker.ConvertsTo)
	if m == nil || slices.Contains(c.peers, f.Owner.Pkg) {
		return nil
	}
	var names []string
	for _, partner := range other.Fields {
		if names = append(names, partner.Name); partner.Name != m.Value.Text && partner.Key() != m.Value.Text {
			continue
		}
		if isTaken[partner] {
			c.run.Diags.Add(c.run.Errorf(m.At, "two fields convert to %s", fieldName(partner)).WithHint("remove one of their markers"))
		}
		isTaken[f], isTaken[partner] = true, true
		return partner
	}
	d := c.run.Errorf(m.At, "the other version of %s has no field %s", f.Owner.Name, m.Value.Text).WithHint("name one of its fields")
	if near, _ := diag.Nearest(m.Value.Text, names, 2); near != "" {
		d = d.WithHint("did you mean %s?", near)
	}
	c.run.Diags.Add(d)
	return nil
}

// typeName returns a type for a message. Both sides have the same names, so each bears that of its package.
func typeName(t *model.Type) string {
	return t.Format(func(d *model.Decl) string { return d.Pkg.Name + "." + d.Name })
}

func fieldName(f *model.Field) string { return f.Owner.Pkg.Name + "." + f.String() }

// place returns where a finding about a field stands: at the field, unless that is in a dependency.
func (c *converter) place(f *model.Field) diag.Range {
	if f.Owner.Pkg.Own {
		return f.At
	}
	return c.Pkg.Markers().First(marker.ConversionGen, marker.Hub).At
}

func (c *converter) reportUnmatched(p *pair, u unmatchedField) {
	if t := u.field.Type(); t.Kind == model.Invalid {
		c.run.Diags.Add(*t.Problem)
		return
	}
	hint := fmt.Sprintf("in package %s, write this function, which can call auto%s for the other fields:\n%s",
		c.Pkg.Name, p.name, c.signature(p.name, p.in, p.out))
	if u.partner != nil {
		c.run.Diags.Add(c.run.Errorf(c.place(u.field), "%s, of type %s, cannot be converted to %s, of type %s",
			fieldName(u.field), typeName(u.field.Type()), fieldName(u.partner), typeName(u.partner.Type())).WithHint("%s", hint))
		return
	}
	hint += fmt.Sprintf("\nor, if it was renamed, mark the field of %s with +%s=NAME", c.types.Name, marker.ConvertsTo.Name)
	if c.hub != nil {
		hint += "\nor keep its value with +" + marker.KeepInAnnotation.Name
	}
	hint += "\nor let its value be lost with +" + marker.ConversionGen.Name + "=false"
	c.run.Diags.Add(c.run.Errorf(c.place(u.field), "%s has no partner in %s, so its value would be lost", fieldName(u.field), typeName(p.out)).
		WithHint("%s", hint))
}

// reportMistyped reports a function that has the name of a pair's, but another signature.
func (c *converter) reportMistyped(p *pair) {
	if f := c.declared[p.name]; f != nil {
		c.run.Diags.Add(c.run.Errorf(f.At, "%s does not have the signature that its name stands for", f.Name).
			WithHint("rename it, or declare it as\n%s", c.signature(p.name, p.in, p.out)))
	}
}
