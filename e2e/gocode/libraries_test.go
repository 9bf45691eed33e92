package gocode

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

// Generated Go must compile and work on each release, and ask for no module version that the release does not use itself.
func TestLibraries(t *testing.T) {
	for _, libraries := range harness.AllLibraries(t) {
		t.Run(libraries.Version, func(t *testing.T) {
			dir := harness.CopyDir(t, filepath.Join("testdata", "apply"))
			harness.Files{"tools.go": "package m\n\nimport _ \"k8s.io/client-go/applyconfigurations/meta/v1\"\n"}.Write(t, dir)
			libraries.Require(t, dir, "example.test/m", "api", "apimachinery", "client-go")
			libraries.In(harness.Crdwright(t), dir, "--strict", "object", applyOption, "paths=./api/...").MustRun(t)
			applyAndExtract(t, libraries, dir)
			// This compiles a probe in the module.
			libraries.In(harness.Crdwright(t), dir, "verify", "./api/v1").MustRun(t)
		})
	}
}

const releaseTypes = `// +groupName=libraries.example.test
package v1

import (
	moved "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	movedbeta "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1beta1"
	alias "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// +kubebuilder:object:root=true
type Release struct {
	metav1.TypeMeta   'json:",inline"'
	metav1.ObjectMeta 'json:"metadata"'

	A          *moved.JSON        'json:"a"'
	B          movedbeta.JSON     'json:"b"'
	C          []alias.JSON       'json:"c"'
	Conditions []metav1.Condition 'json:"conditions,omitempty"'
}
`

func TestLibrariesKnownTypes(t *testing.T) {
	all, dir := harness.AllLibraries(t), t.TempDir()
	newest := all[len(all)-1]
	harness.Files{"v1/types.go": strings.ReplaceAll(releaseTypes, "'", "`")}.Write(t, dir)
	newest.Require(t, dir, "example.test/m", "apiextensions-api", "apiextensions-apiserver", "apimachinery")
	crds, _ := newest.In(harness.Crdwright(t), dir, "--strict", "crd", "paths=./v1").Generate(t)
	crd := crds["libraries.example.test_releases.yaml"]

	const values = `"a":{"x":{"y":1}},"apiVersion":"libraries.example.test/v1","b":"text","c":[[1],{"z":true}]`
	server := harness.SharedServer(t)
	stored, err := server.DryRun(t, server.InstallCRD(t, crd), `{`+values+`,"kind":"Release","metadata":{"name":"a"}}`)
	if err != nil || !strings.Contains(stored, values) {
		t.Errorf("the server stores %s: %v", stored, err)
	}

	harness.Files{"crd.yaml": crd}.Write(t, dir)
	harness.Crdwright(t).In(dir, "rust", "--from", "crd.yaml", "--out", "releases").MustRun(t)
	if code := harness.ReadFiles(t, dir)["releases/src/libraries_example_test/v1.rs"]; !strings.Contains(code, "Vec<crate::meta::Condition>") {
		t.Errorf("the conditions are not k8s-openapi's:\n%s", code)
	}
}
