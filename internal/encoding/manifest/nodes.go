package manifest

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	yamlv2 "go.yaml.in/yaml/v2"
	"go.yaml.in/yaml/v3"

	"github.com/crdwright/crdwright/internal/diag"
)

// ParseNodes returns the documents of a YAML file as the library's nodes, for the readers
// that need its comments or the spelling of its scalars. On an error, it returns those before it.
func (l Limits) ParseNodes(source *diag.Source) ([]*yaml.Node, *diag.Diagnostic) {
	e := excerpt{file: source.Path, firstLine: 1, text: source.Text, inRunes: true}
	if f := l.measureYAML(source.Text); f != nil {
		return nil, new(f.in(e))
	}
	documents, err := decodeNodes(source.Text)
	if err != nil {
		return documents, new(l.syntaxError(e, err).in(e))
	}
	return documents, nil
}

// NodeRange returns the position of a node that ParseNodes returned: its text if that is on one line, else its start.
func NodeRange(source *diag.Source, n *yaml.Node) diag.Range {
	// The library counts columns in characters.
	start := source.Offset(n.Line, 1)
	for range n.Column - 1 {
		_, size := utf8.DecodeRune(source.Text[start:])
		start += size
	}
	from := start
	if n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
		from = min(start+1, len(source.Text))
	}
	if bytes.HasPrefix(source.Text[from:], []byte(n.Value)) {
		return diag.Range{Source: source, Start: from, End: from + len(n.Value)}
	}
	return diag.Range{Source: source, Start: start, End: start}
}

func decodeNodes(text []byte) ([]*yaml.Node, error) {
	var documents []*yaml.Node
	for d := yaml.NewDecoder(bytes.NewReader(text)); ; {
		next := &yaml.Node{}
		if err := d.Decode(next); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return documents, err
		}
		documents = append(documents, next)
	}
}

// syntaxError finds the line of an error. Version 3 of the library names the line where
// the enclosing construct starts, and version 2 the one where reading stopped.
func (l Limits) syntaxError(e excerpt, err error) *parseError {
	line, cause := splitError(err)
	if strings.Contains(cause, "exceeded max depth") {
		return l.tooDeep(location{line: int32(max(line-1, 0))})
	}
	unclosed := strings.Contains(cause, "end of stream") || strings.Contains(cause, "expected ':'") || strings.Contains(cause, "expected ','")
	if !unclosed {
		if err := yamlv2.Unmarshal(e.text, new(struct{})); err != nil {
			if stop, same := splitError(err); same == cause {
				line = stop
			}
		}
	}
	// The parser counts lines from 0, and the scanner from 1.
	if !regexp.MustCompile(`^did not find expected (key|node|'-'|','|<)`).MatchString(cause) {
		line = max(line-1, 0)
	}
	if name, ok := strings.CutPrefix(cause, "unknown anchor '"); ok {
		name, _, _ = strings.Cut(name, "'")
		before, _, _ := bytes.Cut(e.text, []byte("*"+name))
		line = bytes.Count(before, []byte("\n"))
	} else if i := bytes.IndexFunc(e.text, isUnreadable); i >= 0 && (strings.Contains(cause, "UTF-8") || strings.Contains(cause, "control char")) {
		line = bytes.Count(e.text[:i], []byte("\n"))
	}
	line = min(line, bytes.Count(bytes.TrimRight(e.text, "\r\n"), []byte("\n")))
	text := e.line(line)
	f := &parseError{name: NameSyntax, message: "this is not valid YAML: " + cause}
	f.at = location{line: int32(line), column: int32(indentOf(text)), width: int32(len(text))}
	switch {
	case bytes.HasPrefix(text[indentOf(text):], []byte("\t")):
		f.hint = "indent with spaces, not tabs"
	case bytes.Contains(text, []byte("{{")):
		f.hint = "if this is a template, render it first"
	case unclosed:
		f.hint = "look for a missing colon, quote or bracket"
	default:
		f.hint = `check the indentation, and quote a value that holds ": " or starts with a special character`
	}
	return f
}

func isUnreadable(r rune) bool {
	return r == '\uFFFD' || r < ' ' && r != '\t' && r != '\n' && r != '\r' || r >= 0x7f && r < 0xa0 && r != 0x85
}

func splitError(err error) (line int, cause string) {
	parts := regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`).FindStringSubmatch(err.Error())
	line, _ = strconv.Atoi(parts[1])
	return line, parts[2]
}
