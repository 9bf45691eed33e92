package output

import (
	"os"
	"path/filepath"
)

// Replace writes files below a folder as Write does, and then removes the stale ones.
func Replace(dir string, files []File, stale []string) error {
	if err := Write(files); err != nil {
		return err
	}
	for _, path := range stale {
		if err := Remove(dir, path); err != nil {
			return err
		}
	}
	return nil
}

// Remove deletes a file, and the folders below dir that this leaves empty.
func Remove(dir, path string) error {
	if err := os.Remove(path); err != nil {
		return err
	}
	for parent := filepath.Dir(path); parent != dir && os.Remove(parent) == nil; {
		parent = filepath.Dir(parent)
	}
	return nil
}
