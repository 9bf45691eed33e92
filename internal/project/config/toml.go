package config

import (
	"errors"
	"slices"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"go.yaml.in/yaml/v3"

	"github.com/crdwright/crdwright/internal/diag"
)

// parseTOML gives a TOML document the form of a YAML one.
func parseTOML(source *diag.Source, diags *diag.List) (Node, bool) {
	// The decoder checks the document, and only the parser below it knows positions.
	if err := toml.Unmarshal(source.Text, &map[string]any{}); err != nil {
		at := diag.Range{Source: source}
		if e, ok := errors.AsType[*toml.DecodeError](err); ok {
			at.Start = source.Offset(e.Position())
			at.End = at.Start
		}
		diags.Add(diag.Errorf(at, nameConfig, "%v", err).WithHint("correct the file's TOML syntax"))
		return Node{}, false
	}
	t := tomlTree{source}
	root := &yaml.Node{Kind: yaml.MappingNode, Line: 1, Column: 1}
	var parser unstable.Parser
	parser.Reset(source.Text)
	for table := root; parser.NextExpression(); {
		switch e := parser.Expression(); e.Kind {
		case unstable.Table:
			table = t.descend(root, e)
		case unstable.ArrayTable:
			list := t.descend(root, e)
			table = &yaml.Node{Kind: yaml.MappingNode, Line: list.Line, Column: list.Column}
			list.Kind, list.Content = yaml.SequenceNode, append(list.Content, table)
		case unstable.KeyValue:
			t.fill(t.descend(table, e), e.Value())
		}
	}
	return Node{source: source, node: root}, true
}

type tomlTree struct{ source *diag.Source }

func (t tomlTree) locate(n *yaml.Node, at unstable.Range) {
	line, column := t.source.Position(int(at.Offset))
	n.Line, n.Column = line, utf8.RuneCount(t.source.Text[int(at.Offset)-column+1:at.Offset])+1
}

// descend follows the dotted key of an expression, and makes the tables that are missing.
func (t tomlTree) descend(n *yaml.Node, e *unstable.Node) *yaml.Node {
	for keys := e.Key(); keys.Next(); {
		// A key below an array of tables is in its last table.
		if n.Kind == yaml.SequenceNode {
			n = n.Content[len(n.Content)-1]
		}
		name := string(keys.Node().Data)
		i := 0
		for i < len(n.Content) && n.Content[i].Value != name {
			i += 2
		}
		if i == len(n.Content) {
			key, value := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: name}, &yaml.Node{Kind: yaml.MappingNode}
			n.Content = append(n.Content, key, value)
			t.locate(key, keys.Node().Raw)
		}
		n = n.Content[i+1]
		t.locate(n, keys.Node().Raw)
	}
	return n
}

// fill makes n a value. One that has no position of its own keeps that of its key.
func (t tomlTree) fill(n *yaml.Node, value *unstable.Node) {
	if value.Raw.Length > 0 {
		t.locate(n, value.Raw)
	}
	if !slices.Contains([]unstable.Kind{unstable.Array, unstable.InlineTable}, value.Kind) {
		n.Kind, n.Value = yaml.ScalarNode, string(value.Data)
		if value.Kind == unstable.String {
			n.Tag, n.Style = "!!str", yaml.DoubleQuotedStyle
		}
		return
	}
	for children := value.Children(); children.Next(); {
		if child := children.Node(); value.Kind == unstable.InlineTable {
			t.fill(t.descend(n, child), child.Value())
		} else {
			n.Content = append(n.Content, &yaml.Node{Kind: yaml.MappingNode, Line: n.Line, Column: n.Column})
			t.fill(n.Content[len(n.Content)-1], child)
		}
	}
	if value.Kind == unstable.Array {
		n.Kind = yaml.SequenceNode
	}
}
