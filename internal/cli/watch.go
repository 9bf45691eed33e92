package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/project/config"
	"github.com/crdwright/crdwright/internal/project/watch"
)

// keepWatching runs the entries, and again after each change to their sources. It returns only if it is stopped, or cannot watch.
func (r *generateRun) keepWatching() int {
	file := cmp.Or(r.namedConfig(), config.Find(r.Dir))
	if file == "" {
		code, _ := r.once()
		return code
	}
	fail := func(err error) int {
		r.print(diag.Errorf(diag.Range{}, "read", "cannot watch the project: %v", err))
		return exitTrouble
	}
	// It starts before the first run, so that no save is missed.
	w, err := watch.New(cmp.Or(locate.ModuleRoot(filepath.Dir(file)), filepath.Dir(file)))
	if err != nil {
		return fail(err)
	}
	defer w.Close()
	for {
		run := *r
		run.session = r.fresh()
		r.progress.start()
		_, files := run.once()
		r.progress.stop()
		run.close()
		written, named := map[string]bool{}, append(run.config.NamedFiles(run.entries), file)
		for _, f := range files {
			written[f.Path] = true
		}
		changed, err := w.Next(r.Stop, func(path string) bool {
			isNamed := slices.ContainsFunc(named, func(name string) bool { return path == name || filepath.Dir(path) == name })
			return !written[path] && (isNamed || watch.IsGoSource(path))
		})
		if err != nil {
			return fail(err)
		} else if changed == "" {
			return 0
		}
		fmt.Fprintf(r.Stderr, "crdwright: %s has changed\n", diag.Printable(r.printer(nil).Path(changed)))
	}
}
