package plan

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/output"
	"github.com/crdwright/crdwright/internal/parallel"
)

// Outputs are the files of a run, with their paths.
type Outputs struct {
	Files  []output.File
	Stdout [][]byte
	// Stale holds each earlier output that this run has made obsolete.
	Stale []StaleFile
	// Doubtful warns of the files that may be stale, or may be the user's own.
	Doubtful []diag.Diagnostic
	// Notes are lines for the user that are no warnings.
	Notes []string

	printer diag.Printer
	// drops holds, by path, the test of what a file's generator would lose.
	drops map[string]gen.DropTest
	// orphans are stale only if the run has all of the project. lost says what would be lost with the stale files.
	orphans []StaleFile
	lost    []diag.Diagnostic
}

// A StaleFile is an earlier output, with the warning about it. Dir is the output folder that holds it.
type StaleFile struct {
	diag.Diagnostic
	Path, Dir string
	// inTree is set if it could break the build of the new files.
	inTree bool
}

// TakeHarmful returns the stale files that even a command line deletes, and takes them out of Stale.
func (o *Outputs) TakeHarmful() (paths []string) {
	o.Stale = slices.DeleteFunc(o.Stale, func(s StaleFile) bool {
		if s.inTree {
			paths = append(paths, s.Path)
		}
		return s.inTree
	})
	return paths
}

// Leftovers returns the warnings of a run that leaves the stale files.
func (o Outputs) Leftovers() []diag.Diagnostic {
	ds := slices.Clone(o.Doubtful)
	for _, s := range o.Stale {
		ds = append(ds, s.Diagnostic)
	}
	return ds
}

// keepComment in a file says that it is kept by hand, and so is never stale.
const keepComment = "crdwright:keep"

// Dropped reports what would be lost if the files that differ were replaced, and the stale ones deleted.
func (o Outputs) Dropped(differences []output.Difference) []diag.Diagnostic {
	return slices.Concat(append(parallel.Map(differences, func(d output.Difference) []diag.Diagnostic {
		if test := o.drops[d.Path]; test != nil && !d.Missing {
			return test(o.printer.Path(d.Path), d.Old)
		}
		return nil
	}), o.lost)...)
}

// addStale notes a stale file. unmarked is the marker for lack of which its generator wrote nothing, or nil.
func (o *Outputs) addStale(path string, unmarked *marker.Def) {
	d := output.StaleFile(o.printer.Path(path))
	if unmarked == nil {
		o.Stale = append(o.Stale, StaleFile{Diagnostic: d, Path: path, Dir: filepath.Dir(path)})
		return
	}
	d.Message = fmt.Sprintf("%s is not generated, because the named packages have no +%s marker", o.printer.Path(path), unmarked.Name)
	d.Hint = "name the packages that have the markers too\nor, if you keep the file by hand, say so in it with the comment # " + keepComment
	o.Doubtful = append(o.Doubtful, d)
}

// Run runs every job. Each gets the request with its own project.
func Run(jobs []Job, r gen.Request) Outputs {
	if len(jobs) == 0 {
		return Outputs{}
	}
	r.Project = jobs[0].Project
	out, diags := Outputs{printer: diag.Printer{Dir: r.Dir}, drops: map[string]gen.DropTest{}}, r.Diags
	r.AlsoRuns = func(generator marker.Generator, p *model.Package) bool {
		return slices.ContainsFunc(jobs, func(j Job) bool {
			return j.Option.Name == string(generator) && slices.ContainsFunc(j.Project.Roots, func(root *model.Package) bool { return root.Dir == p.Dir })
		})
	}
	// Each generator has its own list, so that what it reports does not depend on how far another has got.
	found := make([][]diag.Diagnostic, len(jobs))
	results := parallel.Map(parallel.Indexes(jobs), func(i int) gen.Result {
		own, j := r, jobs[i]
		own.Project, own.Diags, own.InChart = j.Project, &diag.List{}, MakesTemplates(j.To.Name)
		if !j.HasVariants() {
			own.Project = j.Project.WithAllGates()
		}
		if j.To.Code != "" {
			own.CodeDir = locate.Abs(j.Project.Dir, j.To.Code)
		}
		result := j.Run(own, j.Arguments)
		result.Files = slices.DeleteFunc(result.Files, func(f gen.File) bool { return slices.Contains(j.Omit, f.Name) })
		found[i] = placed(own.Diags.Sorted(), j.Arguments.At)
		return result
	})
	diags.Add(acrossVariants(jobs, found)...)
	if !diags.HasErrors() {
		makeTemplates(jobs, r, results)
	}
	dirs := make([][]string, len(results))
	for i, result := range results {
		if result.Note != "" && !slices.Contains(out.Notes, result.Note) {
			out.Notes = append(out.Notes, result.Note)
		}
		for _, f := range result.Files {
			switch to := jobs[i].destination(f); {
			case to.bundle != "" && result.Drops != nil:
				out.drops[to.bundle] = result.Drops
			case to.stdout:
				out.Stdout = append(out.Stdout, f.Data)
			case to.dir != "":
				path := filepath.Join(to.dir, f.Name)
				out.drops[path] = result.Drops
				out.Files, dirs[i] = append(out.Files, output.File{Path: path, Data: f.Data}), append(dirs[i], filepath.Dir(path))
			}
		}
	}
	if !diags.HasErrors() {
		out.addBundles(jobs, r, results)
	}
	for i, result := range results {
		if result.Stale != nil && !diags.HasErrors() {
			// The folder for manifests counts even if the last kind has gone, and nothing is written to it.
			for _, f := range append([]gen.File{{Name: "any"}}, result.Idle...) {
				if to := jobs[i].destination(f); to.dir != "" {
					dirs[i] = append(dirs[i], filepath.Dir(filepath.Join(to.dir, f.Name)))
				}
			}
			out.findStale(dirs[i], result)
		}
	}
	if !diags.HasErrors() {
		out.checkReleases(jobs, r)
	}
	return out
}

