// Package locate finds the folders and files of Go packages.
//
// Where go.mod alone decides the answer it reads that, which takes a millisecond.
// Everywhere else it asks the go command.
package locate

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
)

// Env holds the settings of the go command that decide what a build contains.
type Env struct {
	GOROOT, GOMODCACHE, GOWORK, GOFLAGS, GOOS, GOARCH, GOVERSION string
	CGO                                                          string `json:"CGO_ENABLED"`
}

// A Package is where one package is.
type Package struct {
	Path, Dir string
	// Module is "" in the standard library.
	Module string
	// Main is set in a module that the user works in.
	Main bool
	// Files lists the package's files if a build system other than the go command chose them.
	Files []string
	// NamedFiles lists the files that a pattern named one by one.
	NamedFiles []string
	// Resolver finds the package's imports.
	Resolver *Resolver
}

// A Finder finds packages as the go command would from one working folder.
type Finder struct {
	Env Env
	dir string
	// overlay maps a file to the one that stands in for it, or to "" if it is deleted.
	overlay map[string]string

	mu        sync.Mutex
	resolvers map[string]*Resolver
}

// New returns a Finder for an absolute working folder.
func New(dir string) (*Finder, error) {
	cmd := exec.Command("go", "env", "-json", "GOROOT", "GOMODCACHE", "GOWORK", "GOFLAGS", "GOOS", "GOARCH", "GOVERSION", "CGO_ENABLED")
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("the go command is not on PATH, and it is needed to find packages")
	}
	if err != nil {
		return nil, fmt.Errorf("go env: %w: %s", err, bytes.TrimSpace(stderr.Bytes()))
	}
	f := &Finder{dir: dir, resolvers: map[string]*Resolver{}}
	if err := json.Unmarshal(out, &f.Env); err != nil {
		return nil, fmt.Errorf("go env: %w", err)
	}
	return f, f.readOverlay()
}

// flag returns the value of a flag in GOFLAGS, or "".
func (f *Finder) flag(name string) (value string) {
	for word := range strings.FieldsSeq(f.Env.GOFLAGS) {
		if v, ok := strings.CutPrefix(strings.TrimLeft(strings.Trim(word, `'"`), "-"), name+"="); ok {
			value = v
		}
	}
	return value
}

func (f *Finder) abs(path string) string { return Abs(f.dir, path) }

// Resolver returns the resolver of the module that holds a folder.
func (f *Finder) Resolver(dir string) (*Resolver, error) {
	root := ModuleRoot(dir)
	key := root
	if root == "" {
		key = dir
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if r := f.resolvers[key]; r != nil {
		return r, nil
	}
	r, err := newResolver(f, key, root != "")
	if err == nil {
		f.resolvers[key] = r
	}
	return r, err
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// IsDir reports whether a path leads to a directory.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
