// Package versions holds crdwright's verdicts under --kubernetes-version against those of each real server.
package versions

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	poisonv1 "corpus.test/poison/api/v1"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/crdwright/crdwright/e2e/harness"
)

// moduleOf writes a module in which each case is a kind, named by its index.
func moduleOf(t *testing.T, cases []crdCase) (dir string) {
	t.Helper()
	files := harness.Files{"v1/doc.go": "// +groupName=versions.example.com\npackage v1\n"}
	for i, c := range cases {
		files[fmt.Sprintf("v1/k%d.go", i)] = c.source(fmt.Sprint("K", i))
	}
	return harness.TempModule(t, files)
}

func TestServers(t *testing.T) {
	dir := moduleOf(t, cases)
	for _, program := range harness.APIServers(t) {
		version := regexp.MustCompile(`1\.\d+`).FindString(program.In(dir, "--version").MustRun(t).Stdout)
		t.Run(version, func(t *testing.T) {
			server := harness.StartServerOf(t, program)
			t.Run("CRDs", func(t *testing.T) { testCRDs(t, server, version, dir) })
			t.Run("poison", func(t *testing.T) { testPoison(t, server) })
			t.Run("verify", func(t *testing.T) { testIntegerFormat(t, server, version) })
			t.Run("ratcheting", func(t *testing.T) { testStatusRatcheting(t, server, version) })
			t.Run("size", func(t *testing.T) { testSize(t, server) })
		})
	}
}

type finding struct{ File, Name, Message string }

// generate returns the CRDs of a package and the findings, by the name of their file.
func generate(t *testing.T, dir string, args ...string) (harness.Files, map[string][]finding) {
	t.Helper()
	crds, result := harness.Crdwright(t).In(dir, "--format=json", "paths=./v1").With(args...).Generate(t)
	var report struct{ Findings []finding }
	if err := json.Unmarshal([]byte(result.Stdout), &report); err != nil {
		t.Fatal(err)
	}
	byFile := map[string][]finding{}
	for _, f := range report.Findings {
		// Some cases read an optional field without has(), which is the same on every server.
		if f.Name != "celoptional" {
			byFile[filepath.Base(f.File)] = append(byFile[filepath.Base(f.File)], f)
		}
	}
	return crds, byFile
}

func testCRDs(t *testing.T, server *harness.Server, version, dir string) {
	crds, findings := generate(t, dir, "crd", "--kubernetes-version", version)
	for i, c := range cases {
		crd, ours := crds[fmt.Sprintf("versions.example.com_k%ds.yaml", i)], findings[fmt.Sprintf("k%d.go", i)]
		stored, problem := server.DryRun(t, harness.CRDs, crd)
		switch {
		case problem != nil:
		case strings.Contains(crd, "selectableFields") && !strings.Contains(stored, "selectableFields"):
			problem = fmt.Errorf("it drops selectableFields")
		case c.bad != "":
			object := fmt.Sprintf(`{"apiVersion":"versions.example.com/v1","kind":"K%d","metadata":{"name":"a"},"spec":{"f":%s}}`, i, c.bad)
			if _, refusal := server.DryRun(t, server.InstallCRD(t, crd), object); refusal == nil {
				problem = fmt.Errorf("it admits %s", c.bad)
			}
		}
		// Versions of equal length compare as text.
		if want := version < c.since; (problem != nil) != want || (len(ours) > 0) != want {
			t.Errorf("%s: want a problem before %s\nthe server: %.300v\ncrdwright: %v", c.markers, c.since, problem, ours)
		} else if want && !strings.Contains(ours[0].Message, c.since+" is the first") {
			t.Errorf("%s: the warning does not name %s: %s", c.markers, c.since, ours[0].Message)
		}
	}
}

func testPoison(t *testing.T, server *harness.Server) {
	crds, _ := harness.Crdwright(t).In(harness.PoisonDir(t), "crd:allowDangerousTypes=true,generateEmbeddedObjectMeta=false", "paths=./api/v1").Generate(t)
	poisons := server.InstallCRD(t, crds["poison.corpus.test_poisons.yaml"])
	for _, v := range harness.PoisonValues(t) {
		stored, refusal := server.DryRun(t, poisons, v.Object())
		switch {
		case v.Want == harness.RefuseFrom136:
		case refusal != nil && v.Want == harness.Admit, refusal == nil && v.Want == harness.Refuse:
			t.Errorf("%s %s: want %s, got %v", v.Field, v.JSON, v.Want, refusal)
		case refusal == nil:
			if err := kjson.Unmarshal([]byte(stored), new(poisonv1.Poison)); err != nil {
				t.Errorf("%s %s: admitted, but Go cannot decode it: %v", v.Field, v.JSON, err)
			}
		}
	}
}

