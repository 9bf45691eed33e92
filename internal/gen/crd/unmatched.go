package crd

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/load"
	"github.com/crdwright/crdwright/internal/marker"
	"github.com/crdwright/crdwright/internal/model"
	"github.com/crdwright/crdwright/internal/schema"
)

// reviewOverrides reports the overrides that match nothing. One configuration serves commands on
// different packages, so what this run leaves over is tried on all API packages of the project.
func reviewOverrides(defs []*Definition, options schema.Options, used schema.Usage, diags *diag.List) {
	if len(defs) == 0 || diags.HasErrors() || len(unmatched(options.Overrides, nil, used)) == 0 {
		return
	}
	// The faults of other packages are for the commands that name them.
	var ignored diag.List
	var project []*model.Package
	dir := projectDir(options.Overrides[0].At.Path())
	if patterns := apiFolders(dir); len(patterns) > 0 {
		project = load.Roots(load.Config{Dir: dir, Patterns: patterns, Tags: load.DefaultTags}, &ignored)
	}
	options.Components = nil
	builder := schema.NewBuilder(options, &ignored)
	build(project, builder, options, &ignored)
	diags.Add(unmatched(options.Overrides, project, used, builder.Usage())...)
}

// projectDir returns the root of the module that holds a configuration, or else the file's folder.
func projectDir(configPath string) string {
	for dir := filepath.Dir(configPath); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	return filepath.Dir(configPath)
}

// apiFolders returns the folders below dir in which a Go file names an API group.
func apiFolders(dir string) []string {
	var folders []string
	// A folder that cannot be read holds no package.
	_ = filepath.WalkDir(dir, func(path string, e fs.DirEntry, err error) error {
		switch {
		case err != nil || path == dir:
		case e.IsDir() && (strings.HasPrefix(e.Name(), ".") || slices.Contains([]string{"vendor", "testdata", "node_modules"}, e.Name())):
			return fs.SkipDir
		case e.Type().IsRegular() && strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go"):
			if text, _ := os.ReadFile(path); bytes.Contains(text, []byte("+"+marker.GroupName.Name)) {
				folders = append(folders, filepath.Dir(path))
			}
		}
		return nil
	})
	return slices.Compact(slices.Sorted(slices.Values(folders)))
}

func unmatched(all []*schema.Override, project []*model.Package, runs ...schema.Usage) []diag.Diagnostic {
	var ds []diag.Diagnostic
	for _, o := range all {
		if o.Optional {
			continue
		}
		if !slices.ContainsFunc(runs, func(u schema.Usage) bool { return u.Matched(o) }) {
			ds = append(ds, diag.Errorf(o.At, nameConfig, "this entry matches nothing: %s", whyUnmatched(o, project)).
				WithHint("correct or remove it; if it is for packages outside this project, set optional: true"))
			continue
		}
		for _, m := range o.Remove {
			if !slices.ContainsFunc(runs, func(u schema.Usage) bool { return u.Removed(m) }) {
				ds = append(ds, diag.Errorf(m.At, nameConfig, "there is no +%s to remove", m.Text).
					WithHint("spell it as the source does; a marker on a field's type is removed from that type"))
			}
		}
	}
	return ds
}

// whyUnmatched follows an entry through the model, and names the first part of it that is not there.
func whyUnmatched(o *schema.Override, project []*model.Package) string {
	var kind *model.Decl
	var kindNames []string
	for _, p := range project {
		for _, d := range packageKinds(p, false, new(diag.List)) {
			if kindNames = append(kindNames, d.Name); o.InKind != nil && o.InKind(d) {
				kind = d
			}
		}
	}
	if o.InKind != nil && kind == nil && len(kindNames) > 0 {
		return "no kind has that name, group and version (the project has " + strings.Join(slices.Compact(slices.Sorted(slices.Values(kindNames))), ", ") + ")"
	}
	why := ""
	if kind != nil {
		why = missingStep(kind.Named(), o.Path)
	}
	if why == "" && o.Type != "" {
		why = missingTarget(o, project)
	}
	if why == "" {
		return "no schema holds its target"
	}
	return why
}

func missingStep(t *model.Type, path []string) string {
	for _, step := range path {
		// The bound is for "type T []T".
		for range 100 {
			if elem := t.Deref().Underlying().Elem; elem != nil {
				t = elem
			}
		}
		members := t.Deref().Members()
		keys := make([]string, len(members))
		for i, m := range members {
			keys[i] = m.Key
		}
		i := slices.Index(keys, step)
		if i < 0 {
			return lacks(t.Deref().String(), "field", step, keys)
		}
		t = members[i].Field.Type()
	}
	return ""
}

func missingTarget(o *schema.Override, project []*model.Package) string {
	dot := strings.LastIndexByte(o.Type, '.')
	path, name := o.Type[:dot], o.Type[dot+1:]
	for _, from := range project {
		p, err := from.Import(path)
		if err != nil {
			continue
		}
		var names []string
		decl := p.Lookup(name)
		if decl == nil {
			for _, d := range p.Decls() {
				names = append(names, d.Name)
			}
			return lacks(path, "type", name, names)
		}
		for _, f := range decl.Type().Fields {
			names = append(names, f.Key(), f.Name)
		}
		if o.Field != "" && !slices.Contains(names, o.Field) {
			return lacks(name, "field of its own named", o.Field, names)
		}
		return ""
	}
	return "no kind uses a package " + path
}

func lacks(owner, what, name string, choices []string) string {
	text := owner + " has no " + what + " " + name
	if near, _ := diag.Nearest(name, choices, 3); near != "" {
		text += " (did you mean " + near + "?)"
	}
	return text
}
