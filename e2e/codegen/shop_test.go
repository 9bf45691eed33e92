package codegen

import (
	"net/http"
	"path/filepath"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

// TestShop runs all four generators at once on a small API, and then that API's own tests, which say what the code must do.
func TestShop(t *testing.T) {
	dir := harness.CopyDir(t, harness.Module(t, harness.Root(t, "examples", "conversion")))
	harness.ReadFiles(t, "testdata/shop").Write(t, filepath.Join(dir, "shop"))
	generate := harness.Crdwright(t).In(dir, "object", "register", "defaulter", "conversion", "definitions", "paths=./shop/...", "output:definitions:dir=shop/openapi")
	generate.MustRun(t)
	generate.With("--check").MustRun(t)
	if unformatted := harness.Tool("gofmt").In(dir, "-l", "shop").MustRun(t).Stdout; unformatted != "" {
		t.Errorf("gofmt would change:\n%s", unformatted)
	}

	const sent = `{"apiVersion":"shop.example.com/v2","kind":"Till","metadata":{"name":"a"},"spec":{"open":false,"spares":{"x":{},"y":{"width":58}}}}`
	crds, _ := harness.Crdwright(t).In(dir, "crd", "paths=./shop/v2").Generate(t)
	server := harness.SharedServer(t)
	stored, err := server.Do(http.MethodPost, server.InstallCRD(t, crds["shop.example.com_tills.yaml"]), sent)
	if err != nil {
		t.Fatal(err)
	}
	test := harness.Go.In(dir, "test", "-mod=mod", "-vet=off", "./shop")
	test.Env = append(test.Env, "SENT="+sent, "STORED="+stored)
	test.MustRun(t)
}
