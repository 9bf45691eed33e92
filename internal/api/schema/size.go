package schema

import (
	"strings"
	"unicode/utf8"

	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// Sizes measures schemas as the compact JSON that kubectl sends and etcd stores, each shared node once.
type Sizes map[*Node]int

// Of returns the size of n without expanding it.
func (s Sizes) Of(n *Node) int {
	if size, ok := s[n]; ok {
		return size
	}
	var c wireCounter
	size := 0
	n.WriteWith(&c, func(child *Node) {
		c.Scalar(jsonval.Number, "")
		size += s.Of(child)
	})
	size += c.Bytes
	s[n] = size
	return size
}

// WireSize returns the size of what a function writes, as encoding/json writes it.
func WireSize(write func(jsonval.Sink)) int {
	var c wireCounter
	write(&c)
	return c.Bytes
}

// A wireCounter counts as encoding/json writes, which escapes other characters than jsonval does.
type wireCounter struct{ jsonval.Counter }

// Key implements jsonval.Sink.
func (c *wireCounter) Key(key string) {
	c.Counter.Key("")
	c.Bytes += escapedLen(key)
}

// Scalar implements jsonval.Sink.
func (c *wireCounter) Scalar(kind jsonval.Kind, text string) {
	if kind == jsonval.String {
		c.Bytes, text = c.Bytes+escapedLen(text), ""
	}
	c.Counter.Scalar(kind, text)
}

// escapeGrowth holds how many more bytes encoding/json writes for a byte: "<" becomes \u003c, but a carriage return only \r.
var escapeGrowth = func() (growth [256]uint8) {
	for c := range byte(utf8.RuneSelf) {
		if strings.IndexByte("\"\\\b\f\n\r\t", c) >= 0 {
			growth[c] = 1
		} else if c < ' ' || strings.IndexByte("<>&", c) >= 0 {
			growth[c] = 5
		}
	}
	return growth
}()

func escapedLen(text string) int {
	size, all := len(text), byte(0)
	for i := range len(text) {
		size, all = size+int(escapeGrowth[text[i]]), all|text[i]
	}
	if all >= utf8.RuneSelf {
		size += 3 * (strings.Count(text, "\u2028") + strings.Count(text, "\u2029"))
	}
	return size
}
