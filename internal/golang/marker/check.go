package marker

import (
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
)

// Check returns what is wrong with a declaration's markers before any type is
// looked at: unknown, malformed, misplaced or overridden ones. Of the known
// markers it checks those that the generators read.
func (r *Registry) Check(set Set, on Scope, generators ...Generator) []diag.Diagnostic {
	var ds []diag.Diagnostic
	for i, m := range set {
		switch {
		case m.Def == nil:
			if d, ok := r.Unknown(m); ok && !m.IsTombstone(on) {
				ds = append(ds, d)
			}
		case !slices.Contains(generators, m.Def.Generator), m.IsTombstone(on):
		case m.Placement <= Above && m.Def.Scope&on == 0 && m.Def.AllScopes()&on != 0:
			ds = append(ds, diag.Warnf(m.At, "ignoredmarker", "+%s does not reach the CRD from a %s", m.Name, on).
				WithHint("only validation-gen reads it here; for a CRD, move it to each field of this type"))
		case m.Placement > Above || m.Def.Scope&on == 0:
			ds = append(ds, m.Misplaced(on))
		case m.Err != nil:
			ds = append(ds, m.Malformed())
		case m.Misread != "":
			ds = append(ds, diag.Warnf(m.At, "malformedmarker", "in +%s, %s", m.Name, m.Misread).WithHint("remove the space or the backslash, or quote the value"))
		case !m.Def.Repeats && on != OnPackage:
			if later := set[i+1:].Last(m.Def); later != nil && !later.Value.Equal(m.Value) {
				ds = append(ds, m.overridden(later))
			}
		}
	}
	return ds
}

// Unknown returns a warning if a marker that is not known was meant for crdwright.
func (r *Registry) Unknown(m *Marker) (diag.Diagnostic, bool) {
	if m.LacksPlus {
		return diag.Warnf(m.At, "unknownmarker", "%s lacks its +, so it has no effect", m.Name).WithHint("write +%s", m.Text), true
	}
	meant, nearest := r.Misspelt(m)
	if !meant {
		return diag.Diagnostic{}, false
	}
	d := diag.Warnf(m.At, "unknownmarker", "+%s is not a marker, so it has no effect", m.Name)
	if nearest == nil {
		return d.WithHint(`remove it; "crdwright crd -w" lists the markers`), true
	}
	return d.WithHint("did you mean +%s?", nearest.Syntax()), true
}

// Malformed returns the error of a marker whose Err is set.
func (m *Marker) Malformed() diag.Diagnostic {
	return diag.Errorf(m.At, "malformedmarker", "+%s is malformed: %v", m.Name, m.Err).WithHint("its form is +%s", m.Def.Syntax())
}

// Misplaced returns the warning for a known marker that appears where it has no effect.
func (m *Marker) Misplaced(on Scope) diag.Diagnostic {
	warn := func(format string, args ...any) diag.Diagnostic {
		return diag.Warnf(m.At, "markerscope", format, args...)
	}
	home := "move it to the doc comment of a " + m.Def.Scope.String()
	if m.Def.Scope == OnPackage {
		home = "move it above the package clause, or put a blank line between it and the declaration"
	}
	switch {
	case m.Placement == Trailing && m.Def.Scope&on != 0:
		return warn("+%s has no effect in a trailing comment", m.Name).WithHint("move it to a line of its own above the %s", on)
	case m.Placement == Astray || on == OnPackage:
		return warn("+%s has no effect here, where it belongs to no %s", m.Name, m.Def.Scope).WithHint("%s", home)
	case on == OnType && m.Def.Scope&OnField != 0:
		home = "move it to each field of this type"
	}
	return warn("+%s has no effect on a %s", m.Name, on).WithHint("%s", home)
}

func (m *Marker) overridden(by *Marker) diag.Diagnostic {
	line, _ := by.At.Position()
	d := diag.Warnf(m.At, "ignoredmarker", "+%s has no effect, because the one on line %d replaces it", m.Name, line)
	if m.Def.Value != nil && m.Def.Value.Type == AnysArg {
		_, first, _ := strings.Cut(m.Text, "=")
		_, second, _ := strings.Cut(by.Text, "=")
		return d.WithHint("to admit the values of both, write one marker: +%s=%s;%s", m.Name, first, second)
	}
	return d.WithHint("remove one of them")
}

// Short returns the marker's name without the prefix that most share.
func (d *Def) Short() string { return strings.TrimPrefix(d.Name, validationPrefix) }

// Sibling returns the marker that does for values of the kinds what d does for others, or nil.
func (d *Def) Sibling(k Kinds) *Def {
	for _, family := range [][]*Def{{MaxLength, MaxItems, MaxProperties, Maximum}, {MinLength, MinItems, MinProperties, Minimum}} {
		if slices.ContainsFunc(family, func(other *Def) bool { return other.Keyword == d.Keyword }) {
			if i := slices.IndexFunc(family, func(other *Def) bool { return other.Fits(k) }); i >= 0 {
				return family[i]
			}
		}
	}
	return nil
}

// ForItems returns the "items:" form of a marker, or nil.
func (r *Registry) ForItems(d *Def) *Def { return r.Lookup(validationPrefix + "items:" + d.Short()) }

// Mismatch returns the message for a marker that does not apply to the kinds of its subject.
func Mismatch(name string, applies Kinds, subject string, kinds Kinds) string {
	names := applies.Names()
	last := len(names) - 1
	plural := names[last] + "s"
	if last > 0 {
		plural = strings.Join(names[:last], "s, ") + "s and " + plural
	}
	return name + " applies to " + plural + ", but " + subject + " is " + kinds.WithArticle()
}
