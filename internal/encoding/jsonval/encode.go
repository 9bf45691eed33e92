package jsonval

import (
	"fmt"
	"unicode/utf8"
)

// An Encoder is a Sink that writes compact JSON. Its zero value is ready.
type Encoder struct {
	buf   []byte
	comma bool
}

// Bytes returns what was written.
func (e *Encoder) Bytes() []byte { return e.buf }

// Reset empties the encoder, and keeps its buffer.
func (e *Encoder) Reset() { *e = Encoder{buf: e.buf[:0]} }

func (e *Encoder) separate() {
	if e.comma {
		e.buf = append(e.buf, ',')
	}
	e.comma = false
}

// BeginObject implements Sink.
func (e *Encoder) BeginObject() { e.separate(); e.buf = append(e.buf, '{') }

// EndObject implements Sink.
func (e *Encoder) EndObject() { e.buf, e.comma = append(e.buf, '}'), true }

// BeginArray implements Sink.
func (e *Encoder) BeginArray() { e.separate(); e.buf = append(e.buf, '[') }

// EndArray implements Sink.
func (e *Encoder) EndArray() { e.buf, e.comma = append(e.buf, ']'), true }

// Key implements Sink.
func (e *Encoder) Key(key string) { e.separate(); e.buf = append(appendString(e.buf, key), ':') }

// Scalar implements Sink.
func (e *Encoder) Scalar(kind Kind, text string) {
	e.separate()
	e.comma = true
	switch kind {
	case String:
		e.buf = appendString(e.buf, text)
	case Null:
		e.buf = append(e.buf, "null"...)
	default:
		e.buf = append(e.buf, text...)
	}
}

func appendString(buf []byte, s string) []byte {
	buf = append(buf, '"')
	for len(s) > 0 {
		plain := 0
		for plain < len(s) && ' ' <= s[plain] && s[plain] < utf8.RuneSelf && s[plain] != '"' && s[plain] != '\\' {
			plain++
		}
		buf = append(buf, s[:plain]...)
		r, size := utf8.DecodeRuneInString(s[plain:])
		s = s[plain+size:]
		switch {
		case size == 0:
		case r == '"' || r == '\\':
			buf = append(buf, '\\', byte(r))
		case r == '\n':
			buf = append(buf, `\n`...)
		case r == '\t':
			buf = append(buf, `\t`...)
		case r < ' ':
			buf = fmt.Appendf(buf, `\u%04x`, r)
		default:
			buf = utf8.AppendRune(buf, r)
		}
	}
	return append(buf, '"')
}
