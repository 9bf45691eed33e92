package manifest

import (
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/locate"
)

// StdinName is the file name in the positions of what "-" gave.
const StdinName = "<stdin>"

// ReadPaths returns the documents of the files that Files finds at each path, and of stdin for "-".
// Relative paths start at dir, and positions name a file as the path does.
func ReadPaths(dir string, paths []string, stdin io.Reader, o Options) Stream {
	return func(yield func(*Document, *diag.Diagnostic) bool) {
		all := func(documents Stream) bool {
			for d, problem := range documents {
				if !yield(d, problem) {
					return false
				}
			}
			return true
		}
		for _, path := range paths {
			if path == "-" && stdin != nil {
				if !all(Read(StdinName, stdin, o)) {
					return
				}
				continue
			}
			for file, problem := range Files(dir, path, o, nil) {
				if problem != nil && !yield(nil, problem) || problem == nil && !all(ReadFile(dir, file, o)) {
					return
				}
			}
		}
	}
}

// ReadFile returns the documents of one file.
func ReadFile(dir, path string, o Options) Stream {
	return func(yield func(*Document, *diag.Diagnostic) bool) {
		file, err := os.Open(locate.Abs(dir, path))
		if err != nil {
			yield(nil, Unreadable(path, err))
			return
		}
		defer file.Close()
		Read(path, file, o)(yield)
	}
}

// Unreadable returns the diagnostic for a file or a folder that cannot be read.
func Unreadable(path string, err error) *diag.Diagnostic {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	d := diag.Errorf(diag.Range{}, NameRead, "cannot read %s: %v", path, err)
	if strings.Contains(path, "://") {
		d = d.WithHint("crdwright fetches nothing; pipe the text in, and name - in place of the file")
	}
	return &d
}

// Files yields a path that is a file, or else the .yaml, .yml and .json files in and below it, except hidden ones.
// It follows links, and enters each folder once. If enter is not nil, it may refuse a folder.
func Files(dir, path string, o Options, enter func(folder string) bool) iter.Seq2[string, *diag.Diagnostic] {
	return func(yield func(string, *diag.Diagnostic) bool) {
		w := walker{dir: dir, compressed: o.Compressed, enter: enter, yield: yield, entered: map[string]bool{}}
		// A pipe is read only if it is named, as in <(helm template .).
		switch info, err := os.Stat(locate.Abs(dir, path)); {
		case err != nil:
			yield(path, Unreadable(path, err))
		case info.IsDir():
			w.folder(path)
		default:
			yield(path, nil)
		}
	}
}

type walker struct {
	dir        string
	compressed bool
	enter      func(string) bool
	yield      func(string, *diag.Diagnostic) bool
	// entered holds folders by their paths without links.
	entered map[string]bool
}

// folder reports whether to go on.
func (w *walker) folder(path string) bool {
	resolved, err := filepath.EvalSymlinks(locate.Abs(w.dir, path))
	if err != nil {
		return w.yield(path, Unreadable(path, err))
	}
	if w.entered[resolved] || w.enter != nil && !w.enter(path) {
		return true
	}
	w.entered[resolved] = true
	entries, err := os.ReadDir(resolved)
	for _, e := range entries {
		if e.Name()[0] != '.' && !w.entry(filepath.Join(path, e.Name()), filepath.Join(resolved, e.Name()), e.Type()) {
			return false
		}
	}
	return err == nil || w.yield(path, Unreadable(path, err))
}

func (w *walker) entry(path, full string, mode fs.FileMode) bool {
	if mode&fs.ModeSymlink != 0 {
		info, err := os.Stat(full)
		if err != nil {
			return !w.isManifest(path) || w.yield(path, Unreadable(path, err))
		}
		mode = info.Mode()
	}
	if mode.IsDir() {
		return w.folder(path)
	}
	return !mode.IsRegular() || !w.isManifest(path) || w.yield(path, nil)
}

func (w *walker) isManifest(path string) bool {
	name := strings.ToLower(path)
	if w.compressed {
		name = strings.TrimSuffix(name, ".gz")
	}
	return slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(name))
}
