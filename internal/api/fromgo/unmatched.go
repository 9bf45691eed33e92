package fromgo

import (
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/fromgo/derive"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// unmatchedOverrides reports the overrides that match nothing. One configuration serves commands on
// different packages, so what this run leaves over is tried on all API packages of the project.
func (b *builder) unmatchedOverrides(a *api.API, siblings func() []*model.Package) []diag.Diagnostic {
	all, used := b.options.Overrides, b.schemas.Usage()
	// What an entry is meant for may lie in a hole that an error has left.
	if len(a.Kinds) == 0 || len(unmatched(all, nil, used)) == 0 ||
		slices.ContainsFunc(slices.Concat(a.Kinds, a.Omitted), func(k *api.Kind) bool { return !k.IsWhole() }) {
		return nil
	}
	// The problems of other packages are for the commands that name them. An entry may be for what only another variant has.
	options := b.options
	options.Gates.All = true
	project := newBuilder(siblings(), options, b.dialect)
	project.build(new(diag.List))
	return unmatched(all, project.roots, used, project.schemas.Usage())
}

func unmatched(all []*derive.Override, project []*model.Package, runs ...derive.Usage) []diag.Diagnostic {
	var ds []diag.Diagnostic
	for _, o := range all {
		if o.Optional {
			continue
		}
		if !slices.ContainsFunc(runs, func(u derive.Usage) bool { return u.Matched(o) }) {
			ds = append(ds, diag.Errorf(o.At, nameConfig, "this entry matches nothing: %s", whyUnmatched(o, project)).
				WithHint("correct or remove it; if it is for packages outside this project, set optional: true"))
			continue
		}
		for _, m := range o.Remove {
			if !slices.ContainsFunc(runs, func(u derive.Usage) bool { return u.Removed(m) }) {
				ds = append(ds, diag.Errorf(m.At, nameConfig, "there is no +%s to remove", m.Text).
					WithHint("write it as the source does; a marker on a field's type is removed from that type"))
			}
		}
	}
	return ds
}

// whyUnmatched follows an entry through the model, and names the first part of it that is not there.
func whyUnmatched(o *derive.Override, project []*model.Package) string {
	var kind *model.Decl
	var kindNames []string
	for _, p := range project {
		for _, d := range (dialect{}).packageKinds(p, new(diag.List)) {
			kindNames = append(kindNames, d.Name)
			if o.InKind != nil && o.InKind(d) {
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

func missingTarget(o *derive.Override, project []*model.Package) string {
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
