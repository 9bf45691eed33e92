package deepcopy

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/project"
)

// Files returns what the generator would write without arguments, by path.
func Files(p *project.Project, diags *diag.List) map[string][]byte {
	files := map[string][]byte{}
	for _, f := range run(gen.Request{Project: p, Diags: diags}, &marker.Marker{Def: option}).Files {
		files[filepath.Join(f.Package.Dir, f.Name)] = f.Data
	}
	return files
}

// Folders returns those in and below dir that have generated deep copies.
func Folders(dir string) (folders []string) {
	// A folder that cannot be read holds no package.
	_ = filepath.WalkDir(dir, func(path string, e fs.DirEntry, err error) error {
		switch {
		case err != nil || path == dir:
		case e.IsDir() && (strings.HasPrefix(e.Name(), ".") || e.Name() == "vendor" || e.Name() == "testdata" || e.Name() == "node_modules"):
			return fs.SkipDir
		case e.Name() == fileName:
			folders = append(folders, filepath.Dir(path))
		}
		return nil
	})
	return folders
}

// Refresh returns the new text of each generated file that a change of the source outdates. Each keeps its header.
func Refresh(before, after *project.Project, diags *diag.List) map[string][]byte {
	old, fresh := Files(before, &diag.List{}), Files(after, &diag.List{})
	for path, text := range fresh {
		onDisk, err := os.ReadFile(path)
		header, _, isOurs := bytes.Cut(onDisk, []byte(gen.GeneratedBy))
		switch _, body, _ := bytes.Cut(text, []byte(gen.GeneratedBy)); {
		case err != nil || bytes.Equal(text, old[path]):
			delete(fresh, path)
		case !isOurs:
			delete(fresh, path)
			diags.Add(diag.Warnf(diag.Range{Source: &diag.Source{Path: path, Text: onDisk}}, "stalefile", "another tool wrote these deep copies, and they are now out of date").
				WithHint("run it again"))
		default:
			fresh[path] = bytes.Join([][]byte{header, body}, []byte(gen.GeneratedBy))
		}
	}
	return fresh
}
