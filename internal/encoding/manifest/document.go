// Package manifest reads streams of YAML and JSON documents as kubectl does, and knows where each value stands.
package manifest

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// The names of this package's diagnostics.
const (
	NameRead      = "read"
	NameSyntax    = "syntax"
	NameLimit     = "limit"
	NameDuplicate = "duplicatekey"
	NameSeparator = "separator"
)

// A Document is one document of a stream, or one item of a List.
type Document struct {
	Value jsonval.Value
	// Warnings are about keys that are given twice. The last one counts.
	Warnings []diag.Diagnostic

	text   excerpt
	layout layout
}

// An excerpt is whole lines of a file, except that the last may be cut short.
type excerpt struct {
	file      string
	firstLine int
	text      []byte
	// start is where the document starts in the first line, which may hold many before it.
	start int
	// inRunes is set if columns count characters, as the YAML library's do.
	inRunes bool
	// isSecret is set once the document is known to be a Secret.
	isSecret bool
}

// A location is a position in an excerpt. Its line and column count from 0.
type location struct{ line, column, width int32 }

// A layout holds the spans of a value and of its key. It has one child for each item or member.
type layout struct {
	key, value location
	children   []layout
}

// File returns the name of the document's file.
func (d *Document) File() string { return d.text.file }

// Text returns the string at a path of keys, or "".
func (d *Document) Text(keys ...string) string {
	v := d.Value
	for _, key := range keys {
		v, _ = v.Get(key)
	}
	if v.Kind != jsonval.String {
		return ""
	}
	return v.Text
}

// At returns the position of the value at a path of keys and decimal indices. For a list, an object
// or an absent value, that is the last key on the way. The range's Source holds that line alone.
func (d *Document) At(path ...string) diag.Range { return d.Root().At(path...) }

// KeyAt is like At, but always gives the key.
func (d *Document) KeyAt(path ...string) diag.Range {
	c, _ := d.Root().Find(path...)
	return d.text.at(c.layout.key)
}

// Line returns the line of the key at a path. It costs much less than KeyAt.
func (d *Document) Line(path ...string) int {
	c, _ := d.Root().Find(path...)
	return d.text.firstLine + int(c.layout.key.line)
}

// Lookup returns the value at a path.
func (d *Document) Lookup(path ...string) (jsonval.Value, bool) {
	c, found := d.Root().Find(path...)
	return *c.Value, found
}

// Syntax is how a document is written.
type Syntax uint8

// The syntaxes.
const (
	IndentedJSON Syntax = iota
	CompactJSON
	YAML
)

// Syntax returns how the document is written.
func (d *Document) Syntax() Syntax {
	switch text := bytes.TrimSpace(bytes.TrimPrefix(d.text.text, []byte(bom))); {
	case !bytes.HasPrefix(text, []byte("{")):
		return YAML
	case bytes.Contains(text, []byte("\n")):
		return IndentedJSON
	}
	return CompactJSON
}

func (e excerpt) line(n int) []byte {
	line, rest, _ := bytes.Cut(e.text[e.start:], []byte("\n"))
	line = e.text[:e.start+len(line)]
	for range n {
		line, rest, _ = bytes.Cut(rest, []byte("\n"))
	}
	return bytes.TrimSuffix(line, []byte("\r"))
}

func (e excerpt) at(s location) diag.Range {
	line := e.line(int(s.line))
	start := min(int(s.column), len(line))
	if e.inRunes {
		line, start = bytes.TrimPrefix(line, []byte(bom)), 0
		for range s.column {
			_, size := utf8.DecodeRune(line[start:])
			start += size
		}
	}
	if len(line) < blockSize {
		// A kept diagnostic must not keep the whole buffer.
		line = bytes.Clone(line)
	}
	source := diag.OneLine(e.file, e.firstLine+int(s.line), line)
	source.Hidden = e.hidden(s, line)
	return diag.Range{Source: source, Start: start, End: min(start+int(s.width), len(line))}
}

// An object collects members. Of two equal keys the last one counts.
type object struct {
	value  jsonval.Value
	layout layout
	index  map[string]int
}

// set adds a member, and reports whether it replaced one.
func (o *object) set(key string, v jsonval.Value, p layout) bool {
	const searchLimit = 16
	members := o.value.Members
	if o.index == nil && len(members) >= searchLimit {
		o.index = map[string]int{}
		for i, m := range members {
			o.index[m.Key] = i
		}
	}
	i, found := o.index[key]
	if o.index == nil {
		i = slices.IndexFunc(members, func(m jsonval.Member) bool { return m.Key == key })
		found = i >= 0
	}
	if found {
		members[i].Value, o.layout.children[i] = v, p
		return true
	}
	if o.index != nil {
		o.index[key] = len(members)
	}
	o.value.Members = append(members, jsonval.Member{Key: key, Value: v})
	o.layout.children = append(o.layout.children, p)
	return false
}

// A duplicate is a key that replaced an equal one.
type duplicate struct {
	key string
	at  location
}

func (e excerpt) document(v jsonval.Value, p layout, duplicates []duplicate) *Document {
	const mostWarnings = 20
	e.isSecret = strings.HasPrefix(v.Lookup("kind").Text+"List", "SecretList")
	d := &Document{Value: v, text: e, layout: p}
	for _, twice := range duplicates[:min(len(duplicates), mostWarnings)] {
		d.Warnings = append(d.Warnings, diag.Warnf(e.at(twice.at), NameDuplicate, "the key %q is given twice, and only this one counts", twice.key).
			WithHint("remove one, or put --- between two objects"))
	}
	return d
}
