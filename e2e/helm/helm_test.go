// Package helm tests the output rule helm against the real Helm and API server.
package helm

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"

	"github.com/crdwright/crdwright/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// helm returns a command of the Helm that HELM_BIN names, or else of the one on PATH.
func helm(t *testing.T, dir string, args ...string) harness.Command {
	t.Helper()
	c, home := harness.Installed(t, "HELM_BIN", "helm").In(dir, args...), t.TempDir()
	c.Env = []string{"HELM_CACHE_HOME=" + home, "HELM_CONFIG_HOME=" + home, "HELM_DATA_HOME=" + home, "HELM_KUBEAPISERVER=", "HELM_NAMESPACE="}
	return c
}

// objects holds manifests as "Kind name".
type objects map[string]*unstructured.Unstructured

// parse reads a stream of manifests, none of which may have a key twice.
func parse(t *testing.T, stream string) objects {
	t.Helper()
	found := objects{}
	for documents := utilyaml.NewYAMLReader(bufio.NewReader(strings.NewReader(stream))); ; {
		text, err := documents.Read()
		if errors.Is(err, io.EOF) {
			return found
		}
		data, err := yaml.YAMLToJSONStrict(text)
		if err != nil {
			t.Fatalf("%v in\n%s", err, text)
		}
		if o := new(unstructured.Unstructured); string(data) != "null" {
			if err := o.UnmarshalJSON(data); err != nil {
				t.Fatal(err)
			}
			found[o.GetKind()+" "+o.GetName()] = o
		}
	}
}

const helpers = `{{- define "test.labels" -}}
release: {{ .Release.Name }}
{{- end }}
{{- define "test.more" }}more: "1"{{ end }}
{{- define "test.selector" }}matchLabels: { {{- include "test.labels" . -}} }{{ end }}`

// both returns a command's plain manifests, from a bundle, and what Helm renders of its templates.
func both(t *testing.T, c harness.Command, config string, values ...string) (plain, rendered objects) {
	t.Helper()
	dir := t.TempDir()
	harness.Files{"crdwright.yaml": config, "chart/Chart.yaml": "apiVersion: v2\nname: test\nversion: 1.0.0\n", "chart/templates/_helpers.tpl": helpers}.Write(t, dir)
	c = c.With("--config", filepath.Join(dir, "crdwright.yaml"))
	c.With("output:file=" + filepath.Join(dir, "all.yaml")).MustRun(t)
	c.With("output:helm=" + filepath.Join(dir, "chart", "templates")).MustRun(t)
	plain = parse(t, harness.ReadFiles(t, dir)["all.yaml"])
	if len(plain) == 0 {
		t.Fatal("there is no manifest")
	}
	return plain, parse(t, helm(t, dir, "template", "demo", "chart", "--namespace", "ops").With(values...).MustRun(t).Stdout)
}

func compare(t *testing.T, want, got objects) {
	t.Helper()
	if !reflect.DeepEqual(want, got) {
		t.Errorf("-want +got:\n%.4000s", cmp.Diff(want, got))
	}
}

func annotate(o *unstructured.Unstructured, key, value string) {
	_ = unstructured.SetNestedField(o.Object, value, "metadata", "annotations", key)
}

func TestCorpus(t *testing.T) {
	const config = `version: 1
helm:
  objects:
  - if: not .Values.crds.external
    labelsFrom: test.labels
    annotations:
    - {key: owner, value: '{{ .Release.Namespace }}/{{ .Values.team.name }}'}
    - {key: helm.sh/resource-policy, value: keep, if: .Values.crds.keep}
`
	for _, api := range harness.Corpus() {
		t.Run(api.Name, func(t *testing.T) {
			t.Parallel()
			// No value is set.
			plain, rendered := both(t, api.Command(t, harness.Crdwright(t), api.CRD()), config)
			for _, o := range plain {
				_ = unstructured.SetNestedField(o.Object, "demo", "metadata", "labels", "release")
				annotate(o, "owner", "ops/")
			}
			compare(t, plain, rendered)
		})
	}
}

func TestWithoutConfiguration(t *testing.T) {
	t.Parallel()
	plain, rendered := both(t, harness.Crdwright(t).In(example(t), "crd", "rbac:roleName=manager", "webhook", "paths=./..."), "version: 1\n")
	compare(t, plain, rendered)
}

