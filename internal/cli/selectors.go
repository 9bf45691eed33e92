package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/crdwright/crdwright/internal/check/validate"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/project/config"
)

// selectorFlags are the flags of validate that add to the keys of its section in the configuration.
type selectorFlags struct{ skip, exclude, ignore, as, variables, charts, repositories []string }

func (f *selectorFlags) addSelectors(cmd *cobra.Command) {
	set := cmd.Flags()
	set.StringSliceVar(&f.skip, "skip", nil, "do not check objects of these `KINDS`")
	set.StringArrayVar(&f.exclude, "exclude", nil,
		"do not check the files, directories, addresses, chart:NAME or source:NAME that match `GLOB`; may be repeated")
	set.StringArrayVar(&f.ignore, "ignore", nil, "drop the findings at and below a field's `PATH`, or KIND:PATH; may be repeated")
	set.StringArrayVar(&f.as, "as", nil, "decode a field as a Go type, by `PATH=TYPE`, as in spec.interval=duration; may be repeated")
	set.StringArrayVar(&f.variables, "var", nil, "substitute one of Flux's variables, by `NAME=VALUE`; may be repeated")
	set.StringArrayVar(&f.charts, "chart", nil, "render a remote Helm chart from a copy, by `NAME=DIR`; may be repeated")
	set.StringArrayVar(&f.repositories, "repository", nil, "take one of Flux's sources from a directory, by `NAME=DIR`; may be repeated")
}

// apply puts the configuration's settings, and then the flags, into a validator and its inputs.
func (f *selectorFlags) apply(dir string, file *config.File, v *validate.Validator, in *validate.Inputs, diags *diag.List) {
	v.Configure(file, in, diags)
	fromFlag := func(name string, values []string, add func(string) error) {
		for _, value := range values {
			if err := add(value); err != nil {
				diags.Add(usageError("cannot read --%s %q", name, value).WithHint("%v", err))
			}
		}
	}
	fromFlag("skip", f.skip, v.Skip.Add)
	fromFlag("ignore", f.ignore, v.Ignore.Add)
	fromFlag("as", f.as, v.As.Add)
	fromFlag("exclude", f.exclude, func(glob string) error { return in.Exclude.Add(dir, glob) })
	addTo := func(folders *validate.Folders) func(string) error {
		return func(text string) error {
			name, folder, _ := strings.Cut(text, "=")
			return folders.Add(dir, name, folder)
		}
	}
	fromFlag("chart", f.charts, addTo(&in.Charts))
	fromFlag("repository", f.repositories, addTo(&in.Repositories))
	for i, text := range f.variables {
		name, value, ok := strings.Cut(text, "=")
		if !ok || !validate.IsVariableName(name) {
			// Any part of the text may be the value.
			diags.Add(usageError("cannot read --var number %d", i+1).WithHint("write NAME=VALUE, with letters, digits and _ in the name"))
		}
		v.Variables[name] = value
	}
}

// unusedTypes warns of each --as that met no value, since a misspelt path would look like a clean result.
func (f *selectorFlags) unusedTypes(types validate.TypedFields) (warnings []diag.Diagnostic) {
	for _, text := range f.as {
		if !types.WasUsed(text) {
			warnings = append(warnings, diag.Warnf(diag.Range{}, "unchecked", "no custom resource has a value for --as %s", text))
		}
	}
	return warnings
}
