// Package clients tests the generator client against the compiler, a real API server and k8s.io/code-generator.
package clients

import (
	"go/format"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdwright/crdwright/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// shopModule returns a copy of testdata/shop, with its deep copies.
func shopModule(t *testing.T) string {
	t.Helper()
	dir := harness.CopyDir(t, filepath.Join("testdata", "shop"))
	harness.Go.In(dir, "mod", "download").MustRun(t)
	harness.Crdwright(t).In(dir, "object", "paths=./apis/...").MustRun(t)
	return dir
}

func TestClientsWorkOnAFakeAndOnAServer(t *testing.T) {
	t.Parallel()
	dir := shopModule(t)
	harness.Crdwright(t).In(dir, "client:applyConfigurations=true", "paths=./apis/...").MustRun(t)
	for name, text := range harness.ReadFiles(t, filepath.Join(dir, "pkg")) {
		if tidy, err := format.Source([]byte(text)); err != nil || string(tidy) != text {
			t.Errorf("gofmt would change %s: %v\n%s", name, err, cmp.Diff(text, string(tidy)))
		}
	}
	program := filepath.Join(t.TempDir(), "try")
	harness.Go.In(dir, "build", "-o", program, "./try").MustRun(t)

	server := harness.SharedServer(t)
	crds, _ := harness.Crdwright(t).In(dir, "crd", "paths=./apis/shop/...").Generate(t)
	for _, manifest := range crds {
		server.InstallCRD(t, manifest)
	}
	// Two kinds go through this on the fake, and then on the server.
	const life = "add ADDED 1\nupdate 3\nupdate [{x 0}]\nupdate [{x 0} {y 0}]\ndelete 0\n"
	want := "seeded a b trials\ngateways.shop.example.com \"c\" not found\n" + strings.Repeat(life, 4) + "scaled 5\n"
	if diff := cmp.Diff(want, harness.Tool(program).In(dir, server.Kubeconfig).MustRun(t).Stdout); diff != "" {
		t.Error(diff)
	}
}

func TestHandWrittenExpansionsCompile(t *testing.T) {
	t.Parallel()
	dir := shopModule(t)
	harness.Files{
		"clientset/versioned/typed/shop/v1/gateway_expansion.go": "package v1\n\ntype GatewayExpansion interface{ Home() string }\n\n" +
			"func (c *gateways) Home() string { return c.GetNamespace() }\n",
		"clientset/versioned/typed/shop/v1/fake/fake_gateway_expansion.go": "package fake\n\nfunc (c *fakeGateways) Home() string { return c.Namespace() }\n",
		"listers/shop/v1/index_expansion.go": "package v1\n\ntype IndexListerExpansion interface{ Has(string) bool }\n\n" +
			"func (s *indexLister) Has(name string) bool { _, err := s.Get(name); return err == nil }\n",
	}.Write(t, filepath.Join(dir, "pkg", "client"))
	harness.Crdwright(t).In(dir, "client", "paths=./apis/...").MustRun(t)
	client := typeCheck(t, dir)["clientset/versioned/typed/shop/v1"].Scope().Lookup("GatewayInterface")
	if methods := client.Type().Underlying().String(); !strings.Contains(methods, "GatewayExpansion") {
		t.Errorf("the client lacks its expansion: %s", methods)
	}
}
