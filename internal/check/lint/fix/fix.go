// Package fix applies the edits of findings to Go source in memory, and tells which of them change the API.
package fix

import (
	"bytes"
	"cmp"
	"fmt"
	"go/format"
	"go/parser"
	"go/token"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
)

// Apply returns the new, formatted text of each file that the findings edit, by path.
// A finding whose edits collide with those of an earlier one is left for a later round.
func Apply(findings []diag.Diagnostic) (map[string][]byte, error) {
	chosen := map[string][]diag.Edit{}
	seen := map[diag.Edit]bool{}
	for i, ok := range compatible(findings) {
		for _, e := range findings[i].Edits {
			if path := e.Range.Path(); ok && !seen[e] {
				seen[e], chosen[path] = true, append(chosen[path], e)
			}
		}
	}
	texts := map[string][]byte{}
	for path, edits := range chosen {
		old := edits[0].Range.Source.Text
		text, err := tidy(splice(old, edits), old)
		if err != nil {
			return nil, fmt.Errorf("the fixes would break %s: %w", path, err)
		}
		if !bytes.Equal(text, old) {
			texts[path] = text
		}
	}
	return texts, nil
}

// compatible reports for each finding whether its edits leave those of the earlier, compatible ones alone.
func compatible(findings []diag.Diagnostic) []bool {
	type byteAt struct {
		source *diag.Source
		offset int
	}
	taken, ok := map[byteAt]*diag.Edit{}, make([]bool, len(findings))
	// An insertion takes the byte after it: two rules may each add the "*" or the marker that one of them would make needless.
	each := func(edits []diag.Edit, visit func(*diag.Edit, byteAt)) {
		for i, e := range edits {
			for offset := e.Range.Start; offset < max(e.Range.End, e.Range.Start+1); offset++ {
				visit(&edits[i], byteAt{e.Range.Source, offset})
			}
		}
	}
	for i, d := range findings {
		ok[i] = true
		each(d.Edits, func(e *diag.Edit, at byteAt) { ok[i] = ok[i] && (taken[at] == nil || *taken[at] == *e) })
		if ok[i] {
			each(d.Edits, func(e *diag.Edit, at byteAt) { taken[at] = e })
		}
	}
	return ok
}

func overlap(a, b diag.Range) bool { return a.Start < b.End && b.Start < a.End || a.Start == b.Start }

func splice(old []byte, edits []diag.Edit) []byte {
	slices.SortStableFunc(edits, func(a, b diag.Edit) int {
		return cmp.Or(a.Range.Start-b.Range.Start, a.Range.End-b.Range.End)
	})
	var text []byte
	done := 0
	for _, e := range edits {
		text = append(append(text, old[done:max(done, e.Range.Start)]...), e.NewText...)
		done = max(done, e.Range.End)
	}
	return append(text, old[done:]...)
}

// tidy formats text, and gives it the line ends and the byte order mark of old. It leaves the layout as it is if gofmt
// would rewrite a marker or a description: in a doc comment it curls two quotes or backquotes, and reflows indented lines.
func tidy(text, old []byte) ([]byte, error) {
	const bom = "\uFEFF"
	text = bytes.ReplaceAll(bytes.TrimPrefix(text, []byte(bom)), []byte("\r\n"), []byte("\n"))
	formatted, err := format.Source(text)
	if err != nil {
		return nil, err
	}
	if slices.Equal(markerTexts(formatted), markerTexts(text)) && bytes.Count(formatted, []byte("''")) == bytes.Count(text, []byte("''")) &&
		bytes.Count(formatted, []byte("``")) == bytes.Count(text, []byte("``")) {
		text = formatted
	}
	if 2*bytes.Count(old, []byte("\r\n")) > bytes.Count(old, []byte("\n")) {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	if bytes.HasPrefix(old, []byte(bom)) {
		text = append([]byte(bom), text...)
	}
	return text, nil
}

// markerTexts returns each comment of a file from its first marker on.
func markerTexts(text []byte) (texts []string) {
	file, _ := parser.ParseFile(token.NewFileSet(), "", text, parser.ParseComments|parser.SkipObjectResolution)
	for _, group := range file.Comments {
		if _, markers, found := strings.Cut("\n"+group.Text(), "\n+"); found {
			texts = append(texts, markers)
		}
	}
	return texts
}
