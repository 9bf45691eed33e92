package output

import (
	"crypto/rand"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// The go command and kustomize pass over a name that starts with a dot and ends in .tmp.
const tempPrefix, tempSuffix = ".crdwright-", ".tmp"

// writeTemp stores the new content of a file beside it, and returns the path from which a rename puts it in place.
// The umask applies to mode unless exact is set.
func writeTemp(path string, data []byte, mode fs.FileMode, exact bool) (temp string, err error) {
	temp = filepath.Join(filepath.Dir(path), tempPrefix+rand.Text()[:10]+tempSuffix)
	err = os.WriteFile(temp, data, mode)
	if err == nil && exact {
		err = os.Chmod(temp, mode)
	}
	if err != nil {
		_ = os.Remove(temp)
		return "", err
	}
	return temp, nil
}

// sweep removes the temporary files that a killed run has left in a folder. A young one may be that of a run which still goes on.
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
