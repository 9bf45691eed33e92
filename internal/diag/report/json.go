package report

import (
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"

	"github.com/crdwright/crdwright/internal/diag"
)

// A Shape is a layout of the JSON format. Each grows only by new keys.
type Shape uint8

// The shapes.
const (
	// Standard is {"version":1,"findings":[...],"summary":{...}}, with a finding on each line. New commands use it.
	Standard Shape = iota
	// FindingList is that of lint: an array of findings, and no summary.
	FindingList
	// SummaryOnly is that of verify, whose summary holds its findings and is the whole document.
	SummaryOnly
)

func newJSON(o Options) encoder {
	switch o.Shape {
	case FindingList:
		return &listEncoder{Printer: o.Printer, findings: []listFinding{}}
	case SummaryOnly:
		return summaryEncoder{}
	}
	return &standardEncoder{Printer: o.Printer}
}

const standardHead = `{"version":1,"findings":[`

type standardEncoder struct {
	diag.Printer
	started bool
}

type standardFinding struct {
	File     string `json:"file,omitempty"`
	Line     int    `json:"line,omitempty"`
	Column   int    `json:"column,omitempty"`
	Severity string `json:"severity"`
	Name     string `json:"name"`
	Object   Object `json:"object,omitzero"`
	Field    string `json:"field,omitempty"`
	Message  string `json:"message"`
	Hint     string `json:"hint,omitempty"`
}

func (e *standardEncoder) add(w io.Writer, f Finding) {
	line, column := f.Range.Position()
	// Strings and integers always marshal.
	data, _ := json.Marshal(standardFinding{e.Path(f.Range.Path()), line, column, f.Severity.String(), f.Name, f.Object, f.Field, f.Message, f.Hint})
	lead := ","
	if !e.started {
		lead, e.started = standardHead, true
	}
	fmt.Fprintf(w, "%s\n%s", lead, data)
}

func (e *standardEncoder) close(w io.Writer, s Summary) error {
	if !e.started {
		fmt.Fprint(w, standardHead)
	}
	data, err := json.Marshal(s.JSON)
	fmt.Fprintf(w, "\n],\"summary\":%s}\n", data)
	return err
}

type listEncoder struct {
	diag.Printer
	findings []listFinding
}

type listFinding struct {
	Rule     string `json:"rule"`
	Severity string `json:"severity"`
	File     string `json:"file"`
	Line     int    `json:"line"`
	Column   int    `json:"column"`
	Message  string `json:"message"`
	Category string `json:"category"`
}

func (e *listEncoder) add(_ io.Writer, f Finding) {
	line, column := f.Range.Position()
	e.findings = append(e.findings, listFinding{f.Name, f.Severity.String(), filepath.ToSlash(e.Path(f.Range.Path())), line, column, OneLine(f.Diagnostic), f.Category})
}

func (e *listEncoder) close(w io.Writer, _ Summary) error { return writeIndented(w, e.findings) }

type summaryEncoder struct{}

func (summaryEncoder) add(io.Writer, Finding) {}

func (summaryEncoder) close(w io.Writer, s Summary) error { return writeIndented(w, s.JSON) }

func writeIndented(w io.Writer, document any) error {
	e := json.NewEncoder(w)
	e.SetEscapeHTML(false)
	e.SetIndent("", "  ")
	return e.Encode(document)
}
