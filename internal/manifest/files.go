package manifest

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/locate"
)

// StdinName is the file name in the positions of what "-" gave.
const StdinName = "<stdin>"

// ReadPaths returns the documents of files, of the .yaml, .yml and .json files in and below folders, and
// of stdin for "-". Relative paths start at dir, and positions name a file as the path does.
func ReadPaths(dir string, paths []string, stdin io.Reader, o Options) Stream {
	return func(yield func(*Document, *diag.Diagnostic) bool) {
		w := walker{dir: dir, options: o, yield: yield}
		for _, path := range paths {
			if path == "-" && stdin != nil {
				w.stream(StdinName, stdin)
			} else {
				w.visit(path, true)
			}
		}
	}
}

type walker struct {
	dir     string
	options Options
	yield   func(*Document, *diag.Diagnostic) bool
	stopped bool
}

func (w *walker) stream(name string, from io.Reader) {
	if w.stopped {
		return
	}
	for d, problem := range Read(name, from, w.options) {
		if w.stopped = !w.yield(d, problem); w.stopped {
			return
		}
	}
}

func (w *walker) visit(path string, named bool) {
	err := w.open(path, named)
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	if err != nil && !w.stopped {
		d := diag.Errorf(diag.Range{}, NameRead, "cannot read %s: %v", path, err)
		if strings.Contains(path, "://") {
			d = d.WithHint("crdwright fetches nothing; pipe the text in, and name - in place of the file")
		}
		w.stopped = !w.yield(nil, &d)
	}
}

func (w *walker) open(path string, named bool) error {
	full := locate.Abs(w.dir, path)
	info, err := os.Stat(full)
	if err != nil || w.stopped {
		return err
	}
	if info.IsDir() {
		entries, err := os.ReadDir(full)
		for _, e := range entries {
			name := strings.ToLower(e.Name())
			if w.options.Compressed {
				name = strings.TrimSuffix(name, ".gz")
			}
			isManifest := slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(name))
			if e.Name()[0] != '.' && (e.IsDir() || isManifest) {
				w.visit(filepath.Join(path, e.Name()), false)
			}
		}
		return err
	}
	// A pipe is read only if it is named, as in <(helm template .).
	if !named && !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(full)
	if err != nil {
		return err
	}
	w.stream(path, file)
	return file.Close()
}
