package manifest

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"

	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// A converter turns a YAML tree into JSON by kubectl's rules, which are those of YAML 1.1.
type converter struct {
	Options
	anchors    bool
	duplicates []duplicate
	// alias is the outermost alias that is being expanded.
	alias                 *yaml.Node
	aliased, aliasedBytes int
	err                   *parseError
}

func spanOf(n *yaml.Node) location {
	s := location{line: int32(n.Line - 1), column: int32(n.Column - 1), width: int32(len(n.Value))}
	if n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
		s.width += 2
	}
	return s
}

func (c *converter) refuse(n *yaml.Node, name, format string, args ...any) {
	if c.err == nil {
		c.err = &parseError{at: spanOf(n), name: name, message: fmt.Sprintf(format, args...)}
	}
}

func (c *converter) value(n *yaml.Node, depth int) (v jsonval.Value, at layout) {
	c.anchors = c.anchors || n.Anchor != ""
	if c.alias != nil {
		c.aliased, c.aliasedBytes = c.aliased+1, c.aliasedBytes+len(n.Value)
		if c.aliased > c.MaxAliased || c.aliasedBytes > c.MaxBytes || depth > c.MaxDepth {
			c.refuse(c.alias, NameLimit, "aliases refer to themselves, or expand to over %d values, %d levels or %s", c.MaxAliased, c.MaxDepth, sizeText(c.MaxBytes))
		}
	}
	switch {
	case c.err != nil:
	case depth > c.MaxDepth:
		c.err = c.tooDeep(spanOf(n))
	case n.Kind == yaml.AliasNode:
		if c.alias == nil {
			c.alias = n
			defer func() { c.alias = nil }()
		}
		return c.value(n.Alias, depth)
	case n.Kind == yaml.MappingNode:
		v, at = c.mapping(n, depth)
	case n.Kind == yaml.SequenceNode:
		v.Kind = jsonval.Array
		for _, child := range n.Content {
			item, itemAt := c.value(child, depth+1)
			v.Items, at.children = append(v.Items, item), append(at.children, itemAt)
		}
	default:
		v = c.scalar(n)
	}
	at.key, at.value = spanOf(n), spanOf(n)
	return v, at
}

func (c *converter) mapping(n *yaml.Node, depth int) (jsonval.Value, layout) {
	size := len(n.Content) / 2
	o := object{value: jsonval.Obj(make([]jsonval.Member, 0, size)...), layout: layout{children: make([]layout, 0, size)}}
	merged := false
	for pair := range slices.Chunk(n.Content, 2) {
		v, at := c.value(pair[1], depth+1)
		if pair[0].Tag == "!!merge" {
			merged = true
			c.merge(&o, pair[0], v, at)
			continue
		}
		key, _ := c.value(pair[0], depth+1)
		switch key.Kind {
		case jsonval.Number:
			key = Options{AsSent: true}.number(key.Text)
		case jsonval.Null, jsonval.Array, jsonval.Object:
			c.refuse(pair[0], NameSyntax, "a key must be text; if this is a template, render it first")
		}
		at.key = spanOf(pair[0])
		if o.set(key.Text, v, at) && !merged && c.alias == nil {
			c.duplicates = append(c.duplicates, duplicate{key.Text, at.key})
		}
	}
	return o.value, o.layout
}

// merge applies "<<". For kubectl it also replaces the keys that appear before it.
func (c *converter) merge(o *object, key *yaml.Node, v jsonval.Value, at layout) {
	sources, layouts := []jsonval.Value{v}, []layout{at}
	if v.Kind == jsonval.Array {
		sources, layouts = v.Items, at.children
	}
	for i, source := range slices.Backward(sources) {
		if source.Kind != jsonval.Object {
			c.refuse(key, NameSyntax, "<< merges only a mapping, or a list of them")
		}
		for j, m := range source.Members {
			o.set(m.Key, m.Value, layouts[i].children[j])
		}
	}
}

func (c *converter) scalar(n *yaml.Node) jsonval.Value {
	if n.Style == 0 || n.Tag == "!!bool" {
		switch n.Value {
		case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE":
			return jsonval.Boolean(true)
		case "n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE":
			return jsonval.Boolean(false)
		}
	}
	switch n.Tag {
	case "!!int", "!!float":
		if n.Style == 0 && isJSONNumber(n.Value) {
			return c.number(n.Value)
		}
	case "!!null", "!!bool", "!!binary":
	default:
		return jsonval.Str(n.Value)
	}
	var decoded any
	if err := n.Decode(&decoded); err != nil {
		_, cause := splitError(err)
		c.refuse(n, NameSyntax, "this is not valid YAML: %s", cause)
	}
	switch v := decoded.(type) {
	case string:
		return jsonval.Str(v)
	case int, int64, uint64:
		return c.number(fmt.Sprint(v))
	case float64:
		if math.IsInf(v, 0) || math.IsNaN(v) {
			c.refuse(n, NameSyntax, "JSON has no number %s; if it is text, write %s", n.Value, strconv.Quote(n.Value))
		}
		return jsonval.Float(v)
	}
	return jsonval.Value{}
}
