package conventions

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/project/config"
)

type namingConventionsOptions struct {
	Conventions []namingConvention `json:"conventions" help:"The conventions for the Go and JSON names of fields."`
}

type namingConvention struct {
	config.Position
	Name             string      `json:"name" required:"true" help:"A name that no other convention has."`
	ViolationMatcher config.Text `json:"violationMatcher" required:"true" help:"A regular expression for the part of a name that is wrong."`
	Operation        string      `json:"operation" required:"true" enum:"Inform,Drop,DropField,Replacement" help:"The fix: none, remove the part, remove the field, or replace the part."`
	Replacement      string      `json:"replacement" help:"What Replacement puts in place of the part; $1 is the first group."`
	Message          string      `json:"message" required:"true" help:"What to tell the author."`

	pattern *regexp.Regexp
}

func (o *namingConventionsOptions) Validate(diags *diag.List) {
	names := nameSet{}
	for i, c := range o.Conventions {
		names.add(c.Name, c.At, diags)
		o.Conventions[i].pattern = compile(c.ViolationMatcher, diags)
		if (c.Operation == "Replacement") != (c.Replacement != "") {
			diags.Add(badOption(c.At, "the convention %s must have a replacement if, and only if, its operation is Replacement", c.Name))
		}
	}
}

func namingConventions() *rule.Rule {
	return &rule.Rule{
		Name:    "namingconventions",
		Summary: "The names of fields keep to the conventions in the options.",
		Reason:  "A name cannot change once it is released, and one word for one thing lets users guess the next field.",
		Fix:     "Renames or removes the field, as the convention's operation says.",
		Check: rule.With(namingConventionsOptions{}, func(p *rule.Pass, o *namingConventionsOptions) {
			for _, c := range o.Conventions {
				for f := range misnamed(p, c.pattern) {
					p.Report(rule.Fixed(f.finding("breaks the convention %s: %s", c.Name, c.Message), c.fix(f)...))
				}
			}
		}),
	}
}

func (c namingConvention) fix(f field) []diag.Edit {
	switch c.Operation {
	case "Inform":
		return nil
	case "DropField":
		return f.removal()
	}
	return f.rename(c.pattern, c.Replacement)
}

// removal returns the edits that remove a field with its comments, if it has its lines to itself.
// It leaves a field whose type names a package, as that may be the last use of an import.
func (f field) removal() []diag.Edit {
	at, text := f.At, f.At.Source.Text
	if f.DocAt.IsValid() {
		at.Start = f.DocAt.Start
	}
	at.End = max(f.Type().At.End, f.TagAt.End)
	before := text[bytes.LastIndexByte(text[:at.Start], '\n')+1 : at.Start]
	after, _, _ := bytes.Cut(text[at.End:], []byte("\n"))
	code, _, _ := bytes.Cut(after, []byte("//"))
	if len(bytes.TrimSpace(before))+len(bytes.TrimSpace(code)) > 0 || f.sharesDeclaration() || strings.Contains(f.Type().At.Text(), ".") {
		return nil
	}
	at.Start, at.End = at.Start-len(before), at.End+len(after)+1
	// Markers that a blank line sets apart would pass to the next field.
	above := f.marks().where(func(m *marker.Marker) bool { return m.Placement == marker.Above })
	return append(above.removal(), rule.Replace(at, ""))
}
