package rust

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

// TestClean covers the built-in crate, each corpus API from Go and from its CRDs, and the odd names and texts.
func TestClean(t *testing.T) {
	w := open(t)
	t.Run("fmt", func(t *testing.T) { w.cargo("fmt", "--all", "--check").MustRun(t) })
	t.Run("clippy", func(t *testing.T) { w.clippy("--workspace", "--all-features").MustRun(t) })
	t.Run("rustdoc", func(t *testing.T) {
		w.cargo(strings.Fields("doc --no-deps --all-features -p anchor -p k8s -p odd -p gateway-go")...).MustRun(t)
	})
}

func TestEachFeatureAlone(t *testing.T) {
	w := open(t)
	for _, features := range []string{"", "certmanager-go/acme_cert_manager_io", "certmanager-crd/cert_manager_io,certmanager-crd/patch", "wire/networking,wire/kube"} {
		w.clippy(strings.Fields("-p anchor -p certmanager-go -p certmanager-crd -p wire --no-default-features --features=" + features)...).MustRun(t)
	}
}

func TestDescriptionsAreNoDoctests(t *testing.T) {
	r := open(t).cargo(strings.Fields("test --doc -p anchor -p odd")...).MustRun(t)
	if strings.Count(r.Stdout, "running 0 tests") != 2 {
		t.Errorf("want no doctest in either crate:\n%s", r.Stdout)
	}
}

func TestPortMustFit(t *testing.T) {
	w := open(t)
	for example, want := range map[string]string{
		"port_fits":     "",
		"port_large":    "`#[deny(overflowing_literals)]` on by default",
		"port_negative": "cannot apply unary operator `-` to type `u16`",
	} {
		r := w.clippy("--workspace", "--all-features", "--example", example).Run(t)
		if (r.ExitCode == 0) != (want == "") || !strings.Contains(r.Stderr, want) {
			t.Errorf("%s: exit code %d, want %q in:\n%s", example, r.ExitCode, want, r.Stderr)
		}
	}
}

// TestBehaviour runs the tests in testdata/probe/tests.
func TestBehaviour(t *testing.T) {
	r := open(t).cargo("test", "--test", "behaviour", "--test", "bindings").With(programs...).MustRun(t)
	if strings.Contains(r.Stdout, "running 0 tests") {
		t.Errorf("no test ran:\n%s", r.Stdout)
	}
}

// TestLayout has rustfmt judge names and types of every length around its limit.
func TestLayout(t *testing.T) {
	type object = map[string]any
	random := rand.New(rand.NewPCG(1, 2))
	name := func() string { return fmt.Sprintf("%s%d", strings.Repeat("x", 1+random.IntN(105)), random.IntN(1000)) }
	definitions := object{}
	for i := range 1500 {
		target := "a.v1.T" + name()
		definitions[target] = object{"type": "object", "properties": object{"a": object{"type": "string"}}}
		if i%5 == 0 {
			definitions[target] = object{"type": "string", "enum": []string{name()}}
		}
		schema := object{"$ref": "#/definitions/" + target}
		for range random.IntN(4) {
			schema = []object{{"type": "array", "items": schema}, {"type": "object", "additionalProperties": schema}}[random.IntN(2)]
		}
		if key := name(); i%4 != 0 {
			schema = object{"type": "object", "properties": object{key: schema}, "required": []string{key}[:random.IntN(2)]}
		}
		definitions[[]string{"a", "b"}[random.IntN(2)]+".v1.U"+name()] = schema
	}
	doc, err := json.Marshal(object{"swagger": "2.0", "definitions": definitions})
	check(t, err)
	dir := t.TempDir()
	derives := []string{"--dependencies=a@1"}
	for target := range definitions {
		if strings.HasPrefix(target, "a.v1.T") {
			derives = append(derives, "--derive="+target[len("a.v1."):]+"=a::D"+strings.Repeat("x", len(target)%90))
		}
	}
	harness.Files{"doc.json": string(doc)}.Write(t, dir)
	harness.Crdwright(t).In(dir, "rust", "--from", "doc.json", "--out", "layout").With(derives...).MustRun(t)
	if r := harness.Tool("cargo").In(filepath.Join(dir, "layout"), "fmt", "--check").Run(t); r.ExitCode != 0 {
		t.Errorf("%d differences:\n%.4000s%.1000s", strings.Count(r.Stdout, "Diff in"), r.Stdout, r.Stderr)
	}
}
