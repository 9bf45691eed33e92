package validate

// This file renders the local Helm charts: with the values of each HelmRelease that names one, or else with its own.

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
	"github.com/crdwright/crdwright/internal/parallel"
	"github.com/crdwright/crdwright/internal/project/chart"
)

var helmRelease = groupKind{"helm.toolkit." + fluxDomain, "HelmRelease"}

// A release is a chart with what it is rendered for.
type release struct {
	chart *chart.Chart
	chart.Release
	// deployment is nil for a chart with its own values.
	deployment *deployment
}

// loadChart returns the chart in a folder, which is read once.
func (t *Tree) loadChart(folder string) *chart.Chart {
	key := t.absFolder(folder)
	if t.charts[key] == nil {
		t.charts[key] = chart.Load(t.Dir, t.loader.Rel(key), t.Charts)
	}
	return t.charts[key]
}

// renderCharts puts what the charts render in their place.
func (t *Tree) renderCharts() {
	var releases []*release
	var found []item
	if t.index.byName != nil {
		found = t.find([]string{helmRelease.group}, func(it item) bool { return !isStored(it.document.Value) })
	}
	for _, it := range found {
		if o := t.newFluxObject(it); o.is(helmRelease) {
			r, notes := t.releaseOf(o)
			if t.parts = append(t.parts, notes...); r != nil {
				releases = append(releases, r)
			}
		}
	}
	used := map[string]bool{}
	for _, r := range releases {
		used[t.absFolder(filepath.Dir(r.chart.File))] = true
	}
	var steps []inputStep
	for _, p := range t.parts {
		if p.chart == nil {
			steps = append(steps, p)
		} else if folder := t.absFolder(p.source); !used[folder] && !p.chart.IsLibrary {
			used[folder], releases = true, append(releases, &release{chart: p.chart})
		}
	}
	if t.parts = steps; len(releases) == 0 {
		return
	}
	capabilities := t.capabilities()
	t.parts = append(t.parts, slices.Concat(parallel.Map(releases, func(r *release) []inputStep {
		r.KubeVersion, r.APIVersions = capabilities.KubeVersion, capabilities.APIVersions
		return t.render(r)
	})...)...)
}

// capabilities returns what templates are told of the cluster. Without the kinds, many charts would choose a removed version.
func (t *Tree) capabilities() (r chart.Release) {
	c := t.validator.Catalog
	if c == nil {
		return r
	}
	kinds := c.served()
	for _, it := range t.crds() {
		for _, version := range it.document.Value.Lookup("spec", "versions").Items {
			group := it.document.Text("spec", "group") + "/" + version.Lookup("name").Text
			r.APIVersions = append(r.APIVersions, group, group+"/"+it.document.Text("spec", "names", "kind"))
		}
	}
	for _, gvk := range kinds {
		// A server has its other built-in versions turned off.
		if isStable(gvk.Version) || c.kinds[groupKind{gvk.Group, gvk.Kind}] != nil {
			r.APIVersions = append(r.APIVersions, gvk.GroupVersion.String(), gvk.GroupVersion.String()+"/"+gvk.Kind)
		}
	}
	r.KubeVersion, r.APIVersions = c.server.String()+".0", slices.Compact(slices.Sorted(slices.Values(r.APIVersions)))
	return r
}

