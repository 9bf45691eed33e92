package report

import (
	"fmt"
	"io"
	"strings"
)

// A githubEncoder writes the workflow commands that annotate a pull request.
type githubEncoder struct{ repository }

var (
	escapeData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

func (e githubEncoder) add(w io.Writer, f Finding) {
	position := ""
	if line, column := f.Range.Position(); line > 0 {
		position = fmt.Sprintf("file=%s,line=%d,col=%d,", escapeProperty.Replace(e.path(f.Range.Path())), line, column)
	}
	f.Message = f.fullMessage()
	text := strings.Join(append([]string{OneLine(f.Diagnostic)}, f.Details...), "\n")
	if f.Category != "" {
		text += " [" + f.Category + "]"
	}
	fmt.Fprintf(w, "::%s %stitle=%s::%s\n", f.Severity, position, escapeProperty.Replace(f.Name), escapeData.Replace(text))
}

func (e githubEncoder) close(w io.Writer, s Summary) error {
	for _, d := range s.Notes {
		e.add(w, Finding{Diagnostic: d})
	}
	if len(s.Lines) > 0 {
		fmt.Fprintf(w, "::notice title=crdwright::%s\n", escapeData.Replace(strings.Join(s.Lines[min(len(s.Notes), len(s.Lines)-1):], "\n")))
	}
	return nil
}
