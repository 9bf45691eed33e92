package manifest

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// A jsonParser reads one value from the window. Unlike encoding/json, it tells where each part stands.
type jsonParser struct {
	*reader
	// line counts from the window's first, and starts at lineStart.
	line, lineStart int
	duplicates      []duplicate
	// ownValues counts those of the document, without a List's items.
	ownValues int
	// streamed is set once the items of a List have been yielded.
	streamed bool
	// parseErr is the first error. After it the parser only unwinds.
	parseErr *parseError
}

// jsonOrYAML reads the document whose opening brace is at an offset. Like kubectl, it tries JSON first.
func (r *reader) jsonOrYAML(brace int) {
	r.pos = brace
	p := jsonParser{reader: r}
	p.ownValues = p.measure(0, 0, true)
	v, at := p.value(0)
	switch {
	case r.stopped:
	case p.parseErr == nil && p.streamed:
	case p.parseErr == nil:
		r.emit(r.excerpt(false).document(v, at, p.duplicates))
	case p.streamed || p.parseErr.name == NameLimit || r.start > 0:
		r.pos += len(r.peekLine(blockSize))
		r.fail(p.parseErr.in(r.excerpt(false)))
		r.stopped = true
	default:
		r.pos = r.start
		r.yaml(p.parseErr)
	}
}

func (p *jsonParser) here() location {
	return location{line: int32(p.line), column: int32(p.pos - p.lineStart), width: 1}
}

func (p *jsonParser) ok() bool {
	if !p.stopped && p.pos-p.start > p.MaxBytes {
		p.refuseSize()
	}
	return p.parseErr == nil && !p.stopped
}

func (p *jsonParser) refuse(at location, message string) {
	if p.parseErr == nil {
		p.parseErr = &parseError{at: at, name: NameSyntax, message: "this is not valid JSON: " + message}
	}
}

func (p *jsonParser) expected(what string) {
	p.peek()
	if p.pos == len(p.buf) {
		what += ", but the file ends"
	}
	p.refuse(p.here(), "expected "+what)
}

// token skips white space, and returns the next byte.
func (p *jsonParser) token() byte {
	for ; p.ok(); p.pos++ {
		switch c := p.peek(); c {
		case '\n':
			p.line, p.lineStart = p.line+1, p.pos+1
		case ' ', '\t', '\r':
		default:
			return c
		}
	}
	return 0
}

func (p *jsonParser) value(depth int) (v jsonval.Value, at layout) {
	c := p.token()
	start, from := p.here(), p.pos
	switch {
	case p.parseErr != nil:
	case depth > p.MaxDepth:
		p.parseErr = p.tooDeep(start)
	case c == '{':
		v, at = p.object(depth)
	case c == '[':
		v.Kind = jsonval.Array
		p.each(']', func() {
			item, itemAt := p.value(depth + 1)
			v.Items, at.children = append(v.Items, item), append(at.children, itemAt)
		})
	case c == '"':
		v = jsonval.Str(p.text())
	default:
		v = p.literal()
	}
	if v.Kind < jsonval.Array {
		start.width = int32(p.pos - from)
	}
	at.key, at.value = start, start
	return v, at
}

// each reads the parts between an opening bracket and its end.
func (p *jsonParser) each(end byte, part func()) {
	p.pos++
	if p.token() == end {
		p.pos++
		return
	}
	for p.ok() {
		part()
		c := p.token()
		if c != ',' && c != end {
			p.expected("a comma or " + string(end))
			return
		}
		p.pos++
		if c == end {
			return
		}
	}
}

func (p *jsonParser) object(depth int) (jsonval.Value, layout) {
	o := object{value: jsonval.Obj()}
	p.each('}', func() {
		if p.token() != '"' {
			p.expected("a key in double quotes")
			return
		}
		keyAt, from := p.here(), p.pos
		key := p.text()
		keyAt.width = int32(p.pos - from)
		if p.token() != ':' {
			p.expected("a colon")
			return
		}
		p.pos++
		if depth == 0 && key == "items" && p.token() == '[' {
			p.each(']', func() { p.listItem(o.value) })
			p.streamed = true
			p.ownValues = p.measure(p.ownValues, 1, true)
			return
		}
		v, at := p.value(depth + 1)
		at.key = keyAt
		if o.set(key, v, at) {
			p.duplicates = append(p.duplicates, duplicate{key, keyAt})
		}
	})
	return o.value, o.layout
}

func (p *jsonParser) listItem(head jsonval.Value) {
	p.token()
	if !p.ok() {
		return
	}
	p.begin()
	p.line, p.lineStart, p.duplicates = 0, 0, nil
	p.streamed = true
	p.measure(0, 0, false)
	if v, at := p.value(1); p.ok() {
		p.emitItem(head, p.excerpt(false).document(v, at, p.duplicates))
	}
}

func (p *jsonParser) text() string {
	at, from := p.here(), p.pos
	for escaped := false; ; {
		p.pos++
		c := p.peek()
		if c < ' ' || !p.ok() {
			p.refuse(at, "the string that starts here is not closed on its line, or holds a control character")
			return ""
		}
		if c == '"' && !escaped {
			break
		}
		escaped = c == '\\' && !escaped
	}
	p.pos++
	raw := p.buf[from:p.pos]
	if bytes.IndexByte(raw, '\\') < 0 && utf8.Valid(raw) {
		return string(raw[1 : len(raw)-1])
	}
	var text string
	if err := json.Unmarshal(raw, &text); err != nil {
		p.refuse(at, err.Error())
	}
	return text
}

func (p *jsonParser) literal() jsonval.Value {
	at, from := p.here(), p.pos
	for p.ok() && p.peek() > ' ' && strings.IndexByte(`,:[]{}"`, p.peek()) < 0 {
		p.pos++
	}
	text := string(p.buf[from:p.pos])
	at.width = int32(len(text))
	switch {
	case text == "":
		p.expected("a value")
	case text == "null":
	case text == "true" || text == "false":
		return jsonval.Boolean(text == "true")
	case !isJSONNumber(text):
		p.refuse(at, "expected a value; text needs double quotes")
	default:
		if f, _ := strconv.ParseFloat(text, 64); !math.IsInf(f, 0) {
			return p.number(text)
		}
		p.refuse(at, "the number is too large")
	}
	return jsonval.Value{}
}

func isJSONNumber(text string) bool {
	return text != "" && (text[0] == '-' || text[0] >= '0' && text[0] <= '9') && json.Valid([]byte(text))
}

// number returns the value of a finite number in JSON's syntax.
func (o Options) number(text string) jsonval.Value {
	if !o.AsSent {
		return jsonval.Value{Kind: jsonval.Number, Text: text}
	}
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return jsonval.Int(n)
	}
	f, _ := strconv.ParseFloat(text, 64)
	return jsonval.Float(f)
}