// releaseOf returns what a HelmRelease installs, or nil, and the parts that say what is wrong or unknown of it.
func (t *Tree) releaseOf(o *fluxObject) (*release, []inputStep) {
	folder, root, notes := t.chartOf(o)
	if folder == "" {
		return nil, notes
	}
	r := &release{chart: t.loadChart(folder), deployment: o.deploys(t)}
	r.Name, r.Namespace = o.id.Name, cmp.Or(o.spec("targetNamespace").Text, o.id.Namespace)
	if target := o.spec("targetNamespace").Text; target != "" {
		r.Name = target + "-" + r.Name
	}
	// Flux shortens a name to the length that Helm takes. One that holds a variable gets Helm's default.
	const maxName = 53
	r.Name = cmp.Or(o.spec("releaseName").Text, r.Name)
	if r.Name = strings.TrimRight(r.Name[:min(len(r.Name), maxName)], "-."); variable.isIn(r.Name) {
		r.Name = ""
	}
	r.SkipCRDs = o.spec("install", "crds").Text == "Skip"
	for i, name := range o.spec("chart", "spec", "valuesFiles").Items {
		text, err := manifest.ObjectLimits.ReadFile(filepath.Join(root, name.Text))
		values, ok := readYAML(string(text))
		if err != nil && o.spec("chart", "spec", "ignoreMissingValuesFiles").IsTrue() {
			continue
		} else if err != nil || !ok {
			return nil, missingPath(o, "well-formed file", "chart", "spec", "valuesFiles", strconv.Itoa(i))
		}
		r.Values, r.WithoutOwnValues = append(r.Values, values), true
	}
	notes = t.addValues(r, o)
	r.Values = slices.DeleteFunc(r.Values, func(v jsonval.Value) bool { return v.Kind != jsonval.Object })
	r.deployment.lacksValues = r.deployment.lacksValues || slices.ContainsFunc(r.Values, func(v jsonval.Value) bool {
		return holds(v, encrypted.isIn) || holds(v, variable.isIn)
	})
	if len(o.spec("postRenderers").Items) > 0 {
		notes = append(notes, t.unchecked(o, reasonFlux, "what the post-renderers of a HelmRelease change", "", "postRenderers")...)
	}
	return r, notes
}

// chartOf returns the folder of a HelmRelease's chart, and that at which its files of values start. Without one, it says why.
func (t *Tree) chartOf(o *fluxObject) (folder, root string, instead []inputStep) {
	nameKeys, refKeys := []string{"chart", "spec", "chart"}, []string{"chart", "spec", "sourceRef"}
	if o.spec("chartRef").Kind == jsonval.Object {
		nameKeys, refKeys = []string{"chartRef", "name"}, []string{"chartRef"}
	}
	name, kind := o.spec(nameKeys...).Text, o.spec(refKeys...).Lookup("kind").Text
	switch mapped := t.Charts[name]; {
	case name == "", mapped != "" && t.Exclude.matchFile(t.Dir, mapped):
		return "", "", nil
	case mapped != "":
		folder, root = mapped, mapped
	case (kind == "GitRepository" || kind == "Bucket") && !o.isPiped && filepath.Ext(name) != ".tgz":
		var in repository
		if folder, in, instead = t.locate(o, refKeys, nameKeys); folder == "" {
			return "", "", instead
		}
		if root = in.root; !chart.IsIn(folder) {
			return "", "", missingPath(o, "chart in", nameKeys...)
		}
	default:
		source := t.index.find(o, o.spec(refKeys...))
		if name = o.written(nameKeys...); t.Exclude.matchAddress(chartPrefix+name) || t.isLeftOut(source) {
			return "", "", nil
		}
		hint := "name a copy with --chart " + name + "=DIR, or leave it out with --exclude " + chartPrefix + name
		return "", "", t.unchecked(o, reasonChart, "the Helm chart "+name+", which is remote and is never fetched", hint, nameKeys...)
	}
	return folder, root, nil
}

// addValues adds the values of a HelmRelease in Flux's order, and returns the parts that list those which are not known.
func (t *Tree) addValues(r *release, o *fluxObject) (notes []inputStep) {
	var single []jsonval.Value
	for i, ref := range o.spec("valuesFrom").Items {
		source, text, isSet := t.index.find(o, ref), "", false
		if source != nil {
			text, isSet = source.data()[cmp.Or(ref.Lookup("valuesKey").Text, "values.yaml")]
		}
		values, ok := readYAML(text)
		target := ref.Lookup("targetPath").Text
		if target != "" {
			values, ok = valueAt(target, text)
		}
		switch {
		case !isSet || !ok || encrypted.isIn(text):
			r.deployment.lacksValues = true
			const what = "the values of a HelmRelease that are encrypted, or not among the files"
			notes = append(notes, t.unchecked(o, reasonFlux, what, "", "valuesFrom", strconv.Itoa(i))...)
			continue
		case target != "":
			single = append(single, values)
		default:
			r.Values = append(r.Values, values)
		}
		r.deployment.secrets = append(r.deployment.secrets, source.deploys(t).secrets...)
		if source.id.Kind == "Secret" {
			r.deployment.secrets = append(r.deployment.secrets, scalarsOf(values)...)
		}
	}
	r.Values = slices.Concat(r.Values, []jsonval.Value{o.spec("values")}, single)
	return notes
}

