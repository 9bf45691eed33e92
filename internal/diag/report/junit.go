package report

import (
	"cmp"
	"encoding/xml"
	"io"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
)

// A Case is what a group of findings is about, such as one object of a manifest. It may have no findings.
type Case struct {
	File   string
	Object Object
	// Skipped says why it was not checked.
	Skipped string
}

// EndCase assigns the findings since the last case to this one. Only JUnit shows cases.
func (r *Reporter) EndCase(c Case) {
	if e, ok := r.encoder.(*junitEncoder); ok {
		e.endCase(c)
	}
}

// The parts of the JUnit XML that CI services read.
type (
	junitCounts struct {
		Tests    int `xml:"tests,attr"`
		Failures int `xml:"failures,attr"`
		Errors   int `xml:"errors,attr"`
		Skipped  int `xml:"skipped,attr"`
	}
	junitSuites struct {
		XMLName xml.Name `xml:"testsuites"`
		Name    string   `xml:"name,attr"`
		junitCounts
		Suites []*junitSuite `xml:"testsuite"`
	}
	junitSuite struct {
		Name string `xml:"name,attr"`
		junitCounts
		Cases []junitCase `xml:"testcase"`
	}
	junitCase struct {
		Name    string        `xml:"name,attr"`
		Class   string        `xml:"classname,attr"`
		File    string        `xml:"file,attr,omitempty"`
		Failure *junitMessage `xml:"failure"`
		Error   *junitMessage `xml:"error"`
		Skipped *junitMessage `xml:"skipped"`
		Output  string        `xml:"system-out,omitempty"`
	}
	junitMessage struct {
		Message string `xml:"message,attr"`
		Type    string `xml:"type,attr,omitempty"`
		Text    string `xml:",chardata"`
	}
)

// A junitEncoder writes a suite for each file, with a test case for each Case.
type junitEncoder struct {
	text     textEncoder
	root     junitSuites
	byFile   map[string]*junitSuite
	findings []Finding
}

func newJUnit(o Options) *junitEncoder {
	return &junitEncoder{text: textEncoder{diag.Printer{Dir: o.Printer.Dir}}, root: junitSuites{Name: "crdwright"}, byFile: map[string]*junitSuite{}}
}

func (e *junitEncoder) add(_ io.Writer, f Finding) { e.findings = append(e.findings, f) }

func (e *junitEncoder) endCase(c Case) {
	file := e.text.Path(c.File)
	test := junitCase{Name: cmp.Or(c.Object.String(), file), Class: cmp.Or(c.Object.APIVersion, file), File: file}
	test.Failure, test.Output = e.takeFindings()
	if c.Skipped != "" && test.Failure == nil {
		test.Skipped = &junitMessage{Message: c.Skipped}
	}
	e.addCase(file, test)
}

// takeFindings returns the pending errors as a failure, or nil, and the warnings as text.
func (e *junitEncoder) takeFindings() (failure *junitMessage, warnings string) {
	var texts [diag.Error + 1]strings.Builder
	for _, f := range e.findings {
		e.text.add(&texts[f.Severity], f)
		if f.Severity == diag.Error && failure == nil {
			failure = &junitMessage{Message: f.fullMessage(), Type: f.Name}
		}
	}
	e.findings = nil
	if failure != nil {
		failure.Text = texts[diag.Error].String()
	}
	return failure, texts[diag.Warning].String()
}

func (e *junitEncoder) addCase(file string, test junitCase) {
	suite := e.byFile[file]
	if suite == nil {
		suite = &junitSuite{Name: file}
		e.byFile[file], e.root.Suites = suite, append(e.root.Suites, suite)
	}
	suite.Cases = append(suite.Cases, test)
	for _, n := range []*junitCounts{&suite.junitCounts, &e.root.junitCounts} {
		switch n.Tests++; {
		case test.Failure != nil:
			n.Failures++
		case test.Error != nil:
			n.Errors++
		case test.Skipped != nil:
			n.Skipped++
		}
	}
}

// close adds a case for the run as a whole, so that an incomplete one never looks green.
func (e *junitEncoder) close(w io.Writer, s Summary) error {
	run := junitCase{Name: "the check is complete", Class: e.root.Name}
	run.Error, run.Output = e.takeFindings()
	run.Output += strings.Join(s.Lines, "\n")
	if s.Incomplete && run.Error == nil {
		run.Error = &junitMessage{Message: "the check is incomplete"}
	}
	e.addCase(e.root.Name, run)
	data, err := xml.MarshalIndent(e.root, "", "  ")
	_, _ = io.WriteString(w, xml.Header+string(data)+"\n")
	return err
}
