package helm

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template/parse"
)

// A code is a text of the configuration, as a list of parts that are joined when the chart is rendered.
type code []segment

// A segment is literal text, or else the pipeline of an action.
type segment struct{ text, pipeline string }

// operand returns the part as an argument of a function.
func (p segment) operand() string {
	switch {
	case p.pipeline == "":
		return strconv.Quote(p.text)
	case strings.Contains(p.pipeline, " "):
		return "(" + p.pipeline + ")"
	}
	return p.pipeline
}

// literal returns the text of a code, and reports false if it has actions.
func (c code) literal() (text string, ok bool) {
	for _, p := range c {
		text += p.text
	}
	return text, !slices.ContainsFunc(c, func(p segment) bool { return p.pipeline != "" })
}

// action returns the action that renders the code as a YAML string, whatever the values hold.
func (c code) action() string {
	if len(c) == 1 {
		return "{{ " + c[0].pipeline + " | quote }}"
	}
	var operands []string
	for _, p := range c {
		operands = append(operands, p.operand())
	}
	// Unlike print, join passes over a value that is not set.
	return "{{ list " + strings.Join(operands, " ") + joinAndQuote
}

const joinAndQuote = ` | join "" | quote }}`

// parseValue reads text with actions.
func parseValue(text string) (code, error) {
	tree := parse.New("")
	tree.Mode = parse.SkipFuncCheck
	defined := map[string]*parse.Tree{}
	if _, err := tree.Parse(text, "", "", defined); err != nil {
		return nil, fmt.Errorf("the template does not parse: %s", regexp.MustCompile(`^template: :\d+: `).ReplaceAllString(err.Error(), ""))
	}
	if len(defined) > 1 {
		return nil, errors.New("a template cannot be defined here")
	}
	var c code
	for _, n := range tree.Root.Nodes {
		if t, ok := n.(*parse.TextNode); ok {
			c = append(c, segment{text: string(t.Text)})
		} else if a, ok := n.(*parse.ActionNode); ok && len(a.Pipe.Decl) == 0 {
			c = append(c, segment{pipeline: nilSafe(a.Pipe)})
		} else {
			return nil, fmt.Errorf("%s does not just give a value", n)
		}
	}
	return c, nil
}

// parseCondition reads a pipeline, with or without its braces.
func parseCondition(text string) (code, error) {
	if !strings.HasPrefix(strings.TrimSpace(text), "{{") {
		text = "{{ " + text + " }}"
	}
	c, err := parseValue(strings.TrimSpace(text))
	if err != nil {
		return nil, err
	}
	if len(c) != 1 || c[0].pipeline == "" {
		return nil, errors.New("a condition is one pipeline")
	}
	if ok, _ := regexp.MatchString(`^\(*[A-Za-z]\w*\.`, c[0].pipeline); ok {
		return nil, errors.New("a value's path starts with .Values")
	}
	return c, nil
}

// nilSafe prints a pipeline with each .Values.a.b.c as ((.Values.a).b).c, which is empty where the other fails because a is not set.
func nilSafe(n parse.Node) string {
	join := func(nodes []parse.Node, separator string) string {
		var texts []string
		for _, n := range nodes {
			if _, nested := n.(*parse.PipeNode); nested {
				texts = append(texts, "("+nilSafe(n)+")")
			} else {
				texts = append(texts, nilSafe(n))
			}
		}
		return strings.Join(texts, separator)
	}
	switch n := n.(type) {
	case *parse.PipeNode:
		if len(n.Decl) == 0 {
			var commands []parse.Node
			for _, c := range n.Cmds {
				commands = append(commands, c)
			}
			return join(commands, " | ")
		}
	case *parse.CommandNode:
		return join(n.Args, " ")
	case *parse.ChainNode:
		return join([]parse.Node{n.Node}, "") + "." + strings.Join(n.Field, ".")
	case *parse.FieldNode:
		if n.Ident[0] == "Values" {
			return valuePath(n.Ident[1:])
		}
	case *parse.VariableNode:
		if len(n.Ident) > 1 && n.Ident[0] == "$" && n.Ident[1] == "Values" {
			return valuePath(n.Ident[2:])
		}
	}
	return n.String()
}

func valuePath(keys []string) string {
	path := ".Values"
	for i, key := range keys {
		if i > 0 {
			path = "(" + path + ")"
		}
		path += "." + key
	}
	return path
}
