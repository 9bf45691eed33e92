package report

import (
	"cmp"
	"path/filepath"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
	"github.com/crdwright/crdwright/internal/golang/locate"
)

// A repository names files from the root of a git work tree, where a code host looks for them.
type repository struct {
	// dir is the working folder as the user gave it, and realDir is the same without links.
	dir, realDir, root string
}

// newRepository takes the working folder for the root if that is in no work tree.
func newRepository(dir string) repository {
	realDir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		realDir = dir
	}
	return repository{dir, realDir, cmp.Or(locate.RepositoryRoot(realDir), realDir)}
}

// path returns a file's path with slashes. It stays absolute for a file outside the repository, such as one in the module cache.
func (r repository) path(file string) string {
	if file == manifest.StdinName {
		return file
	}
	if rel, err := filepath.Rel(r.dir, file); err == nil {
		file = rel
	}
	return filepath.ToSlash(diag.Printer{Dir: r.root}.Path(locate.Abs(r.realDir, file)))
}
