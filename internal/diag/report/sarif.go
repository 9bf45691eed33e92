package report

import (
	"cmp"
	"encoding/json"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/crdwright/crdwright/internal/diag"
)

// The parts of SARIF 2.1.0, the format that code scanning services read.
type (
	sarifLog struct {
		Schema  string `json:"$schema"`
		Version string `json:"version"`
		Runs    []run  `json:"runs"`
	}
	run struct {
		Tool struct {
			Driver driver `json:"driver"`
		} `json:"tool"`
		Invocations []invocation `json:"invocations"`
		ColumnKind  string       `json:"columnKind"`
		Results     []result     `json:"results"`
	}
	invocation struct {
		Successful    bool           `json:"executionSuccessful"`
		Notifications []notification `json:"toolExecutionNotifications,omitempty"`
	}
	notification struct {
		Descriptor struct {
			ID string `json:"id"`
		} `json:"descriptor"`
		Level   string  `json:"level"`
		Message message `json:"message"`
	}
	driver struct {
		Name    string       `json:"name"`
		Version string       `json:"version,omitempty"`
		Rules   []descriptor `json:"rules"`
	}
	descriptor struct {
		ID         string     `json:"id"`
		Short      message    `json:"shortDescription,omitzero"`
		Full       message    `json:"fullDescription,omitzero"`
		Properties properties `json:"properties,omitzero"`
	}
	properties struct {
		Tags []string `json:"tags"`
	}
	message struct {
		Text string `json:"text"`
	}
	result struct {
		RuleID     string     `json:"ruleId"`
		RuleIndex  int        `json:"ruleIndex"`
		Level      string     `json:"level"`
		Message    message    `json:"message"`
		Locations  []location `json:"locations"`
		Properties properties `json:"properties,omitzero"`
	}
	location struct {
		Physical physical `json:"physicalLocation"`
	}
	physical struct {
		Artifact artifact `json:"artifactLocation"`
		Region   region   `json:"region"`
	}
	artifact struct {
		URI string `json:"uri"`
	}
	region struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn"`
		EndLine     int `json:"endLine"`
		EndColumn   int `json:"endColumn"`
	}
)

type sarifEncoder struct {
	last linePrefix
	repository
	run        run
	invocation invocation
}

func newSARIF(o Options) *sarifEncoder {
	e := &sarifEncoder{repository: newRepository(o.Printer.Dir), run: run{ColumnKind: "unicodeCodePoints", Results: []result{}}}
	e.run.Tool.Driver = driver{"crdwright", o.Version, []descriptor{}}
	for _, rule := range o.Rules {
		e.run.Tool.Driver.Rules = append(e.run.Tool.Driver.Rules, descriptor{rule.Name, message{rule.Summary}, message{rule.Reason}, tagged(rule.Category)})
	}
	return e
}

func tagged(category string) (p properties) {
	if category != "" {
		p.Tags = []string{category}
	}
	return p
}

func (e *sarifEncoder) add(_ io.Writer, f Finding) {
	name := cmp.Or(f.Name, "crdwright")
	text := message{strings.Join(slices.DeleteFunc(append([]string{f.fullMessage(), f.Hint}, f.Details...), func(s string) bool { return s == "" }), "\n")}
	// GitHub rejects the whole upload if one result has no location.
	if !f.Range.IsValid() {
		n := notification{Level: f.Severity.String(), Message: text}
		n.Descriptor.ID = name
		e.invocation.Notifications = append(e.invocation.Notifications, n)
		return
	}
	rules := &e.run.Tool.Driver.Rules
	index := slices.IndexFunc(*rules, func(rule descriptor) bool { return rule.ID == name })
	if index < 0 {
		known, _ := diag.Describe(name)
		index, *rules = len(*rules), append(*rules, descriptor{ID: name, Short: message{known.Summary}, Full: message{known.Reason}})
	}
	p := physical{Artifact: artifact{e.uri(f.Range.Path())}}
	p.Region.StartLine, p.Region.StartColumn = e.position(f.Range.Source, f.Range.Start)
	p.Region.EndLine, p.Region.EndColumn = e.position(f.Range.Source, f.Range.End)
	e.run.Results = append(e.run.Results, result{name, index, f.Severity.String(), text, []location{{p}}, tagged(f.Category)})
}

func (e *sarifEncoder) close(w io.Writer, s Summary) error {
	for _, d := range s.Notes {
		e.add(w, Finding{Diagnostic: d})
	}
	e.invocation.Successful = !s.Incomplete
	e.run.Invocations = []invocation{e.invocation}
	out := json.NewEncoder(w)
	out.SetEscapeHTML(false)
	out.SetIndent("", "  ")
	return out.Encode(sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []run{e.run}})
}

func (e *sarifEncoder) uri(file string) string {
	u := url.URL{Path: e.path(file)}
	if filepath.IsAbs(filepath.FromSlash(u.Path)) {
		u.Scheme, u.Path = "file", "/"+strings.TrimPrefix(u.Path, "/")
	}
	return u.String()
}

// position counts columns in characters, where diag counts bytes.
func (e *sarifEncoder) position(source *diag.Source, offset int) (line, column int) {
	line, column = source.Position(offset)
	text, last := source.Text[offset-column+1:], &e.last
	if last.path != source.Path || last.line != line || last.bytes > len(text) {
		*last = linePrefix{path: source.Path, line: line}
	}
	if bytes := column - 1; bytes >= last.bytes {
		last.bytes, last.runes = bytes, last.runes+utf8.RuneCount(text[last.bytes:bytes])
	} else {
		last.bytes, last.runes = bytes, last.runes-utf8.RuneCount(text[bytes:last.bytes])
	}
	return line, last.runes + 1
}

// A linePrefix is the start of a line, as far as it has been counted. JSON can have all its findings on one line.
type linePrefix struct {
	path               string
	line, bytes, runes int
}
