package crd

import (
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

// peerOutput holds controller-gen's CRDs by API and option, since it is slow and two tests want them.
var peerOutput = map[[2]string]harness.Files{}

func controllerGenCRDs(t *testing.T, api harness.API, option string) harness.Files {
	t.Helper()
	key := [2]string{api.Name, option}
	if peerOutput[key] == nil {
		peerOutput[key], _ = api.Command(t, harness.ControllerGen(t), option).Generate(t)
	}
	if len(peerOutput[key]) == 0 {
		t.Fatal("controller-gen wrote no CRD")
	}
	return peerOutput[key]
}

func TestCompatEqualsControllerGen(t *testing.T) {
	for _, api := range harness.Corpus() {
		for name, option := range map[string]string{
			"plain":   api.CRD(),
			"options": api.CRD("maxDescLen=60", "generateEmbeddedObjectMeta=true"),
		} {
			t.Run(api.Name+"/"+name, func(t *testing.T) {
				got, _ := api.Command(t, harness.Crdwright(t), "--compat", option).Generate(t)
				if diff := harness.Diff(controllerGenCRDs(t, api, option), got); diff != "" {
					t.Errorf("--compat %s differs from controller-gen:\n%s", option, diff)
				}
			})
		}
	}
}

func TestCompatEqualsControllerGenOnTheLargeAPI(t *testing.T) {
	// Its types refer to each other, and where controller-gen cuts them off varies from run to run.
	const varies = "cloudsecuritycompliance.cnrm.cloud.google.com_cloudsecuritycompliancecloudcontrols.yaml"
	api := harness.Large()
	want, _ := api.Command(t, harness.ControllerGen(t), api.CRD()).Generate(t)
	got, _ := api.Command(t, harness.Crdwright(t), "--compat", api.CRD()).Generate(t)
	if len(want) != 602 || got[varies] == "" {
		t.Fatalf("controller-gen wrote %d CRDs, and crdwright %d", len(want), len(got))
	}
	want[varies] = got[varies]
	if diff := harness.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
