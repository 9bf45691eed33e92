package cli

import (
	"fmt"
	"path/filepath"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/output"
)

const checkHelp = "write nothing; show how the outputs on disk differ, and exit 1 if they do"

// check is what --check does in place of writing. It prints a diff of the files that
// are out of date or missing, reports them and the stale paths, and returns the exit code.
func (e Env) check(files []output.File, stale []string) int {
	differences, err := output.Check(files)
	if err != nil {
		e.report(diag.Errorf(diag.Range{}, "check", "%v", err))
		return 1
	}
	var ds []diag.Diagnostic
	for _, d := range differences {
		name, state := e.printer(nil).Path(d.Path), "out of date"
		if d.Missing {
			state = "missing"
		}
		fmt.Fprint(e.Stdout, d.Diff(filepath.ToSlash(name)))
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
	if e.report(ds...) {
		return 1
	}
	return 0
}

func (e Env) staleFile(path string) diag.Diagnostic {
	return diag.Warnf(diag.Range{}, "stalefile", "%s is no longer generated", e.printer(nil).Path(path)).
		WithHint("delete it if its kind was renamed or removed")
}
