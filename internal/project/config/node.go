package config

import (
	"bytes"
	"path/filepath"

	"go.yaml.in/yaml/v3"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
)

const nameConfig = "config"

// maxNodes bounds a document with its aliases expanded.
const maxNodes = 1 << 20

// A Node is a YAML value that knows its position. As the type of a field, it takes
// any value, for a later Decode. The zero Node is an absent value.
type Node struct {
	source *diag.Source
	node   *yaml.Node
	// lenient is set in a file of another tool, where a key that nothing reads is only a warning.
	lenient bool
}

// Lenient returns the value as one of a file that another tool owns.
func (n Node) Lenient() Node {
	n.lenient = true
	return n
}

func (n Node) within(node *yaml.Node) Node { return Node{n.source, node, n.lenient} }

// UnknownKey returns the problem of a key that nothing reads.
func (n Node) UnknownKey() diag.Diagnostic {
	if n.lenient {
		return diag.Warnf(n.At(), nameConfig, "%s is not a key here, and has no effect", n.Text())
	}
	return diag.Errorf(n.At(), nameConfig, "%s is not a key here", n.Text())
}

// An Entry is one key of a mapping, with its value.
type Entry struct{ Key, Value Node }

// ReadDocument reads a file of one YAML document; empty ones around it are passed over. A golangci file may be TOML.
func ReadDocument(path string, diags *diag.List) (Node, bool) {
	text, err := manifest.ObjectLimits.ReadFile(path)
	if err != nil {
		diags.Add(diag.Errorf(diag.Range{}, nameConfig, "%v", err))
		return Node{}, false
	}
	source := &diag.Source{Path: path, Text: text}
	if filepath.Ext(path) == ".toml" {
		source.Text = bytes.TrimPrefix(text, []byte("\uFEFF"))
		return parseTOML(source, diags)
	}
	return ParseDocument(source, diags)
}

// ParseDocument is ReadDocument for YAML in memory.
func ParseDocument(source *diag.Source, diags *diag.List) (Node, bool) {
	source.Text = bytes.TrimPrefix(source.Text, []byte("\uFEFF"))
	documents, problem := manifest.ObjectLimits.ParseNodes(source)
	if problem != nil {
		problem.Name = nameConfig
		diags.Add(*problem)
		return Node{}, false
	}
	doc, found := Node{source: source, node: &yaml.Node{Kind: yaml.MappingNode, Line: 1, Column: 1}}, false
	for _, next := range documents {
		n := Node{source: source, node: next.Content[0]}
		switch budget := maxNodes; {
		case n.IsNull():
		case found:
			diags.Add(diag.Errorf(n.At(), nameConfig, "a second document starts here").WithHint("merge it into the first"))
			return Node{}, false
		case !fitsIn(n.node, &budget, 0):
			diags.Add(diag.Errorf(n.At(), nameConfig, "the document's aliases refer to themselves, or expand to over %d values", maxNodes))
			return Node{}, false
		default:
			doc, found = n, true
		}
	}
	return doc, true
}

func fitsIn(n *yaml.Node, budget *int, depth int) bool {
	*budget--
	if *budget < 0 || depth > 1000 {
		return false
	}
	if n.Alias != nil {
		return fitsIn(n.Alias, budget, depth+1)
	}
	for _, child := range n.Content {
		if !fitsIn(child, budget, depth+1) {
			return false
		}
	}
	return true
}

func (n Node) resolved() *yaml.Node {
	if n.node == nil {
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}
	}
	if n.node.Alias != nil {
		return n.node.Alias
	}
	return n.node
}

// IsNull reports whether the value is absent or null.
func (n Node) IsNull() bool { return n.resolved().ShortTag() == "!!null" }

// Text returns the text of a scalar.
func (n Node) Text() string { return n.resolved().Value }

// At returns the value's position.
func (n Node) At() diag.Range {
	if n.node == nil {
		return diag.Range{}
	}
	return manifest.NodeRange(n.source, n.node)
}

// Items returns the items of a list.
func (n Node) Items() []Node {
	var items []Node
	if list := n.resolved(); list.Kind == yaml.SequenceNode {
		for _, item := range list.Content {
			items = append(items, n.within(item))
		}
	}
	return items
}

// Entries returns the entries of a mapping, then those that "<<" merges in and that it does not override.
func (n Node) Entries() []Entry {
	mapping := n.resolved()
	if mapping.Kind != yaml.MappingNode {
		return nil
	}
	var entries, merged []Entry
	have := map[string]bool{}
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		e := Entry{n.within(mapping.Content[i]), n.within(mapping.Content[i+1])}
		if e.Key.resolved().ShortTag() != "!!merge" {
			entries, have[e.Key.Text()] = append(entries, e), true
			continue
		}
		for _, from := range append(e.Value.Items(), e.Value) {
			merged = append(merged, from.Entries()...)
		}
	}
	for _, e := range merged {
		if !have[e.Key.Text()] {
			entries, have[e.Key.Text()] = append(entries, e), true
		}
	}
	return entries
}

// Get returns the value of a mapping's key.
func (n Node) Get(key string) (Node, bool) {
	for _, e := range n.Entries() {
		if e.Key.Text() == key {
			return e.Value, true
		}
	}
	return Node{}, false
}
