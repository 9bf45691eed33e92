package conventions

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/project/config"
)

type jsonTagsOptions struct {
	JSONTagRegex   config.Text `json:"jsonTagRegex" help:"The pattern that a JSON name must match."`
	FieldNameMatch policy      `json:"fieldNameMatch" enum:"SuggestFix,Warn,Ignore" help:"What to do if the JSON name is not the Go name in camel case."`

	pattern *regexp.Regexp
}

const camelCase = "^[a-z][a-z0-9]*(?:[A-Z][a-z0-9]*)*$"

func (o *jsonTagsOptions) Validate(diags *diag.List) {
	o.JSONTagRegex.Value = cmp.Or(o.JSONTagRegex.Value, camelCase)
	o.pattern = compile(o.JSONTagRegex, diags)
}

func jsonTags() *rule.Rule {
	return &rule.Rule{
		Name: "jsontags", Default: true,
		Summary: "Every field has a json tag, with a name in camel case.",
		Reason:  "Without a name in the tag, the Go name becomes the API, capital letter and all.",
		Fix:     "With `fieldNameMatch: SuggestFix`, makes the JSON name from the Go name.",
		Check: rule.With(jsonTagsOptions{JSONTagRegex: config.Text{Value: camelCase}, FieldNameMatch: ignore}, func(p *rule.Pass, o *jsonTagsOptions) {
			for _, f := range declaredFields(p) {
				o.check(p, f)
			}
		}),
	}
}

func (o *jsonTagsOptions) check(p *rule.Pass, f field) {
	switch name := f.JSON.Name; {
	case !f.JSON.Present:
		p.Report(f.finding("has no json tag"))
	case f.JSON.Inline && !f.Embedded:
		p.Report(f.finding("has the json option inline, but is not embedded").WithHint("encoding/json inlines only embedded structs"))
	case name == "" && f.Role() != model.Promoted:
		p.Report(f.finding("has no name in its json tag"))
	case name == "":
	case !o.pattern.MatchString(name):
		p.Report(f.finding("has the JSON name %q, which does not match %s", name, o.pattern))
	case o.FieldNameMatch != ignore && !f.Embedded && !slices.EqualFunc(words(f.Name), words(name), strings.EqualFold):
		first := words(f.Name)[0]
		key := strings.ToLower(first) + f.Name[len(first):]
		var edits []diag.Edit
		if !f.hasKey(key) && !f.sharesDeclaration() {
			edits = f.withKey(key)
		}
		o.FieldNameMatch.report(p, f.finding("has the JSON name %q, where its Go name gives %q", name, key), edits...)
	}
}
