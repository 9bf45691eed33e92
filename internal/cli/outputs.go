package cli

import (
	"bytes"
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/output"
	"github.com/crdwright/crdwright/internal/output/helm"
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
	if !diags.HasErrors() {
		p.makeTemplates(r, results)
	}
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
	if !diags.HasErrors() {
		out.addBundles(p, r, results)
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

// makeTemplates replaces the results that the rule helm applies to.
func (p plan) makeTemplates(r gen.Request, results []gen.Result) {
	var chart *helm.Chart
	for i, j := range p.jobs {
		if rule := p.rule(j.Option.Name); rule != nil && ruleName(rule) == ruleHelm && takes(j.Option.Name, ruleHelm) {
			if dir := locate.Abs(r.Dir, rule.Value.Text); filepath.Base(dir) == "crds" && exists(filepath.Join(filepath.Dir(dir), "Chart.yaml")) {
				r.Diags.Add(usageError("Helm does not render templates in a chart's folder crds").
					WithHint("write them below templates, or write plain CRDs there with output:crd:dir=%s", rule.Value.Text))
			}
			if chart == nil {
				chart = helm.NewChart(r.Config.Helm, r.Diags)
			}
			if r.Diags.HasErrors() {
				return
			}
			results[i] = chart.Templates(j.Option.Name, results[i])
		}
	}
	if chart != nil {
		chart.ReportUnmatched()
	}
}

// addBundles adds a file for each path that a rule file names. One that nothing is left for is stale.
func (o *outputs) addBundles(p plan, r gen.Request, results []gen.Result) {
	parts, unmarked := map[string][][]byte{}, map[string]*marker.Def{}
	for i, result := range results {
		if path := p.destination(r.Dir, p.jobs[i].Option.Name, gen.File{}).bundle; path != "" {
			files := parts[path]
			for _, f := range result.Files {
				files = append(files, f.Data)
			}
			parts[path], unmarked[path] = files, result.Unmarked
		}
	}
	for _, path := range slices.Sorted(maps.Keys(parts)) {
		if slices.ContainsFunc(o.files, func(f output.File) bool { return f.Path == path }) {
			r.Diags.Add(usageError("two rules write %s", path).WithHint("give the bundle another name, or send both generators to it"))
		} else if len(parts[path]) > 0 {
			o.files = append(o.files, output.File{Path: path, Data: gen.Bundle(parts[path])})
		} else if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			if old, _ := os.ReadFile(path); !bytes.Contains(old, []byte(keepComment)) {
				o.stale = append(o.stale, staleOutput{path, unmarked[path]})
			}
		}
	}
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
	// dir is "" for a bundle, for standard output, and for nowhere.
	dir    string
	bundle string
	stdout bool
}

func (p plan) destination(dir string, generator string, f gen.File) destination {
	config, code := filepath.Join("config", generator), ""
	if rule := p.rule(generator); rule != nil && takes(generator, ruleName(rule)) {
		switch ruleName(rule) {
		case ruleFile:
			return destination{bundle: locate.Abs(dir, rule.Value.Text)}
		case ruleHelm:
			config = rule.Value.Text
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
