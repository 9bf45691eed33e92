package verify

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdwright/crdwright/e2e/harness"
)

func causes(r report) (list []string) {
	for _, f := range r.Findings {
		list = append(list, f.Name+" "+f.Cause)
	}
	return list
}

func TestKnownTypesAreClosed(t *testing.T) {
	want := []string{"undecodable PoisonSpec.IntMap (map[int]string)"}
	if diff := cmp.Diff(want, causes(verify(t, harness.PoisonDir(t), "./api/v1"))); diff != "" {
		t.Errorf("poison (-want +got):\n%s", diff)
	}
	for _, f := range verify(t, harness.Root(t, "e2e"), "./verify/testdata/known/v1").Findings {
		t.Errorf("%s at %s: %s", f.Name, f.Examples[0].Path, f.Examples[0].Value)
	}
}

// Under crdwright's schemas real APIs keep only the holes that the guarantee names as its limits.
func TestCorpus(t *testing.T) {
	wants := map[string][]string{
		// An unmarshaler of its own, and a recursive type that is marked Schemaless, each in two versions.
		"clusterapi": {
			"undecodable BootstrapTokenString", "undecodable BootstrapTokenString",
			"undecodable JSONSchemaProps", "undecodable JSONSchemaProps",
		},
	}
	for _, api := range harness.Corpus() {
		t.Run(api.Name, func(t *testing.T) {
			// Each API has Kubernetes libraries of its own version, which take a minute to compile.
			if testing.Short() {
				t.Skip("compiles the API")
			}
			// Cluster API keeps its conversions, and the patches that name their webhook, in another module.
			config := t.TempDir()
			harness.Files{"crdwright.yaml": "version: 1\nconversion: [{patched: true}]\naccept: [{name: skipped, reason: elsewhere, optional: true}]\n"}.Write(t, config)
			r := verify(t, api.Dir(t), append(api.Packages(t), "--config", filepath.Join(config, "crdwright.yaml"))...)
			if r.Summary.Fields < 500 {
				t.Errorf("only %d fields were probed", r.Summary.Fields)
			}
			if lost := "conversionloss OpsGenieConfig.UpdateAlerts"; slices.Contains(causes(r), lost) != (api.Name == "prometheus") {
				t.Errorf("Prometheus Operator alone should have %q: %v", lost, causes(r))
			}
			// Several have required lists without omitempty, and the guarantee does not cover conversions.
			r.Findings = slices.DeleteFunc(r.Findings, func(f finding) bool { return f.Name == "null" || strings.HasPrefix(f.Name, "conversion") })
			if diff := cmp.Diff(wants[api.Name], causes(r)); diff != "" {
				t.Errorf("findings (-want +got):\n%s", diff)
			}
		})
	}
}
