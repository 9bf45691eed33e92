// Package sarif writes diagnostics as SARIF 2.1.0, the format that code scanning services read.
package sarif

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

// A Report is one run of crdwright.
type Report struct {
	// Version is crdwright's own, and Dir is the folder to which paths are relative.
	Version, Dir string
	// Rules describe the names of the findings. A name that is not among them gets a bare entry.
	Rules    []Rule
	Findings []diag.Diagnostic
}

// A Rule describes one name of diagnostics.
type Rule struct{ Name, Summary, Reason string }

type (
	log struct {
		Schema  string `json:"$schema"`
		Version string `json:"version"`
		Runs    []run  `json:"runs"`
	}
	run struct {
		Tool struct {
			Driver driver `json:"driver"`
		} `json:"tool"`
		ColumnKind string   `json:"columnKind"`
		Results    []result `json:"results"`
	}
	driver struct {
		Name    string       `json:"name"`
		Version string       `json:"version,omitempty"`
		Rules   []descriptor `json:"rules"`
	}
	descriptor struct {
		ID    string  `json:"id"`
		Short message `json:"shortDescription,omitzero"`
		Full  message `json:"fullDescription,omitzero"`
	}
	message struct {
		Text string `json:"text"`
	}
	result struct {
		RuleID    string     `json:"ruleId"`
		RuleIndex int        `json:"ruleIndex"`
		Level     string     `json:"level"`
		Message   message    `json:"message"`
		Locations []location `json:"locations,omitempty"`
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

// Write writes the report.
func (r Report) Write(w io.Writer) error {
	out := run{ColumnKind: "unicodeCodePoints", Results: []result{}}
	rules := []descriptor{}
	for _, rule := range r.Rules {
		rules = append(rules, descriptor{rule.Name, message{rule.Summary}, message{rule.Reason}})
	}
	for _, d := range r.Findings {
		name := cmp.Or(d.Name, "crdwright")
		index := slices.IndexFunc(rules, func(rule descriptor) bool { return rule.ID == name })
		if index < 0 {
			index, rules = len(rules), append(rules, descriptor{ID: name})
		}
		found := result{RuleID: name, RuleIndex: index, Level: d.Severity.String(), Message: message{strings.TrimSpace(d.Message + "\n" + d.Hint)}}
		if at := d.Range; at.IsValid() {
			p := physical{Artifact: artifact{r.uri(at.Path())}}
			p.Region.StartLine, p.Region.StartColumn = position(at.Source, at.Start)
			p.Region.EndLine, p.Region.EndColumn = position(at.Source, at.End)
			found.Locations = []location{{p}}
		}
		out.Results = append(out.Results, found)
	}
	out.Tool.Driver = driver{"crdwright", r.Version, rules}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(log{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []run{out}})
}

func (r Report) uri(path string) string {
	path = diag.Printer{Dir: r.Dir}.Path(path)
	u := url.URL{Path: filepath.ToSlash(path)}
	if filepath.IsAbs(path) {
		u.Scheme, u.Path = "file", "/"+strings.TrimPrefix(u.Path, "/")
	}
	return u.String()
}

// position counts columns in characters, where diag counts bytes.
func position(source *diag.Source, offset int) (line, column int) {
	line, column = source.Position(offset)
	return line, utf8.RuneCount(source.Text[offset-column+1:offset]) + 1
}
