package output

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"
)

// A Difference is a file that Write would change.
type Difference struct {
	File
	// Old is what the file holds now, unless it is Missing.
	Old     []byte
	Missing bool
}

// Check returns the files that Write would change, and changes nothing.
func Check(files []File) ([]Difference, error) {
	var differences []Difference
	for _, f := range lastOfEach(files) {
		old, _, err := current(f.Path)
		switch {
		case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR):
			differences = append(differences, Difference{File: f, Missing: true})
		case err != nil:
			return nil, fmt.Errorf("cannot read %s: %w", f.Path, cause(err))
		case !bytes.Equal(old, f.Data):
			differences = append(differences, Difference{File: f, Old: old})
		}
	}
	return differences, nil
}

// Diff returns the unified diff that brings the file up to date, under the name that the user knows.
func (d Difference) Diff(name string) string {
	if d.Missing {
		return Diff("/dev/null", name, nil, d.Data)
	}
	return Diff(name, name, d.Old, d.Data)
}

// current returns the content and the permissions of a file. It does not open a pipe or a device, which may block.
func current(path string) ([]byte, fs.FileMode, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, 0, err
	}
	if !info.Mode().IsRegular() {
		return nil, 0, errors.New("it is not a regular file")
	}
	data, err := os.ReadFile(path)
	return data, info.Mode().Perm(), err
}
