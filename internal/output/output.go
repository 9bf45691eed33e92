// Package output is the one place where crdwright writes files.
package output

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"slices"

	"github.com/crdwright/crdwright/internal/parallel"
)

// A File is content for an absolute path.
type File struct {
	Path string
	Data []byte
}

// A change is a file whose new content is on disk, ready to take its place.
type change struct {
	// temp holds the new content until it is renamed to path.
	path, temp string
	// old is the content that is replaced, if existed is set.
	old     []byte
	existed bool
	mode    fs.FileMode
	err     error
}

// Write writes all files or none. It replaces each in one step, and does not
// touch one that already has its content. Of two files with one path the last counts.
// A signal that asks the process to stop makes it fail, and leave all as it was.
func Write(files []File) (err error) {
	files = lastOfEach(files)
	writing.RLock()
	defer writing.RUnlock()
	stop := make(chan os.Signal, 1)
	notifyOfStop(stop)
	defer signal.Stop(stop)
	var made, dirs []string
	var changes []*change
	defer func() {
		for _, c := range changes {
			if c.temp != "" {
				_ = os.Remove(c.temp)
			}
		}
		for i := len(made) - 1; i >= 0 && err != nil; i-- {
			_ = os.Remove(made[i])
		}
	}()
	for _, f := range files {
		dirs = append(dirs, filepath.Dir(f.Path))
	}
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(dirs))) {
		if made, err = makeFolder(dir, made); err != nil {
			return err
		}
		sweep(dir)
	}
	changes = slices.DeleteFunc(parallel.Map(files, prepare), func(c *change) bool { return c == nil })
	return commit(changes, stop)
}

func commit(changes []*change, stop chan os.Signal) error {
	for _, c := range changes {
		if c.err != nil {
			return failure(c.path, c.err)
		}
	}
	for i, c := range changes {
		if err := os.Rename(c.temp, c.path); err != nil {
			return errors.Join(failure(c.path, err), undo(changes[:i]))
		}
		c.temp = ""
	}
	// From here on a signal has its usual effect, so that none is lost.
	signal.Stop(stop)
	select {
	case s := <-stop:
		return errors.Join(fmt.Errorf("stopped by a signal (%v)", s), undo(changes))
	default:
		return nil
	}
}

func lastOfEach(files []File) []File {
	index := map[string]int{}
	var distinct []File
	for _, f := range files {
		if i, ok := index[f.Path]; ok {
			distinct[i] = f
		} else {
			index[f.Path], distinct = len(distinct), append(distinct, f)
		}
	}
	return distinct
}

// failure names the file that the user knows, not the temporary one.
func failure(path string, err error) error {
	return fmt.Errorf("cannot write %s: %w", path, cause(err))
}

// cause returns an error of the os package without its operation and its paths.
func cause(err error) error { return cmp.Or(errors.Unwrap(err), err) }

// makeFolder is os.MkdirAll that appends the folders that it makes to made.
func makeFolder(dir string, made []string) ([]string, error) {
	if info, err := os.Stat(dir); err == nil && info.IsDir() || filepath.Dir(dir) == dir {
		return made, nil
	}
	made, err := makeFolder(filepath.Dir(dir), made)
	if err != nil {
		return made, err
	}
	if err := os.Mkdir(dir, 0o777); err != nil {
		// Another run may have made it just now.
		if info, statErr := os.Stat(dir); statErr == nil && info.IsDir() {
			return made, nil
		} else if statErr == nil {
			return made, fmt.Errorf("cannot write into %s: it is not a directory", dir)
		}
		return made, failure(dir, err)
	}
	return append(made, dir), nil
}

// prepare writes a file's new content to a temporary file. It returns nil if the file is up to date.
func prepare(f File) *change {
	c := &change{path: f.Path, mode: 0o666}
	// A link stays a link.
	if target, err := filepath.EvalSymlinks(f.Path); err == nil {
		c.path = target
	}
	switch old, mode, err := current(c.path); {
	case err == nil && bytes.Equal(old, f.Data):
		return nil
	case err == nil:
		c.old, c.mode, c.existed = old, mode, true
	case !errors.Is(err, fs.ErrNotExist):
		c.err = err
		return c
	}
	c.temp, c.err = writeTemp(c.path, f.Data, c.mode, c.existed)
	return c
}

func undo(done []*change) error {
	var errs []error
	for _, c := range done {
		if !c.existed {
			errs = append(errs, os.Remove(c.path))
		} else if temp, err := writeTemp(c.path, c.old, c.mode, true); err != nil {
			errs = append(errs, err)
		} else {
			errs = append(errs, os.Rename(temp, c.path))
		}
	}
	return errors.Join(errs...)
}
