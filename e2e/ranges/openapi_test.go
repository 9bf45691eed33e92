package ranges

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi2"
	"github.com/getkin/kin-openapi/openapi2conv"
	"github.com/getkin/kin-openapi/openapi3"
	"k8s.io/kube-openapi/pkg/spec3"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"sigs.k8s.io/yaml"

	"github.com/crdwright/crdwright/e2e/harness"
)

func gunzip(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	r, err := gzip.NewReader(bytes.NewReader(data))
	must(t, err)
	data, err = io.ReadAll(r)
	must(t, err)
	return data
}

func decode(t *testing.T, data []byte) (v any) {
	t.Helper()
	must(t, json.Unmarshal(data, &v))
	return v
}

// loadV3 reads a document with kube-openapi and with kin-openapi, which also validates it.
func loadV3(t *testing.T, data []byte, options ...openapi3.ValidationOption) *openapi3.T {
	t.Helper()
	var kube spec3.OpenAPI
	must(t, json.Unmarshal(data, &kube))
	doc, err := openapi3.NewLoader().LoadFromData(data)
	must(t, err)
	must(t, doc.Validate(t.Context(), options...))
	if got, want := len(kube.Components.Schemas), len(doc.Components.Schemas); got != want || got == 0 {
		t.Errorf("kube-openapi reads %d schemas, and kin-openapi %d", got, want)
	}
	return doc
}

// loadV2 is loadV3 for swagger, which kin-openapi validates after converting it.
func loadV2(t *testing.T, data []byte) *openapi3.T {
	t.Helper()
	var kube spec.Swagger
	must(t, json.Unmarshal(data, &kube))
	if port := kube.Definitions["io.k8s.api.networking.v1.ServiceBackendPort"].Properties["number"]; port.Maximum == nil {
		t.Error("kube-openapi sees no maximum on ServiceBackendPort.number")
	}
	var v2 openapi2.T
	must(t, json.Unmarshal(data, &v2))
	doc, err := openapi2conv.ToV3(&v2)
	must(t, err)
	must(t, doc.Validate(t.Context()))
	return doc
}

// withoutBounds removes the bounds from a document that had none of its own, and puts back each default of 0 that they excluded.
func withoutBounds(t *testing.T, v, input any) any {
	m, _ := v.(object)
	before, _ := input.(object)
	if least, ok := m["minimum"].(float64); ok && least > 0 && before["default"] == 0.0 {
		if m["default"] != nil {
			t.Errorf("the default of %v lies outside its bounds", m)
		}
		m["default"] = 0.0
	}
	for key, child := range m {
		if _, isNumber := child.(float64); isNumber && (key == "minimum" || key == "maximum") {
			delete(m, key)
		}
		withoutBounds(t, child, before[key])
	}
	return v
}

func boundsOf(s *openapi3.Schema) string {
	text, _ := json.Marshal([]*float64{s.Min, s.Max})
	return string(text)
}

func TestFromKubernetesDocuments(t *testing.T) {
	const (
		port     = "networking.v1.ServiceBackendPort number [1,65535]"
		replicas = "apps.v1.DeploymentSpec replicas [0,null]"
		history  = "apps.v1.StatefulSetSpec revisionHistoryLimit [null,null]"
	)
	for name, wants := range map[string][]string{
		"swagger-v1.34.3.json.gz": {
			port, replicas, history,
			"flowcontrol.v1.LimitedPriorityLevelConfiguration lendablePercent [0,100]", "discovery.v1.EndpointPort port [null,null]",
		},
		"v3-api_v1.json.gz":                    {"core.v1.EndpointPort port [1,65535]", "core.v1.ServicePort nodePort [null,null]"},
		"v3-apis_apps_v1.json.gz":              {replicas, history},
		"v3-apis_networking.k8s.io_v1.json.gz": {port},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := harness.Root(t, "e2e", "testdata", "builtin", name)
			out := []byte(harness.Crdwright(t).In(filepath.Dir(path), "openapi", "--from", name).MustRun(t).Stdout)
			if input := decode(t, gunzip(t, path)); !reflect.DeepEqual(withoutBounds(t, decode(t, out), input), input) {
				t.Error("without the bounds, the output differs from the input")
			}
			var doc *openapi3.T
			if strings.HasPrefix(name, "swagger") {
				doc = loadV2(t, out)
			} else {
				// Kubernetes gives required fields their zero value as a default, which need not be valid.
				doc = loadV3(t, out, openapi3.DisableSchemaDefaultsValidation())
			}
			for _, want := range wants {
				w := strings.Fields(want)
				if got := boundsOf(doc.Components.Schemas["io.k8s.api."+w[0]].Value.Properties[w[1]].Value); got != w[2] {
					t.Errorf("got %s, want %s", got, want)
				}
			}
		})
	}
}

func TestFromYAMLOnStandardInput(t *testing.T) {
	path := harness.Root(t, "e2e/testdata/builtin/v3-apis_networking.k8s.io_v1.json.gz")
	input, err := yaml.JSONToYAML(gunzip(t, path))
	must(t, err)
	command := harness.Crdwright(t).In(t.TempDir(), "openapi", "--from")
	want := command.With(path).MustRun(t).Stdout
	command.Stdin = string(input)
	got, err := yaml.YAMLToJSON([]byte(command.With("-").MustRun(t).Stdout))
	must(t, err)
	if !reflect.DeepEqual(decode(t, got), decode(t, []byte(want))) {
		t.Error("the document differs by whether it came as YAML or as JSON")
	}
}

func TestCorpusDocuments(t *testing.T) {
	for _, api := range harness.Corpus() {
		t.Run(api.Name, func(t *testing.T) {
			t.Parallel()
			out := harness.Crdwright(t).In(api.Dir(t), "openapi").With(api.Packages(t)...).MustRun(t).Stdout
			// A default of {} is valid only once the server has filled in the defaults inside it.
			loadV3(t, []byte(out), openapi3.DisableSchemaDefaultsValidation())
			crds, _ := api.Command(t, harness.Crdwright(t), api.CRD("maxDescLen=0")).Generate(t)
			compareWithCRDs(t, out, crds)
		})
	}
}

// Through its references, the document says of each value what the CRD says.
func TestDocumentValidatesAsTheCRD(t *testing.T) {
	dir := harness.Module(t, harness.Root(t, "examples", "broker"))
	for flags, specs := range map[string]map[string]bool{
		"--crd-args=builtinRanges=false": {
			`{"listeners": [{"containerPort": 1024}]}`:            true,
			`{"listeners": [{"containerPort": 1023}]}`:            false,
			`{"taints": [{"key": "a", "effect": "NoExecute"}]}`:   true,
			`{"taints": [{"key": "a", "effect": "Never"}]}`:       false,
			`{"override": {"ports": [{"containerPort": 70000}]}}`: true,
		},
		"--crd-args=builtinRanges=true": {
			`{"override": {"ports": [{"containerPort": 443}]}}`:   true,
			`{"override": {"ports": [{"containerPort": 70000}]}}`: false,
		},
	} {
		doc := loadV3(t, []byte(harness.Crdwright(t).In(dir, "openapi", flags, "./...").MustRun(t).Stdout))
		schema := doc.Components.Schemas["com.example.broker.api.v1.BrokerSpec"].Value
		for value, want := range specs {
			if err := schema.VisitJSON(decode(t, []byte(value))); (err == nil) != want {
				t.Errorf("%s %s: got %v, want valid: %t", flags, value, err, want)
			}
		}
	}
}
