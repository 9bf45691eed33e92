package locate

import (
	"errors"
	"fmt"
	"go/build"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

// A Match is a package that a pattern stands for.
type Match struct {
	Package
	// Wild is set if "..." found the package. Build constraints may then leave it no file.
	Wild bool
}

// Match expands a pattern: a folder, a Go file or an import path, with or without "...".
// Unlike the go command's, a folder's "..." enters nested modules; those below
// a folder whose name starts with a dot, only if dotFolders is set.
func (f *Finder) Match(pattern string, dotFolders bool) ([]Match, error) {
	fixed, _, wild := strings.Cut(pattern, "...")
	onDisk := build.IsLocalImport(filepath.ToSlash(pattern)) || filepath.IsAbs(pattern)
	switch {
	case pattern == "":
		return nil, errors.New("the path is empty")
	case strings.HasSuffix(pattern, ".go") && !IsDir(f.abs(pattern)) && (onDisk || isFile(f.abs(pattern))):
		return f.matchFile(f.abs(pattern))
	case onDisk:
		return f.matchFolders(f.abs(pattern), dotFolders)
	}
	matches, err := f.matchImport(pattern, wild)
	// "api/..." is no import path, but what was meant is plain.
	if len(matches) == 0 && IsDir(f.abs(fixed)) {
		return f.matchFolders(f.abs(pattern), dotFolders)
	}
	return matches, err
}

func (f *Finder) matchImport(pattern string, wild bool) ([]Match, error) {
	r, err := f.Resolver(f.dir)
	if err != nil {
		return nil, err
	}
	if !wild {
		pkg, err := r.Find(strings.TrimSuffix(pattern, "/"), nil)
		if err != nil {
			return nil, err
		}
		return []Match{{Package: pkg}}, nil
	}
	if strings.HasPrefix(pattern, "-") {
		return nil, errors.New("an import path cannot start with a dash")
	}
	listings, err := r.list(pattern)
	var matches []Match
	for _, l := range listings {
		if l.err != nil {
			return nil, l.err
		}
		matches = append(matches, Match{l.pkg, true})
	}
	return matches, err
}

func (f *Finder) matchFile(file string) ([]Match, error) {
	if !isFile(file) {
		return nil, errors.New("there is no such file")
	}
	pkg, err := f.packageIn(filepath.Dir(file))
	pkg.NamedFiles = []string{file}
	return []Match{{Package: pkg}}, err
}

func (f *Finder) matchFolders(pattern string, dotFolders bool) ([]Match, error) {
	fixed, _, wild := strings.Cut(pattern, "...")
	start := pattern
	if wild {
		start = filepath.Dir(fixed + "x")
	}
	if !IsDir(start) {
		return nil, errors.New("there is no such directory")
	}
	if !wild {
		pkg, err := f.packageIn(start)
		return []Match{{Package: pkg}}, err
	}
	expr := regexp.QuoteMeta(strings.ToValidUTF8(filepath.ToSlash(pattern), "\uFFFD"))
	if parent, ok := strings.CutSuffix(expr, `/\.\.\.`); ok {
		expr = parent + `(/.*)?`
	}
	w := walk{Finder: f, dotFolders: dotFolders, pattern: regexp.MustCompile("^" + strings.ReplaceAll(expr, `\.\.\.`, ".*") + "$")}
	err := w.visit(start, false)
	return w.matches, err
}

type walk struct {
	*Finder
	pattern    *regexp.Regexp
	dotFolders bool
	matches    []Match
}

// visit collects the packages in and below dir. Below a folder that the go
// command skips, such as testdata, it only looks for nested modules.
func (w *walk) visit(dir string, skipped bool) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		if skipped || errors.Is(err, os.ErrPermission) {
			return nil
		}
		return err
	}
	skipped = skipped && !isFile(filepath.Join(dir, "go.mod"))
	if !skipped && len(w.goFiles(dir, entries)) > 0 && w.pattern.MatchString(filepath.ToSlash(dir)) {
		pkg, err := w.packageIn(dir)
		if err != nil {
			return err
		}
		if !pkg.Resolver.ignores(dir) {
			w.matches = append(w.matches, Match{pkg, true})
		}
	}
	for _, e := range entries {
		name := e.Name()
		if !e.IsDir() || name == "vendor" || name == ".git" || name[0] == '.' && !w.dotFolders {
			continue
		}
		if err := w.visit(filepath.Join(dir, name), skipped || name == "testdata" || name[0] == '_' || name[0] == '.'); err != nil {
			return err
		}
	}
	return nil
}

// packageIn returns the package in a folder.
func (f *Finder) packageIn(dir string) (Package, error) {
	r, err := f.Resolver(dir)
	if err != nil {
		return Package{}, err
	}
	if r.Module == "" || usesDriver() {
		listings, err := r.list(dir)
		if err != nil || len(listings) != 1 || listings[0].err != nil {
			return Package{}, fmt.Errorf("%s is in no Go module; run \"go mod init\" in or above it", dir)
		}
		listings[0].pkg.Main = true
		return listings[0].pkg, nil
	}
	rel := filepath.ToSlash(strings.TrimPrefix(dir, r.Dir))
	if vendored, ok := strings.CutPrefix(rel, "/vendor/"); ok && r.vendor {
		return r.Find(vendored, nil)
	}
	return Package{Path: path.Join(r.Module, rel), Dir: dir, Module: r.Module, Main: true, Resolver: r}, nil
}
