package locate

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/tools/go/packages"
)

// A listing is what the go command said about one package.
type listing struct {
	pkg Package
	err error
}

func usesDriver() bool {
	driver := os.Getenv("GOPACKAGESDRIVER")
	return driver != "" && driver != "off"
}

func (r *Resolver) findListed(path string, also func() []string) (Package, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if l, ok := r.listed[path]; ok {
		return l.pkg, l.err
	}
	paths := []string{path}
	if also != nil {
		for _, other := range also() {
			_, asked := r.listed[other]
			if asked || other == "C" || module.CheckImportPath(other) != nil || slices.Contains(paths, other) {
				continue
			}
			if _, ok := r.findDirectly(other); !ok {
				paths = append(paths, other)
			}
		}
	}
	listings, err := r.list(paths...)
	if err == nil {
		err = fmt.Errorf("the go command does not know the package %s", path)
	}
	r.listed[path] = listing{err: err}
	for _, l := range listings {
		r.listed[l.pkg.Path] = l
	}
	return r.listed[path].pkg, r.listed[path].err
}

// list asks the go command, or the driver that stands in for it, about patterns.
func (r *Resolver) list(patterns ...string) ([]listing, error) {
	config := &packages.Config{Mode: packages.NeedName | packages.NeedFiles | packages.NeedModule, Dir: r.Dir}
	if r.alone {
		config.Env = append(os.Environ(), "GOWORK=off")
	}
	pkgs, err := packages.Load(config, patterns...)
	if err != nil {
		_, cause, _ := strings.Cut(err.Error(), "stderr: ")
		cause = strings.TrimSpace(cause)
		if cause != "" {
			return nil, errors.New(cause)
		}
		return nil, err
	}
	var listings []listing
	for _, p := range pkgs {
		l := listing{pkg: Package{Path: p.PkgPath, Dir: p.Dir, Resolver: r}}
		if p.Module != nil {
			l.pkg.Module, l.pkg.Main = p.Module.Path, p.Module.Main
		}
		files := slices.Concat(p.GoFiles, p.IgnoredFiles)
		if usesDriver() && len(files) > 0 {
			l.pkg.Dir, l.pkg.Files = filepath.Dir(files[0]), p.GoFiles
		}
		// Errors about a package that has files are left to the loader, which knows their position.
		if len(files) == 0 && len(p.Errors) > 0 {
			l.err = errors.New(strings.Join(strings.Fields(p.Errors[0].Msg), " "))
		}
		listings = append(listings, l)
	}
	return listings, nil
}
