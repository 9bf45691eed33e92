package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/crdwright/crdwright/internal/diag"
)

// A jsonEncoder writes {"version":1,"findings":[...],"summary":{...}}, with a finding on each line. It grows only by new keys.
type jsonEncoder struct {
	diag.Printer
	started bool
}

// A Position is a place in a file, as JSON has it. Its column counts bytes.
type Position struct {
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
}

// positionOf returns the start of a range.
func positionOf(at diag.Range, p diag.Printer) Position {
	line, column := at.Position()
	return Position{filepath.ToSlash(p.Path(at.Path())), line, column}
}

// json returns a finding with the keys that all have, and then those of its Data.
func (f Finding) json(p diag.Printer) json.RawMessage {
	severity := f.Severity.String()
	if f.IsNote {
		severity = "note"
	}
	common := marshal(struct {
		Position
		Severity string `json:"severity"`
		Name     string `json:"name"`
		Step     string `json:"step,omitempty"`
		Category string `json:"category,omitempty"`
		Object   Object `json:"object,omitzero"`
		Field    string `json:"field,omitempty"`
		Message  string `json:"message"`
		Hint     string `json:"hint,omitempty"`
	}{positionOf(f.Range, p), severity, f.Name, f.Step, f.Category, f.Object, f.Field, f.Message, f.Hint})
	if f.Data == nil {
		return common
	}
	return slices.Concat(common[:len(common)-1], []byte(","), marshal(f.Data)[1:])
}

// marshal takes structs of strings, numbers and valid JSON, on which it cannot fail.
func marshal(v any) []byte {
	var text bytes.Buffer
	e := json.NewEncoder(&text)
	e.SetEscapeHTML(false)
	_ = e.Encode(v)
	return bytes.TrimSpace(text.Bytes())
}

const jsonHead = `{"version":1,"findings":[`

func (e *jsonEncoder) add(w io.Writer, f Finding) {
	lead := ","
	if !e.started {
		lead, e.started = jsonHead, true
	}
	fmt.Fprintf(w, "%s\n%s", lead, f.json(e.Printer))
}

func (e *jsonEncoder) close(w io.Writer, s Summary) error {
	if !e.started {
		fmt.Fprint(w, jsonHead)
	}
	fmt.Fprintf(w, "\n],\"summary\":%s}\n", marshal(s.JSON))
	return nil
}
