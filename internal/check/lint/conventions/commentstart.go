package conventions

import (
	"strings"

	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/diag"
)

func commentStart() *rule.Rule {
	return &rule.Rule{
		Name: "commentstart", Default: true,
		Summary: "The comment of a field starts with its JSON name.",
		Reason:  "The comment becomes the description that `kubectl explain` shows, to readers who know the field from YAML and not from Go.",
		Fix:     "Corrects a first word that differs from the JSON name only in case.",
		Check: rule.Plain(func(p *rule.Pass) {
			for f := range keyedFields(p) {
				if f.JSON.HasName() {
					checkComment(p, f)
				}
			}
		}),
	}
}

func checkComment(p *rule.Pass, f field) {
	key := f.Key()
	if !f.DocAt.IsValid() {
		p.Report(f.finding("has no comment").WithHint("write one that starts with %q", key))
		return
	}
	word := f.firstWord()
	if word.Text() == key {
		return
	}
	d := rule.Finding(f.DocAt, "field %s should have a comment that starts with %q", f.Field, key+" ...")
	d.Range.End = d.Range.Start + len("//")
	if strings.EqualFold(word.Text(), key) && !f.sharesDeclaration() {
		d = rule.Fixed(d, rule.Replace(word, key))
	}
	p.Report(d)
}

// firstWord returns the word in a comment that starts as "// word ", or no range.
func (f field) firstWord() diag.Range {
	rest, spaced := strings.CutPrefix(f.DocAt.Text(), "// ")
	end := strings.IndexAny(rest, " \r\n")
	if !spaced || end < 0 || rest[end] != ' ' {
		return diag.Range{}
	}
	start := f.DocAt.Start + len("// ")
	return diag.Range{Source: f.DocAt.Source, Start: start, End: start + end}
}
