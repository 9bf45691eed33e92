package client

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"
	gomodule "golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/locate"
)

// A release is the minor version of client-go.
type release int

// The releases that changed the generated API.
const (
	oldest          release = 34
	watchLists      release = 35
	informerOptions release = 36
	typedInformers  release = 37
	shards          release = 38
	newest                  = shards
)

// A module is what go.mod says about the output directory.
type module struct {
	// dir is the absolute directory, and path is its import path.
	dir, path string
	clientGo  release
}

func findModule(dir string, diags *diag.List) module {
	importPath, ok := locate.ImportPath(dir)
	if !ok {
		diags.Add(diag.Errorf(diag.Range{}, "client", "%s is in no Go module, so the clients would have no import path", dir).
			WithHint("send them to a directory below a go.mod"))
		return module{}
	}
	source := &diag.Source{Path: filepath.Join(locate.ModuleRoot(dir), "go.mod")}
	file, err := readModFile(source)
	if err != nil {
		diags.Add(diag.Errorf(diag.Range{}, "client", "%v", err))
		return module{}
	}
	m := module{dir: dir, path: importPath}
	if err := gomodule.CheckImportPath(m.path); err != nil {
		diags.Add(diag.Errorf(diag.Range{}, "client", "the clients could not be imported: %v", err).WithHint("send them to another directory"))
	}
	version, at := selected(file, source, "k8s.io/client-go")
	minor, _ := strconv.Atoi(strings.TrimPrefix(semver.MajorMinor(version), "v0."))
	m.clientGo = release(minor)
	switch {
	case version == "":
		matching, at := selected(file, source, "k8s.io/apimachinery")
		diags.Add(diag.Errorf(at, "client", "go.mod does not require k8s.io/client-go, whose version decides the API of the clients").
			WithHint("run go get k8s.io/client-go%s", strings.TrimSuffix("@"+matching, "@")))
	case m.clientGo < oldest || m.clientGo > newest:
		diags.Add(diag.Errorf(at, "client", "clients cannot be written for k8s.io/client-go %s", version).
			WithHint("require a version from v0.%d to v0.%d", oldest, newest))
	}
	return m
}

func readModFile(source *diag.Source) (*modfile.File, error) {
	text, err := os.ReadFile(source.Path)
	if err != nil {
		return nil, err
	}
	source.Text = []byte(strings.TrimPrefix(string(text), "\uFEFF"))
	if file, err := modfile.Parse(source.Path, source.Text, nil); err == nil {
		return file, nil
	}
	// The file may have a directive of a newer Go.
	return modfile.ParseLax(source.Path, source.Text, nil)
}

// selected returns the version of a module that go.mod builds with, and the line that names it.
func selected(file *modfile.File, source *diag.Source, name string) (version string, at diag.Range) {
	rangeOf := func(line *modfile.Line) diag.Range {
		return diag.Range{Source: source, Start: line.Start.Byte, End: line.End.Byte}
	}
	for _, r := range file.Require {
		if r.Mod.Path == name {
			version, at = r.Mod.Version, rangeOf(r.Syntax)
		}
	}
	for _, r := range file.Replace {
		if version != "" && r.Old.Path == name && r.New.Path == name && (r.Old.Version == "" || r.Old.Version == version) {
			return r.New.Version, rangeOf(r.Syntax)
		}
	}
	return version, at
}
