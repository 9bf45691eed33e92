package checkout

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
)

// A Module is one version of a Go module, in the module cache.
type Module struct {
	Path, Version, Dir string
}

// outsideModules runs the go command so that it reads and changes no go.mod or go.work of the user's.
func outsideModules(ctx context.Context, dir string) command {
	return command{ctx: ctx, dir: dir, env: []string{"GOWORK=off", "GO111MODULE=on", "GOFLAGS=-mod=mod"}}
}

// Download returns the module that holds a package, folder or file at a version. It asks the module proxy only if the cache lacks it.
// scratch is an empty folder.
func Download(ctx context.Context, importPath, version, scratch string) (Module, error) {
	if err := os.WriteFile(filepath.Join(scratch, "go.mod"), []byte("module scratch\n"), 0o600); err != nil {
		return Module{}, err
	}
	var candidates []string
	for p := importPath; p != "." && p != "/"; p = path.Dir(p) {
		if module.CheckPath(p) == nil {
			candidates = append(candidates, p)
		}
	}
	failure := fmt.Errorf("%q is no import path", importPath)
	exists := false
	for _, env := range [][]string{{"GOPROXY=off"}, nil} {
		goCommand := outsideModules(ctx, scratch)
		goCommand.env = append(goCommand.env, env...)
		for _, candidate := range candidates {
			var m struct {
				Module
				Error string
			}
			out, err := goCommand.run("go", "mod", "download", "-json", candidate+"@"+version)
			if json.Unmarshal(out, &m) == nil && m.Error != "" {
				err = errors.New(strings.Join(strings.Fields(m.Error), " "))
			}
			if err != nil {
				if !exists && !isOwner(candidate) {
					failure = err
				}
				continue
			}
			if _, err := os.Stat(filepath.Join(m.Dir, strings.TrimPrefix(importPath, candidate))); err == nil {
				return m.Module, nil
			}
			failure, exists = fmt.Errorf("%s %s has no %s", m.Path, m.Version, strings.TrimPrefix(importPath, candidate+"/")), true
		}
	}
	return Module{}, failure
}

// isOwner reports whether a path is a host or an account there, whose failure to be a module tells the user nothing.
func isOwner(modulePath string) bool {
	return !strings.Contains(strings.TrimPrefix(modulePath, "github.com/"), "/")
}

// CopySource writes the module's Go source, and the files whose slash-separated paths also accepts, to a folder in which it builds on its own.
func (m Module) CopySource(ctx context.Context, to string, also func(file string) bool) error {
	err := fs.WalkDir(os.DirFS(m.Dir), ".", func(file string, e fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case e.IsDir() && file == "vendor":
			// A module's archive has the list of its vendored packages, but not those.
			return fs.SkipDir
		case e.IsDir() || strings.HasPrefix(file, "go.work") || !IsGoSource(file) && !also(file):
			return nil
		}
		data, err := os.ReadFile(filepath.Join(m.Dir, file))
		if err != nil {
			return err
		}
		if err := os.MkdirAll(filepath.Join(to, path.Dir(file)), 0o700); err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(to, file), data, 0o600)
	})
	if err != nil {
		return err
	}
	return m.dropLocalReplacements(ctx, to)
}

// dropLocalReplacements makes go.mod take sibling modules from the cache, since a module's archive does not hold them.
func (m Module) dropLocalReplacements(ctx context.Context, dir string) error {
	name := filepath.Join(dir, "go.mod")
	data, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return os.WriteFile(name, []byte("module "+m.Path+"\n"), 0o600)
	}
	mod, err := modfile.Parse(name, data, nil)
	if err != nil {
		return err
	}
	var siblings []string
	for _, r := range slices.Clone(mod.Replace) {
		if old := r.Old; r.New.Version == "" {
			siblings = append(siblings, old.Path)
			if err := mod.DropReplace(old.Path, old.Version); err != nil {
				return err
			}
		}
	}
	var required []string
	for _, r := range slices.Clone(mod.Require) {
		if !slices.Contains(siblings, r.Mod.Path) {
			continue
		}
		required = append(required, r.Mod.Path)
		// A placeholder stands for the sibling that was released together with the module.
		if r.Mod.Version == "v0.0.0" || module.IsZeroPseudoVersion(r.Mod.Version) {
			if err := mod.AddRequire(r.Mod.Path, m.Version); err != nil {
				return err
			}
		}
	}
	mod.Cleanup()
	if err := os.WriteFile(name, modfile.Format(mod.Syntax), 0o600); err != nil || len(required) == 0 {
		return err
	}
	// If this fails and the API imports a sibling, the loader says so at the import.
	_, _ = outsideModules(ctx, dir).run("go", append([]string{"mod", "download"}, required...)...)
	return nil
}
