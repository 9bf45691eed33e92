// Package ignore reads patterns in the form of .gitignore, as Flux's .sourceignore and Helm's .helmignore have them.
package ignore

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Rules are the lines of a file. The last one that matches a path counts.
type Rules []rule

type rule struct {
	glob                   string
	isNegated, onlyFolders bool
}

// Parse reads the text of a file.
func Parse(text string) (rules Rules) {
	for line := range strings.Lines(strings.TrimPrefix(text, "\uFEFF")) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		var r rule
		line, r.isNegated = strings.CutPrefix(line, "!")
		line, r.onlyFolders = strings.CutSuffix(line, "/")
		if !strings.Contains(line, "/") {
			line = "**/" + line
		}
		r.glob = strings.TrimPrefix(line, "/")
		rules = append(rules, r)
	}
	return rules
}

// Match reports whether a path is ignored. It has slashes, and starts at the folder of the rules.
// A rule on a folder holds for all below it, unless a later rule says otherwise.
func (rules Rules) Match(name string, isFolder bool) bool {
	for _, r := range slices.Backward(rules) {
		for at := name; at != "." && at != "/"; at = path.Dir(at) {
			if (isFolder || at != name || !r.onlyFolders) && doublestar.MatchUnvalidated(r.glob, at) {
				return !r.isNegated
			}
		}
	}
	return false
}
