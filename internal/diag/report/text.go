package report

import (
	"fmt"
	"io"

	"github.com/crdwright/crdwright/internal/diag"
)

type textEncoder struct{ diag.Printer }

func (e textEncoder) add(w io.Writer, f Finding) {
	d := f.Diagnostic
	d.Message = f.fullMessage()
	fmt.Fprint(w, e.Render(d))
	for _, line := range f.Details {
		fmt.Fprintln(w, "   ", diag.Printable(line))
	}
	if len(f.Details) > 0 {
		fmt.Fprintln(w)
	}
}

func (textEncoder) close(w io.Writer, s Summary) error {
	for _, line := range s.Lines {
		fmt.Fprintln(w, diag.Printable(line))
	}
	return nil
}
