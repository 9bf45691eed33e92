package ranges

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

const exampleCRD = "brokers.example.com_brokers.yaml"

func generateExample(t *testing.T, option string) harness.Files {
	t.Helper()
	dir := harness.Module(t, harness.Root(t, "examples", "broker"))
	files, _ := harness.Crdwright(t).In(dir, "--strict", option, "paths=./...").Generate(t)
	return files
}

// expectVerdicts holds each spec against a CRD. want is a part of the refusal, or "" for none.
func expectVerdicts(t *testing.T, collection string, specs map[string]string) {
	t.Helper()
	for spec, want := range specs {
		_, refusal := harness.SharedServer(t).DryRun(t, collection, "apiVersion: brokers.example.com/v1\nkind: Broker\nmetadata: {name: b}\nspec: {"+spec+"}")
		if (refusal == nil) != (want == "") || refusal != nil && !strings.Contains(refusal.Error(), want) {
			t.Errorf("%s: got %v, want %q", spec, refusal, want)
		}
	}
}

func TestExample(t *testing.T) {
	got, config := generateExample(t, "crd:omitToolVersion=true"), harness.Root(t, "examples/broker/config")
	if diff := harness.Diff(got, harness.ReadFiles(t, config+"/crd/bases")); diff != "" {
		t.Errorf("%s\nto refresh it, run the command in examples/broker/README.md", diff)
	}
	spec := harness.ParseCRD(t, got[exampleCRD]).Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"].Properties
	for field, want := range map[string]bool{"override": false, "listeners": true} {
		schema := spec[field]
		if schema.Description == "" {
			t.Errorf("%s has lost its own description", field)
		}
		schema.Description = ""
		below, err := json.Marshal(schema)
		must(t, err)
		if has := strings.Contains(string(below), `"description"`); has != want {
			t.Errorf("descriptions below %s: %t, want %t", field, has, want)
		}
	}

	server := harness.SharedServer(t)
	brokers := server.InstallCRD(t, got[exampleCRD])
	if _, refusal := server.DryRun(t, brokers, harness.ReadFiles(t, config)["samples/broker.yaml"]); refusal != nil {
		t.Errorf("the sample is rejected: %v", refusal)
	}
	expectVerdicts(t, brokers, map[string]string{
		`taints: [{key: "a b", effect: NoSchedule}]`:  "spec.taints[0].key",
		`taints: [{key: a, effect: Never}]`:           "spec.taints[0].effect",
		`listeners: [{containerPort: 1023}]`:          "spec.listeners[0].containerPort",
		`listeners: [{containerPort: 1024}]`:          "",
		`override: {ports: [{containerPort: 70000}]}`: "",
	})
}

func TestBuiltinRangesOnServer(t *testing.T) {
	brokers := harness.SharedServer(t).InstallCRD(t, generateExample(t, "crd:builtinRanges=true")[exampleCRD])
	expectVerdicts(t, brokers, map[string]string{
		`override: {ports: [{containerPort: 70000}]}`:                  "spec.override.ports[0].containerPort",
		`override: {ports: [{containerPort: 65535}]}`:                  "",
		`listeners: [{containerPort: 1023}]`:                           "spec.listeners[0].containerPort",
		`override: {service: {ports: [{port: 1, targetPort: 70000}]}}`: "targetPort",
		`override: {service: {ports: [{port: 1, targetPort: http}]}}`:  "",
		`override: {service: {ports: [{port: 1, nodePort: -1}]}}`:      "",
	})
}
