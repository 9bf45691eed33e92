package derive

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// The names of the diagnostics that wait as findings.
const (
	nameFloat       = api.NameFloat
	nameCodec       = "customcodec"
	nameMapKeys     = "mapkeys"
	nameRecursion   = "recursion"
	nameUndecodable = "undecodable"
	nameUnsupported = "unsupportedtype"
	nameTooLarge    = "toolarge"
)

// A finding is a problem with a type. It rises to the nearest field of the
// user's own, where markers may suppress it and where the user can act on it.
type finding struct {
	diag.Diagnostic
	// hasPosition is set if Range is a position in the user's code that says more than the field would.
	hasPosition bool
	// inside names the imported field or type that holds the problem.
	inside string
	// suppressedBy is a marker that makes the finding moot where it stands.
	suppressedBy *marker.Def
}

// A declaration is the field or type to which markers belong.
type declaration struct {
	at      diag.Range
	name    string
	scope   marker.Scope
	markers marker.Set
	pkg     *model.Package
	// typ is the type as it is written there; a field without a schema has none.
	typ *model.Type
	// custom is set if a marshaler, and not the declaration, decides what the JSON is.
	custom bool
	// isRoot is set for a kind.
	isRoot bool
	// added is set while a marker from an override is being applied.
	added bool
}

// isOwn reports whether the user can change what is wrong at the declaration.
func (s declaration) isOwn() bool { return s.pkg.Own || s.added }

// note adds findings to a draft. Of those from dependencies, one of a name is enough.
func (d *draft) note(findings ...finding) *draft {
	for _, f := range findings {
		if !slices.ContainsFunc(d.findings, func(g finding) bool {
			return g.Name == f.Name && g.Severity == f.Severity && (g.inside != "" && f.inside != "" || g.Range == f.Range && (g.Range.IsValid() || g.Message == f.Message))
		}) {
			d.findings = append(slices.Clip(d.findings), f)
		}
	}
	return d
}

// problem returns the draft of a type that cannot have a schema.
func problem(d diag.Diagnostic) *draft {
	return new(draft).note(finding{Diagnostic: d, hasPosition: true})
}

// reportAt reports a diagnostic about a declaration. From a dependency only errors are passed on.
func (b *Builder) reportAt(d *draft, s declaration, ds ...diag.Diagnostic) {
	for _, one := range ds {
		if s.isOwn() {
			b.report(one)
		} else if one.Severity == diag.Error {
			d.note(finding{Diagnostic: one, hasPosition: true})
		}
	}
}

// suppress drops the findings that a declaration's markers answer, and marks the rest as imported if the declaration is.
func (d *draft) suppress(s declaration) {
	has := func(defs ...*marker.Def) bool {
		return slices.ContainsFunc(s.markers, func(m *marker.Marker) bool {
			return m.IsEffective() && (slices.Contains(defs, m.Def) || slices.Contains(defs, m.Def.Each))
		})
	}
	findings := d.findings
	d.findings = nil
	for _, f := range findings {
		switch {
		case f.suppressedBy != nil && has(f.suppressedBy),
			f.Name == nameFloat && has(marker.AllowFloat):
			continue
		case !s.pkg.Own && f.inside == "":
			f.inside = s.pkg.Name + "." + s.name
		}
		d.note(f)
	}
}

// reportFindings turns findings into diagnostics at a declaration of the user's own.
func (b *Builder) reportFindings(findings []finding, s declaration) {
	for _, f := range findings {
		d := f.Diagnostic
		switch {
		case f.Name == needsCheck.Name:
			continue
		case f.Name == nameFloat:
			b.reportFloat(f, s)
			continue
		case f.inside != "" && d.Severity == diag.Error:
			d.Message, d.Range = fmt.Sprintf("%s cannot have a schema: in %s (%s), %s", s.name, f.inside, d.Range, d.Message), s.at
			d.Hint = "use a type of your own; or " + useRawJSON
		case f.inside != "" || !f.hasPosition:
			d.Message, d.Range = s.name+": "+d.Message, s.at
		}
		b.report(d)
	}
}

func (b *Builder) reportFloat(f finding, s declaration) {
	const why = "which may not round-trip between languages"
	d := diag.Errorf(s.at, nameFloat, "%s holds a float, %s", s.name, why).WithHint(
		"use resource.Quantity, or a scaled integer such as thousandths\n" +
			"or keep it: mark the field +crdwright:allowFloat, or pass crd:allowDangerousTypes=true")
	if f.inside != "" {
		d = diag.Warnf(s.at, nameFloat, "%s holds a float in the imported %s, %s", s.name, f.inside, why).
			WithHint("to accept that, mark the field +crdwright:allowFloat, or pass crd:allowDangerousTypes=true")
	}
	switch b.options.Floats {
	case FloatsAllow:
		return
	case FloatsError:
		// This policy outranks allowDangerousTypes.
		d.Severity, d.Hint = diag.Error, strings.Replace(d.Hint, "allowDangerousTypes=true", "floats=allow", 1)
	case FloatsWarn:
		d.Severity = diag.Warning
	}
	b.report(d)
}
