package harness

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// An API is a real project's API, pinned by a module in testdata/corpus.
type API struct {
	Name string
	// HasFloats is set if its CRDs need crd:allowDangerousTypes=true.
	HasFloats bool
}

// Corpus returns the real APIs.
func Corpus() []API {
	return []API{
		{Name: "certmanager"},
		{Name: "clusterapi"},
		{Name: "gateway"},
		{Name: "katib", HasFloats: true},
		{Name: "kuberay", HasFloats: true},
		{Name: "prometheus"},
	}
}

// Large returns Config Connector, with 602 kinds in 210 packages. Only the tests of parity and speed use it.
func Large() API { return API{Name: "configconnector", HasFloats: true} }

// Dir returns the folder of the pinning module, in which tools run. The API's own source is in the module cache.
func (a API) Dir(t testing.TB) string {
	t.Helper()
	return Module(t, Root(t, "e2e", "testdata", "corpus", a.Name))
}

// Packages returns the import paths of the API.
func (a API) Packages(t testing.TB) []string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(a.Dir(t), "packages.txt"))
	must(t, err)
	return strings.Fields(string(data))
}

// Command returns the command that runs a tool on the API: the arguments, then a paths= for each package.
func (a API) Command(t testing.TB, tool Tool, args ...string) Command {
	t.Helper()
	c := tool.In(a.Dir(t), args...)
	for _, pkg := range a.Packages(t) {
		c = c.With("paths=" + pkg)
	}
	return c
}

// CRD returns the crd generator's option for this API, with more arguments such as "maxDescLen=0".
func (a API) CRD(args ...string) string {
	if a.HasFloats {
		args = append([]string{"allowDangerousTypes=true"}, args...)
	}
	return strings.TrimSuffix("crd:"+strings.Join(args, ","), ":")
}

// Module downloads what the packages of the module in dir import, and returns dir.
func Module(t testing.TB, dir string) string {
	t.Helper()
	once(t, dir, Go.In(dir, "list", "-deps", "./...").check)
	return dir
}

// TempModule writes files into a new module, example.test/m, that may import k8s.io/api,
// k8s.io/apimachinery and the apiextensions types. It returns the module's folder.
func TempModule(t testing.TB, files Files) string {
	t.Helper()
	dir := t.TempDir()
	for _, name := range []string{"go.mod", "go.sum"} {
		data, err := os.ReadFile(filepath.Join(PoisonDir(t), name))
		must(t, err)
		Files{name: strings.Replace(string(data), "module corpus.test/poison", "module example.test/m", 1)}.Write(t, dir)
	}
	files.Write(t, dir)
	return dir
}
