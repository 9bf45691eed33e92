package manifest

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"io"
	"iter"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// Options say how to read.
type Options struct {
	// A limit that is zero is that of ObjectLimits.
	Limits
	// Separators refuses the separators of YAML that kubectl refuses or misreads.
	Separators bool
	// Compressed makes a folder's gzipped files count too. One that is named is always read.
	Compressed bool
	// AsSent respells numbers as kubectl sends them, 1.0 as 1.
	AsSent bool
	// Containing lets the reader pass over the YAML documents that have none of these texts, without parsing them.
	Containing []string
}

// A Stream yields either a document or an error. It goes on after an error where it can.
type Stream = iter.Seq2[*Document, *diag.Diagnostic]

// Read returns the documents of one file, gzipped or not, without the empty ones. As in kubectl, a
// document that has a list of "items" is a List; its items are yielded one by one.
func Read(file string, from io.Reader, o Options) Stream {
	o.MaxBytes, o.MaxValues = cmp.Or(o.MaxBytes, ObjectLimits.MaxBytes), cmp.Or(o.MaxValues, ObjectLimits.MaxValues)
	o.MaxDepth, o.MaxAliased = cmp.Or(o.MaxDepth, ObjectLimits.MaxDepth), cmp.Or(o.MaxAliased, ObjectLimits.MaxAliased)
	return func(yield func(*Document, *diag.Diagnostic) bool) {
		plain, err := decompressed(from)
		// PowerShell redirects output as UTF-16.
		text := transform.NewReader(plain, unicode.BOMOverride(transform.Nop))
		r := reader{Options: o, file: file, yield: yield, window: window{reader: text, limit: o.MaxBytes, firstLine: 1, err: err}}
		for r.next() {
		}
		if err := r.failure(); err != nil {
			r.fail(diag.Errorf(diag.Range{}, NameRead, "cannot read %s: %v", file, err))
		}
	}
}

func decompressed(from io.Reader) (io.Reader, error) {
	buffered := bufio.NewReaderSize(from, 16)
	magic, err := buffered.Peek(2)
	switch {
	case string(magic) == "\x1f\x8b":
		return gzip.NewReader(bufio.NewReader(buffered))
	case errors.Is(err, io.EOF):
		return bytes.NewReader(magic), nil
	}
	return buffered, err
}

type reader struct {
	Options
	window
	file    string
	yield   func(*Document, *diag.Diagnostic) bool
	stopped bool
	// isEnded is set while the last separator is "...".
	isEnded bool
}

// next reads one document, and reports whether to go on.
func (r *reader) next() bool {
	for !r.stopped {
		r.begin()
		line := r.peekLine(blockSize)
		content := bytes.TrimLeft(bytes.TrimPrefix(line, []byte(bom)), " \t\r\n")
		switch {
		case len(line) == 0:
			return false
		case isBlank(content) || isSeparator(line) && isBlank(line[3:]):
			r.isEnded = isSeparator(line) && line[0] == '.' || r.isEnded && !isSeparator(line)
			r.skipLine()
			continue
		}
		r.checkSeparator(line)
		if content[0] == '{' {
			r.jsonOrYAML(r.pos + len(line) - len(content))
		} else {
			r.yaml(nil)
		}
		return true
	}
	return false
}

// checkSeparator refuses the start of a document that YAML allows and kubectl does not, which splits a file only at a bare ---.
func (r *reader) checkSeparator(line []byte) {
	wasEnded := r.isEnded
	r.isEnded = false
	hasDashes := bytes.HasPrefix(line, []byte("---"))
	if !r.Separators || !wasEnded && !hasDashes {
		return
	}
	at := diag.Range{Source: diag.OneLine(r.file, r.firstLine, nil)}
	if hasDashes {
		r.fail(diag.Errorf(at, NameSeparator, "kubectl rejects text on the line of a ---").WithHint("start the document on the next line"))
	} else {
		r.fail(diag.Errorf(at, NameSeparator, "kubectl and kustomize silently drop a document that follows ...").
			WithHint("put --- before it"))
	}
}

