package docs

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen/docs/prose"
	"github.com/crdwright/crdwright/internal/output/folder"
)

// titleVariable in a header stands for the title of each page.
const titleVariable = "{title}"

// frame returns a whole page. Front matter must open it, and the notice comes next, where a later run looks for it.
func (l *Layout) frame(title string, body []byte) []byte {
	front, header := folder.CutFrontMatter([]byte(l.header))
	front = withTitle(front, title)
	header = bytes.ReplaceAll(header, []byte(titleVariable), []byte(l.format.syntax.Inline(prose.Plain(title))))
	if len(front) == 0 {
		front, body = folder.CutFrontMatter(body)
	}
	gap := []byte("\n\n")
	start := slices.Concat(front, []byte(l.format.syntax.Comment(owner.Notice())), gap)
	if header = bytes.Trim(header, "\n"); len(header) > 0 {
		start = slices.Concat(start, header, gap)
	}
	return slices.Concat(start, bytes.Trim(body, "\n"), []byte("\n"))
}

// withTitle puts a title into front matter. A string of JSON is one of YAML and of TOML too.
func withTitle(front []byte, title string) []byte {
	// A string always marshals.
	quoted, _ := json.Marshal(title)
	var filled []byte
	for line := range bytes.Lines(front) {
		value := quoted[1 : len(quoted)-1]
		if fields := bytes.Fields(line); len(fields) == 2 && string(fields[1]) == titleVariable {
			// As a whole value, it is not within quotes yet.
			value = quoted
		}
		filled = append(filled, bytes.ReplaceAll(line, []byte(titleVariable), value)...)
	}
	return filled
}

// headerHasTitle reports whether the header gives a page its title, in its front matter or as a heading.
func (l *Layout) headerHasTitle() bool {
	front, rest := folder.CutFrontMatter([]byte(l.header))
	hasLine := func(text []byte, starts ...string) bool {
		return slices.ContainsFunc(starts, func(start string) bool { return strings.Contains("\n"+string(text), "\n"+start) })
	}
	return hasLine(front, "title:", "title =", "title=") || hasLine(rest, "# ", "= ", "<h1")
}

// checkFrontMatter reports front matter that a header opens and does not close.
func checkFrontMatter(header *diag.Source) []diag.Diagnostic {
	first, _, _ := bytes.Cut(header.Text, []byte("\n"))
	if front, _ := folder.CutFrontMatter(header.Text); front != nil || !folder.IsFrontMatterFence(first) {
		return nil
	}
	return []diag.Diagnostic{diag.Errorf(diag.Range{Source: header, End: len(first)}, "docs", "this front matter has no end").
		WithHint("close it with another line of %s", first)}
}
