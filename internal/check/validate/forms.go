package validate

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// notOfType says what the strings of a known Go type look like, or returns "".
func notOfType(goType string, v jsonval.Value) string {
	form := knowntype.FormOf(goType)
	if form == nil {
		return ""
	}
	if goType == knowntype.Duration && regexp.MustCompile(`^[+-]?([\d.]+([nuµμm]?s|m|h))+$`).MatchString(v.Text) {
		return show(v) + " is not a duration that can be held; write it with few digits, as in 1h30m, and keep under 292 years"
	}
	return show(v) + " is not " + form.Noun + "; " + form.Advice()
}

func notOfFormat(format string, v jsonval.Value) string {
	switch format {
	case "cidr":
		return notOfType(knowntype.Prefix, v)
	case "date":
		return show(v) + " is not a date; write it as in 2006-01-02"
	}
	return fmt.Sprintf("%s is not a valid %s", show(v), format)
}

// notOfPattern words a mismatch. Only where it cannot name the form does the hint show the pattern.
func notOfPattern(pattern string, v jsonval.Value) (message, hint string) {
	const label = `[a-z0-9]([-a-z0-9]*[a-z0-9])?`
	const ends = ", and start and end with a letter or digit"
	if message := notOfType(knowntype.OfPattern(pattern), v); message != "" {
		return message, ""
	}
	switch pattern {
	case `^` + label + `$`:
		return show(v) + " is not a DNS label; use lower-case letters, digits and -" + ends, ""
	case `^` + label + `(\.` + label + `)*$`:
		return show(v) + " is not a DNS name; use lower-case letters, digits, - and ." + ends, ""
	}
	message, hint = show(v)+" does not have the required form", "the schema's pattern is "+shorten(pattern)
	if tree, err := syntax.Parse(pattern, syntax.Perl); err == nil && isAnchored(tree) {
		if i := strings.IndexFunc(v.Text, func(r rune) bool { return !mayHold(tree, r) }); i >= 0 {
			message = fmt.Sprintf("%s may not hold %q", show(v), string([]rune(v.Text[i:])[0]))
		}
	}
	return message, hint
}

// isAnchored reports whether a pattern has a say on every character.
func isAnchored(re *syntax.Regexp) bool {
	return re.Op == syntax.OpConcat && re.Sub[0].Op == syntax.OpBeginText && re.Sub[len(re.Sub)-1].Op == syntax.OpEndText
}

// mayHold reports whether any part of a pattern takes a character.
func mayHold(re *syntax.Regexp, r rune) bool {
	switch re.Op {
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return true
	case syntax.OpLiteral:
		return slices.ContainsFunc(re.Rune, func(have rune) bool {
			return have == r || re.Flags&syntax.FoldCase != 0 && strings.EqualFold(string(have), string(r))
		})
	case syntax.OpCharClass:
		for bounds := range slices.Chunk(re.Rune, 2) {
			if bounds[0] <= r && r <= bounds[1] {
				return true
			}
		}
	}
	return slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return mayHold(sub, r) })
}
