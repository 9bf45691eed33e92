package conventions

import (
	"go/token"
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen/naming"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// words splits a name in camel case. An acronym is one word, with any letter that trails it: IPs, IPv4.
func words(name string) []string { return naming.CamelCase(name, unicode.IsLower) }

// withCaseOf gives text's first letter the case of pattern's.
func withCaseOf(pattern, text string) string {
	if text == "" {
		return ""
	}
	first, size := utf8.DecodeRuneInString(text)
	if p, _ := utf8.DecodeRuneInString(pattern); unicode.IsUpper(p) {
		first = unicode.ToUpper(first)
	} else if unicode.IsLower(p) {
		first = unicode.ToLower(first)
	}
	return string(first) + text[size:]
}

// misnamed yields the fields whose Go or JSON name matches a pattern.
func misnamed(p *rule.Pass, pattern *regexp.Regexp) iter.Seq[field] {
	return func(yield func(field) bool) {
		for f := range keyedFields(p) {
			if (pattern.MatchString(f.Name) || pattern.MatchString(f.JSON.Name)) && !yield(f) {
				return
			}
		}
	}
}

// substitute replaces the matches of a pattern in a name, and keeps its camel case.
func substitute(name string, pattern *regexp.Regexp, template string) string {
	var out strings.Builder
	done := 0
	for _, at := range pattern.FindAllStringSubmatchIndex(name, -1) {
		out.WriteString(name[done:at[0]] + withCaseOf(name[at[0]:at[1]], string(pattern.ExpandString(nil, template, name, at))))
		done = at[1]
	}
	return withCaseOf(name, out.String()+name[done:])
}

// rename returns the edits that replace a pattern in the Go name, the JSON name and the comment's
// first word. There are none if a new name would be invalid, taken, or as bad as the old one.
func (f field) rename(pattern *regexp.Regexp, template string) []diag.Edit {
	name, key := substitute(f.Name, pattern, template), substitute(f.JSON.Name, pattern, template)
	if pattern.MatchString(name) || pattern.MatchString(key) || f.sharesDeclaration() {
		return nil
	}
	var edits []diag.Edit
	if name != f.Name {
		taken := f.Owner.Method(name) != nil || slices.ContainsFunc(f.parent.Fields, func(o *model.Field) bool {
			return o != f.Field && substitute(o.Name, pattern, template) == name
		})
		if taken || f.Embedded || !token.IsIdentifier(name) || !token.IsExported(name) {
			return nil
		}
		edits = append(edits, rule.Replace(f.At, name))
	}
	if key != f.JSON.Name {
		if !(model.Tag{Name: key}).HasName() || f.hasKey(key) {
			return nil
		}
		edits = append(edits, f.withKey(key)...)
	}
	if word := f.firstWord(); word.IsValid() && (word.Text() == f.Name || word.Text() == f.JSON.Name) {
		edits = append(edits, rule.Replace(word, substitute(word.Text(), pattern, template)))
	}
	return edits
}
