package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// yaml reads a document up to the next separator. If it is not valid, and was
// tried as JSON before, asJSON is the more exact account.
func (r *reader) yaml(asJSON *parseError) {
	head := true
	for line := r.peekLine(r.MaxBytes); r.takes(line) && (head || !isSeparator(line)); line = r.peekLine(r.MaxBytes) {
		if rest, ok := bytes.CutPrefix(line, []byte("items:")); ok && head && isBlank(rest) {
			// An anchor in the head may be used by any item.
			if list, anchors, f := r.parse(); f == nil && !anchors && r.yamlItems(list.Value, len(line)) {
				head = false
				continue
			}
		}
		r.pos += len(line)
	}
	if r.stopped || !head && r.pos == r.start {
		return
	}
	switch d, _, f := r.parse(); {
	case f != nil && asJSON != nil && f.name == NameSyntax && asJSON.at.line+asJSON.at.column > 1:
		r.fail(asJSON.in(r.excerpt(false)))
	case f != nil:
		r.fail(f.in(r.excerpt(true)))
	case head:
		r.emit(d)
	}
}

// takes reports whether a line still belongs to the current document.
func (r *reader) takes(line []byte) bool {
	if r.stopped || len(line) == 0 || isSeparator(line) && r.pos > r.start {
		return false
	}
	if r.pos+len(line)-r.start > r.MaxBytes {
		r.refuseSize()
	} else if r.lines++; r.lines > 2*r.MaxValues {
		r.refuseRest(fmt.Sprintf("has more than %d lines", 2*r.MaxValues))
	}
	return !r.stopped
}

// yamlItems yields the items of a block sequence one by one, and ends at the line after it.
// If none follows the key, whose line has the given length, it reads nothing and reports false.
func (r *reader) yamlItems(head jsonval.Value, keyLength int) bool {
	key := r.pos
	r.pos += keyLength
	line := r.peekLine(r.MaxBytes)
	for ; r.takes(line) && isBlank(line); line = r.peekLine(r.MaxBytes) {
		r.pos += len(line)
	}
	indent := indentOf(line)
	if !startsItem(line[indent:]) {
		r.pos = key
		return false
	}
	r.begin()
	// From the first anchor on, the items stay together.
	together := false
	for ; r.takes(line); line = r.peekLine(r.MaxBytes) {
		if n := indentOf(line); n <= indent && !isBlank(line) && r.pos > r.start {
			if n == 0 && (indent > 0 || !startsItem(line)) {
				break
			}
			together = together || n == indent && startsItem(line[n:]) && !r.flushItems(head, false)
		}
		r.pos += len(line)
	}
	if !r.stopped {
		r.flushItems(head, true)
	}
	return true
}

// flushItems yields the items read so far, unless later ones may refer to them.
func (r *reader) flushItems(head jsonval.Value, last bool) bool {
	switch d, anchors, f := r.parse(); {
	case f != nil:
		r.fail(f.in(r.excerpt(true)))
	case anchors && !last:
		return false
	default:
		r.emitItems(head, d)
	}
	r.begin()
	return true
}

func indentOf(line []byte) int { return len(line) - len(bytes.TrimLeft(line, " ")) }

func startsItem(text []byte) bool {
	return len(text) > 1 && text[0] == '-' && strings.IndexByte(" \t\r\n", text[1]) >= 0
}

// parse reads the current document's text so far.
func (r *reader) parse() (d *Document, anchors bool, f *parseError) {
	e := r.excerpt(true)
	if r.start > 0 {
		return nil, false, &parseError{at: location{column: int32(r.start)}, name: NameSyntax, message: "this is not valid JSON: text follows the end of the document"}
	}
	if r.Containing != nil && !slices.ContainsFunc(r.Containing, func(text string) bool { return bytes.Contains(e.text, []byte(text)) }) {
		return &Document{}, false, nil
	}
	if f := r.measureYAML(e.text); f != nil {
		return nil, false, f
	}
	text := e.text
	if !bytes.HasSuffix(text, []byte("\n")) {
		// kubectl ends the last line, which a block scalar then holds.
		text = append(slices.Clip(text), '\n')
	}
	fast := blockParsers.Get().(*blockParser)
	defer blockParsers.Put(fast)
	root := fast.parse(text)
	if root == nil {
		roots, err := decodeNodes(text)
		// The library stops at a line that is indented less than the first.
		if err == nil && len(roots) > 1 {
			err = errors.New("a second document follows a line break that is not LF or CRLF")
		}
		if err != nil {
			return nil, false, r.syntaxError(e, err)
		}
		if len(roots) == 0 {
			return &Document{}, false, nil
		}
		root = roots[0].Content[0]
	}
	c := converter{Options: r.Options}
	v, at := c.value(root, 0)
	if c.err != nil {
		return nil, false, c.err
	}
	return e.document(v, at, c.duplicates), c.anchors, nil
}
