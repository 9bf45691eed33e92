package crd

import (
	"fmt"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

const exampleCRDs = "examples/widget/config/crd/bases"

func TestExampleIsCurrent(t *testing.T) {
	c := harness.Crdwright(t).In(harness.Root(t), "--strict", "crd:omitToolVersion=true", "paths=./examples/widget/...")
	got, _ := c.Generate(t)
	if diff := harness.Diff(got, harness.ReadFiles(t, harness.Root(t, exampleCRDs))); diff != "" {
		t.Errorf("%s\nto refresh it, run the command in examples/widget/README.md", diff)
	}
}

func TestExampleOnServer(t *testing.T) {
	server := harness.SharedServer(t)
	config := harness.ReadFiles(t, harness.Root(t, "examples/widget/config"))
	widgets := server.InstallCRD(t, config["crd/bases/widgets.example.com_widgets.yaml"])
	if _, refusal := server.DryRun(t, widgets, config["samples/widget.yaml"]); refusal != nil {
		t.Errorf("the sample is rejected: %v", refusal)
	}
	for spec, want := range map[string]string{
		`memory: "1e1.5"`:                "spec.memory",
		`timeout: 1d`:                    "spec.timeout",
		`port: 65536`:                    "spec.port",
		`minReplicas: 3, maxReplicas: 2`: "minReplicas must not exceed maxReplicas",
	} {
		object := fmt.Sprintf("apiVersion: widgets.example.com/v1\nkind: Widget\nmetadata: {name: w}\nspec: {image: w, %s}", spec)
		if _, refusal := server.DryRun(t, widgets, object); refusal == nil || !strings.Contains(refusal.Error(), want) {
			t.Errorf("%s: got %v, want a refusal with %q", spec, refusal, want)
		}
	}
}
