package output

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// The go command and kustomize pass over a name that starts with a dot and ends in .tmp.
const tempPrefix, tempSuffix = ".crdwright-", ".tmp"

// A draft is the new content of a file, on disk but not yet in its place.
type draft struct {
	// unnamed is a file that is in no folder, and that the system frees if the process dies.
	unnamed *os.File
	// temp is the draft's path, once it has one.
	temp string
}

func tempBeside(path string) string {
	return filepath.Join(filepath.Dir(path), tempPrefix+rand.Text()[:10]+tempSuffix)
}

// write stores the content for a path. The umask applies to mode unless exact is set.
func (d *draft) write(path string, data []byte, mode fs.FileMode, exact bool) (err error) {
	f := openUnnamed(filepath.Dir(path), mode)
	if d.unnamed = f; f == nil {
		temp := tempBeside(path)
		if f, err = os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode); err != nil {
			return err
		}
		d.temp = temp
		defer func() {
			if closeErr := f.Close(); err == nil {
				err = closeErr
			}
		}()
	}
	if _, err := f.Write(data); err != nil || !exact {
		return err
	}
	return f.Chmod(mode)
}

// name gives the draft a temporary name, if it has none, and so frees its file descriptor.
func (d *draft) name(path string) error {
	if d.unnamed == nil {
		return nil
	}
	temp := tempBeside(path)
	if err := link(d.unnamed, temp); err != nil {
		return err
	}
	f := d.unnamed
	d.unnamed, d.temp = nil, temp
	return f.Close()
}

// place puts the draft at a path, in one step as far as readers can see.
func (d *draft) place(path string) error {
	if d.unnamed != nil {
		// A link cannot replace a file, but a new one needs no temporary name at all.
		if err := link(d.unnamed, path); !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	if err := d.name(path); err != nil {
		return err
	}
	if err := os.Rename(d.temp, path); err != nil {
		return err
	}
	d.temp = ""
	return nil
}

// release frees whatever of the draft was not placed.
func (d *draft) release() {
	if d.unnamed != nil {
		_ = d.unnamed.Close()
	}
	if d.temp != "" {
		_ = os.Remove(d.temp)
	}
	*d = draft{}
}

// sweep removes the drafts that a killed run has left in a folder. A young one may be that of a run which still goes on.
func sweep(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if !strings.HasPrefix(e.Name(), tempPrefix) || !strings.HasSuffix(e.Name(), tempSuffix) {
			continue
		}
		if info, err := e.Info(); err == nil && time.Since(info.ModTime()) > time.Minute {
			_ = os.Remove(filepath.Join(dir, e.Name()))
		}
	}
}
