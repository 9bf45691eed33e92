package prose

import (
	"bytes"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// The parsers have only the parts of Markdown that a pattern, a wildcard or a wrapped line does not start by accident.
var (
	descriptionParser = sync.OnceValue(func() parser.Parser {
		emphasis := parser.NewEmphasisParser(parser.WithParseDelimiterFunc(aroundWords))
		return newParser(
			parser.WithBlockParsers(
				util.Prioritized[parser.BlockParser](shallowLists{parser.NewListParser()}, 1),
				util.Prioritized(parser.NewListItemParser(), 2),
				util.Prioritized(parser.NewCodeBlockParser(), 3),
				util.Prioritized(parser.NewFencedCodeBlockParser(), 4),
			),
			parser.WithInlineParsers(util.Prioritized(emphasis, 3)),
			parser.WithExtensions(extension.NewTableParser()),
		)
	})
	messageParser = sync.OnceValue(func() parser.Parser { return newParser() })
)

func newParser(more ...parser.Option) parser.Parser {
	links := parser.NewLinkParser()
	return parser.New(append(more,
		parser.WithDefaultParsers(false),
		parser.WithBlockParsers(util.Prioritized(parser.NewParagraphParser(), 5)),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 1),
			util.Prioritized[parser.InlineParser](webLinks{links, links.(parser.CloseBlocker)}, 2),
		),
	)...)
}

// maxNesting is the depth of the innermost list.
const maxNesting = 5

// shallowLists leaves the marks of deeper lists as text.
type shallowLists struct{ parser.BlockParser }

func (p shallowLists) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	depth := 0
	for node := parent; node != nil; node = node.Parent() {
		if node.Kind() == ast.KindListItem {
			depth++
		}
	}
	if line, _ := reader.PeekLine(); parent.Kind() != ast.KindList && (depth >= maxNesting || len(bytes.TrimSpace(line)) == 1) {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, pc)
}

// webLinks reads [label](address) only for http and https, so that the pattern [a-z]([-a-z]*) stays text. An image is a link.
type webLinks struct {
	parser.InlineParser
	parser.CloseBlocker
}

func (webLinks) Trigger() []byte { return []byte("[]") }

func (p webLinks) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	line, _ := block.PeekLine()
	opens := func(prefix string) bool { return bytes.HasPrefix(line, []byte(prefix)) }
	if line[0] == ']' && !opens("](http://") && !opens("](https://") && !opens("](<http") {
		return nil
	}
	// The parser may also read a whole link from its first bracket.
	number, position := block.Position()
	node := p.InlineParser.Parse(parent, block, pc)
	if link, ok := node.(*ast.Link); ok && line[0] == '[' && Address(link.Destination.Value(block.Source())) == "" {
		block.SetPosition(number, position)
		return nil
	}
	return node
}

// aroundWords takes stars and single underscores for emphasis only at the outer edge of words.
// Those of *.example.com, "*", 2*3*4 and __name__ stay.
func aroundWords(block text.Reader, _ int, processor parser.DelimiterProcessor, pc parser.Context) ast.Node {
	line, segment := block.PeekLine()
	mark, before, after := line[0], block.PrecedingCharacter(), '\n'
	if before == rune(mark) || bytes.HasPrefix(line, []byte("__")) {
		return nil
	}
	rest := bytes.TrimLeft(line, string(mark))
	if len(rest) > 0 {
		after, _ = utf8.DecodeRune(rest)
	}
	length, starts, ends := len(line)-len(rest), "`[*_", "`).:!?*_"
	if length > 1 {
		starts, ends = starts+`("`, ends+`",`
	}
	// Chinese and Japanese put no space between words.
	const firstCJK = 0x2E80
	isWord := func(r rune, also string) bool { return isWordRune(r) || r >= firstCJK || strings.ContainsRune(also, r) }
	isEdge := func(r rune, also string) bool {
		return unicode.IsSpace(r) || r >= firstCJK && length > 1 || strings.ContainsRune(also, r)
	}
	opens := isEdge(before, "([|*_") && isWord(after, starts)
	closes := isWord(before, ends) && isEdge(after, ".,:;!?)]|*_")
	if !opens && !closes {
		return nil
	}
	d := parser.NewDelimiter(opens, closes, length, mark, processor)
	d.Value = text.NewSingleLineValueFromSegment(segment.WithStop(segment.Start+length), block.Decoder())
	block.Advance(length)
	pc.PushDelimiter(d)
	return d
}
