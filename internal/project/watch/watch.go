// Package watch waits for changes to the files of a project.
package watch

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/crdwright/crdwright/internal/golang/locate"
)

// pause is how long the files must rest. An editor saves in several steps, and git switches many files.
const pause = 50 * time.Millisecond

// A Watcher notes the changes in the project's own folders, from its start on.
type Watcher struct {
	*fsnotify.Watcher
	// sources holds the folders that have had Go source.
	sources map[string]bool
}

// New watches a folder and those below it. The Watcher must be closed.
func New(dir string) (*Watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	w := &Watcher{events, map[string]bool{}}
	if _, err := w.addAll(dir); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

// addAll watches the folders at and below a path, and returns their files.
func (w *Watcher) addAll(path string) (files []string, err error) {
	for path, e := range locate.OwnFiles(path) {
		if !e.IsDir() {
			files = append(files, path)
			w.sources[filepath.Dir(path)] = w.sources[filepath.Dir(path)] || IsGoSource(path)
		} else if failure := w.Add(path); failure != nil && !errors.Is(failure, fs.ErrNotExist) && !errors.Is(failure, fs.ErrPermission) {
			return nil, failure
		}
	}
	return files, nil
}

// IsGoSource reports whether a file bears on the types of a module.
func IsGoSource(path string) bool {
	name := filepath.Base(path)
	return name == "go.mod" || name == "go.work" || strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") && name[0] != '.'
}

// Next waits until a file that matters has changed and all have come to rest, and returns the first. It returns "" once stop is closed.
func (w *Watcher) Next(stop <-chan struct{}, matters func(path string) bool) (changed string, err error) {
	var rested <-chan time.Time
	for {
		select {
		case <-stop:
			return "", nil
		case <-rested:
			return changed, nil
		case err := <-w.Errors:
			if !errors.Is(err, fsnotify.ErrEventOverflow) {
				return "", err
			}
			// Any file may have changed.
			changed, rested = w.WatchList()[0], time.After(pause)
		case e := <-w.Events:
			paths := []string{e.Name}
			if e.Has(fsnotify.Create) && locate.IsOwnName(filepath.Base(e.Name)) {
				// A new folder may be filled before it is watched.
				if paths, err = w.addAll(e.Name); err != nil {
					return "", err
				}
			}
			if i := slices.IndexFunc(paths, matters); i >= 0 && e.Op != fsnotify.Chmod {
				changed, rested = cmp.Or(changed, paths[i]), time.After(pause)
			} else if e.Has(fsnotify.Rename) && w.sources[e.Name] {
				changed, rested = cmp.Or(changed, e.Name), time.After(pause)
			}
		}
	}
}
