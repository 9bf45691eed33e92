package diag

import (
	"fmt"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxExcerpt is the most characters of a source line that are shown.
const maxExcerpt = 160

// A Printer renders diagnostics for people.
type Printer struct {
	// Dir is the folder to which paths are relative.
	Dir   string
	Color bool
}

// Path returns path relative to p.Dir if it lies below it, else unchanged.
func (p Printer) Path(path string) string {
	if rel, err := filepath.Rel(p.Dir, path); err == nil && filepath.IsLocal(rel) {
		return rel
	}
	return path
}

// Render returns the position, the cause, the source line and the hint.
func (p Printer) Render(d Diagnostic) string {
	var b strings.Builder
	position := "crdwright"
	line, column := d.Range.Position()
	if d.Range.IsValid() {
		position = fmt.Sprintf("%s:%d:%d", p.Path(d.Range.Path()), line, column)
	}
	color := "1;33"
	if d.Severity == Error {
		color = "1;31"
	}
	fmt.Fprintf(&b, "%s %s %s", p.paint("1", position+":"), p.paint(color, d.Severity.String()+":"), Printable(d.Message))
	if d.Name != "" {
		fmt.Fprintf(&b, " [%s]", d.Name)
	}
	b.WriteByte('\n')
	if d.Range.IsValid() && len(d.Range.Source.Text) > 0 && !d.Range.IsHidden() {
		text, indent, width := excerpt(d.Range, line, column)
		fmt.Fprintf(&b, "%5d | %s\n", line, text)
		fmt.Fprintf(&b, "      | %s%s\n", strings.Repeat(" ", indent), p.paint(color, strings.Repeat("^", width)))
	}
	for hint := range strings.Lines(d.Hint) {
		fmt.Fprintf(&b, "      = %s\n", Printable(strings.TrimSuffix(hint, "\n")))
	}
	return b.String()
}

func (p Printer) paint(code, text string) string {
	if !p.Color {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

// excerpt returns the range's first line as it is shown, and the columns to underline.
func excerpt(r Range, line, column int) (text string, indent, width int) {
	// A line of JSON may hold a whole file, so only the bytes that can be shown are looked at.
	const reach = utf8.UTFMax * (maxExcerpt + 1)
	whole := r.Source.Line(line)
	start := min(column-1, len(whole))
	from := max(start-reach, min(r.Source.Hidden, start))
	source := string(whole[from:min(start+reach, len(whole))])
	start -= from
	end := min(start+r.End-r.Start, len(source))
	before := []rune(Printable(source[:start]))
	if len(before) > maxExcerpt/2 || from > 0 {
		before = append([]rune("..."), before[max(len(before)-maxExcerpt/2, 0):]...)
	}
	rest := []rune(Printable(source[start:]))
	if room := maxExcerpt - len(before); len(rest) > room {
		rest = append(rest[:room], []rune("...")...)
	}
	width = min(utf8.RuneCountInString(Printable(source[start:end])), len(rest))
	return string(before) + string(rest), len(before), max(width, 1)
}

// Printable keeps text from the input from moving the cursor or forging a line.
func Printable(text string) string {
	text = strings.ReplaceAll(text, "\t", "    ")
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\r':
			return ' '
		case r == '\uFEFF':
			return -1
		case unicode.IsControl(r):
			return utf8.RuneError
		}
		return r
	}, text)
}
