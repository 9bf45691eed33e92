package validate

import (
	"maps"
	"path/filepath"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/project/config"
)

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
