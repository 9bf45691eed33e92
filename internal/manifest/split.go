package manifest

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	yamlv2 "go.yaml.in/yaml/v2"
	"go.yaml.in/yaml/v3"
)

// yaml reads a document up to the next separator. If it is not valid, and was
// tried as JSON before, asJSON is the more exact account.
func (r *reader) yaml(asJSON *fault) {
	head := true
	for line := r.peekLine(r.MaxBytes); r.takes(line) && (head || !isSeparator(line)); line = r.peekLine(r.MaxBytes) {
		if rest, ok := bytes.CutPrefix(line, []byte("items:")); ok && head && isBlank(rest) && !r.KeepLists {
			// An anchor in the head may be used by any item.
			if _, anchors, f := r.parse(); f == nil && !anchors && r.yamlItems(len(line)) {
				head = false
				continue
			}
		}
		r.pos += len(line)
	}
	if r.stopped {
		return
	}
	switch d, _, f := r.parse(); {
	case f != nil && asJSON != nil && f.name == NameSyntax && asJSON.at.line+asJSON.at.column > 1:
		r.fail(asJSON.in(r.excerpt(false)))
	case f != nil:
		r.fail(f.in(r.excerpt(true)))
	case head:
		r.emit(d)
	}
}

// takes reports whether a line still belongs to the current document.
func (r *reader) takes(line []byte) bool {
	if r.stopped || len(line) == 0 || isSeparator(line) && r.pos > r.start {
		return false
	}
	if r.pos+len(line)-r.start > r.MaxBytes {
		r.refuseSize()
	}
	return !r.stopped
}

// yamlItems yields the items of a block sequence one by one, and ends at the line after it.
// If none follows the key, whose line has the given length, it reads nothing and reports false.
func (r *reader) yamlItems(keyLength int) bool {
	key := r.pos
	r.pos += keyLength
	line := r.peekLine(r.MaxBytes)
	for ; r.takes(line) && isBlank(line); line = r.peekLine(r.MaxBytes) {
		r.pos += len(line)
	}
	indent := indentOf(line)
	if !startsItem(line[indent:]) {
		r.pos = key
		return false
	}
	r.begin()
	// From the first anchor on, the items stay together.
	together := false
	for ; r.takes(line); line = r.peekLine(r.MaxBytes) {
		if n := indentOf(line); n <= indent && !isBlank(line) && r.pos > r.start {
			if n == 0 && (indent > 0 || !startsItem(line)) {
				break
			}
			together = together || n == indent && startsItem(line[n:]) && !r.flushItems(false)
		}
		r.pos += len(line)
	}
	if !r.stopped {
		r.flushItems(true)
	}
	return true
}

// flushItems yields the items read so far, unless later ones may refer to them.
func (r *reader) flushItems(last bool) bool {
	switch d, anchors, f := r.parse(); {
	case f != nil:
		r.fail(f.in(r.excerpt(true)))
	case anchors && !last:
		return false
	default:
		r.emitItems(d)
	}
	r.begin()
	return true
}

func indentOf(line []byte) int { return len(line) - len(bytes.TrimLeft(line, " ")) }

func startsItem(text []byte) bool {
	return len(text) > 1 && text[0] == '-' && strings.IndexByte(" \t\r\n", text[1]) >= 0
}

// parse reads the current document's text so far.
func (r *reader) parse() (d *Document, anchors bool, f *fault) {
	e := r.excerpt(true)
	if r.start > 0 {
		return nil, false, &fault{at: span{column: int32(r.start)}, name: NameSyntax, message: "this is not valid JSON: text follows the end of the document"}
	}
	var root yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(e.text))
	err := decoder.Decode(&root)
	if errors.Is(err, io.EOF) {
		return &Document{}, false, nil
	}
	if err == nil {
		// The library stops at a line that is indented less than the first.
		if err = decoder.Decode(new(yaml.Node)); err == nil {
			err = errors.New("a second document follows a line break that is not LF or CRLF")
		}
	}
	if !errors.Is(err, io.EOF) {
		return nil, false, r.syntaxFault(e, err)
	}
	c := converter{Options: r.Options}
	v, at := c.value(root.Content[0], 0)
	if c.fault != nil {
		return nil, false, c.fault
	}
	return e.document(v, at, c.duplicates), c.anchors, nil
}

// syntaxFault finds the line of an error. Version 3 of the library names the line where
// the enclosing construct starts, and version 2 the one where reading stopped.
func (r *reader) syntaxFault(e excerpt, err error) *fault {
	line, cause := splitError(err)
	if strings.Contains(cause, "exceeded max depth") {
		return r.tooDeep(span{line: int32(max(line-1, 0))})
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
	f := &fault{name: NameSyntax, message: "this is not valid YAML: " + cause}
	f.at = span{line: int32(line), column: int32(indentOf(text)), width: int32(len(text))}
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
