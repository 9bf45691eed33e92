package schemapatch

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/encoding/yamlout"
)

// indexOf returns where a key stands in the content of a mapping, or -1.
func indexOf(mapping *yaml.Node, key string) int {
	for i := 0; mapping.Kind == yaml.MappingNode && i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return i
		}
	}
	return -1
}

// lookup returns the value at a path of keys, or nil.
func lookup(n *yaml.Node, path ...string) *yaml.Node {
	if n.Kind == yaml.DocumentNode && len(n.Content) > 0 {
		n = n.Content[0]
	}
	for _, key := range path {
		i := indexOf(n, key)
		if i < 0 {
			return nil
		}
		n = n.Content[i+1]
		if n.Alias != nil {
			n = n.Alias
		}
	}
	return n
}

// text returns the scalar at a path of keys, or "".
func text(n *yaml.Node, path ...string) string {
	n = lookup(n, path...)
	if n == nil {
		return ""
	}
	return n.Value
}

// slot returns the value of a key, and adds the key if the mapping lacks it. controller-gen quotes such a key.
func slot(mapping *yaml.Node, key string) *yaml.Node {
	if indexOf(mapping, key) < 0 {
		mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: key}, &yaml.Node{})
	}
	return mapping.Content[indexOf(mapping, key)+1]
}

// remove deletes a key, and reports whether it was there.
func remove(mapping *yaml.Node, key string) bool {
	i := indexOf(mapping, key)
	if i >= 0 {
		mapping.Content = slices.Delete(mapping.Content, i, i+2)
	}
	return i >= 0
}

func toNode(v jsonval.Value) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Value: v.Text}
	switch v.Kind {
	case jsonval.Null:
		n.Value = "null"
	case jsonval.String:
		n.Tag = "!!str"
	case jsonval.Array:
		n.Kind = yaml.SequenceNode
		for _, item := range v.Items {
			n.Content = append(n.Content, toNode(item))
		}
	case jsonval.Object:
		n.Kind = yaml.MappingNode
		for _, m := range v.Members {
			n.Content = append(n.Content, toNode(jsonval.Str(m.Key)), toNode(m.Value))
		}
	}
	return n
}

// ambiguous returns the strings, such as on and y, that the encoder leaves bare because
// they are strings in YAML 1.2, and that Kubernetes reads as the booleans of YAML 1.1. A bare << is a merge.
func ambiguous(n *yaml.Node) []*yaml.Node {
	if n.Tag == "!!str" && n.Value == "<<" {
		return []*yaml.Node{n}
	}
	if n.Tag == "!!str" && slices.Contains([]string{"y", "n", "yes", "no", "on", "off"}, strings.ToLower(n.Value)) && yamlout.Append(nil, jsonval.Str(n.Value))[0] == '"' {
		return []*yaml.Node{n}
	}
	var found []*yaml.Node
	for _, child := range n.Content {
		found = append(found, ambiguous(child)...)
	}
	return found
}

// carryComments copies the comments of an old schema to the parts of the new one that have the same path.
func carryComments(old, to *yaml.Node) {
	to.HeadComment, to.LineComment, to.FootComment = old.HeadComment, old.LineComment, old.FootComment
	// indices finds a mapping's keys, or a list's items.
	indices := map[string]int{}
	for j, child := range slices.Backward(old.Content) {
		if old.Kind != yaml.MappingNode || j%2 == 0 {
			indices[child.Value] = j
		}
	}
	for i, child := range to.Content {
		switch j, found := indices[child.Value]; {
		case old.Kind != to.Kind:
		case to.Kind == yaml.MappingNode:
			if i%2 == 0 && found {
				value := to.Content[i+1]
				carryComments(old.Content[j], child)
				carryComments(old.Content[j+1], value)
				// A comment after a block would come out below it.
				if len(value.Content) > 0 && value.LineComment != "" {
					child.LineComment, value.LineComment = value.LineComment, ""
				}
			}
		case child.Kind == yaml.ScalarNode:
			if found {
				carryComments(old.Content[j], child)
			}
		case i < len(old.Content):
			carryComments(old.Content[i], child)
		}
	}
}

// lostAlias returns the first alias whose anchor is gone, or nil.
func lostAlias(n *yaml.Node, anchors map[string]bool) *yaml.Node {
	if n.Kind == yaml.AliasNode && !anchors[n.Value] {
		return n
	}
	anchors[n.Anchor] = true
	for _, child := range n.Content {
		if lost := lostAlias(child, anchors); lost != nil {
			return lost
		}
	}
	return nil
}