func (r *reader) skipLine() {
	for {
		line := r.peekLine(blockSize)
		r.pos += len(line)
		if len(line) == 0 || line[len(line)-1] == '\n' {
			return
		}
		if r.pos-r.start > r.MaxBytes {
			r.refuseSize()
			return
		}
	}
}

func isBlank(line []byte) bool {
	line = bytes.Trim(line, " \t\r\n")
	// For YAML a lone CR ends a comment too.
	return len(line) == 0 || line[0] == '#' && bytes.IndexByte(line, '\r') < 0
}

func isSeparator(line []byte) bool {
	return (bytes.HasPrefix(line, []byte("---")) || bytes.HasPrefix(line, []byte("..."))) &&
		(len(line) == 3 || bytes.IndexByte([]byte(" \t\r\n#"), line[3]) >= 0)
}

// excerpt returns the current document's text so far.
func (r *reader) excerpt(inRunes bool) excerpt {
	return excerpt{file: r.file, firstLine: r.firstLine, text: r.buf[:r.pos], start: r.start, inRunes: inRunes}
}

// emit yields a document, or the items of a List.
func (r *reader) emit(d *Document) {
	if items, ok := d.Root().Find("items"); ok && (items.Kind == jsonval.Array || items.Kind == jsonval.Null) {
		r.emitItems(d.Value, &Document{Value: *items.Value, Warnings: d.Warnings, text: d.text, layout: *items.layout})
	} else if d.Value.Kind != jsonval.Null && !r.stopped {
		r.stopped = !r.yield(d, nil)
	}
}

func (r *reader) emitItems(head jsonval.Value, list *Document) {
	warnings := list.Warnings
	for i, item := range list.Value.Items {
		r.emitItem(head, &Document{Value: item, Warnings: warnings, text: list.text, layout: list.layout.children[i]})
		warnings = nil
	}
}

// emitItem yields an item of a List, whose members so far are in head. The API server leaves the type
// out of the items of a list such as a PodList, and kubectl puts it back.
func (r *reader) emitItem(head jsonval.Value, d *Document) {
	kind, _ := strings.CutSuffix(head.Lookup("kind").Text, "List")
	untyped := d.Value.Kind == jsonval.Object && d.Value.Lookup("kind").Kind == jsonval.Null && d.Value.Lookup("apiVersion").Kind == jsonval.Null
	if untyped && kind != "" {
		o, at := object{value: d.Value, layout: d.layout}, layout{key: d.layout.key}
		o.set("apiVersion", head.Lookup("apiVersion"), at)
		o.set("kind", jsonval.Str(kind), at)
		d.Value, d.layout = o.value, o.layout
	}
	d.text.isSecret = d.text.isSecret || d.Text("kind") == "Secret"
	r.emit(d)
}

func (r *reader) fail(d diag.Diagnostic) {
	r.stopped = r.stopped || !r.yield(nil, &d)
}

// refuseSize ends the file, since the end of the document may never come.
func (r *reader) refuseSize() { r.refuseRest("is larger than " + sizeText(r.MaxBytes)) }

func (r *reader) refuseRest(cause string) {
	at := r.excerpt(false).at(location{column: int32(r.start)})
	r.fail(diag.Errorf(at, NameLimit, "the document that starts here %s; the rest of the file is not read", cause))
	r.stopped = true
}

// A parseError says why a document cannot be read.
type parseError struct {
	at                  location
	name, message, hint string
}

func (f *parseError) in(e excerpt) diag.Diagnostic {
	d := diag.Diagnostic{Range: e.at(f.at), Severity: diag.Error, Name: f.name, Message: f.message, Hint: f.hint}
	if d.Range.IsHidden() && f.name == NameSyntax {
		d.Message = withoutValues(d.Message)
	}
	return d
}
