package applyconfig

import (
	"path"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// An apiPackage is a package that asks for apply configurations.
type apiPackage struct {
	*model.Package
	// at is the marker that asks.
	at             diag.Range
	group, version string
	// treeDir is the tree's folder, relative to the package; folder is the builders', relative to the tree.
	treeDir, treePath, folder string

	// types get a builder. They are sorted by name, and include the kinds.
	types, kinds []*model.Decl
	own          map[*model.Decl]bool
	external     map[string]string
	diags        *diag.List

	// served and siblings are set only under a clientset. The kinds also reach the structs of the siblings.
	served   []ClientKind
	siblings map[*model.Package]*apiPackage
}

// newAPIPackage returns nil if a package does not ask for apply configurations.
func newAPIPackage(p *model.Package, external map[string]string, diags *diag.List) *apiPackage {
	markers := p.Markers(marker.ApplyGenerate, marker.ApplyPackage)
	on := markers.First(marker.ApplyGenerate)
	if on == nil || !on.Value.IsTrue() {
		for _, d := range p.Decls() {
			if m := d.Markers.First(marker.ApplyGenerate); m != nil && m.Value.IsTrue() {
				diags.Add(diag.Warnf(m.At, "ignoredmarker", "+%s has no effect on a type unless its package has it too", m.Name).
					WithHint("add +%s=true above the package clause", m.Name))
			}
		}
		return nil
	}
	a := &apiPackage{Package: p, at: on.At, treeDir: "applyconfiguration", own: map[*model.Decl]bool{}, external: external, diags: diags}
	a.group, a.version, _ = p.GroupVersion()
	a.folder = strings.ToLower(path.Join(path.Base(path.Dir(p.Path)), path.Base(p.Path)))
	m := markers.First(marker.ApplyPackage)
	if m != nil && m.Value.Text != "" {
		a.treeDir = m.Value.Text
	}
	a.treePath = path.Join(p.Path, a.treeDir)
	if m != nil && (path.IsAbs(a.treeDir) || a.treePath == p.Path || !strings.HasPrefix(a.treePath+"/", p.Module+"/")) {
		diags.Add(diag.Errorf(m.At, "applyconfig", "%q is not another directory of the module %s", a.treeDir, p.Module).
			WithHint("give a path relative to this package, such as ../../applyconfiguration"))
		return nil
	}
	a.findTypes()
	return a
}

func (a *apiPackage) outPath() string { return a.treePath + "/" + a.folder }

func (a *apiPackage) apiVersion() string { return strings.TrimPrefix(a.group+"/"+a.version, "/") }

func (a *apiPackage) findTypes() {
	seen := map[*model.Decl]bool{}
	for _, d := range a.Decls() {
		if a.isKind(d) {
			a.kinds = append(a.kinds, d)
			a.reach(d.Named(), seen)
		}
	}
	slices.SortFunc(a.types, func(x, y *model.Decl) int { return strings.Compare(x.Name, y.Name) })
}

// isKind reports whether a type is applied whole. As with controller-gen, being a root object is not enough.
func (a *apiPackage) isKind(d *model.Decl) bool {
	if !d.IsStruct || d.Alias || !d.Exported() || len(d.Params) > 0 {
		return false
	}
	m, client := d.Markers.First(marker.ApplyGenerate), readClientTags(d)
	asked := client.present || m == nil && d.Markers.Has(marker.Resource) || m != nil && m.Value.IsTrue()
	if !asked && (m != nil || !d.Markers.IsRoot()) || !client.applies {
		return false
	}
	meta := d.Meta()
	a.diags.Add(meta.Unresolved...)
	whole := meta.EmbedsBoth() && meta.TypeMeta.Role() == model.Promoted && meta.ObjectMeta.Role() == model.Keyed
	if asked && !whole && len(meta.Unresolved) == 0 {
		a.diags.Add(diag.Warnf(d.At, "applyconfig", "%s cannot be applied, because it does not itself embed TypeMeta and ObjectMeta", d.Name).
			WithHint(`embed metav1.TypeMeta inline, and metav1.ObjectMeta as "metadata"`))
	} else if whole && !asked {
		a.diags.Add(diag.Warnf(d.At, "applyconfig", "%s gets no apply configuration, because it has no +%s", d.Name, marker.Resource.Name).
			WithHint("mark it +%s=true, or =false", marker.ApplyGenerate.Name))
	}
	return asked && whole
}

// reach gives a builder to each struct of the package that t holds, and that has a json tag.
func (a *apiPackage) reach(t *model.Type, seen map[*model.Decl]bool) {
	if t == nil {
		return
	}
	if d := t.Decl; d != nil {
		if sibling := a.siblings[d.Pkg]; sibling != nil && sibling != a {
			sibling.reach(t, seen)
		}
		if d.Pkg != a.Package || seen[d] {
			return
		}
		seen[d] = true
		tagged := slices.ContainsFunc(t.Underlying().Fields, func(f *model.Field) bool { return f.JSON.Present && f.Role() != model.Ignored })
		if tagged && !d.Alias && len(d.Params) == 0 {
			a.types, a.own[d] = append(a.types, d), true
		}
		t = t.Unalias()
		if t.Decl != nil && t.Decl != d {
			a.reach(t, seen)
			return
		}
		t = t.Underlying()
	}
	a.reach(t.Key, seen)
	a.reach(t.Elem, seen)
	for _, f := range t.Fields {
		a.reach(f.Type(), seen)
	}
}

// clientTags is what client-gen's tags say of a type.
type clientTags struct {
	present, applies, clusterScoped, noStatus bool
	subresources                              []string
}

func readClientTags(d *model.Decl) clientTags {
	tags := clientTags{applies: true}
	for _, m := range d.Markers {
		if m.Placement > marker.Above {
			continue
		}
		name, value, _ := strings.Cut(m.Text, "=")
		list := strings.Split(value, ",")
		switch name {
		case "genclient":
			tags.present = true
		case "genclient:nonNamespaced":
			tags.clusterScoped = true
		case "genclient:noStatus":
			tags.noStatus = true
		case "genclient:noVerbs", "genclient:readonly":
			tags.applies = false
		case "genclient:onlyVerbs":
			tags.applies = slices.Contains(list, "apply") || slices.Contains(list, "applyStatus")
		case "genclient:skipVerbs":
			tags.applies = !slices.Contains(list, "apply") || !slices.Contains(list, "applyStatus")
		case "genclient:method":
			for _, item := range list {
				if sub, ok := strings.CutPrefix(item, "subresource="); ok {
					tags.subresources = append(tags.subresources, sub)
				}
			}
		}
	}
	return tags
}
