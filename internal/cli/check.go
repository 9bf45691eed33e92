package cli

import (
	"fmt"
	"io"
	"path/filepath"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/output"
)

// check is what --check does in place of writing. It prints a diff of the files that are
// out of date or missing, and returns an error for each of them and for each stale path.
func (e Env) check(diffTo io.Writer, files []output.File, stale []string) (ds []diag.Diagnostic) {
	differences, err := output.Check(files)
	if err != nil {
		return append(ds, diag.Errorf(diag.Range{}, "check", "%v", err))
	}
	for _, d := range differences {
		name, state := e.printer(nil).Path(d.Path), "out of date"
		if d.Missing {
			state = "missing"
		}
		fmt.Fprint(diffTo, d.Diff(filepath.ToSlash(name)))
		ds = append(ds, diag.Errorf(diag.Range{}, "check", "%s is %s", name, state))
	}
	if last := len(ds) - 1; last >= 0 {
		ds[last].Hint = "run the same command without --check"
	}
	for _, path := range stale {
		d := e.staleFile(path)
		d.Severity = diag.Error
		ds = append(ds, d)
	}
	return ds
}

func (e Env) staleFile(path string) diag.Diagnostic {
	return diag.Warnf(diag.Range{}, "stalefile", "%s is no longer generated", e.printer(nil).Path(path)).
		WithHint("delete it if its kind was renamed or removed")
}
