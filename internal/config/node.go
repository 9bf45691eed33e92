package config

import (
	"bytes"
	"errors"
	"io"
	"os"
	"regexp"
	"strconv"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/crdwright/crdwright/internal/diag"
)

const nameConfig = "config"

// maxNodes bounds a document with its aliases expanded.
const maxNodes = 1 << 20

// A Node is a YAML value that knows its place. As the type of a field, it takes
// any value, for a later Decode. The zero Node is an absent value.
type Node struct {
	source *diag.Source
	node   *yaml.Node
}

// An Entry is one key of a mapping, with its value.
type Entry struct{ Key, Value Node }

// ReadDocument reads a file of one YAML document; empty ones around it are passed over.
func ReadDocument(path string, diags *diag.List) (Node, bool) {
	text, err := os.ReadFile(path)
	if err != nil {
		diags.Add(diag.Errorf(diag.Range{}, nameConfig, "%v", err))
		return Node{}, false
	}
	return ParseDocument(&diag.Source{Path: path, Text: bytes.TrimPrefix(text, []byte("\uFEFF"))}, diags)
}

// ParseDocument is ReadDocument for text in memory.
func ParseDocument(source *diag.Source, diags *diag.List) (Node, bool) {
	doc := Node{source, &yaml.Node{Kind: yaml.MappingNode, Line: 1, Column: 1}}
	decoder := yaml.NewDecoder(bytes.NewReader(source.Text))
	for found := false; ; {
		var next yaml.Node
		err := decoder.Decode(&next)
		if errors.Is(err, io.EOF) {
			return doc, true
		}
		if err != nil {
			diags.Add(syntaxError(source, err))
			return Node{}, false
		}
		n := Node{source, next.Content[0]}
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
}

func fitsIn(n *yaml.Node, budget *int, depth int) bool {
	if *budget--; *budget < 0 || depth > 1000 {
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

func syntaxError(source *diag.Source, err error) diag.Diagnostic {
	parts := regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`).FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1])
	at := source.Offset(line, 1)
	return diag.Errorf(diag.Range{Source: source, Start: at, End: at}, nameConfig, "this is not valid YAML: %s", parts[2]).
		WithHint("indent with spaces, and quote a value that holds \": \" or starts with a special character")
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

// At returns the value's place: its text if that is on one line, else its start.
func (n Node) At() diag.Range {
	if n.node == nil {
		return diag.Range{}
	}
	// The library counts columns in characters.
	start := n.source.Offset(n.node.Line, 1)
	for range n.node.Column - 1 {
		_, size := utf8.DecodeRune(n.source.Text[start:])
		start += size
	}
	for quote := range 2 {
		if from := min(start+quote, len(n.source.Text)); bytes.HasPrefix(n.source.Text[from:], []byte(n.node.Value)) {
			return diag.Range{Source: n.source, Start: from, End: from + len(n.node.Value)}
		}
	}
	return diag.Range{Source: n.source, Start: start, End: start}
}

// Items returns the items of a list.
func (n Node) Items() []Node {
	var items []Node
	if list := n.resolved(); list.Kind == yaml.SequenceNode {
		for _, item := range list.Content {
			items = append(items, Node{n.source, item})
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
		e := Entry{Node{n.source, mapping.Content[i]}, Node{n.source, mapping.Content[i+1]}}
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
