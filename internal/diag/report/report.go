// Package report writes the findings of every command as text, JSON, SARIF, GitHub annotations or JUnit XML.
package report

import (
	"bufio"
	"cmp"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
)

// A Format is a value of --format.
type Format string

// The formats.
const (
	Text   Format = "text"
	JSON   Format = "json"
	SARIF  Format = "sarif"
	GitHub Format = "github"
	// JUnit is only for a command that ends each Case.
	JUnit Format = "junit"
)

// Formats returns the names of the formats, the default first.
func Formats() []string { return []string{string(Text), string(JSON), string(SARIF), string(GitHub)} }

// A Finding is a diagnostic, with what it is about.
type Finding struct {
	// Diagnostic's message names neither the object nor the field.
	diag.Diagnostic
	// Object and Field are set for a finding in a manifest. Field is a path such as spec.ports[0].name.
	Object Object
	Field  string
	// Category is "bug" or "convention" for a finding of the linter.
	Category string
	// Step is the step of the command check that has found it.
	Step string
	// Details are further lines, such as an example.
	Details []string
	// Subject opens the message for people. Data is a struct that tells programs as much, in the command's own keys. Either may be empty.
	Subject string
	Data    any
	// IsNote is set for what is neither an error nor a warning. Only JSON has it among the findings.
	IsNote bool
}

// An Object names a Kubernetes object as its manifest does.
type Object struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name,omitempty"`
}

// String returns "Kind namespace/name".
func (o Object) String() string {
	if o.Namespace != "" && o.Name != "" {
		return o.Kind + " " + o.Namespace + "/" + o.Name
	}
	return strings.TrimSpace(o.Kind + " " + o.Name)
}

// fullMessage returns the message after the object and the field.
func (f Finding) fullMessage() string {
	return strings.Join(slices.DeleteFunc([]string{f.Subject, f.Object.String(), f.Field, f.Message}, func(part string) bool { return part == "" }), ": ")
}

// A Summary ends a report.
type Summary struct {
	// Lines are for people.
	Lines []string
	// JSON is the value of the key "summary".
	JSON any
	// Notes say what went unchecked, for the formats that annotate source. Each repeats one of the first Lines.
	Notes []diag.Diagnostic
	// Incomplete is set if the command could not do all that it was asked to.
	Incomplete bool
}

// A Rule describes a rule of the linter.
type Rule struct{ Name, Summary, Reason, Category string }

// Options say how to write a report.
type Options struct {
	Format Format
	// Printer's folder is the working one.
	Printer diag.Printer
	// Version is crdwright's own.
	Version string
	// Rules describe the names that the table of package diag lacks.
	Rules []Rule
	// Relocate returns a diagnostic as it is to be shown. It may be nil.
	Relocate func(diag.Diagnostic) diag.Diagnostic
}

// A Reporter takes findings as they come. Its report is complete once it is closed.
type Reporter struct {
	out     *bufio.Writer
	encoder encoder
	options Options
}

// An encoder writes one format. It may ignore failures to write, which the buffer remembers.
type encoder interface {
	add(w io.Writer, f Finding)
	close(w io.Writer, s Summary) error
}

// New returns a Reporter that writes to w.
func New(w io.Writer, o Options) *Reporter {
	r := &Reporter{out: bufio.NewWriter(w), options: o}
	switch o.Format {
	case JSON:
		r.encoder = &jsonEncoder{Printer: o.Printer}
	case SARIF:
		r.encoder = newSARIF(o)
	case GitHub:
		r.encoder = githubEncoder{newRepository(o.Printer.Dir)}
	case JUnit:
		r.encoder = newJUnit(o)
	default:
		r.encoder = textEncoder{o.Printer}
	}
	return r
}

// NewCollector returns a Reporter that writes nothing, and hands each finding to a function. It needs no Close.
func NewCollector(o Options, collect func(Finding)) *Reporter {
	return &Reporter{encoder: collector(collect), options: o}
}

type collector func(Finding)

func (c collector) add(_ io.Writer, f Finding)   { c(f) }
func (collector) close(io.Writer, Summary) error { return nil }

// Add reports a finding. Text is written at once, for those who watch a long run.
func (r *Reporter) Add(f Finding) {
	if f.IsNote && r.options.Format != JSON {
		return
	}
	r.encoder.add(r.out, r.relocated(f))
	if _, isText := r.encoder.(textEncoder); isText {
		_ = r.out.Flush()
	}
}

// AddAll reports diagnostics as findings.
func (r *Reporter) AddAll(ds []diag.Diagnostic) {
	for _, d := range ds {
		r.Add(Finding{Diagnostic: d})
	}
}

// JSON returns a finding for a list in a summary.
func (r *Reporter) JSON(f Finding) json.RawMessage { return r.relocated(f).json(r.options.Printer) }

// Position returns a position as the report shows it.
func (r *Reporter) Position(at diag.Range) Position {
	return positionOf(r.relocated(Finding{Diagnostic: diag.Diagnostic{Range: at}}).Range, r.options.Printer)
}

func (r *Reporter) relocated(f Finding) Finding {
	if r.options.Relocate != nil {
		f.Diagnostic = r.options.Relocate(f.Diagnostic)
	}
	return f
}

// Close ends the report, and returns the first failure to write.
func (r *Reporter) Close(s Summary) error { return cmp.Or(r.encoder.close(r.out, s), r.out.Flush()) }

// OneLine returns a diagnostic's message with its hint, for the formats that have one place for both.
func OneLine(d diag.Diagnostic) string {
	if d.Hint == "" {
		return d.Message
	}
	return d.Message + "; " + strings.ReplaceAll(d.Hint, "\n", ", ")
}
