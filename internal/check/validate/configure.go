package validate

import (
	"maps"
	"path/filepath"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/project/config"
	"github.com/crdwright/crdwright/internal/project/input"
)

// waysToSchema is the hint for a kind that has no schema.
const waysToSchema = "give --crds its CRD (a file, a directory, a chart, MODULE/DIR@VERSION, or the output of kubectl get crd -o yaml) " +
	"or a catalogue of JSON Schemas"

// AddSources adds the kinds of some sources, which are read as one API. The first schema of a kind counts.
func (c *Catalog) AddSources(from *input.Resolver, names []string, content input.Content, diags *diag.List) {
	if len(names) == 0 {
		return
	}
	source := from.Read(names, content, diags)
	a := source.API(diags)
	if !diags.HasErrors() {
		diags.Add(input.NeedKinds(a, strings.Join(names, ", "))...)
	}
	c.Add(a, source.Name)
}

// AddConfigured adds the sources that a configuration lists. It comes after those of the command line.
func (c *Catalog) AddConfigured(from *input.Resolver, file *config.File, diags *diag.List) {
	c.AddSources(from, file.Validate.CRDs, input.CRDs|input.JSONSchemas, diags)
}

// Configure puts the section validate of a configuration into a validator and its inputs.
func (v *Validator) Configure(file *config.File, in *Inputs, diags *diag.List) {
	addEach := func(texts []config.Text, add func(string) error) {
		for _, text := range texts {
			if err := add(text.Value); err != nil {
				diags.Add(diag.Errorf(text.At, "config", "cannot read %q", text.Value).WithHint("%v", err))
			}
		}
	}
	settings := file.Validate
	addEach(settings.Skip, v.Skip.Add)
	addEach(settings.Ignore, v.Ignore.Add)
	addEach(settings.As, v.As.Add)
	if file.At.IsValid() {
		// The configuration is no manifest.
		_ = in.Exclude.Add(file.Dir(), "./"+filepath.Base(file.At.Path()))
	}
	addEach(settings.Exclude, func(glob string) error { return in.Exclude.Add(file.Dir(), glob) })
	v.configureCopies(file, in, diags)
	v.Variables = map[string]string{}
	maps.Copy(v.Variables, settings.Variables)
}
