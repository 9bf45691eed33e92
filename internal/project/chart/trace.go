package chart

// Helm does not say which line of a template has made which line of a document. This file finds that by their text:
// a line of the template fits a rendered one if that has all its text outside the actions, in order.

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
)

// A Template is the file of a chart that has made a document.
type Template struct{ file }

// File returns the path by which positions name it.
func (t *Template) File() string { return t.path }

// At returns the line that has made the value at a path of a document.
// If an action has made its key too, as toYaml does, that is the line of the nearest key above it.
func (t *Template) At(d *manifest.Document, path []string) diag.Range {
	lines := t.lines()
	from, to := section(lines, d)
	found := from
	if kind, _ := bestFit(lines, from, to, renderedLine(d, "kind")); kind >= 0 {
		found = kind
	}
	for end := 1; end <= len(path); end++ {
		if _, exists := d.Lookup(path[:end]...); !exists {
			break
		}
		rendered := renderedLine(d, path[:end]...)
		if end > 1 && rendered == renderedLine(d, path[:end-1]...) {
			// The first key of an item stands on the item's line, as does all of a value in flow style.
			continue
		}
		fit, _ := bestFit(lines, from, to, rendered)
		if fit < 0 {
			break
		}
		found, from, to = fit, fit+1, endOfBlock(lines, fit, to)
	}
	return t.lineAt(found)
}

// Relocate moves the reader's warnings of a document, or else its problem, from the rendered text to the template.
func (t *Template) Relocate(d *manifest.Document, problem *diag.Diagnostic) {
	if d == nil {
		problem.Range = t.lineAt(0)
		return
	}
	for i, warning := range d.Warnings {
		lines := t.lines()
		from, to := section(lines, d)
		d.Warnings[i].Range = t.At(d, nil)
		if fit, _ := bestFit(lines, from, to, string(warning.Range.Source.Text)); fit >= 0 {
			d.Warnings[i].Range = t.lineAt(fit)
		}
	}
}

func (f file) lines() []string {
	return strings.Split(strings.ReplaceAll(strings.TrimPrefix(string(f.text), "\uFEFF"), "\r\n", "\n"), "\n")
}

// lineAt returns the position of a line, which counts from 0, without its indentation.
func (f file) lineAt(n int) diag.Range {
	lines := f.lines()
	n = min(n, len(lines)-1)
	source := diag.OneLine(f.path, n+1, []byte(lines[n]))
	if manifest.MayHoldSecret(f.text) {
		source.Hidden = len(source.Text)
	}
	return diag.Range{Source: source, Start: indentOf(lines[n]), End: len(lines[n])}
}

func renderedLine(d *manifest.Document, path ...string) string {
	return strings.TrimRight(string(d.KeyAt(path...).Source.Text), " ")
}

// section returns the lines between two separators that fit the kind and the name of a document best.
func section(lines []string, d *manifest.Document) (from, to int) {
	best := -1
	for start := 0; start < len(lines); {
		end := len(lines)
		if i := slices.IndexFunc(lines[start:], func(line string) bool { return strings.HasPrefix(line, "---") }); i >= 0 {
			end = start + i
		}
		_, kind := bestFit(lines, start, end, renderedLine(d, "kind"))
		_, name := bestFit(lines, start, end, renderedLine(d, "metadata", "name"))
		if score := kind<<16 + name; score > best {
			best, from, to = score, start, end
		}
		start = end + 1
	}
	return from, to
}

// bestFit returns the first of the lines that fit a rendered one with the most text, and the length of that text. It is -1 if none fits.
func bestFit(lines []string, from, to int, rendered string) (index, length int) {
	index = -1
	for i := from; i < to; i++ {
		if n := fit(lines[i], rendered); n > length {
			index, length = i, n
		}
	}
	return index, length
}

// action matches an action, with the space that it trims, or the start of one that goes on in the next line.
var action = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\s*\{\{-|\{\{).*?(-\}\}\s*|\}\}|$)`) })

// fit returns how much text a line of a template shares with a rendered one, or 0 if it cannot have made that.
func fit(line, rendered string) int {
	line = strings.TrimRight(line, " ")
	if !strings.Contains(line, "{{") {
		if line != rendered {
			return 0
		}
		return len(line) + 1
	}
	texts := action().Split(line, -1)
	rest, ok := strings.CutPrefix(rendered, strings.TrimRight(texts[0], " "))
	length := len(strings.TrimSpace(strings.Join(texts, "")))
	if !ok || length == 0 || indentOf(line) != indentOf(rendered) {
		return 0
	}
	for _, text := range texts[1:] {
		// The text may be in a branch that was not taken.
		if _, after, found := strings.Cut(rest, text); found {
			rest = after
		} else if strings.TrimSpace(texts[0]) == "" {
			return 0
		} else {
			length -= len(strings.TrimSpace(text))
		}
	}
	return indentOf(line) + max(length, 1)
}

// endOfBlock returns the line after those that are nested in one.
func endOfBlock(lines []string, start, limit int) int {
	isItem := func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "-") }
	indent := indentOf(lines[start])
	for i := start + 1; i < limit; i++ {
		text := strings.TrimSpace(lines[i])
		if text == "" || text[0] == '#' || strings.HasPrefix(text, "{{") {
			continue
		}
		// The items of a list may be indented as far as its key.
		if n := indentOf(lines[i]); n < indent || n == indent && (isItem(lines[start]) || !isItem(text)) {
			return i
		}
	}
	return limit
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }
