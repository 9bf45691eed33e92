// Package fix applies the edits of findings to Go source in memory.
package fix

import (
	"bytes"
	"cmp"
	"fmt"
	"go/format"
	"slices"

	"github.com/crdwright/crdwright/internal/diag"
)

// Apply returns the new, formatted text of each file that the findings edit, by path.
// A finding whose edits collide with those of an earlier one is left for a later round.
func Apply(findings []diag.Diagnostic) (map[string][]byte, error) {
	chosen := map[string][]diag.Edit{}
	for _, d := range findings {
		if slices.ContainsFunc(d.Edits, func(e diag.Edit) bool { return collides(e, chosen[e.Range.Path()]) }) {
			continue
		}
		for _, e := range d.Edits {
			if path := e.Range.Path(); !slices.Contains(chosen[path], e) {
				chosen[path] = append(chosen[path], e)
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

// collides reports whether an edit overlaps another. Two that insert at one position collide
// as well: two rules may each add the "*" or the marker that one of them would make needless.
func collides(e diag.Edit, others []diag.Edit) bool {
	return slices.ContainsFunc(others, func(o diag.Edit) bool {
		a, b := e.Range, o.Range
		return e != o && (a.Start < b.End && b.Start < a.End || a.Start == b.Start)
	})
}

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

// tidy formats text, and gives it the line ends and the byte order mark of old.
func tidy(text, old []byte) ([]byte, error) {
	const bom = "\uFEFF"
	text, err := format.Source(bytes.ReplaceAll(bytes.TrimPrefix(text, []byte(bom)), []byte("\r\n"), []byte("\n")))
	if err != nil {
		return nil, err
	}
	if 2*bytes.Count(old, []byte("\r\n")) > bytes.Count(old, []byte("\n")) {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	if bytes.HasPrefix(old, []byte(bom)) {
		text = append([]byte(bom), text...)
	}
	return text, nil
}
