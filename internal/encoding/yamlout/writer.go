// Package yamlout writes the YAML that sigs.k8s.io/yaml writes for the same
// JSON, byte for byte, without building a tree or reading anything back.
package yamlout

import (
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

const (
	// foldAfter is the column after which a long scalar breaks at the next space.
	foldAfter = 80
	// maxSimpleKey is the longest key, in bytes, that needs no "? ".
	maxSimpleKey = 128
)

// A Writer is a jsonval.Sink for one document. It does not sort keys.
type Writer struct {
	// QuotesMergeKey departs from the library, whose bare "<<" does not read back as a key.
	QuotesMergeKey bool

	buf    []byte
	column int
	open   []collection
	// inline is set after "- ", "? " or a line's opening ": ", where a collection starts on the same line.
	inline bool
}

type collection struct {
	indent  int
	array   bool
	entries int
}

// NewWriter returns a Writer that appends to buf.
func NewWriter(buf []byte) *Writer { return &Writer{buf: buf} }

// Append appends v to buf as a document with sorted keys.
func Append(buf []byte, v jsonval.Value) []byte {
	w := NewWriter(buf)
	v.WriteSorted(w)
	return w.Bytes()
}

// Bytes ends the document and returns it.
func (w *Writer) Bytes() []byte {
	if w.column > 0 {
		w.newline()
	}
	return w.buf
}

// BeginObject implements jsonval.Sink.
func (w *Writer) BeginObject() { w.begin(false) }

// BeginArray implements jsonval.Sink.
func (w *Writer) BeginArray() { w.begin(true) }

// EndObject implements jsonval.Sink.
func (w *Writer) EndObject() { w.end("{}") }

// EndArray implements jsonval.Sink.
func (w *Writer) EndArray() { w.end("[]") }

func (w *Writer) begin(array bool) {
	w.startValue()
	indent := 0
	if n := len(w.open); n > 0 {
		indent = w.open[n-1].indent
		// A list under a key is not indented.
		if !array || w.inline {
			indent += 2
		}
	}
	w.open = append(w.open, collection{indent: indent, array: array})
}

func (w *Writer) end(empty string) {
	last := len(w.open) - 1
	if w.open[last].entries == 0 {
		w.space()
		w.ascii(empty)
	}
	w.open = w.open[:last]
}

// Key implements jsonval.Sink.
func (w *Writer) Key(key string) {
	indent := w.startEntry()
	if key == "<<" && w.QuotesMergeKey {
		w.ascii(`"<<":`)
		return
	}
	if traits := scan(key); len(key) <= maxSimpleKey && !traits.has(lineBreak) {
		w.text(key, traits, 0, false)
		w.ascii(":")
		return
	}
	w.ascii("? ")
	w.text(key, scan(key), indent+2, true)
	w.startLine(indent)
	w.ascii(":")
	w.inline = true
}

// Scalar implements jsonval.Sink.
func (w *Writer) Scalar(kind jsonval.Kind, text string) {
	w.startValue()
	w.space()
	switch kind {
	case jsonval.String:
		indent := 2
		if n := len(w.open); n > 0 {
			indent += w.open[n-1].indent
		}
		w.text(text, scan(text), indent, true)
	case jsonval.Number:
		w.ascii(number(text))
	case jsonval.Null:
		w.ascii("null")
	default:
		w.ascii(text)
	}
}

// number respells a JSON number as YAML reads and then writes it.
func number(text string) string {
	if _, err := strconv.ParseUint(text, 10, 64); err == nil {
		return text
	}
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return strconv.FormatInt(n, 10)
	}
	if f, err := strconv.ParseFloat(text, 64); err == nil {
		return strconv.FormatFloat(f, 'g', -1, 64)
	}
	return text
}

func (w *Writer) startValue() {
	if n := len(w.open); n > 0 && w.open[n-1].array {
		w.startEntry()
		w.ascii("-")
		w.inline = true
	}
}

// startEntry moves to where the next key or dash goes, and returns that column.
func (w *Writer) startEntry() int {
	c := &w.open[len(w.open)-1]
	c.entries++
	if w.inline {
		w.space()
	} else {
		w.startLine(c.indent)
	}
	return c.indent
}

func (w *Writer) space() {
	if w.column > 0 {
		w.ascii(" ")
	}
	w.inline = false
}

var blanks = strings.Repeat(" ", 128)

func (w *Writer) startLine(indent int) {
	if w.column > 0 {
		w.newline()
	}
	for w.column < indent {
		w.ascii(blanks[:min(indent-w.column, len(blanks))])
	}
}

func (w *Writer) newline() {
	w.buf = append(w.buf, '\n')
	w.column = 0
}

func (w *Writer) ascii(s string) {
	w.buf = append(w.buf, s...)
	w.column += len(s)
}
