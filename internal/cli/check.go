package cli

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/output"
	"github.com/crdwright/crdwright/internal/output/folder"
)

// carryOut writes or checks a folder, unless there is an error, and returns all diagnostics.
func (e Env) carryOut(plan folder.Plan, check bool, diags *diag.List) []diag.Diagnostic {
	switch {
	case diags.HasErrors():
	case check:
		var stale []staleOutput
		for _, path := range plan.Stale {
			stale = append(stale, staleOutput{path: path})
		}
		return append(diags.Sorted(), e.check(e.Stdout, plan.Files, stale)...)
	default:
		if err := output.Replace(plan.Dir, plan.Files, plan.Stale); err != nil {
			diags.Add(diag.Errorf(diag.Range{}, "write", "%v", err))
		}
	}
	return diags.Sorted()
}

// check is what --check does in place of writing. It prints a diff of the files that are
// out of date or missing, and returns an error for each of them and for each stale one.
func (e Env) check(diffTo io.Writer, files []output.File, stale []staleOutput) (ds []diag.Diagnostic) {
	differences, err := output.Check(files)
	if err != nil {
		return append(ds, diag.Errorf(diag.Range{}, "check", "%v", err))
	}
	var otherEnds []string
	for _, d := range differences {
		name, state := e.printer(nil).Path(d.Path), "out of date"
		if d.Missing {
			state = "missing"
		}
		if !d.Missing && bytes.Equal(withLF(d.Old), withLF(d.Data)) {
			otherEnds = append(otherEnds, name)
			continue
		}
		fmt.Fprint(diffTo, d.Diff(filepath.ToSlash(name)))
		ds = append(ds, diag.Errorf(diag.Range{}, "check", "%s is %s", name, state))
	}
	if last := len(ds) - 1; last >= 0 {
		ds[last].Hint = "run the same command without --check"
	}
	if len(otherEnds) > 0 {
		which := otherEnds[0]
		if len(otherEnds) > 1 {
			which += " and " + diag.Count(len(otherEnds)-1, "other file")
		}
		ds = append(ds, diag.Errorf(diag.Range{}, "check", "only the line ends differ in %s", which).
			WithHint("have git check the files out as they were written, with the line \"* text=auto eol=lf\" in .gitattributes"))
	}
	for _, file := range stale {
		d := e.staleFile(file)
		d.Severity = diag.Error
		ds = append(ds, d)
	}
	return ds
}

func withLF(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }

// keepComment in a file says that it is kept by hand, and so is never stale.
const keepComment = "crdwright:keep"

// A staleOutput looks like a generator's file, and is not among those of this run.
type staleOutput struct {
	path string
	// unmarked is the marker for lack of which the generator wrote nothing, or nil.
	unmarked *marker.Def
}

func (e Env) staleFile(file staleOutput) diag.Diagnostic {
	name := e.printer(nil).Path(file.path)
	if file.unmarked != nil {
		return diag.Warnf(diag.Range{}, "stalefile", "%s is not generated, because the named packages have no +%s marker", name, file.unmarked.Name).
			WithHint("add the packages that have the markers to paths=\nor, if you keep the file by hand, say so in it with the comment # %s", keepComment)
	}
	return diag.Warnf(diag.Range{}, "stalefile", "%s is no longer generated", name).WithHint("delete it if its kind was renamed or removed")
}
