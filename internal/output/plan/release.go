package plan

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/output/helm"
	"github.com/crdwright/crdwright/internal/parallel"
	"github.com/crdwright/crdwright/internal/project/config"
)

// A chartOutput is a Helm chart as it will be after a run that writes CRDs to it.
type chartOutput struct {
	dir   string
	files helm.Files
	// jobs write the CRDs.
	jobs    []Job
	request gen.Request
}

// checkReleases warns of each chart that gets CRDs, and whose release would not fit in Helm's Secret.
func (o *Outputs) checkReleases(jobs []Job, r gen.Request) {
	byChart := map[string][]Job{}
	for _, j := range jobs {
		if chart := j.chart(); chart != "" {
			byChart[chart] = append(byChart[chart], j)
		}
	}
	for dir, writers := range byChart {
		c := chartOutput{dir, helm.ReadFiles(dir), writers, r}
		for _, stale := range o.Stale {
			delete(c.files, c.nameOf(stale.Path))
		}
		for _, f := range o.Files {
			if locate.IsWithin(f.Path, dir) {
				c.files[c.nameOf(f.Path)] = f.Data
			}
		}
		r.Diags.Add(c.checkSize(o.printer)...)
	}
}

// chart returns the directory of the installable chart to which a job writes CRDs, or "".
func (j Job) chart() string {
	if j.Option != config.CRDOption {
		return ""
	}
	dir := j.destination(gen.File{}).dir
	if dir == "" {
		return ""
	}
	switch chart := helm.ChartOf(dir); {
	case chart != "" && (locate.IsWithin(dir, filepath.Join(chart, "templates")) || locate.IsWithin(dir, filepath.Join(chart, "crds"))):
		return helm.TopChart(chart)
	case MakesTemplates(j.To.Name) && filepath.Base(dir) == "templates":
		// The rest of the chart is yet to be written.
		return helm.TopChart(filepath.Dir(dir))
	}
	return ""
}

func (c chartOutput) nameOf(path string) string {
	// Both paths are absolute.
	name, _ := filepath.Rel(c.dir, path)
	return filepath.ToSlash(name)
}

func (c chartOutput) checkSize(printer diag.Printer) []diag.Diagnostic {
	release := helm.NewRelease(c.files)
	if release.SurelyFits() {
		return nil
	}
	size := release.Size()
	if helm.IsSafe(size) {
		return nil
	}
	verdict := "cannot be installed"
	if size <= helm.MaxRelease {
		verdict = "is close to Helm's limit"
	}
	ways := slices.DeleteFunc(parallel.Map(c.remedies(printer), c.firstThatFits), func(way string) bool { return way == "" })
	if len(ways) == 0 {
		ways = []string{"the CRDs are not the cause; list the chart's other large files in .helmignore, or move them to a subchart"}
	}
	const message = "the chart %s %s: its release is about %d bytes, and the Secret in which Helm stores it holds at most %d"
	return []diag.Diagnostic{diag.Warnf(c.jobs[0].Arguments.At, "helmsize", message, printer.Path(c.dir), verdict, size, helm.MaxRelease).
		WithHint("%s", strings.Join(ways, "\nor "))}
}

// A remedy is another way to write the CRDs.
type remedy struct {
	text string
	args config.CRD
	// inSubchart puts the rule subchart in the place of helm, and unmanaged takes the CRDs out of the release.
	inSubchart, unmanaged bool
}

// remedies returns lists of remedies, each with the mildest first.
func (c chartOutput) remedies(printer diag.Printer) [][]remedy {
	j := c.jobs[0]
	present := j.Project.CRD.With(config.CRDOf(j.Arguments))
	var layouts, imported, shorter []remedy
	if j.To.Name == RuleHelm && helm.ChartOf(j.destination(gen.File{}).dir) == c.dir {
		const text = "keep the text of the CRDs in a subchart, with subchart in place of helm as their output rule or layout"
		layouts = []remedy{{text: text, inSubchart: true}}
	}
	if config.Value(present.Descriptions) != "own" {
		const text = "drop the descriptions of imported types with crd:descriptions=own"
		imported = []remedy{{text: text, args: config.CRD{Descriptions: new("own")}}}
	}
	for _, limit := range []int{200, 50, 0} {
		if present.MaxDescLen == nil || *present.MaxDescLen < 0 || limit < *present.MaxDescLen {
			text := fmt.Sprintf("shorten all descriptions with crd:maxDescLen=%d", limit)
			shorter = append(shorter, remedy{text: text, args: config.CRD{MaxDescLen: &limit}})
		}
	}
	unmanaged := "add a subchart crds, and move plain CRDs to " + printer.Path(filepath.Join(c.dir, "charts", "crds", "crds")) +
		", which Helm installs but never upgrades"
	return [][]remedy{layouts, imported, shorter, {{text: unmanaged, unmanaged: true}}}
}

// firstThatFits describes the first remedy under which the release fits, or returns "".
func (c chartOutput) firstThatFits(remedies []remedy) string {
	for _, way := range remedies {
		if size, fits := helm.NewRelease(c.filesUnder(way)).SizeIfSafe(); fits {
			return fmt.Sprintf("%s (%d bytes)", way.text, size)
		}
	}
	return ""
}

// filesUnder writes the CRDs again, in memory, and returns the chart's files. The run itself has reported their problems.
func (c chartOutput) filesUnder(way remedy) helm.Files {
	files := maps.Clone(c.files)
	for _, j := range c.jobs {
		r := c.request
		r.Project = j.Project.WithCRD(j.Project.CRD.With(config.CRDOf(j.Arguments)).With(way.args))
		r.Diags, r.AsksServer = &diag.List{}, new(false)
		results := []gen.Result{j.Run(r, &marker.Marker{Name: j.Option.Name, Def: j.Option})}
		results[0].Files = slices.DeleteFunc(results[0].Files, func(f gen.File) bool { return slices.Contains(j.Omit, f.Name) })
		if way.inSubchart && j.To.Name == RuleHelm {
			j.To.Name = RuleSubchart
		}
		makeTemplates([]Job{j}, r, results)
		for _, f := range results[0].Files {
			name := c.nameOf(filepath.Join(j.destination(f).dir, f.Name))
			files[name] = f.Data
			if way.unmanaged {
				delete(files, name)
			}
		}
	}
	return files
}
