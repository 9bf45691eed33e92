package lint

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/lint/rule"
	"github.com/crdwright/crdwright/internal/sarif"
)

// Formats returns the names of the formats, the default first.
func Formats() []string { return []string{"text", "json", "sarif", "github"} }

// A Report is findings, ready to be written.
type Report struct {
	Findings []diag.Diagnostic
	Rules    []*rule.Rule
	Printer  diag.Printer
	// Version is crdwright's own.
	Version string
}

// Write writes the report in one of the Formats.
func (r Report) Write(to io.Writer, format string) error {
	w := bufio.NewWriter(to)
	var err error
	switch format {
	case "json":
		err = r.writeJSON(w)
	case "sarif":
		report := sarif.Report{Version: r.Version, Dir: r.Printer.Dir, Findings: r.Findings}
		for _, rule := range r.Rules {
			report.Rules = append(report.Rules, sarif.Rule{Name: rule.Name, Summary: rule.Summary, Reason: rule.Reason})
		}
		err = report.Write(w)
	case "github":
		r.writeGitHub(w)
	default:
		for _, d := range r.Findings {
			// The message starts with the name already.
			d.Name = ""
			fmt.Fprint(w, r.Printer.Render(d))
		}
	}
	if err != nil {
		return err
	}
	return w.Flush()
}

func (r Report) path(d diag.Diagnostic) string {
	return filepath.ToSlash(r.Printer.Path(d.Range.Path()))
}

func (r Report) writeJSON(w io.Writer) error {
	type finding struct {
		Rule     string `json:"rule"`
		Severity string `json:"severity"`
		File     string `json:"file"`
		Line     int    `json:"line"`
		Column   int    `json:"column"`
		Message  string `json:"message"`
	}
	findings := []finding{}
	for _, d := range r.Findings {
		line, column := d.Range.Position()
		findings = append(findings, finding{d.Name, d.Severity.String(), r.path(d), line, column, OneLine(d)})
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(findings)
}

// OneLine returns a finding's message with its way out, for the formats that have one place for both.
func OneLine(d diag.Diagnostic) string {
	if d.Hint == "" {
		return d.Message
	}
	return d.Message + "; " + strings.ReplaceAll(d.Hint, "\n", ", ")
}

// writeGitHub writes the workflow commands that annotate a pull request.
func (r Report) writeGitHub(w io.Writer) {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer(":", "%3A", ",", "%2C")
	for _, d := range r.Findings {
		place := ""
		if line, column := d.Range.Position(); line > 0 {
			place = fmt.Sprintf("file=%s,line=%d,col=%d,", property.Replace(data.Replace(r.path(d))), line, column)
		}
		fmt.Fprintf(w, "::%s %stitle=%s::%s\n", d.Severity, place, d.Name, data.Replace(OneLine(d)))
	}
}