// TestTextSurvives draws texts for descriptions, defaults, keys, annotations, headers and values.
func TestTextSurvives(t *testing.T) {
	t.Parallel()
	pieces := []string{
		"a", " ", "  ", "{{", "}}", "{", "}", "{{-", "-}}", "{{/*", "*/}}", `{{ fail "x" }}`, "{{ .Release.Name }}", "<no value>", "<no", " value>",
		`"`, "'", `\`, "`", "\n", "\n\n", "\n---\n", "\t", "#", ": ", "%s", "é", "\u2028", "true", strings.Repeat("long ", 15),
	}
	r := rand.New(rand.NewPCG(3, 4))
	draw := func() (text string) {
		for range 1 + r.IntN(7) {
			text += pieces[r.IntN(len(pieces))]
		}
		return text
	}
	var fields, annotations, header strings.Builder
	values := map[string]string{}
	for i := range 300 {
		comment := "x" + strings.ReplaceAll(draw(), "\n", "\n// x")
		fmt.Fprintf(&fields, "// %s\n// +kubebuilder:default={%q: %q, \"<<\": \"a\"}\nF%d map[string]string `json:\"f%[4]d\"`\n", comment, "k"+draw(), draw(), i)
		fmt.Fprintf(&header, "# %s\n", strings.NewReplacer("\n", "", "\u2028", "").Replace(draw()))
	}
	markers := ""
	for i := range 60 {
		if i%2 == 0 {
			// This puts an action after the marker's own value.
			fmt.Fprintf(&annotations, "    - {key: own%d, value: other, if: .Values.never}\n", i)
		}
		markers += fmt.Sprintf("// +kubebuilder:metadata:annotations=%q\n", fmt.Sprintf("own%d=%s", i, draw()))
		values[fmt.Sprint("v", i)] = strings.ReplaceAll(draw(), "<no", "")
		fmt.Fprintf(&annotations, "    - {key: one%d, value: '{{ .Values.v%[1]d }}'}\n    - {key: two%[1]d, value: '\"{{ .Values.v%[1]d }}'''}\n", i)
	}
	encoded, _ := json.Marshal(values)
	dir := harness.TempModule(t, harness.Files{"header.txt": header.String(), "values.json": string(encoded), "v1/types.go": `// +groupName=example.com
package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

` + markers + "type Text struct {\nmetav1.TypeMeta `json:\",inline\"`\nmetav1.ObjectMeta `json:\"metadata\"`\n" + fields.String() + "}\n"})
	plain, rendered := both(t, harness.Crdwright(t).In(dir, "crd:headerFile=header.txt", "paths=./..."),
		"version: 1\nhelm:\n  objects:\n  - annotations:\n"+annotations.String(), "--values", filepath.Join(dir, "values.json"))
	for name, value := range values {
		annotate(plain["CustomResourceDefinition texts.example.com"], "one"+name[1:], value)
		annotate(plain["CustomResourceDefinition texts.example.com"], "two"+name[1:], `"`+value+"'")
	}
	compare(t, plain, rendered)
}

// TestKeysStandOnce gives one label by a marker, a template and two entries.
func TestKeysStandOnce(t *testing.T) {
	t.Parallel()
	dir := harness.TempModule(t, harness.Files{"v1/types.go": `// +groupName=example.com
package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// +kubebuilder:metadata:labels="release=marker"
` + "type Text struct {\nmetav1.TypeMeta `json:\",inline\"`\nmetav1.ObjectMeta `json:\"metadata\"`\n}\n"})
	const config = `version: 1
helm:
  objects:
  - labelsFrom: test.labels
    labels: [{key: release, value: first, if: .Values.first}]
  - labels: [{key: release, value: "2", if: .Values.second}]
`
	for set, want := range map[string]string{"none=1": "marker", "first=1": "first", "first=1,second=1": "2"} {
		_, rendered := both(t, harness.Crdwright(t).In(dir, "crd", "paths=./..."), config, "--set", set)
		if got := rendered["CustomResourceDefinition texts.example.com"].GetLabels(); len(got) != 1 || got["release"] != want {
			t.Errorf("with %s the labels are %v, want release=%s", set, got, want)
		}
	}
}

// TestNamedTemplates merges two templates into one mapping, and gives webhooks the fields that the example does not.
func TestNamedTemplates(t *testing.T) {
	t.Parallel()
	const config = `version: 1
helm:
  objects:
  - annotationsFrom: test.labels
  - annotationsFrom: test.more
  webhooks:
  - {objectSelectorFrom: test.selector, reinvocationPolicy: '{{ .Values.policy }}'}
`
	plain, rendered := both(t, harness.Crdwright(t).In(example(t), "webhook", "paths=./..."), config, "--set", "policy=IfNeeded")
	for _, o := range plain {
		annotate(o, "release", "demo")
		annotate(o, "more", "1")
		hook := o.Object["webhooks"].([]any)[0].(map[string]any)
		hook["objectSelector"] = map[string]any{"matchLabels": map[string]any{"release": "demo"}}
		if o.GetKind() == "MutatingWebhookConfiguration" {
			hook["reinvocationPolicy"] = "IfNeeded"
		}
	}
	compare(t, plain, rendered)
}
