package diag

import (
	"slices"
	"strings"
)

// AcrossVariants joins the diagnostics of some variants of an API. One that all have stands once, and any other names those that have it.
func AcrossVariants(variants []string, lists [][]Diagnostic) []Diagnostic {
	return Join(variants, lists, func(d *Diagnostic) (*Diagnostic, string) { return d, "" })
}

// Join is AcrossVariants for findings that hold a diagnostic. open returns that, and what else tells two findings apart.
func Join[T any](variants []string, lists [][]T, open func(*T) (_ *Diagnostic, subject string)) (joined []T) {
	type key struct {
		path, name, message, subject string
		line, column                 int
	}
	positions := map[key]int{}
	var holders [][]string
	for i, list := range lists {
		for _, finding := range list {
			d, subject := open(&finding)
			line, column := d.Range.Position()
			k := key{d.Range.Path(), d.Name, d.Message, subject, line, column}
			if _, ok := positions[k]; !ok {
				positions[k], joined, holders = len(joined), append(joined, finding), append(holders, nil)
			}
			if held := &holders[positions[k]]; !slices.Contains(*held, variants[i]) {
				*held = append(*held, variants[i])
			}
		}
	}
	count := len(slices.Compact(slices.Sorted(slices.Values(variants))))
	for i, held := range holders {
		if d, _ := open(&joined[i]); len(held) < count {
			// A fix for some variants could harm the others.
			d.Message, d.Edits = d.Message+" (only in "+strings.Join(held, ", ")+")", nil
		}
	}
	return joined
}

// Shared returns the diagnostics that two lists both have.
func Shared(a, b []Diagnostic) []Diagnostic {
	return slices.DeleteFunc(slices.Clone(a), func(d Diagnostic) bool {
		return !slices.ContainsFunc(b, func(other Diagnostic) bool { return compare(d, other) == 0 })
	})
}
