package diff

import (
	"cmp"
	"go/constant"
	"go/token"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/analysis/compare"
	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// A goComparison finds what keeps the importers of the API's packages from compiling.
type goComparison struct {
	release Release
	updated *api.API
	// successors gives the new package for each old one that has one.
	successors map[*model.Package]*model.Package
	// places gives the paths of each Go field, by its package and name. It is made on first use.
	places map[string][]Place
	found  []*occurrence
}

// compareGo compares the exported types, fields and constants of the packages that the kinds are made of.
// Where a kind or a version is gone, known has the occurrence for that, and its Go types are not listed again.
func compareGo(release Release, updated *api.API, known []*occurrence) []*occurrence {
	g := &goComparison{release: release, updated: updated, successors: map[*model.Package]*model.Package{}}
	byPath := map[string]*model.Package{}
	for _, p := range updated.Go.Packages() {
		byPath[p.Path] = p
	}
	for _, p := range release.API.Go.Packages() {
		g.successors[p] = byPath[p.Path]
	}
	// follow takes all packages to have moved as that of a kind has, as they do in a new major version.
	follow := func(old, next *model.Package) {
		from, to := withoutCommonSuffix(old.Path, next.Path)
		for _, p := range release.API.Go.Packages() {
			if rest, ok := strings.CutPrefix(p.Path+"/", from+"/"); ok && (g.successors[p] == nil || g.successors[p].Dir == p.Dir) {
				g.successors[p] = cmp.Or(byPath[path.Join(to, rest)], g.successors[p])
			}
		}
	}
	reported := map[string]bool{}
	for _, k := range release.API.Kinds {
		for _, v := range k.Versions {
			// A shipped CRD may have a version that no Go type stands for.
			if v.Decl == nil {
				continue
			}
			if next := updated.Kind(k.Group, k.Names.Kind); next != nil && next.Version(v.Name) != nil {
				follow(v.Decl.Pkg, next.Version(v.Name).Decl.Pkg)
				continue
			}
			for _, o := range known {
				if o.Group == k.Group && o.Kind == k.Names.Kind && (o.name == nameKindRemoved || o.Version == v.Name) && o.verdict == Breaking {
					o.affects = withImporters(o.affects)
					reported[v.Decl.Pkg.Path], reported[v.Decl.ID()] = true, true
				}
			}
		}
	}
	for _, p := range apiPackages(release.API) {
		if next := g.successors[p]; next != nil {
			g.comparePackages(p, next, reported)
		} else if !reported[p.Path] {
			g.add(p, "", firstDecl(p), "the Go package %s is gone, or is not among those that were named", p.Path)
		}
	}
	return g.found
}

// withoutCommonSuffix drops the last elements of two import paths for as long as they are equal.
func withoutCommonSuffix(a, b string) (string, string) {
	for path.Base(a) == path.Base(b) && strings.Contains(a, "/") && strings.Contains(b, "/") {
		a, b = path.Dir(a), path.Dir(b)
	}
	return a, b
}

// firstDecl returns a position that can stand for a package.
func firstDecl(p *model.Package) diag.Range {
	if decls := p.Decls(); len(decls) > 0 {
		return decls[0].At
	}
	return diag.Range{}
}

func withImporters(affects []Party) []Party {
	if slices.Contains(affects, Importers) {
		return affects
	}
	return append(slices.Clip(affects), Importers)
}

// apiPackages returns those of the named packages that can be imported and declare a kind or a type of its fields.
func apiPackages(a *api.API) []*model.Package {
	used, seen := map[string]bool{}, map[*schema.Node]bool{}
	for _, k := range a.Kinds {
		for _, v := range k.Versions {
			if v.Decl == nil {
				continue
			}
			used[v.Decl.Pkg.Path] = true
			v.Schema.Walk(func(_ schema.Path, n *schema.Node) bool {
				isNew := !seen[n]
				seen[n], used[packageOf(n)] = true, true
				return isNew
			})
		}
	}
	return slices.DeleteFunc(slices.Clone(a.Go.Packages()), func(p *model.Package) bool {
		return !used[p.Path] || strings.Contains("/"+p.Path+"/", "/internal/")
	})
}

func packageOf(n *schema.Node) string {
	name, _, _ := strings.Cut(n.Origin.Type, "[")
	return name[:max(strings.LastIndex(name, "."), 0)]
}

// formerOwner returns the new declaration of the Go type that had the field at the end of a trail. It is zero if there is none.
func (c *comparison) formerOwner(r compare.Trail) diag.Range {
	parent := r.Parent().New
	if c.goTypes == nil {
		return diag.Range{}
	}
	owner, _, _ := strings.Cut(r.Old.Origin.Name, ".")
	for _, p := range c.goTypes.Packages() {
		if p.Path != packageOf(parent) {
			continue
		}
		if d := cmp.Or(p.Lookup(owner), p.Lookup(strings.TrimPrefix(parent.Origin.Type, p.Path+"."))); d != nil {
			return d.At
		}
	}
	return diag.Range{}
}

func (g *goComparison) comparePackages(old, updated *model.Package, reported map[string]bool) {
	// An old package that stands in the same tree as the new one is still there.
	if old.Path != updated.Path && old.Module == updated.Module && locate.ModuleRoot(old.Dir) != locate.ModuleRoot(updated.Dir) {
		g.add(old, "", firstDecl(updated), "the Go package %s has moved to %s", old.Path, updated.Path)
	}
	for _, d := range old.Decls() {
		if next := updated.Lookup(d.Name); d.Exported() && next != nil {
			g.compareTypes(d, next)
		} else if d.Exported() && !reported[d.ID()] && !reported[strings.TrimSuffix(d.ID(), "List")] {
			g.add(old, "", d.At, "the Go type %s is gone", d.Name)
		}
	}
	constants := map[string]*model.Const{}
	for _, c := range updated.Consts() {
		constants[c.Name] = c
	}
	for _, c := range old.Consts() {
		switch next := constants[c.Name]; {
		case !token.IsExported(c.Name):
		case next == nil:
			g.add(old, "", c.At, "the Go constant %s is gone", c.Name)
		case c.Value().Kind() != constant.Unknown && next.Value().Kind() != constant.Unknown && c.Value().ExactString() != next.Value().ExactString():
			g.add(old, "", next.At, "the Go constant %s goes from %s to %s", c.Name, c.Value(), next.Value())
		case c.Type() != nil && next.Type() != nil && g.identity(c.Type()) != g.identity(next.Type()):
			g.add(old, "", next.At, "the Go constant %s goes from the type %s to %s", c.Name, c.Type(), next.Type())
		}
	}
}

func (g *goComparison) compareTypes(old, updated *model.Decl) {
	before, after := old.Named().Underlying(), updated.Named().Underlying()
	if before.Kind != model.Struct || after.Kind != model.Struct {
		if g.identity(before) != g.identity(after) {
			g.add(old.Pkg, "", updated.At, "the Go type %s goes from %s to %s", old.Name, brief(before.String()), brief(after.String()))
		}
		return
	}
	// The fields of a type that only renames another are that one's.
	if !old.IsStruct && g.identity(old.Type()) == g.identity(updated.Type()) {
		return
	}
	for _, f := range before.Fields {
		name := old.Name + "." + f.Name
		switch i := slices.IndexFunc(after.Fields, func(next *model.Field) bool { return next.Name == f.Name }); {
		case !f.Exported():
		case i < 0:
			g.add(old.Pkg, name, updated.At, "the Go field %s is gone", name)
		case g.identity(f.Type()) != g.identity(after.Fields[i].Type()):
			from, to := f.Type().String(), after.Fields[i].Type().String()
			if from == to {
				from, to = f.Type().ID(), after.Fields[i].Type().ID()
			}
			g.add(old.Pkg, name, after.Fields[i].At, "the Go field %s goes from %s to %s", name, brief(from), brief(to))
		}
	}
}

// identity spells a type of either release by the declarations that its names stand for in the new one.
func (g *goComparison) identity(t *model.Type) string {
	return t.Format(func(d *model.Decl) string {
		if next := g.successors[d.Pkg]; next != nil {
			d = cmp.Or(next.Lookup(d.Name), d)
		}
		if target := d.Named().Unalias(); d.Alias && len(d.Params) == 0 {
			return knowntype.Canonical(target.ID())
		}
		return knowntype.Canonical(d.ID())
	})
}

// add notes a change in an old package, at each path that a field had.
func (g *goComparison) add(p *model.Package, field string, at diag.Range, format string, args ...any) {
	c := breaking(nameGoAPI, []Party{Importers}, format, args...)
	places := g.placesOf(p, field)
	if places == nil {
		group, version, _ := p.GroupVersion()
		places = []Place{{GroupVersionKind: api.GroupVersionKind{GroupVersion: api.GroupVersion{Group: group, Version: version}}}}
	}
	for _, place := range places {
		o := &occurrence{change: c, Place: place, at: at, cause: p.Path + c.message, goField: field}
		g.found = append(g.found, o)
	}
}

func (g *goComparison) placesOf(p *model.Package, field string) []Place {
	if g.places == nil {
		g.places = map[string][]Place{}
		for k, v := range g.release.API.Served() {
			v.Schema.Walk(func(at schema.Path, n *schema.Node) bool {
				for _, property := range n.Properties {
					if o := property.Schema.Origin; o.At.IsValid() {
						key := filepath.Dir(o.At.Path()) + " " + o.Name
						g.places[key] = append(g.places[key], Place{k.GVK(v), at.With(schema.Key(property.Name)).String()})
					}
				}
				return true
			})
		}
	}
	return g.places[p.Dir+" "+field]
}

// mergeGoFindings folds the change of a Go field into the finding about what that does to the schema, since they have one cause.
func mergeGoFindings(findings []*Finding) (merged []*Finding) {
	for _, f := range findings {
		i := -1
		if f.Name == nameGoAPI && f.goField != "" {
			i = slices.IndexFunc(findings, func(other *Finding) bool {
				return other.Name != nameGoAPI && other.Verdict == Breaking && other.goField == f.goField && slices.Contains(f.Places, other.Place)
			})
		}
		if i < 0 {
			merged = append(merged, f)
		} else if other := findings[i]; f.Waiver == "" || other.Waiver != "" {
			other.Affects = withImporters(other.Affects)
			if other.Name != nameFieldRemoved {
				other.Message += "; " + f.Message
			}
		}
	}
	return merged
}
