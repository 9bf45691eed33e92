package validate

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/sarif"
)

// A Report takes findings as they come, and is complete once it is closed.
type Report interface {
	Add(Finding)
	Close(Summary) error
}

// inFull returns the diagnostic with the object and the field in its message.
func (f Finding) inFull() diag.Diagnostic {
	d := f.Diagnostic
	parts := slices.DeleteFunc([]string{f.Object.String(), f.Field, d.Message}, func(part string) bool { return part == "" })
	d.Message = strings.Join(parts, ": ")
	return d
}

// String returns one sentence for people.
func (s Summary) String() string {
	text := fmt.Sprintf("%s checked", diag.Count(s.Valid+s.Invalid, "object"))
	if s.Updates > 0 {
		text += fmt.Sprintf(" (%s)", diag.Count(s.Updates, "update"))
	}
	text += fmt.Sprintf(": %d valid, %d invalid", s.Valid, s.Invalid)
	if s.Undecodable > 0 {
		text += fmt.Sprintf("; Go cannot decode %d", s.Undecodable)
	}
	if s.Malformed > 0 {
		text += "; " + diag.Count(s.Malformed, "malformed document")
	}
	var kinds []string
	total := 0
	for _, kind := range slices.Sorted(maps.Keys(s.NoSchema)) {
		kinds, total = append(kinds, fmt.Sprintf("%d %s", s.NoSchema[kind], kind)), total+s.NoSchema[kind]
	}
	if total > 0 {
		text += fmt.Sprintf("; no schema for %d (%s)", total, enumerate(kinds, "and"))
	}
	if s.NotObjects > 0 {
		text += "; " + diag.Count(s.NotObjects, "document") + " without apiVersion and kind"
	}
	return diag.Printable(text)
}

type textReport struct {
	out     *bufio.Writer
	printer diag.Printer
}

// NewText returns a report for people.
func NewText(w io.Writer, p diag.Printer) Report { return textReport{bufio.NewWriter(w), p} }

// Add leaves a failure to write to Close: the buffer remembers it.
func (r textReport) Add(f Finding) {
	_, _ = r.out.WriteString(r.printer.Render(f.inFull()))
	_ = r.out.Flush()
}

func (r textReport) Close(s Summary) error {
	fmt.Fprintln(r.out, s)
	return r.out.Flush()
}

type jsonReport struct {
	out       *bufio.Writer
	printer   diag.Printer
	separator string
}

type jsonFinding struct {
	File     string   `json:"file,omitempty"`
	Line     int      `json:"line,omitempty"`
	Column   int      `json:"column,omitempty"`
	Severity string   `json:"severity"`
	Name     string   `json:"name"`
	Object   Identity `json:"object,omitzero"`
	Field    string   `json:"field,omitempty"`
	Message  string   `json:"message"`
	Hint     string   `json:"hint,omitempty"`
}

// NewJSON returns a report for programs: one JSON object, with a finding on each line.
func NewJSON(w io.Writer, p diag.Printer) Report {
	r := &jsonReport{out: bufio.NewWriter(w), printer: p}
	fmt.Fprint(r.out, `{"version":1,"findings":[`)
	return r
}

func (r *jsonReport) Add(f Finding) {
	line, column := f.Range.Position()
	// Strings and integers always marshal.
	data, _ := json.Marshal(jsonFinding{r.printer.Path(f.Range.Path()), line, column, f.Severity.String(), f.Name, f.Object, f.Field, f.Message, f.Hint})
	fmt.Fprintf(r.out, "%s\n%s", r.separator, data)
	r.separator = ","
}

func (r *jsonReport) Close(s Summary) error {
	data, _ := json.Marshal(s)
	fmt.Fprintf(r.out, "\n],\"summary\":%s}\n", data)
	return r.out.Flush()
}

type sarifReport struct {
	out io.Writer
	log sarif.Report
}

// NewSARIF returns a report for code scanning services. Its paths are relative to dir.
func NewSARIF(w io.Writer, version, dir string) Report {
	return &sarifReport{w, sarif.Report{Version: version, Dir: dir, Rules: []sarif.Rule{
		{Name: nameInvalid, Summary: "The API server refuses the value."},
		{Name: nameRule, Summary: "A CEL rule of the schema fails."},
		{Name: nameUnknown, Summary: "The schema has no such field."},
		{Name: nameUndecodable, Summary: "The Go type cannot decode the value."},
	}}}
}

func (r *sarifReport) Add(f Finding) { r.log.Findings = append(r.log.Findings, f.inFull()) }

func (r *sarifReport) Close(Summary) error { return r.log.Write(r.out) }
