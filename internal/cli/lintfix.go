package cli

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/crdwright/crdwright/internal/check/lint"
	"github.com/crdwright/crdwright/internal/check/lint/fix"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen/deepcopy"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/output"
	"github.com/crdwright/crdwright/internal/project"
	"github.com/crdwright/crdwright/internal/project/input"
)

// repair fixes the packages and their deep copies, and says on standard error what it has changed and left.
func (r *lintRun) repair(p *project.Project) (lint.Repair, error) {
	repair, err := r.linter.Repair(p, r.known, r.unsafe)
	if err != nil || len(repair.Unresolved) > 0 {
		return repair, err
	}
	if len(repair.Changes.Go) > 0 {
		maps.Copy(repair.Texts, r.refreshDeepCopies(p, repair.Texts))
	}
	if err := r.deliver(repair.Texts); err != nil {
		return repair, err
	}
	r.warn(repair.Withheld...)
	r.listChanges("Changes to the Go API; correct the code that uses it:", repair.Changes.Go)
	r.listChanges("Changes to the CRDs; generate them again:", repair.Changes.CRDs)
	if left := countFixes(repair.Fixable()); left > 0 && !r.unsafe {
		fmt.Fprintf(r.Stderr, "--unsafe-fixes would add %d %s, which can change the Go API or the CRDs; see them with --diff --unsafe-fixes\n",
			left, map[bool]string{true: "fix", false: "fixes"}[left == 1])
	}
	return repair, nil
}

// countFixes counts once a fix that two findings share.
func countFixes(findings []diag.Diagnostic) int {
	distinct := map[diag.Edit]bool{}
	for _, d := range findings {
		distinct[d.Edits[0]] = true
	}
	return len(distinct)
}

// refreshDeepCopies covers the whole repository, since how a struct is copied depends on the types in it.
func (r *lintRun) refreshDeepCopies(p *project.Project, texts map[string][]byte) map[string][]byte {
	var patterns []string
	tops := map[string]bool{}
	for path := range texts {
		dir := filepath.Dir(path)
		patterns = append(patterns, dir)
		tops[cmp.Or(locate.RepositoryRoot(dir), locate.ModuleRoot(dir), dir)] = true
	}
	for top := range tops {
		patterns = append(patterns, deepcopy.Folders(top)...)
	}
	// A package that was not named may be broken without harm.
	var ignored, diags diag.List
	before := r.inputs.Read(slices.Compact(slices.Sorted(slices.Values(patterns))), input.Packages, &ignored).Project
	defer func() { r.print(diags.Sorted()...) }()
	return deepcopy.Refresh(before, before.WithOverlay(texts, &ignored), &diags)
}

func (r *lintRun) listChanges(title string, changes []fix.Change) {
	if len(changes) > 0 {
		fmt.Fprintln(r.Stderr, title)
	}
	for _, c := range changes {
		fmt.Fprintln(r.Stderr, " ", diag.Printable(fmt.Sprintf("%s: %s: %s", filepath.ToSlash(r.printer(nil).Path(c.Dir)), c.Name, c.What)))
	}
}

// deliver writes the fixed files, or prints how they differ.
func (r *lintRun) deliver(texts map[string][]byte) error {
	var files []output.File
	for _, path := range slices.Sorted(maps.Keys(texts)) {
		files = append(files, output.File{Path: path, Data: texts[path]})
	}
	if !r.diff {
		return output.Write(files)
	}
	for _, f := range files {
		old, err := os.ReadFile(f.Path)
		if err != nil {
			return err
		}
		name := filepath.ToSlash(r.printer(nil).Path(f.Path))
		fmt.Fprint(r.Stdout, output.Diff("a/"+name, "b/"+name, old, f.Data))
	}
	return nil
}