// addBundles adds a file for each path that a rule file names. One that nothing is left for is stale.
func (o *Outputs) addBundles(jobs []Job, r gen.Request, results []gen.Result) {
	parts, unmarked := map[string][][]byte{}, map[string]*marker.Def{}
	for i, result := range results {
		if path := jobs[i].destination(gen.File{}).bundle; path != "" {
			files := parts[path]
			for _, f := range result.Files {
				files = append(files, f.Data)
			}
			parts[path], unmarked[path] = files, result.Unmarked
		}
	}
	for _, path := range slices.Sorted(maps.Keys(parts)) {
		if slices.ContainsFunc(o.Files, func(f output.File) bool { return f.Path == path }) {
			r.Diags.Add(diag.Errorf(diag.Range{}, "usage", "two rules write %s", path).WithHint("give the bundle another name, or send both generators to it"))
		} else if len(parts[path]) > 0 {
			o.Files = append(o.Files, output.File{Path: path, Data: gen.Bundle(parts[path])})
		} else if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			if old, _ := os.ReadFile(path); !bytes.Contains(old, []byte(keepComment)) {
				o.addStale(path, unmarked[path])
			}
		}
	}
}

func (o *Outputs) findStale(dirs []string, result gen.Result) {
	written, hasOutput := map[string]bool{}, map[string]bool{}
	for _, f := range o.Files {
		written[f.Path], hasOutput[filepath.Dir(f.Path)] = true, true
	}
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(dirs))) {
		before := len(o.Stale)
		// A folder that cannot be read is reported when it is written to.
		entries, _ := os.ReadDir(dir)
		for _, e := range entries {
			path := filepath.Join(dir, e.Name())
			if !e.Type().IsRegular() || written[path] {
				continue
			}
			read := sync.OnceValue(func() []byte { data, _ := os.ReadFile(path); return data })
			isStale := result.Stale(e.Name(), read)
			switch isOrphan := !isStale && result.Orphan != nil && result.Orphan(e.Name(), read); {
			case !isStale && !isOrphan || bytes.Contains(read(), []byte(keepComment)):
			case result.IsTree:
				o.Stale = append(o.Stale, StaleFile{Diagnostic: output.StaleFile(o.printer.Path(path)), Path: path, inTree: true})
			case isStale:
				o.addStale(path, result.Unmarked)
			default:
				o.orphans = append(o.orphans, StaleFile{Diagnostic: output.StaleFile(o.printer.Path(path)), Path: path, Dir: dir})
			}
		}
		if result.IsTree && len(o.Stale) > before && !hasOutput[dir] {
			o.lose(dir)
		}
	}
}

// lose notes that a file or a directory would go with its API, whose package may only have been left out.
func (o *Outputs) lose(path string) {
	o.lost = append(o.lost, diag.Errorf(diag.Range{}, "dropped", "%s would be deleted, since no package has its API any more", o.printer.Path(path)).
		WithHint("name its package, or drop it on purpose with --prune, or keep a file with the comment "+keepComment))
}

// A destination is where a file goes.
type destination struct {
	// dir is "" for a bundle, for standard output, and for nowhere.
	dir    string
	bundle string
	stdout bool
}

func (j Job) destination(f gen.File) destination {
	dir := j.Project.Dir
	switch {
	case j.To.Name == RuleFile:
		return destination{bundle: locate.Abs(dir, j.To.Manifests)}
	case j.To.Name == "none":
		return destination{}
	case j.To.Name == "stdout":
		return destination{stdout: true}
	case f.Package == nil && j.To.Name == "":
		return destination{dir: filepath.Join(dir, "config", j.Option.Name)}
	case f.Package == nil:
		return destination{dir: locate.Abs(dir, j.To.Manifests)}
	case j.To.Code != "" && !f.Pinned:
		return destination{dir: locate.Abs(dir, j.To.Code)}
	}
	return destination{dir: f.Package.Dir}
}
