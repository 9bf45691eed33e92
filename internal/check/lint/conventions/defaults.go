package conventions

import (
	"strings"

	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

type defaultsOptions struct {
	PreferredDefaultMarker markerName       `json:"preferredDefaultMarker" enum:"default,kubebuilder:default" help:"The marker that gives a default."`
	OmitEmpty              omitEmptyOptions `json:"omitempty" help:"The omitempty option."`
	OmitZero               omitZeroOptions  `json:"omitzero" help:"The omitzero option."`
}

func defaults() *rule.Rule {
	o := defaultsOptions{plainDefault, omitEmptyOptions{suggestFix}, omitZeroOptions{suggestFix}}
	return &rule.Rule{
		Name: "defaults", Default: true,
		Summary: "A field with a default is optional, is left out of the JSON when it is not set, and uses the preferred marker.",
		Reason:  "The server applies a default only to a missing field, so a Go client that always writes the field never gets it.",
		Fix:     "Adds `+optional`, `omitempty` or `omitzero`, and rewrites the default in the syntax of the preferred marker.",
		Check: rule.With(o, func(p *rule.Pass, o *defaultsOptions) {
			for f := range keyedFields(p) {
				if f.marks().has(plainDefault, kubebuilderDefault, tagDefault) {
					o.checkMarker(p, f)
					o.checkPresence(p, f)
				}
			}
		}),
	}
}

func (o *defaultsOptions) checkMarker(p *rule.Pass, f field) {
	ms, preferred, other := f.marks(), o.PreferredDefaultMarker.String(), kubebuilderDefault
	if preferred == other {
		other = plainDefault
	}
	if ms.has(other) {
		p.Report(rule.Fixed(f.finding("sets its default with +%s, where the options prefer +%s", other, preferred), prefer(ms, preferred, []string{other}, f.value().kind == listKind)...))
	} else if !ms.has(preferred) {
		d := f.finding("has +%s, which does not reach the schema without +%s", tagDefault, preferred)
		// Both take JSON.
		plain := marker.Builtin.Parse(plainDefault+strings.TrimPrefix(ms.named(tagDefault)[0].Text, tagDefault), f.At)
		if text, ok := rewriteAs(plain, plainDefault, preferred, f.value().kind == listKind); ok {
			d.Edits = f.mark(text, nil)
		}
		p.Report(d)
	}
}

func (o *defaultsOptions) checkPresence(p *rule.Pass, f field) {
	if ms := f.marks(); len(ms.required()) > 0 {
		p.Report(f.finding("is required, although its default means that it is never missing").WithHint("mark it +optional, or drop the default"))
	} else if len(ms.optional()) == 0 {
		p.Report(rule.Fixed(f.finding("lacks +optional, which its default implies"), f.mark(optional, nil)...))
	}
	const lacks = "needs %s in its json tag, or Go writes a zero in place of the default"
	if f.Type().Underlying().Kind == model.Struct && o.OmitZero.Policy != forbid {
		if !f.JSON.OmitZero {
			o.OmitZero.Policy.report(p, f.finding(lacks, "omitzero"), f.withOption("omitzero", "omitempty")...)
		}
	} else if !f.JSON.OmitEmpty {
		o.OmitEmpty.Policy.report(p, f.finding(lacks, "omitempty"), f.withOption("omitempty", "")...)
	}
}
