package clients

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

// A checker type-checks generated packages from source, which is many times quicker than compiling them.
type checker struct {
	fset   *token.FileSet
	prefix string
	// files and checked are by the package's path after the prefix.
	files   map[string][]*ast.File
	checked map[string]*types.Package
	others  types.Importer
}

func (c *checker) Import(importPath string) (*types.Package, error) {
	name, isGenerated := strings.CutPrefix(importPath, c.prefix)
	if !isGenerated {
		return c.others.Import(importPath)
	}
	if c.checked[name] != nil {
		return c.checked[name], nil
	}
	p, err := (&types.Config{Importer: c}).Check(importPath, c.fset, c.files[name], nil)
	c.checked[name] = p
	return p, err
}

// typeCheck returns the packages below a module's pkg/client, by their directories. They must be free of errors.
func typeCheck(t *testing.T, dir string) map[string]*types.Package {
	t.Helper()
	packages, errs := typeCheckLoosely(t, dir)
	if len(errs) > 0 {
		t.Fatalf("the generated code does not compile: %v", errs)
	}
	return packages
}

func typeCheckLoosely(t *testing.T, dir string) (packages map[string]*types.Package, errs []error) {
	t.Helper()
	c := &checker{fset: token.NewFileSet(), prefix: harness.ClientPath(t, dir) + "/", files: map[string][]*ast.File{}, checked: map[string]*types.Package{}}
	imports := map[string]bool{}
	for name, text := range harness.ReadFiles(t, filepath.Join(dir, "pkg", "client")) {
		file, err := parser.ParseFile(c.fset, name, text, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		c.files[path.Dir(name)] = append(c.files[path.Dir(name)], file)
		for _, spec := range file.Imports {
			if imported, _ := strconv.Unquote(spec.Path.Value); !strings.HasPrefix(imported, c.prefix) {
				imports[imported] = true
			}
		}
	}
	exports := map[string]string{}
	list := harness.Go.In(dir, "list", "-mod=mod", "-export", "-f", "{{.ImportPath}} {{.Export}}").With(slices.Collect(maps.Keys(imports))...)
	for line := range strings.Lines(list.MustRun(t).Stdout) {
		imported, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		exports[imported] = file
	}
	c.others = importer.ForCompiler(c.fset, "gc", func(imported string) (io.ReadCloser, error) { return os.Open(exports[imported]) })
	for name := range c.files {
		if _, err := c.Import(c.prefix + name); err != nil {
			errs = append(errs, err)
		}
	}
	return c.checked, errs
}
