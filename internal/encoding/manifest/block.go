package manifest

import (
	"bytes"
	"cmp"
	"strings"
	"sync"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

var blockParsers = sync.Pool{New: func() any { return new(blockParser) }}

// parse is a fast path for the YAML of most manifests: block style, without tabs, anchors or folded blocks.
// It returns the tree that the library would, without comments, or nil for any other text, valid or not.
// The text must end with a line break. The tree is valid until the next call.
func (p *blockParser) parse(data []byte) *yaml.Node {
	if !isOrdinary(data) {
		return nil
	}
	all := string(data)
	*p = blockParser{all: all, rest: all, nodes: p.nodes[:0]}
	p.nextLine()
	if p.column < 0 {
		return nil
	}
	root := p.collection()
	if p.failed || p.column >= 0 {
		return nil
	}
	return root
}

// isOrdinary reports whether text has only line feeds, and characters that YAML takes for neither a line break nor an error.
func isOrdinary(text []byte) bool {
	for i := 0; i < len(text); i++ {
		if c := text[i]; ' ' <= c && c <= '~' || c == '\n' {
			continue
		}
		r, size := utf8.DecodeRune(text[i:])
		if r < 0xA0 || r == '\u2028' || r == '\u2029' || 0xD800 <= r && r <= 0xFFFF {
			return false
		}
		i += size - 1
	}
	return true
}

// A blockParser reads YAML without the library, where it can.
type blockParser struct {
	all string
	// text is what is left of the current line, and starts at column. At the end, and after a failure, column is -1.
	text, rest   string
	line, column int
	failed       bool
	// nodes is the latest block of memory for nodes.
	nodes []yaml.Node
	// scratch is memory for the lines of a literal block.
	scratch []byte
}

func (p *blockParser) fail() *yaml.Node {
	p.failed, p.column, p.text, p.rest = true, -1, "", ""
	return nil
}

// nextLine moves to the content of the next line that has any.
func (p *blockParser) nextLine() {
	for p.rest != "" {
		p.text, p.rest, _ = strings.Cut(p.rest, "\n")
		p.line, p.column = p.line+1, 0
		p.skip(0)
		if !p.atLineEnd() {
			return
		}
	}
	p.column, p.text = -1, ""
}

// skip passes over some bytes, and the spaces after them.
func (p *blockParser) skip(n int) {
	for n < len(p.text) && p.text[n] == ' ' {
		n++
	}
	p.text, p.column = p.text[n:], p.column+n
}

func (p *blockParser) atLineEnd() bool { return p.text == "" || p.text[0] == '#' }

func (p *blockParser) atItem() bool { return strings.HasPrefix(p.text, "- ") }

// keyLength returns the length of the plain key that the text starts with, or 0.
func (p *blockParser) keyLength() int {
	const longest = 1000
	n := wordLength(p.text)
	if rest := p.text[n:]; n == 0 || n > longest || p.text[0] == '-' || p.text[0] == '.' || rest != ":" && !strings.HasPrefix(rest, ": ") {
		return 0
	}
	return n
}

// wordLength counts the first bytes that mean nothing to YAML in any context.
func wordLength(text string) int {
	for i := range len(text) {
		c := text[i]
		if inWord := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '-' <= c && c <= '9' || c == '_'; !inWord {
			return i
		}
	}
	return len(text)
}

func (p *blockParser) node(kind yaml.Kind, style yaml.Style, tag, value string) *yaml.Node {
	if len(p.nodes) == cap(p.nodes) {
		p.nodes = make([]yaml.Node, 0, min(2*cap(p.nodes)+32, 4096))
	}
	p.nodes = p.nodes[:len(p.nodes)+1]
	n := &p.nodes[len(p.nodes)-1]
	n.Content = n.Content[:0]
	n.Kind, n.Style, n.Tag, n.Value, n.Line, n.Column = kind, style, tag, value, p.line, p.column+1
	return n
}

func (p *blockParser) plain(value string) *yaml.Node {
	n := p.node(yaml.ScalarNode, 0, "!!str", value)
	if !isWord(value) {
		n.Tag = ""
		n.Tag = n.ShortTag()
	}
	return n
}

// isWord reports whether a plain scalar is plainly a string, as most are.
func isWord(value string) bool {
	startsWithLetter := value != "" && value[0]|0x20 >= 'a' && value[0]|0x20 <= 'z'
	return startsWithLetter && !strings.EqualFold(value, "true") && !strings.EqualFold(value, "false") && !strings.EqualFold(value, "null")
}

func (p *blockParser) collection() *yaml.Node {
	if p.atItem() {
		return p.sequence()
	}
	return p.mapping()
}

func (p *blockParser) sequence() *yaml.Node {
	n := p.node(yaml.SequenceNode, 0, "!!seq", "")
	for indent := p.column; p.column == indent && p.atItem(); {
		p.skip(1)
		if p.keyLength() > 0 {
			n.Content = append(n.Content, p.mapping())
		} else {
			n.Content = append(n.Content, p.value(indent))
		}
	}
	return n
}

func (p *blockParser) mapping() *yaml.Node {
	n := p.node(yaml.MappingNode, 0, "!!map", "")
	for indent := p.column; p.column >= indent; {
		length := p.keyLength()
		if length == 0 || p.column > indent {
			return p.fail()
		}
		key := p.plain(p.text[:length])
		var value *yaml.Node
		p.skip(length + 1)
		if !p.atLineEnd() {
			value = p.value(indent)
		} else if p.nextLine(); p.column > indent || p.column == indent && p.atItem() {
			value = p.collection()
		} else {
			value = p.plain("")
			value.Line, value.Column = key.Line, key.Column+length+1
		}
		n.Content = append(n.Content, key, value)
	}
	return n
}

// value reads the rest of the line, in a collection of some indentation.
func (p *blockParser) value(indent int) (n *yaml.Node) {
	switch text := p.text; {
	case text == "|" || text == "|-":
		return p.literal(indent)
	case strings.HasPrefix(text, "{}"):
		n = p.node(yaml.MappingNode, yaml.FlowStyle, "!!map", "")
		p.skip(2)
	case strings.HasPrefix(text, "["):
		n = p.flowSequence()
	case strings.HasPrefix(text, `"`) || strings.HasPrefix(text, "'"):
		n = p.anyQuoted()
	default:
		text, _, _ = strings.Cut(text, " #")
		text = strings.TrimRight(text, " ")
		if text == "" || text == "-" || p.atItem() || strings.IndexByte("?:,]{}#&*!|>%@`<", text[0]) >= 0 || strings.Contains(text, ": ") || text[len(text)-1] == ':' {
			return p.fail()
		}
		n = p.plain(text)
		p.skip(len(text))
		if p.text == "" {
			p.fold(n, indent)
		}
	}
	if !p.atLineEnd() {
		return p.fail()
	}
	// A deeper line would continue the value.
	p.nextLine()
	if p.column > indent {
		return p.fail()
	}
	return n
}

// fold adds to a plain scalar the lines that continue it, which are those that are indented more than its collection.
func (p *blockParser) fold(n *yaml.Node, indent int) {
	var more []byte
	for rest, blanks := p.rest, 0; rest != ""; {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		depth := leadingSpaces(line)
		text := strings.TrimRight(line[depth:], " ")
		if text == "" {
			blanks++
			continue
		}
		// A deeper line that is left here is a comment, or makes the caller give up.
		if depth <= indent || text[0] == '#' || text[len(text)-1] == ':' || strings.Contains(text, ": ") || strings.Contains(text, " #") {
			break
		}
		more = append(append(more, cmp.Or(strings.Repeat("\n", blanks), " ")...), text...)
		p.rest, p.line, blanks = rest, p.line+blanks+1, 0
	}
	if more != nil {
		n.Value, n.Tag = n.Value+string(more), ""
		n.Tag = n.ShortTag()
	}
}

func leadingSpaces(line string) (n int) {
	for n < len(line) && line[n] == ' ' {
		n++
	}
	return n
}

// anyQuoted reads a quoted string. The library reads one that has escapes or several lines.
func (p *blockParser) anyQuoted() *yaml.Node {
	// The current line is followed by its line feed, and then by the rest.
	text, quote := p.all[len(p.all)-len(p.rest)-len(p.text)-1:], p.text[0]
	end, isSimple := 1, true
	for ; end < len(text) && (text[end] != quote || strings.HasPrefix(text[end:], "''")); end++ {
		isEscape := text[end] == quote || quote == '"' && text[end] == '\\'
		isSimple = isSimple && !isEscape && text[end] != '\n' && text[end] != '\\' && text[end] < utf8.RuneSelf
		if isEscape {
			end++
		}
	}
	switch {
	case end >= len(text):
		return p.fail()
	case isSimple:
		return p.quoted()
	}
	documents, err := decodeNodes([]byte(text[:end+1]))
	if err != nil || len(documents) != 1 {
		return p.fail()
	}
	n := p.node(yaml.ScalarNode, documents[0].Content[0].Style, "!!str", documents[0].Content[0].Value)
	p.line += strings.Count(text[:end], "\n")
	p.text, p.rest, _ = strings.Cut(text[end+1:], "\n")
	p.skip(0)
	return n
}

// quoted reads a string on one line, in ASCII and without escapes.
func (p *blockParser) quoted() *yaml.Node {
	style := yaml.DoubleQuotedStyle
	if p.text[0] == '\'' {
		style = yaml.SingleQuotedStyle
	}
	value, _, closed := strings.Cut(p.text[1:], p.text[:1])
	if !closed || strings.Contains(value, `\`) || utf8.RuneCountInString(value) != len(value) {
		return p.fail()
	}
	n := p.node(yaml.ScalarNode, style, "!!str", value)
	p.skip(len(value) + 2)
	return n
}

// flowSequence reads a list of words and quoted strings on one line.
func (p *blockParser) flowSequence() *yaml.Node {
	n := p.node(yaml.SequenceNode, yaml.FlowStyle, "!!seq", "")
	for p.skip(1); !strings.HasPrefix(p.text, "]"); {
		if length := wordLength(p.text); length > 0 && p.text[:length] != "-" {
			n.Content = append(n.Content, p.plain(p.text[:length]))
			p.skip(length)
		} else if strings.HasPrefix(p.text, `"`) || strings.HasPrefix(p.text, "'") {
			n.Content = append(n.Content, p.quoted())
		} else {
			return p.fail()
		}
		if strings.HasPrefix(p.text, ",") {
			p.skip(1)
		} else if !strings.HasPrefix(p.text, "]") {
			return p.fail()
		}
	}
	p.skip(1)
	return n
}

// literal reads a block whose first line has text, and whose empty lines have no spaces.
func (p *blockParser) literal(parentIndent int) *yaml.Node {
	n := p.node(yaml.ScalarNode, yaml.LiteralStyle, "!!str", "")
	text := p.scratch[:0]
	for indent := -1; p.rest != ""; p.line++ {
		line, rest, _ := strings.Cut(p.rest, "\n")
		depth := leadingSpaces(line)
		if indent < 0 {
			indent = depth
		}
		if indent <= parentIndent || line != "" && depth == len(line) {
			return p.fail()
		} else if line != "" && depth < indent {
			break
		}
		text = append(append(text, line[min(indent, len(line)):]...), '\n')
		p.rest = rest
	}
	n.Value, p.scratch = string(bytes.TrimRight(text, "\n")), text
	if p.text == "|" && n.Value != "" {
		n.Value += "\n"
	}
	p.nextLine()
	if p.column > parentIndent {
		return p.fail()
	}
	return n
}
