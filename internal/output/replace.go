package output

import (
	"os"
	"path/filepath"
)

// Replace writes files below a folder as Write does. It then deletes the stale ones, and the folders that this leaves empty.
func Replace(dir string, files []File, stale []string) error {
	if err := Write(files); err != nil {
		return err
	}
	for _, path := range stale {
		if err := os.Remove(path); err != nil {
			return err
		}
		for parent := filepath.Dir(path); parent != dir && os.Remove(parent) == nil; {
			parent = filepath.Dir(parent)
		}
	}
	return nil
}
