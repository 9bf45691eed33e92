// Package helm turns the manifests of a generator into templates for a Helm chart.
package helm

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/parallel"
	"github.com/crdwright/crdwright/internal/project/config"
)

const diagName = "helm"

// NameUnmatched names the warning about a name in the configuration that matches nothing.
const NameUnmatched = "unmatchedhelm"

// A Chart makes templates under one configuration.
type Chart struct {
	config config.Helm
	diags  *diag.List
	// code holds the template code of each text of the configuration.
	code map[config.Text]code
	// matched holds the name patterns that have matched.
	matched sync.Map
	// generators are those whose manifests were seen.
	generators []string
}

// NewChart checks a configuration. After an error in diags, the templates are not to be used.
func NewChart(c config.Helm, diags *diag.List) *Chart {
	chart := &Chart{config: c, diags: diags, code: map[config.Text]code{}}
	chart.compile()
	return chart
}

// Templates returns a generator's result with templates in place of its manifests.
func (c *Chart) Templates(generator string, plain gen.Result) gen.Result {
	c.generators = append(c.generators, generator)
	result := gen.Result{Unmarked: plain.Unmarked, Files: parallel.Map(plain.Files, func(f gen.File) gen.File {
		f.Data = c.template(generator, f)
		return f
	})}
	if plain.Stale != nil {
		result.Stale = func(name string, read func() []byte) bool {
			return plain.Stale(name, func() []byte { return withoutActions(read()) })
		}
	}
	return result
}

func (c *Chart) template(generator string, f gen.File) []byte {
	header, documents := gen.CutHeader(f.Data)
	if !bytes.HasPrefix(documents, []byte("---\n")) {
		c.diags.Add(diag.Errorf(diag.Range{}, diagName, "%s:headerFile has a line that is no YAML comment", generator).
			WithHint("start each line with #; a condition belongs in the helm section of %s", config.Name))
		return nil
	}
	out := []byte(banner)
	var objects []*object
	for doc, problem := range manifest.Read(f.Name, bytes.NewReader(documents), manifest.Options{Limits: manifest.SchemaLimits}) {
		if problem != nil {
			c.diags.Add(*problem)
			return nil
		}
		o := &object{value: doc.Value, slots: newSlots(documents)}
		c.edit(generator, o)
		c.checkDistinct(o, objects)
		// Helm would take a header that precedes "---" for a manifest of its own.
		opening := "---\n"
		if len(objects) == 0 {
			opening = strings.TrimPrefix(string(header), "\uFEFF")
		}
		out, objects = o.appendTemplate(out, opening), append(objects, o)
	}
	return out
}

// checkDistinct reports a Role that the configuration has moved onto another.
func (c *Chart) checkDistinct(o *object, earlier []*object) {
	for _, other := range earlier {
		if o.namespace.Value != "" && o.namespace.Value == other.namespace.Value && o.name == other.name && o.prefix.Value == other.prefix.Value {
			c.diags.Add(diag.Errorf(o.namespace.At, diagName, "two Roles named %s would be in this namespace", o.name).
				WithHint("move only one, with names: [NAMESPACE/%s], or give them different names with roleName in their markers", o.name))
		}
	}
}

// matches reports whether there are no patterns, or one matches one of the names.
func (c *Chart) matches(patterns []config.Text, names ...string) bool {
	found := len(patterns) == 0
	for _, p := range patterns {
		if slices.ContainsFunc(names, p.Matches) {
			c.matched.Store(p, true)
			found = true
		}
	}
	return found
}

// ReportUnmatched warns of each name that matched nothing, if all the generators that it is for have run.
func (c *Chart) ReportUnmatched() {
	report := func(patterns []config.Text, what string, generators ...string) {
		if slices.ContainsFunc(generators, func(g string) bool { return !slices.Contains(c.generators, g) }) {
			return
		}
		for _, p := range patterns {
			if _, ok := c.matched.Load(p); !ok {
				c.diags.Add(diag.Warnf(p.At, NameUnmatched, "%s matches no %s", p.Value, what).
					WithHint("correct the name, or remove it"))
			}
		}
	}
	for _, entry := range c.config.Objects {
		report(entry.Names, "object of "+strings.Join(generatorsOf(entry), " or "), generatorsOf(entry)...)
		report(entry.PrefixResourceNames, "resourceName", rbac)
	}
	for _, entry := range c.config.Webhooks {
		report(entry.Names, "admission webhook", webhook)
	}
}
