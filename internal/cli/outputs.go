package cli

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/locate"
	"github.com/crdwright/crdwright/internal/output"
	"github.com/crdwright/crdwright/internal/parallel"
)

// outputs are the files of a run, with their paths.
type outputs struct {
	files  []output.File
	stdout [][]byte
	// stale holds the earlier outputs that this run has made obsolete.
	stale []staleOutput
	// notes are lines for the user that are no warnings.
	notes []string
}

// generate runs every generator on the project.
func (p plan) generate(r gen.Request) (out outputs) {
	diags := r.Diags
	// Each generator has its own list, so that what it reports does not depend on how far another has got.
	results := parallel.Map(p.jobs, func(j job) gen.Result {
		own := r
		own.Diags = &diag.List{}
		result := j.Run(own, j.options)
		diags.Add(own.Diags.Sorted()...)
		return result
	})
	dirs := make([][]string, len(results))
	for i, result := range results {
		if result.Note != "" && !slices.Contains(out.notes, result.Note) {
			out.notes = append(out.notes, result.Note)
		}
		for _, f := range result.Files {
			switch to := p.destination(r.Dir, p.jobs[i].Option.Name, f); {
			case to.stdout:
				out.stdout = append(out.stdout, f.Data)
			case to.dir != "":
				path := filepath.Join(to.dir, f.Name)
				out.files, dirs[i] = append(out.files, output.File{Path: path, Data: f.Data}), append(dirs[i], filepath.Dir(path))
			}
		}
	}
	for i, result := range results {
		if result.Stale != nil && !diags.HasErrors() {
			// The folder for manifests counts even if the last kind has gone, and nothing is written to it.
			for _, f := range append([]gen.File{{Name: "any"}}, result.Idle...) {
				if to := p.destination(r.Dir, p.jobs[i].Option.Name, f); to.dir != "" {
					dirs[i] = append(dirs[i], filepath.Dir(filepath.Join(to.dir, f.Name)))
				}
			}
			out.findStale(dirs[i], result)
		}
	}
	return out
}

func (o *outputs) findStale(dirs []string, result gen.Result) {
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(dirs))) {
		// A folder that cannot be read is reported when it is written to.
		entries, _ := os.ReadDir(dir)
		for _, e := range entries {
			path := filepath.Join(dir, e.Name())
			if !e.Type().IsRegular() || slices.ContainsFunc(o.files, func(f output.File) bool { return f.Path == path }) {
				continue
			}
			read := sync.OnceValue(func() []byte { data, _ := os.ReadFile(path); return data })
			if result.Stale(e.Name(), read) && !bytes.Contains(read(), []byte(keepComment)) {
				o.stale = append(o.stale, staleOutput{path, result.Unmarked})
			}
		}
	}
}

// A destination is where a file goes.
type destination struct {
	// dir is "" for standard output, and for nowhere.
	dir    string
	stdout bool
}

func (p plan) destination(dir string, generator string, f gen.File) destination {
	config, code := filepath.Join("config", generator), ""
	if rule := cmp.Or(p.rules[generator], p.rules[""]); rule != nil {
		switch rule.Name[strings.LastIndexByte(rule.Name, ':')+1:] {
		case "none":
			return destination{}
		case "stdout":
			return destination{stdout: true}
		case "dir":
			config, code = rule.Value.Text, cmp.Or(rule.Value.Text, ".")
		default:
			config, code = rule.Arg("config").Text, rule.Arg("code").Text
		}
	}
	switch {
	case f.Package == nil:
		return destination{dir: locate.Abs(dir, config)}
	case code != "" && !f.Pinned:
		return destination{dir: locate.Abs(dir, code)}
	}
	return destination{dir: f.Package.Dir}
}