// valueAt returns the values that helm --set PATH=TEXT gives. It reports false for a path into a list, and for a list.
func valueAt(path, text string) (jsonval.Value, bool) {
	v := jsonval.Str(text)
	if regexp.MustCompile(`^(true|false|null|0|-?[1-9]\d*|"[^\\]*"|'.*')$`).MatchString(text) {
		v, _ = readYAML(text)
	}
	for _, key := range slices.Backward(regexp.MustCompile(`(\\.|[^.])+`).FindAllString(path, -1)) {
		v = jsonval.Obj(jsonval.Member{Key: strings.ReplaceAll(key, `\`, ""), Value: v})
	}
	return v, !strings.Contains(path, "[") && !strings.HasPrefix(text, "{")
}

func scalarsOf(v jsonval.Value) (texts []string) {
	if v.Text != "" {
		texts = []string{v.Text}
	}
	for _, item := range v.Items {
		texts = append(texts, scalarsOf(item)...)
	}
	for _, m := range v.Members {
		texts = append(texts, scalarsOf(m.Value)...)
	}
	return texts
}

// render returns the parts for one release.
func (t *Tree) render(r *release) (parts []inputStep) {
	c, helm := r.chart, chart.FindHelm(t.SearchPath)
	folder := filepath.Dir(c.File)
	note := func(why reason, what, hint string, at diag.Range) inputStep {
		step := omitted(folder, omission{why, what, hint, func() diag.Range { return at }})
		step.item.isShared = true
		return step
	}
	leaveOut := "leave the chart out with --exclude " + folder
	switch {
	case len(c.Problems) > 0:
		return problemSteps(folder, c.Problems, r.deployment)
	case len(c.Missing) > 0:
		what := "the Helm chart " + folder + ", whose dependency " + c.Missing[0] + " is never fetched"
		return []inputStep{note(reasonChart, what, "run helm dependency build, or "+leaveOut, c.At())}
	case helm == "":
		return []inputStep{note(reasonChart, "Helm charts", "put helm on PATH, or leave each out with --exclude", c.At())}
	}
	rendering, failure := c.Render(helm, r.Release)
	if failure != nil {
		if r.deployment != nil && len(r.deployment.secrets) > 0 {
			failure.Message = "the message may quote a secret value; to see it, run helm template with the same values"
		}
		if r.deployment == nil && failure.NeedsValues || r.deployment != nil && r.deployment.lacksValues {
			hint := failure.Message + "\n" + leaveOut + ", and pipe in the output of helm template with your values"
			return []inputStep{note(reasonChart, "the Helm chart "+folder+", which needs further values", hint, failure.At)}
		}
		problem := diag.Errorf(failure.At, chart.Name, "the chart does not render: %s", failure.Message)
		return problemSteps(folder, []diag.Diagnostic{problem}, r.deployment)
	}
	if c.HasRemoteSchema {
		parts = append(parts, note(reasonValues, "the values of a chart against a schema that refers to other documents", "", c.At()))
	}
	rendered := inputStep{source: folder, rendering: rendering, deployment: r.deployment}
	for _, it := range t.findIn([]inputStep{rendered}, []string{fluxDomain}, func(item) bool { return true }) {
		if o := t.newFluxObject(it); o.is(fluxKustomization) || o.is(helmRelease) {
			parts = append(parts, note(reasonFlux, "what the Flux objects in a chart deploy", "", it.template.At(it.document, nil)))
		}
	}
	return append(parts, rendered)
}
