package schema

import (
	"strings"

	"github.com/crdwright/crdwright/internal/jsonval"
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
	c.Counter.Key(key)
	c.escape(key)
}

// Scalar implements jsonval.Sink.
func (c *wireCounter) Scalar(kind jsonval.Kind, text string) {
	c.Counter.Scalar(kind, text)
	c.escape(text)
}

// escapeGrowth holds how many more bytes encoding/json writes for a byte: "<" becomes \u003c, but a carriage return only \r.
var escapeGrowth = [256]int8{'<': 5, '>': 5, '&': 5, '\r': -4, '\b': -4, '\f': -4}

func (c *wireCounter) escape(text string) {
	var all byte
	for i := range len(text) {
		c.Bytes += int(escapeGrowth[text[i]])
		all |= text[i]
	}
	if all >= 0x80 {
		c.Bytes += 3 * (strings.Count(text, "\u2028") + strings.Count(text, "\u2029"))
	}
}
