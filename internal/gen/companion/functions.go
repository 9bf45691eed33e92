package companion

import (
	"slices"

	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// PeersArg is the argument that Functions reads.
var PeersArg = marker.Arg{
	Name: "extraPeerDirs", Type: marker.StringsArg, Optional: true,
	Help: "The import paths of more packages whose hand-written functions are called.",
}

// Functions finds hand-written functions by the types that they take. It is not safe for concurrent use.
type Functions struct {
	run    *Run
	prefix string
	// keyOf returns the key of a function's types, or "" if it does not have the right form.
	keyOf     func(*model.Function) string
	byPackage map[string]map[string]*model.Function
	// shared are the packages whose functions serve all others: those of the argument, and then those that get a file.
	shared []*model.Package
	// imports holds, by a package's path, the packages that its generated file imports.
	imports map[string][]*model.Package
	reaches map[[2]string]bool
}

// Functions returns a finder for the functions with a prefix. tagged are the packages that get a file.
func (r *Run) Functions(prefix string, keyOf func(*model.Function) string, tagged []*model.Package) *Functions {
	fs := &Functions{
		run: r, prefix: prefix, keyOf: keyOf,
		byPackage: map[string]map[string]*model.Function{}, imports: map[string][]*model.Package{}, reaches: map[[2]string]bool{},
	}
	for _, path := range r.Options.Arg(PeersArg.Name).Strings() {
		if len(tagged) > 0 {
			if p := r.Import(tagged[0], path, r.Options.At); p != nil {
				fs.shared = append(fs.shared, p)
			}
		}
	}
	fs.shared = append(fs.shared, tagged...)
	return fs
}

// Of returns the functions of a package that have the right form, by their key.
func (fs *Functions) Of(p *model.Package) map[string]*model.Function {
	byKey, ok := fs.byPackage[p.Path]
	if ok {
		return byKey
	}
	byKey = map[string]*model.Function{}
	for _, f := range p.Functions(fs.prefix) {
		key := fs.keyOf(f)
		if first := byKey[key]; first != nil && p.Own {
			fs.run.Diags.Add(fs.run.Errorf(f.At, "%s takes the same types as %s, so it is unclear which to call", f.Name, first.Name).
				WithHint("give one of them a name that does not start with %s", fs.prefix))
		} else if first == nil && key != "" {
			byKey[key] = f
		}
	}
	fs.byPackage[p.Path] = byKey
	return byKey
}

// In returns the first function with a key, in some packages, that the code of a package can call. It returns nil if there is none.
func (fs *Functions) In(packages []*model.Package, key string, from *model.Package) *model.Function {
	for _, p := range packages {
		if f := fs.Of(p)[key]; f != nil && (p.Path == from.Path || fs.CanImport(from, p)) {
			return f
		}
	}
	return nil
}

// Shared is In for the packages whose functions serve all others.
func (fs *Functions) Shared(key string, from *model.Package) *model.Function {
	return fs.In(fs.shared, key, from)
}

// Call returns the name by which a file calls a function.
func (fs *Functions) Call(file *File, f *model.Function) string {
	fs.AddImport(file.Pkg, f.Pkg)
	return file.Qualify(f.Pkg.Path, f.Name)
}

// AddImport notes that the generated file of one package imports another.
func (fs *Functions) AddImport(from, to *model.Package) {
	if from.Path != to.Path && !slices.Contains(fs.imports[from.Path], to) {
		fs.imports[from.Path] = append(fs.imports[from.Path], to)
		clear(fs.reaches)
	}
}

// CanImport reports whether one package may import another, without a cycle.
func (fs *Functions) CanImport(from, to *model.Package) bool {
	return gen.CanImport(from.Path, to.Path) && !fs.dependsOn(to, from)
}

// dependsOn follows imports only among the user's own packages, since no dependency imports those.
func (fs *Functions) dependsOn(p, target *model.Package) bool {
	key := [2]string{p.Path, target.Path}
	if known, ok := fs.reaches[key]; ok || !p.Own || p.Path == target.Path {
		return known || p.Path == target.Path
	}
	fs.reaches[key] = false
	imported := slices.Clone(fs.imports[p.Path])
	for _, path := range p.Imports() {
		if locate.IsWithin(path, p.Module) || locate.IsWithin(path, target.Module) {
			if other, err := p.Import(path); err == nil {
				imported = append(imported, other)
			}
		}
	}
	fs.reaches[key] = slices.ContainsFunc(imported, func(other *model.Package) bool { return fs.dependsOn(other, target) })
	return fs.reaches[key]
}
