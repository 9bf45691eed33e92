package locate

import (
	"bytes"
	"cmp"
	"fmt"
	"go/version"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
)

// A Resolver finds packages by import path, as one main module sees them.
type Resolver struct {
	finder *Finder
	// Dir is the module's root, and Module its path. Outside a module, Module is "".
	Dir, Module string
	ignore      []string
	// modules are those whose folder is certain, the longest path first.
	modules []moduleDir
	vendor  bool
	// vendored holds the packages of the vendor folder.
	vendored map[string]bool
	// doubtful is set if the go command may refuse go.mod, or select other versions than it names.
	doubtful bool
	// alone is set for a module below a go.work that does not use it.
	alone bool

	// found holds what findDirectly has found, since many packages import the same ones.
	found sync.Map

	mu     sync.Mutex
	listed map[string]listing
}

type moduleDir struct {
	path, dir string
	main      bool
}

func newResolver(f *Finder, dir string, inModule bool) (*Resolver, error) {
	r := &Resolver{finder: f, Dir: dir, listed: map[string]listing{}}
	if !inModule {
		return r, nil
	}
	mod, err := f.readModule(dir)
	if err != nil {
		return nil, err
	}
	r.Module = mod.Module.Mod.Path
	for _, ignore := range mod.Ignore {
		r.ignore = append(r.ignore, ignore.Path)
	}
	r.modules = []moduleDir{{r.Module, dir, true}}
	inWorkspace, err := r.joinWorkspace()
	if err != nil {
		return nil, err
	}
	// From Go 1.17 on, go.mod names the selected version of every module that the build needs.
	complete := mod.Go != nil && version.Compare("go"+mod.Go.Version, "go1.17") >= 0
	if !inWorkspace && complete {
		r.addRequired(mod)
	}
	slices.SortStableFunc(r.modules, func(a, b moduleDir) int { return cmp.Compare(len(b.path), len(a.path)) })
	return r, nil
}

// addRequired adds the modules that go.mod requires, unless the go command must be asked about them.
func (r *Resolver) addRequired(mod *modfile.File) {
	mode := r.finder.flag("mod")
	if r.finder.flag("modfile") != "" {
		r.doubtful = true
		return
	}
	agrees := true
	r.vendor = mode == "vendor" || mode == "" && IsDir(filepath.Join(r.Dir, "vendor"))
	if r.vendor {
		r.vendored, agrees = r.readVendor(mod)
	}
	r.doubtful = !agrees || !r.isTidy(mod)
	if r.doubtful || mode == "mod" {
		return
	}
	for _, req := range mod.Require {
		r.modules = append(r.modules, moduleDir{path: req.Mod.Path, dir: r.folderOf(req.Mod, mod.Replace)})
	}
}

// readModFile reads a go.mod or go.work without its byte order mark, which their parser refuses.
func (f *Finder) readModFile(path string) ([]byte, error) {
	data, err := f.ReadFile(path)
	return bytes.TrimPrefix(data, []byte("\uFEFF")), err
}

func (f *Finder) readModule(dir string) (*modfile.File, error) {
	path := filepath.Join(dir, "go.mod")
	data, err := f.readModFile(path)
	if err != nil {
		return nil, err
	}
	mod, err := modfile.Parse(path, data, nil)
	if err != nil {
		// A directive of a newer Go, or a version that is not canonical, is for the go command to check.
		lax, laxErr := modfile.ParseLax(path, data, nil)
		if laxErr != nil {
			return nil, err
		}
		mod = &modfile.File{Module: lax.Module}
	}
	if mod.Module == nil {
		return nil, fmt.Errorf("%s has no module line", path)
	}
	return mod, nil
}

// joinWorkspace adds the other modules of a go.work that uses this one.
func (r *Resolver) joinWorkspace() (bool, error) {
	path := r.finder.Env.GOWORK
	if path == "off" {
		return false, nil
	}
	if explicit := os.Getenv("GOWORK"); explicit == "" || explicit == "auto" {
		dir := Above(r.Dir, "go.work")
		if dir == "" {
			return false, nil
		}
		path = filepath.Join(dir, "go.work")
	}
	data, err := r.finder.readModFile(path)
	if err != nil {
		return false, err
	}
	work, err := modfile.ParseWork(path, data, nil)
	if err != nil {
		return false, err
	}
	var used []moduleDir
	for _, use := range work.Use {
		dir := Abs(filepath.Dir(path), use.Path)
		mod, err := r.finder.readModule(dir)
		if err != nil {
			return false, fmt.Errorf("%s: %w", path, err)
		}
		used = append(used, moduleDir{mod.Module.Mod.Path, dir, true})
	}
	r.alone = !slices.Contains(used, r.modules[0])
	if !r.alone {
		r.modules = used
	}
	return !r.alone, nil
}

func (r *Resolver) folderOf(m module.Version, replacements []*modfile.Replace) string {
	if r.vendor {
		return filepath.Join(r.Dir, "vendor", m.Path)
	}
	target := replacement(m, replacements)
	if target.Version == "" {
		return Abs(r.Dir, target.Path)
	}
	// A path that cannot be escaped gives a folder that does not exist, and so goes to the go command.
	path, _ := module.EscapePath(target.Path)
	escaped, _ := module.EscapeVersion(target.Version)
	return filepath.Join(r.finder.Env.GOMODCACHE, path+"@"+escaped)
}

// Find returns the package of an import path. If the go command must be asked,
// it is asked about the paths that also returns as well, to save later calls.
func (r *Resolver) Find(path string, also func() []string) (Package, error) {
	if pkg, ok := r.found.Load(path); ok {
		return pkg.(Package), nil
	}
	if err := module.CheckImportPath(path); err != nil {
		return Package{}, err
	}
	if pkg, ok := r.findDirectly(path); ok {
		r.found.Store(path, pkg)
		return pkg, nil
	}
	return r.findListed(path, also)
}

func (r *Resolver) findDirectly(path string) (Package, bool) {
	if usesDriver() {
		return Package{}, false
	}
	if first, _, _ := strings.Cut(path, "/"); !strings.Contains(first, ".") {
		if dir := filepath.Join(r.finder.Env.GOROOT, "src", path); len(r.finder.GoFiles(dir)) > 0 {
			return Package{Path: path, Dir: dir, Resolver: r}, true
		}
	}
	var found []Package
	for _, m := range r.modules {
		rest, ok := strings.CutPrefix(path+"/", m.path+"/")
		if !ok || r.vendor && !m.main && !r.vendored[path] {
			continue
		}
		dir := filepath.Join(m.dir, rest)
		if len(found) > 0 && found[0].Dir == dir || len(r.finder.GoFiles(dir)) == 0 {
			continue
		}
		// Below a nested go.mod the folder is another module's.
		if len(ModuleRoot(dir)) <= len(m.dir) {
			found = append(found, Package{Path: path, Dir: dir, Module: m.path, Main: m.main, Resolver: r})
		}
	}
	if len(found) != 1 {
		return Package{}, false
	}
	return found[0], true
}

// ignores reports whether an ignore directive of go.mod covers a folder.
func (r *Resolver) ignores(dir string) bool {
	if len(r.ignore) == 0 {
		return false
	}
	rel := filepath.ToSlash(strings.TrimPrefix(dir, r.Dir)) + "/"
	return slices.ContainsFunc(r.ignore, func(path string) bool {
		if rooted, ok := strings.CutPrefix(path, "./"); ok {
			return strings.HasPrefix(rel, "/"+strings.Trim(rooted, "/")+"/")
		}
		return strings.Contains(rel, "/"+strings.Trim(path, "/")+"/")
	})
}