func oneKind(t *testing.T, c crdCase) (dir string) {
	return harness.TempModule(t, harness.Files{"v1/k.go": "// +groupName=one.example.com\n" + c.source("K")})
}

// Under controller-gen's schema only the format stands between an int32 and a larger number.
func testIntegerFormat(t *testing.T, server *harness.Server, version string) {
	dir := oneKind(t, crdCase{goType: "int32"})
	crds, _ := generate(t, dir, "--compat", "crd")
	_, refusal := server.DryRun(t, server.InstallCRD(t, crds["one.example.com_ks.yaml"]), `{"apiVersion":"one.example.com/v1","kind":"K","metadata":{"name":"a"},"spec":{"f":2147483648}}`)
	for v, want := range map[string]bool{version: refusal == nil, "1.36": false} {
		result := harness.Crdwright(t).In(dir, "verify", "--compat", "--kubernetes-version", v, "./v1").Run(t)
		if found := strings.Contains(result.Stdout, "[undecodable]"); found != want || result.ExitCode > 1 {
			t.Errorf("under %s, want a finding: %t, got:\n%s%s", v, want, result.Stdout, result.Stderr)
		}
	}
}

// The guide says from which version an old bad value in a status lets the rest of it be updated.
func testStatusRatcheting(t *testing.T, server *harness.Server, version string) {
	const crd = `{"apiVersion":"apiextensions.k8s.io/v1","kind":"CustomResourceDefinition","metadata":{"name":"rs.one.example.com"},"spec":{"group":"one.example.com",
		"names":{"kind":"R","plural":"rs"},"scope":"Cluster","versions":%s}}`
	const versions = `[{"name":"v1","served":true,"storage":true,"subresources":{"status":{}},"schema":{"openAPIV3Schema":{"type":"object",
		"properties":{"status":{"type":"object","properties":{"phase":{"type":"string"},"elapsed":{"type":"string","pattern":%q}}}}}}}]`
	do := func(method, path, body string) {
		t.Helper()
		if _, err := server.Do(method, path, body); err != nil {
			t.Fatal(err)
		}
	}
	all := server.InstallCRD(t, fmt.Sprintf(crd, fmt.Sprintf(versions, ".")))
	do(http.MethodPost, all, `{"apiVersion":"one.example.com/v1","kind":"R","metadata":{"name":"a"}}`)
	do(http.MethodPatch, all+"/a/status", `{"status":{"elapsed":"1d"}}`)
	do(http.MethodPatch, harness.CRDs+"/rs.one.example.com", `{"spec":{"versions":`+fmt.Sprintf(versions, "h$")+`}}`)
	server.Until(t, func() error {
		if _, err := server.Do(http.MethodPatch, all+"/a/status?dryRun=All", `{"status":{"elapsed":"2d"}}`); err == nil {
			return fmt.Errorf("the new schema is not in force")
		}
		return nil
	})
	if _, err := server.Do(http.MethodPatch, all+"/a/status", `{"status":{"phase":"a"}}`); (err == nil) != (version >= "1.33") {
		t.Errorf("updating the status: %v", err)
	}
}

// Each size warning starts where kubectl or etcd refuses, for text that both escape.
func testSize(t *testing.T, server *harness.Server) {
	sized := func(escapes, padding int) (crd string, warning finding) {
		crds, findings := generate(t, oneKind(t, crdCase{goType: "string", markers: "a" + strings.Repeat("<", escapes) + strings.Repeat("a", padding)}), "crd")
		return crds["one.example.com_ks.yaml"], append(findings["k.go"], finding{})[0]
	}
	for _, c := range []struct {
		name         string
		limit, slack int
		install      []string
	}{
		{name: "crdsize", limit: 256 << 10, install: []string{"apply", "--dry-run=server"}},
		{name: "crdstorage", limit: 3 << 19, slack: 4 << 10},
	} {
		escapes := (c.limit - 9000) / len(`\u003c`)
		_, over := sized(escapes, 10000)
		var size int
		if _, err := fmt.Sscanf(regexp.MustCompile(`is \d+ bytes`).FindString(over.Message), "is %d", &size); err != nil {
			t.Fatalf("%s: %v in %q", c.name, err, over.Message)
		}
		for excess, refused := range map[int]bool{0: false, 1 + c.slack: true} {
			crd, warning := sized(escapes, 10000-(size-c.limit)+excess)
			var fails bool
			if c.install == nil {
				fails = server.TryCRD(t, crd) != nil
			} else {
				apply := server.Kubectl(t, append(c.install, "--validate=false", "-f", "-")...)
				apply.Stdin = crd
				fails = apply.Run(t).ExitCode != 0
			}
			if fails != refused || (warning.Name == c.name) != refused {
				t.Errorf("%s, %d over the limit: rejected: %t, warning: %q", c.name, excess, fails, warning.Name)
			}
		}
	}
}
