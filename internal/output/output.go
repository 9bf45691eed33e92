// Package output is the one place where crdwright writes files.
package output

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/crdwright/crdwright/internal/parallel"
)

// A File is content for an absolute path.
type File struct {
	Path string
	Data []byte
}

// A change is a file whose new content lies beside it, ready to take its place.
type change struct {
	path, temp string
	// old is the content that is replaced, if existed is set.
	old     []byte
	existed bool
	mode    fs.FileMode
	err     error
}

// Write writes all files or none. It replaces each by renaming, and does not
// touch one that already has its content. Of two files with one path the last counts.
func Write(files []File) (err error) {
	files = lastOfEach(files)
	var made []string
	var changes []*change
	defer func() {
		if err != nil {
			discard(changes, made)
		}
	}()
	for _, f := range files {
		if made, err = makeFolder(filepath.Dir(f.Path), made); err != nil {
			return err
		}
	}
	changes = slices.DeleteFunc(parallel.Map(files, prepare), func(c *change) bool { return c == nil })
	for _, c := range changes {
		if c.err != nil {
			return failure(c.path, c.err)
		}
	}
	for i, c := range changes {
		if err := os.Rename(c.temp, c.path); err != nil {
			return errors.Join(failure(c.path, err), undo(changes[:i]))
		}
	}
	return nil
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
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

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
			return made, fmt.Errorf("cannot write into %s: it is not a folder", dir)
		}
		return made, failure(dir, err)
	}
	return append(made, dir), nil
}

// prepare writes a file's new content beside it. It returns nil if the file is up to date.
func prepare(f File) *change {
	c := &change{path: f.Path, mode: 0o666}
	// A link stays a link.
	if target, err := filepath.EvalSymlinks(f.Path); err == nil {
		c.path = target
	}
	if info, err := os.Stat(c.path); err == nil {
		if !info.Mode().IsRegular() {
			c.err = errors.New("it is not a regular file")
			return c
		}
		c.existed, c.mode = true, info.Mode().Perm()
		if c.old, c.err = os.ReadFile(c.path); c.err != nil {
			return c
		}
		if bytes.Equal(c.old, f.Data) {
			return nil
		}
	}
	c.err = c.stage(f.Data)
	return c
}

func (c *change) stage(data []byte) error {
	// The go command and kustomize pass over a name that starts with a dot and ends in .tmp.
	c.temp = filepath.Join(filepath.Dir(c.path), ".crdwright-"+rand.Text()[:10]+".tmp")
	if err := os.WriteFile(c.temp, data, c.mode); err != nil || !c.existed {
		return err
	}
	return os.Chmod(c.temp, c.mode)
}

func undo(done []*change) error {
	var errs []error
	for _, c := range done {
		if !c.existed {
			errs = append(errs, os.Remove(c.path))
		} else if err := c.stage(c.old); err != nil {
			errs = append(errs, err)
		} else {
			errs = append(errs, os.Rename(c.temp, c.path))
		}
	}
	return errors.Join(errs...)
}

func discard(changes []*change, made []string) {
	for _, c := range changes {
		if c.temp != "" {
			_ = os.Remove(c.temp)
		}
	}
	for _, dir := range slices.Backward(made) {
		_ = os.Remove(dir)
	}
}
