package locate

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func (f *Finder) readOverlay() error {
	name := f.flag("overlay")
	if name == "" {
		return nil
	}
	var overlay struct{ Replace map[string]string }
	data, err := os.ReadFile(f.abs(name))
	if err == nil {
		err = json.Unmarshal(data, &overlay)
	}
	if err != nil {
		return fmt.Errorf("the -overlay file in GOFLAGS: %w", err)
	}
	f.overlay = map[string]string{}
	for path, with := range overlay.Replace {
		if with != "" {
			with = f.abs(with)
		}
		f.overlay[f.abs(path)] = with
	}
	return nil
}

// GoFiles returns the sorted paths of a folder's Go files, without tests, whatever their build constraints.
func (f *Finder) GoFiles(dir string) []string {
	// A folder that cannot be read holds no package, as for the go command.
	entries, _ := os.ReadDir(dir)
	return f.goFiles(dir, entries)
}

func (f *Finder) goFiles(dir string, entries []os.DirEntry) []string {
	var paths []string
	for _, e := range entries {
		if !isSource(e.Name()) {
			continue
		}
		path := filepath.Join(dir, e.Name())
		if _, replaced := f.overlay[path]; !replaced && (e.Type().IsRegular() || isFile(path)) {
			paths = append(paths, path)
		}
	}
	for path, with := range f.overlay {
		if with != "" && filepath.Dir(path) == dir && isSource(filepath.Base(path)) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

func isSource(name string) bool {
	return strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") && name[0] != '.' && name[0] != '_'
}

// ReadFile reads a file, or the one that -overlay puts in its place.
func (f *Finder) ReadFile(path string) ([]byte, error) {
	if with := f.overlay[path]; with != "" {
		path = with
	}
	return os.ReadFile(path)
}
