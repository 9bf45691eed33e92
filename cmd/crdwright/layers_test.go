package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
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
	{"analysis/prove/automaton", "api/knowntype", "diag", "encoding/jsonval", "gctune", "gen/naming", "gen/regex", "golang/locate", "kube/celrule", "parallel", "project/ignore", "project/program", "testmod"},
	{"api/schema", "encoding/manifest", "encoding/yamlout", "gen/gowrite", "golang/outline", "output", "project/checkout", "project/watch"},
	{"golang/marker", "diag/report", "project/chart", "project/kustomize"},
	{"golang/model", "kube/ranges", "project/config"},
	{"api", "diag/accept", "golang/load"},
	{"api/fromfile", "api/fromgo/derive", "api/released", "kube"},
	{"analysis/example", "analysis/prove/logic", "api/fromgo", "kube/builtin"},
	{"analysis/prove", "project"},
	{"project/input"},
	{"analysis/compare", "gen"},
	{"check/crd", "gen/companion", "output/folder"},
	{"check/diff", "check/validate", "gen/applyconfig", "gen/crd", "gen/deepcopy", "gen/docs", "gen/jsonschema", "gen/openapi"},
	{"gen/defaulter", "gen/definitions", "gen/register"},
	{"gen/client", "gen/conversion", "gen/rbac", "gen/rust", "gen/schemapatch", "gen/webhook", "output/helm", "check/verify"},
	{"check/lint", "output/plan"},
	{"check/suite", "output/adopt"},
	{"cli"},
	{"golangci"},
	{"cmd"},
}

// reserved lists the only packages that may import a path, or any below it.
var reserved = map[string][]string{
	modulePath + "/internal/api/fromgo/derive": {"api/fromgo"},
	"k8s.io":                   {"kube", "kube/celrule"},
	"github.com/google/cel-go": {"kube/celrule", "kube"},
	"github.com/spf13":         {"cli"},
	// config and schemapatch take their YAML nodes from manifest.
	"go.yaml.in":           {"encoding/manifest", "project/config", "gen/schemapatch", "encoding/yamlout"},
	"sigs.k8s.io/yaml":     nil,
	"github.com/pelletier": {"project/config"},
	"github.com/fluxcd":    {"check/validate"},
	"github.com/fsnotify":  {"project/watch"},
	"github.com/yuin":      {"gen/docs"},
	"compress/gzip":        {"encoding/manifest", "output/helm", "project/chart"},
}

// reservedNames lists the only packages that may use a name. Between them they make sure that a schema is
// built in one place, that only a project loads packages, and that no command reads a CRD on its own.
var reservedNames = map[string][]string{
	"fromgo.Build":    {"project"},
	"load.Roots":      {"project"},
	"load.Reload":     {"project"},
	"project.Load":    {"project/input", "check/lint/ruletest"},
	"yaml.NewDecoder": {"encoding/manifest"},
	"yaml.Unmarshal":  {"encoding/manifest"},
}

// layerOf returns the listed package that a folder belongs to and its layer, or -1.
func layerOf(dir string) (unit string, layer int) {
	for unit = strings.TrimPrefix(dir, "internal/"); unit != "."; unit = path.Dir(unit) {
		layer = slices.IndexFunc(layers, func(l []string) bool { return slices.Contains(l, unit) })
		if layer >= 0 {
			return unit, layer
		}
	}
	return "", -1
}

func TestLayers(t *testing.T) {
	for file, tree := range productFiles(t) {
		unit, layer := layerOf(path.Dir(file))
		if layer < 0 {
			t.Errorf("%s is in no layer; add its package to the table", file)
			continue
		}
		for _, spec := range tree.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			for prefix, owners := range reserved {
				if strings.HasPrefix(imported+"/", prefix+"/") && !slices.Contains(owners, unit) {
					t.Errorf("%s imports %s, which is reserved for %v", file, imported, owners)
				}
			}
			dir, own := strings.CutPrefix(imported, modulePath+"/")
			if other, below := layerOf(dir); own && other != unit && (below >= layer || other == "testmod" && !strings.HasSuffix(path.Dir(file), "test")) {
				t.Errorf("%s imports %s, which is not in an earlier layer of the product", file, dir)
			}
		}
	}
}

func TestSchemasAreBuiltInOnePlace(t *testing.T) {
	used := map[string]bool{}
	for file, tree := range productFiles(t) {
		pkg := strings.TrimPrefix(path.Dir(file), "internal/")
		for n := range ast.Preorder(tree) {
			switch n := n.(type) {
			case *ast.SelectorExpr:
				name := types.ExprString(n)
				if owners, ok := reservedNames[name]; ok && !slices.Contains(owners, pkg) {
					t.Errorf("%s uses %s, which is reserved for %v", file, name, owners)
				}
				used[name] = true
			case *ast.CompositeLit:
				// An empty node only stands for a missing one. verify tries out the markers that it suggests, diff takes constraints apart,
				// and the writers of OpenAPI and JSON Schema respell copies.
				makes := len(n.Elts) > 0 && slices.Contains([]string{"schema.Node", "api.API"}, types.ExprString(n.Type))
				if makes && !strings.HasPrefix(pkg, "api/from") && file != "internal/check/verify/remedy.go" && !slices.Contains([]string{"analysis/prove", "gen/openapi", "gen/jsonschema"}, pkg) {
					t.Errorf("%s builds a %s, which only api/fromgo and api/fromfile may", file, types.ExprString(n.Type))
				}
			case *ast.BasicLit:
				if n.Value == `"openAPIV3Schema"` && !slices.Contains([]string{"api", "api/fromfile", "kube", "gen/schemapatch", "gen/rust"}, pkg) {
					t.Errorf("%s looks into a CRD, which is for api/fromfile to read", file)
				}
			}
		}
	}
	if !used["fromgo.Build"] || !used["load.Roots"] {
		t.Error("the reserved names are out of date")
	}
}

// Each package keeps what --compat changes in its dialect.go. The others here only pass the setting on.
func TestCompatStandsInDialects(t *testing.T) {
	for file, tree := range productFiles(t) {
		if path.Base(file) == "dialect.go" || slices.Contains([]string{"internal/project/project.go", "internal/api/fromgo/fromgo.go", "internal/cli/session.go", "internal/output/adopt/crds.go", "internal/output/adopt/print.go"}, file) {
			continue
		}
		for n := range ast.Preorder(tree) {
			if s, ok := n.(*ast.SelectorExpr); ok && s.Sel.Name == "Compat" {
				t.Errorf("%s tests %s; give the package's dialect a method or a field for that", file, types.ExprString(s))
			}
		}
	}
}

// productFiles parses each Go file of the module, tests aside.
func productFiles(t *testing.T) map[string]*ast.File {
	files := map[string]*ast.File{}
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
		files[name], err = parser.ParseFile(token.NewFileSet(), filepath.Join(root, name), nil, parser.SkipObjectResolution)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	if files["internal/cli/cli.go"] == nil {
		t.Fatal("the product's files were not found")
	}
	return files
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
