package cli_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/internal/testmod"
)

// specFile returns a Go file that declares WidgetSpec with one field.
func specFile(version, markers, goType, options string) string {
	return fmt.Sprintf("package %s\n\nimport metav1 \"k8s.io/apimachinery/pkg/apis/meta/v1\"\n\nvar _ metav1.Time\n\ntype WidgetSpec struct {\n\t// %s\n\tValue %s `json:\"value%s\"`\n}\n",
		version, markers, goType, options)
}

func mustRun(t *testing.T, dir string, args ...string) result {
	t.Helper()
	r := runIn(dir, nil, args...)
	if r.code != 0 {
		t.Fatalf("%v: exit %d\n%s%s", args, r.code, r.stdout, r.stderr)
	}
	return r
}

func TestCRDAndDiffAgreeOnWhetherVersionsFit(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		stored, added string
		fit           bool
	}{
		{"int32", "int32", true}, {"int32", "int64", false}, {"int64", "int32", false}, {"string", "int32", false},
		{"[]int32", "[]int64", false}, {"map[string]string", "map[string]string", true}, {"struct{}", "struct{ A bool `json:\"a\"` }", false},
	} {
		dir := testmod.FromFiles(t, map[string]string{
			"v1/widget.go": strings.Replace(testmod.Widget, "object:root=true", "storageversion", 1), "v1/spec.go": specFile("v1", "", c.stored, ""),
			"v2/widget.go": strings.Replace(testmod.Widget, "package v1", "package v2", 1), "v2/spec.go": specFile("v2", "", c.added, ""),
		})
		mustRun(t, dir, "crd", "paths=./v1", "output:dir=old")
		crd, diff := runIn(dir, nil, "--strict", "crd", "paths=./...", "output:none"), runIn(dir, nil, "diff", "--against", "old", "./...")
		isNamed := strings.Contains(crd.stderr, "[versions]") && strings.Contains(diff.stdout, "[fieldnotstored]")
		if (crd.code == 0) != c.fit || (diff.code == 0) != c.fit || isNamed == c.fit {
			t.Errorf("%s beside a stored %s: want fit=%t, got\n%s\n%s%s", c.added, c.stored, c.fit, crd.stderr, diff.stdout, diff.stderr)
		}
	}
}

func TestDiffAndTheReferenceAgreeOnWhatHasChanged(t *testing.T) {
	t.Parallel()
	rule := func(text string) string {
		return crdOf("Site", `{type: object, properties: {name: {type: string, maxLength: 9, x-kubernetes-validations: [{rule: '`+text+`'}]}}}`)
	}
	for updated, changed := range map[string]bool{`self != "ab"`: true, `self != "a  b"`: true, `self!="a b"`: false, `(self != "a b")`: false} {
		dir := t.TempDir()
		testmod.Write(t, dir, map[string]string{"old.yaml": rule(`self != "a b"`), "new.yaml": rule(updated)})
		diff := runIn(dir, nil, "diff", "--against", "old.yaml", "new.yaml")
		mustRun(t, dir, "docs", "--from", "new.yaml", "--against", "old.yaml", "--out", "docs")
		page := testmod.Read(t, dir)["docs/example.com/v1.md"]
		if (diff.code == 1) != changed || strings.Contains(page, "Changed") != changed {
			t.Errorf("%s: want changed=%t, got\n%s%s\n%s", updated, changed, diff.stdout, diff.stderr, page)
		}
	}
}

func TestLintAndTheServerAgreeOnAnEmptyString(t *testing.T) {
	t.Parallel()
	for format, refused := range map[string]bool{"uuid": true, "uuid4": true, "isbn10": true, "creditcard": true, "hexcolor": true, "password": false, "unheardof": false} {
		dir := testmod.FromFiles(t, map[string]string{
			"v1/widget.go": testmod.Widget, "v1/spec.go": specFile("v1", "+optional\n\t// +kubebuilder:validation:Format="+format, "string", ""),
		})
		lint := runIn(dir, nil, "lint", "--only", "refusedzero", "./v1")
		server := runWith(dir, nil, `{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {value: ""}}`, "validate", "--api", "./v1", "-")
		if (lint.code == 1) != refused || (server.code == 1) != refused {
			t.Errorf("%s: want rejected=%t, got\n%s%s\n%s%s", format, refused, lint.stdout, lint.stderr, server.stdout, server.stderr)
		}
	}
}

func TestDiffDoesNotGuessTheOldGoType(t *testing.T) {
	t.Parallel()
	dir := testmod.FromFiles(t, map[string]string{
		"old/v1/widget.go": testmod.Widget, "old/v1/spec.go": specFile("v1", "", "string", ""),
		"new/v1/widget.go": testmod.Widget, "new/v1/spec.go": specFile("v1", "", "metav1.Duration", ""),
	})
	mustRun(t, dir, "--compat", "crd", "paths=./old/v1", "output:dir=crds")
	for against, want := range map[string]string{"crds": `"verdict":"undecided"`, "./old/v1": `"verdict":"breaking"`} {
		r := runIn(dir, nil, "diff", "--against", against, "--format", "json", "./new/v1")
		if r.code != 1 || !strings.Contains(r.stdout, want) || strings.Contains(r.stdout, `"verdict":"safe"`) {
			t.Errorf("against %s: want %s, got exit %d\n%s%s", against, want, r.code, r.stdout, r.stderr)
		}
	}
}
