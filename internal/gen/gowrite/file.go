// Package gowrite prints Go files in gofmt's layout, and tracks their imports.
package gowrite

import (
	"bytes"
	"fmt"
	"go/format"
	"strconv"
	"strings"
)

// A File is a Go file that is being written.
type File struct {
	Imports
	body  []byte
	depth int
	loose bool
}

// New returns a file of the package with a name and an import path.
func New(name, path string) *File { return &File{Imports: Imports{name: name, path: path}} }

// Linef adds lines, and indents them by the brackets that open or end each.
func (f *File) Linef(format string, args ...any) {
	for line := range strings.SplitSeq(fmt.Sprintf(format, args...), "\n") {
		f.line(strings.TrimLeft(line, "\t"))
	}
}

func (f *File) line(line string) {
	if line == "" {
		f.body = append(f.body, '\n')
		return
	}
	if line[0] == '}' || line[0] == ')' {
		f.depth--
	}
	indent := f.depth
	if strings.HasPrefix(line, "case ") || line == "default:" {
		indent--
	}
	for range indent {
		f.body = append(f.body, '\t')
	}
	f.body = append(append(f.body, line...), '\n')
	if last := line[len(line)-1]; (last == '{' || last == '(') && !strings.HasPrefix(line, "//") {
		f.depth++
	}
}

// Enclose adds the lines that write adds, between an opening line and a closing one, which may be "".
// If write adds none, neither does Enclose, so that no variable is left unused.
func (f *File) Enclose(opening string, write func(), closing string) {
	start, depth := len(f.body), f.depth
	f.line(opening)
	opened := len(f.body)
	write()
	if len(f.body) == opened {
		f.body, f.depth = f.body[:start], depth
	} else if closing != "" {
		f.Linef("%s", closing)
	}
}

// NeedsGofmt says that a line holds something whose layout the caller cannot tell, such as a struct literal.
func (f *File) NeedsGofmt() { f.loose = true }

// Bytes returns the file. The preamble, from Preamble, appears before the package clause.
func (f *File) Bytes(preamble []byte) []byte {
	data := fmt.Appendf(make([]byte, 0, len(f.body)+4096), "%spackage %s\n", preamble, f.name)
	data = append(f.appendBlock(data), f.body...)
	if f.loose {
		// What does not parse is left for the compiler, which explains it better.
		if tidy, err := format.Source(data); err == nil {
			return tidy
		}
	}
	return data
}

// Preamble lays out the comments that open a file. It fails if the text is anything but comments.
func Preamble(comments string) ([]byte, error) {
	const clause = "package p\n"
	data, err := format.Source([]byte(comments + "\n\n" + clause))
	if err != nil {
		return nil, err
	}
	return bytes.TrimSuffix(data, []byte(clause)), nil
}

// Cut removes the lines that were added since the last cut, and returns them for Paste.
func (f *File) Cut() []byte {
	text := f.body
	f.body = nil
	return text
}

// Paste adds lines from Cut.
func (f *File) Paste(text []byte) { f.body = append(f.body, text...) }

// Quote returns a string literal, in backquotes if the text has double quotes and allows that.
func Quote(text string) string {
	if strings.Contains(text, `"`) && strconv.CanBackquote(text) {
		return "`" + text + "`"
	}
	return strconv.Quote(text)
}
