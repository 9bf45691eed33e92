package plan

import (
	"bytes"
	"cmp"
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
	"github.com/crdwright/crdwright/internal/output"
	"github.com/crdwright/crdwright/internal/output/helm"
	"github.com/crdwright/crdwright/internal/parallel"
)

// Outputs are the files of a run, with their paths.
type Outputs struct {
	Files  []output.File
	Stdout [][]byte
	// Stale warns of each earlier output that this run has made obsolete.
	Stale []diag.Diagnostic
	// Notes are lines for the user that are no warnings.
	Notes []string

	printer diag.Printer
	// drops holds, by path, the test of what a file's generator would lose.
	drops map[string]gen.DropTest
}

// keepComment in a file says that it is kept by hand, and so is never stale.
const keepComment = "crdwright:keep"

// Dropped reports what would be lost if the files that differ were replaced.
func (o Outputs) Dropped(differences []output.Difference) []diag.Diagnostic {
	return slices.Concat(parallel.Map(differences, func(d output.Difference) []diag.Diagnostic {
		if test := o.drops[d.Path]; test != nil && !d.Missing {
			return test(o.printer.Path(d.Path), d.Old)
		}
		return nil
	})...)
}

// addStale notes a stale file. unmarked is the marker for lack of which its generator wrote nothing, or nil.
func (o *Outputs) addStale(path string, unmarked *marker.Def) {
	d := output.StaleFile(o.printer.Path(path))
	if unmarked != nil {
		d.Message = fmt.Sprintf("%s is not generated, because the named packages have no +%s marker", o.printer.Path(path), unmarked.Name)
		d.Hint = "add the packages that have the markers to paths=\nor, if you keep the file by hand, say so in it with the comment # " + keepComment
	}
	o.Stale = append(o.Stale, d)
}

// Run runs every generator on the project.
func (p Plan) Run(r gen.Request) Outputs {
	out, diags := Outputs{printer: diag.Printer{Dir: r.Dir}, drops: map[string]gen.DropTest{}}, r.Diags
	// Each generator has its own list, so that what it reports does not depend on how far another has got.
	results := parallel.Map(p.Jobs, func(j Job) gen.Result {
		own := r
		own.Diags, own.InChart = &diag.List{}, p.isHelm(j)
		result := j.Run(own, j.Arguments)
		diags.Add(own.Diags.Sorted()...)
		return result
	})
	if !diags.HasErrors() {
		p.makeTemplates(r, results)
	}
	dirs := make([][]string, len(results))
	for i, result := range results {
		if result.Note != "" && !slices.Contains(out.Notes, result.Note) {
			out.Notes = append(out.Notes, result.Note)
		}
		for _, f := range result.Files {
			switch to := p.destination(r.Dir, p.Jobs[i].Option.Name, f); {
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
		out.addBundles(p, r, results)
	}
	for i, result := range results {
		if result.Stale != nil && !diags.HasErrors() {
			// The folder for manifests counts even if the last kind has gone, and nothing is written to it.
			for _, f := range append([]gen.File{{Name: "any"}}, result.Idle...) {
				if to := p.destination(r.Dir, p.Jobs[i].Option.Name, f); to.dir != "" {
					dirs[i] = append(dirs[i], filepath.Dir(filepath.Join(to.dir, f.Name)))
				}
			}
			out.findStale(dirs[i], result)
		}
	}
	return out
}

func (p Plan) isHelm(j Job) bool {
	rule := p.Rule(j.Option.Name)
	return rule != nil && RuleName(rule) == RuleHelm && Takes(j.Option.Name, RuleHelm)
}

// makeTemplates replaces the results that the rule helm applies to.
func (p Plan) makeTemplates(r gen.Request, results []gen.Result) {
	var chart *helm.Chart
	for i, j := range p.Jobs {
		if rule := p.Rule(j.Option.Name); p.isHelm(j) {
			dir := locate.Abs(r.Dir, rule.Value.Text)
			if _, err := os.Stat(filepath.Join(filepath.Dir(dir), "Chart.yaml")); err == nil && filepath.Base(dir) == "crds" {
				r.Diags.Add(diag.Errorf(diag.Range{}, "usage", "Helm does not render templates in a chart's folder crds").
					WithHint("write them below templates, or write plain CRDs there with output:crd:dir=%s", rule.Value.Text))
			}
			if chart == nil {
				chart = helm.NewChart(r.Config.Helm, r.Diags)
			}
			if r.Diags.HasErrors() {
				return
			}
			drops := results[i].Drops
			results[i] = chart.Templates(j.Option.Name, results[i])
			if drops != nil {
				results[i].Drops = func(name string, old []byte) []diag.Diagnostic { return drops(name, helm.WithoutActions(old)) }
			}
		}
	}
	if chart != nil {
		chart.ReportUnmatched()
	}
}

// addBundles adds a file for each path that a rule file names. One that nothing is left for is stale.
func (o *Outputs) addBundles(p Plan, r gen.Request, results []gen.Result) {
	parts, unmarked := map[string][][]byte{}, map[string]*marker.Def{}
	for i, result := range results {
		if path := p.destination(r.Dir, p.Jobs[i].Option.Name, gen.File{}).bundle; path != "" {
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
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(dirs))) {
		// A folder that cannot be read is reported when it is written to.
		entries, _ := os.ReadDir(dir)
		for _, e := range entries {
			path := filepath.Join(dir, e.Name())
			if !e.Type().IsRegular() || slices.ContainsFunc(o.Files, func(f output.File) bool { return f.Path == path }) {
				continue
			}
			read := sync.OnceValue(func() []byte { data, _ := os.ReadFile(path); return data })
			if result.Stale(e.Name(), read) && !bytes.Contains(read(), []byte(keepComment)) {
				o.addStale(path, result.Unmarked)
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

func (p Plan) destination(dir string, generator string, f gen.File) destination {
	config, code := filepath.Join("config", generator), ""
	if rule := p.Rule(generator); rule != nil && Takes(generator, RuleName(rule)) {
		switch RuleName(rule) {
		case RuleFile:
			return destination{bundle: locate.Abs(dir, rule.Value.Text)}
		case RuleHelm:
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
