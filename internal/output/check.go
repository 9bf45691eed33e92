package output

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/parallel"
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
	type result struct {
		differences []Difference
		err         error
	}
	var all result
	for _, r := range parallel.Map(lastOfEach(files), func(f File) (r result) {
		switch old, _, err := current(f.Path); {
		case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR):
			r.differences = []Difference{{File: f, Missing: true}}
		case err != nil:
			r.err = fmt.Errorf("cannot read %s: %w", f.Path, cause(err))
		case !bytes.Equal(old, f.Data):
			r.differences = []Difference{{File: f, Old: old}}
		}
		return r
	}) {
		all = result{append(all.differences, r.differences...), cmp.Or(all.err, r.err)}
	}
	return all.differences, all.err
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

// Outdated is what --check does in place of writing. It prints a diff of the files that differ, and returns an error for each.
// fix says how to write them.
func Outdated(diffTo io.Writer, differences []Difference, p diag.Printer, fix string) (ds []diag.Diagnostic) {
	var otherEnds []string
	for _, d := range differences {
		name, state := p.Path(d.Path), "out of date"
		if d.Missing {
			state = "missing"
		}
		if !d.Missing && bytes.Equal(withLF(d.Old), withLF(d.Data)) {
			otherEnds = append(otherEnds, name)
			continue
		}
		if diffTo != io.Discard {
			fmt.Fprint(diffTo, d.Diff(filepath.ToSlash(name)))
		}
		ds = append(ds, diag.Errorf(diag.Range{}, "outdated", "%s is %s", name, state))
	}
	if last := len(ds) - 1; last >= 0 {
		ds[last].Hint = fix
	}
	if len(otherEnds) > 0 {
		which := otherEnds[0]
		if len(otherEnds) > 1 {
			which += " and " + diag.Count(len(otherEnds)-1, "other file")
		}
		ds = append(ds, diag.Errorf(diag.Range{}, "outdated", "only the line ends differ in %s", which).
			WithHint("have git check the files out as they were written, with the line \"* text=auto eol=lf\" in .gitattributes"))
	}
	return ds
}

func withLF(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }

// StaleFile returns the warning for a file that an earlier run wrote, and this one does not.
func StaleFile(name string) diag.Diagnostic {
	return diag.Warnf(diag.Range{}, "stalefile", "%s is no longer generated", name).WithHint("delete it if its kind was renamed or removed")
}

// WriteDifferences is Write for the files that Check has found to differ.
func WriteDifferences(differences []Difference) error {
	var files []File
	for _, d := range differences {
		files = append(files, d.File)
	}
	return Write(files)
}
