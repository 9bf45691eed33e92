package gocode

import (
	"encoding/json"
	"fmt"
	"go/format"
	"go/types"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/txtar"

	"github.com/crdwright/crdwright/e2e/harness"
)

const applyOption = "applyconfiguration:externalApplyConfigurations=example.test/m/shared.Mapped@example.test/m/sharedac"

// applyModule returns a copy of testdata/apply, with its deep copies.
func applyModule(t *testing.T) string {
	t.Helper()
	dir := harness.CopyDir(t, filepath.Join("testdata", "apply"))
	harness.Go.In(dir, "mod", "download").MustRun(t)
	harness.Crdwright(t).In(dir, "object", "paths=./api/...").MustRun(t)
	return dir
}

// exportedAPI type-checks the generated packages, and returns each name that a caller can use, with its type.
func exportedAPI(t *testing.T, dir string) map[string]string {
	t.Helper()
	pkgs, err := packages.Load(&packages.Config{Dir: dir, Mode: packages.NeedName | packages.NeedTypes}, "./api/v1/applyconfiguration/...")
	if err != nil || packages.PrintErrors(pkgs) > 0 {
		t.Fatalf("the generated code does not compile: %v", err)
	}
	api := map[string]string{}
	for _, p := range pkgs {
		for _, name := range p.Types.Scope().Names() {
			if o := p.Types.Scope().Lookup(name); o.Exported() {
				describe(api, p.PkgPath+"."+name, o)
			}
		}
	}
	return api
}

func describe(api map[string]string, id string, o types.Object) {
	if f, ok := o.(*types.Func); ok {
		// The names of parameters are no part of an API.
		var text []string
		for _, tuple := range []*types.Tuple{f.Signature().Params(), f.Signature().Results()} {
			for v := range tuple.Variables() {
				text = append(text, v.Type().String())
			}
			text = append(text, "|")
		}
		api[id] = fmt.Sprint(text, f.Signature().Variadic())
		return
	}
	api[id] = o.Type().String()
	s, ok := o.Type().Underlying().(*types.Struct)
	if !ok {
		return
	}
	for i := range s.NumFields() {
		tag := strings.TrimSuffix(reflect.StructTag(s.Tag(i)).Get("json"), ",inline")
		api[id+"."+s.Field(i).Name()] = fmt.Sprint(i, s.Field(i).Type(), s.Field(i).Embedded(), tag)
	}
	for prefix, receiver := range map[string]types.Type{" value ": o.Type(), " pointer ": types.NewPointer(o.Type())} {
		for m := range types.NewMethodSet(receiver).Methods() {
			if m.Obj().Exported() {
				describe(api, id+prefix+m.Obj().Name(), m.Obj())
			}
		}
	}
}

func TestApplyConfigurationsHaveControllerGensAPI(t *testing.T) {
	t.Parallel()
	dir := applyModule(t)
	harness.ControllerGen(t).In(dir, applyOption, "paths=./api/v1").MustRun(t)
	want := exportedAPI(t, dir)
	if len(want) < 100 {
		t.Fatalf("controller-gen's API has only %d names", len(want))
	}
	// The second run writes over the first, as it does when a project switches.
	harness.Crdwright(t).In(dir, "--strict", applyOption, "paths=./api/v1").MustRun(t)
	requireGofmt(t, filepath.Join(dir, "api", "v1", "applyconfiguration"))
	if diff := cmp.Diff(want, exportedAPI(t, dir)); diff != "" {
		t.Errorf("the API differs (-controller-gen +crdwright):\n%s", diff)
	}
}

// The product's own script shows these builders, but its module lacks what client-go needs.
func TestApplyConfigurationsCompileWhereControllerGensDoNot(t *testing.T) {
	t.Parallel()
	script, err := txtar.ParseFile(harness.Root(t, "internal", "cli", "testdata", "applyconfig", "fields.txtar"))
	if err != nil {
		t.Fatal(err)
	}
	dir := applyModule(t)
	harness.Files{"odd/types.go": string(script.Files[0].Data)}.Write(t, dir)
	harness.Crdwright(t).In(dir, "object", "applyconfiguration", "paths=./odd").MustRun(t)
	harness.Go.In(dir, "build", "./odd/applyconfiguration").MustRun(t)
	requireGofmt(t, filepath.Join(dir, "odd", "applyconfiguration"))
}

func requireGofmt(t *testing.T, dir string) {
	t.Helper()
	for name, text := range harness.ReadFiles(t, dir) {
		if tidy, err := format.Source([]byte(text)); err != nil || string(tidy) != text {
			t.Errorf("%s is not as gofmt leaves it (%v):\n%s", name, err, cmp.Diff(string(tidy), text))
		}
	}
}

func TestServerSideApplyAndExtract(t *testing.T) {
	t.Parallel()
	dir := applyModule(t)
	harness.Crdwright(t).In(dir, applyOption, "paths=./api/v1").MustRun(t)
	applyAndExtract(t, harness.Libraries{}, dir)
}

// applyAndExtract checks that what each of three managers extracts from the stored object is what it applied.
func applyAndExtract(t *testing.T, libraries harness.Libraries, dir string) {
	t.Helper()
	crds, _ := libraries.In(harness.Crdwright(t), dir, "crd", "paths=./api/v1").Generate(t)
	program := harness.Tool(filepath.Join(t.TempDir(), "roundtrip"))
	libraries.In(harness.Go, dir, "build", "-ldflags=-s -w", "-o", string(program), "./roundtrip").MustRun(t)
	configs := func(args ...string) (byManager map[string]any) {
		if err := json.Unmarshal([]byte(program.In(dir, args...).MustRun(t).Stdout), &byManager); err != nil || len(byManager) != 3 {
			t.Fatalf("the program printed %d configurations: %v", len(byManager), err)
		}
		return byManager
	}

	server := harness.SharedServer(t)
	server.InstallCRD(t, crds["apply.example.test_fleets.yaml"])
	applied := configs()
	for _, manager := range []string{"alice", "bob", "status"} {
		apply := server.Kubectl(t, "apply", "--server-side", "--validate=strict", "--field-manager="+manager, "-f", "-")
		if manager == "status" {
			apply = apply.With("--subresource=status")
		}
		body, _ := json.Marshal(applied[manager])
		apply.Stdin = string(body)
		apply.MustRun(t)
	}
	stored := server.Kubectl(t, "get", "fleet", "north", "-o", "json", "--show-managed-fields").MustRun(t).Stdout
	if diff := cmp.Diff(applied, configs(stored)); diff != "" {
		t.Errorf("Extract differs (-applied +extracted):\n%s", diff)
	}
	// The finalizers would keep the CRD from being deleted.
	server.Kubectl(t, "patch", "fleet", "north", "--type=merge", "-p", `{"metadata":{"finalizers":null}}`).MustRun(t)
}
