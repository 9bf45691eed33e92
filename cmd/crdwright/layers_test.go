package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/mod/modfile"
)

const (
	root       = "../.."
	modulePath = "github.com/crdwright/crdwright"
)

// layers lists the packages from the bottom up. Each imports only those of earlier
// layers. A package below a listed one, unless it is listed itself, counts as part of it.
var layers = [][]string{
	{"collector", "diag", "jsonval", "parallel", "testmod"},
	{"yamlout", "gowrite", "jsonschema", "output", "sarif"},
	{"locate", "marker", "manifest"},
	{"model", "ranges"},
	{"load", "config"},
	{"schema"},
	{"kube"},
	{"gen"},
	{"gen/crd", "gen/deepcopy", "gen/rbac", "gen/webhook"},
	{"gen/applyconfig", "gen/schemapatch", "openapi", "validate"},
	{"gen/rust", "lint", "verify"},
	{"cli"},
	{"golangci"},
	{"cmd"},
}

// layerOf returns the listed package that a folder belongs to and its layer, or -1.
func layerOf(dir string) (unit string, layer int) {
	for unit = strings.TrimPrefix(dir, "internal/"); unit != "."; unit = path.Dir(unit) {
		if layer = slices.IndexFunc(layers, func(l []string) bool { return slices.Contains(l, unit) }); layer >= 0 {
			return unit, layer
		}
	}
	return "", -1
}

func TestLayers(t *testing.T) {
	imports := productImports(t)
	if len(imports["internal/cli/cli.go"]) == 0 {
		t.Fatal("the product's files were not found")
	}
	for file, paths := range imports {
		unit, layer := layerOf(path.Dir(file))
		if layer < 0 {
			t.Errorf("%s is in no layer; add its package to the table", file)
			continue
		}
		for _, imported := range paths {
			if strings.HasPrefix(imported, "k8s.io/") && unit != "kube" {
				t.Errorf("%s imports %s, which only internal/kube may", file, imported)
			}
			dir, own := strings.CutPrefix(imported, modulePath+"/")
			if other, below := layerOf(dir); own && other != unit && (below >= layer || other == "testmod" && !strings.HasSuffix(path.Dir(file), "test")) {
				t.Errorf("%s imports %s, which is not in an earlier layer of the product", file, dir)
			}
		}
	}
}

// productImports returns the imports of each Go file of the module, tests aside.
func productImports(t *testing.T) map[string][]string {
	imports := map[string][]string{}
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, e fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if e.IsDir() {
			_, noModule := os.Stat(filepath.Join(root, name, "go.mod"))
			if noModule == nil || name == "examples" || e.Name() == "testdata" || e.Name()[0] == '.' {
				return fs.SkipDir
			}
		}
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(root, name), nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		imports[name] = nil
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			imports[name] = append(imports[name], imported)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return imports
}

// A replace directive would break "go install", and the peers are only test oracles.
func TestModuleHasNoPeerAndNoReplace(t *testing.T) {
	data, err := os.ReadFile(filepath.Join(root, "go.mod"))
	if err != nil {
		t.Fatal(err)
	}
	mod, err := modfile.Parse("go.mod", data, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range mod.Replace {
		t.Errorf("go.mod replaces %s", r.Old.Path)
	}
	for _, r := range mod.Require {
		if r.Mod.Path == "sigs.k8s.io/controller-tools" || r.Mod.Path == "sigs.k8s.io/kube-api-linter" {
			t.Errorf("go.mod requires %s", r.Mod.Path)
		}
	}
}
