package plan

import (
	"path/filepath"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/output/helm"
	"github.com/crdwright/crdwright/internal/project/config"
)

// makeTemplates replaces the results that the rules helm and subchart apply to.
func makeTemplates(jobs []Job, r gen.Request, results []gen.Result) {
	var templater *helm.Chart
	for i, j := range jobs {
		if !MakesTemplates(j.To.Name) {
			continue
		}
		dir := locate.Abs(r.Dir, j.To.Manifests)
		chart := helm.ChartOf(dir)
		switch {
		case chart != "" && dir == filepath.Join(chart, "crds"):
			r.Diags.Add(diag.Errorf(diag.Range{}, "usage", "Helm does not render templates in a chart's directory crds").
				WithHint("write them below templates, or write plain CRDs there with output:crd:dir=%s", j.To.Manifests))
		case j.To.Name == RuleSubchart && (chart == "" || !locate.IsWithin(dir, filepath.Join(chart, "templates"))):
			r.Diags.Add(diag.Errorf(j.Arguments.At, "usage", "the rule subchart cannot write to %s", j.To.Manifests).
				WithHint("name the directory templates beside a Chart.yaml, or one below it"))
		}
		if templater == nil {
			templater = helm.NewChart(r.Config.Helm, r.Diags)
		}
		if r.Diags.HasErrors() {
			return
		}
		drops := results[i].Drops
		results[i] = templater.Templates(j.Option.Name, results[i])
		if drops != nil {
			results[i].Drops = func(name string, old []byte) []diag.Diagnostic { return drops(name, helm.WithoutActions(old)) }
		}
		if j.Option == config.CRDOption && chart != "" && !r.Diags.HasErrors() {
			results[i] = helm.WithSubchart(results[i], chart, dir, j.To.Name == RuleSubchart)
		}
	}
	if templater != nil {
		templater.ReportUnmatched()
	}
}
