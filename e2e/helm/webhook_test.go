package helm

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

// TestWebhookValues installs and upgrades a webhook with its timeout and match conditions from values. It is for a kind that no test makes.
func TestWebhookValues(t *testing.T) {
	t.Parallel()
	server := harness.SharedServer(t)
	dir := harness.TempModule(t, harness.Files{
		"v1/hook.go": "package v1\n\n// +kubebuilder:webhook:name=v.example.com,path=/v,mutating=false," +
			"groups=none.example.com,versions=v1,resources=nones," +
			"verbs=create,failurePolicy=ignore,sideEffects=None,admissionReviewVersions=v1,timeoutSeconds=7," +
			"patch=`{\"matchConditions\":[{\"name\":\"own\",\"expression\":\"true\"}]}`\n\n" +
			"// +kubebuilder:webhook:name=m.example.com,path=/m,mutating=true,groups=none.example.com,versions=v1,resources=nones," +
			"verbs=create,failurePolicy=ignore,sideEffects=None,admissionReviewVersions=v1\n",
		"chart/Chart.yaml":             "apiVersion: v2\nname: hooks\nversion: 1.0.0\n",
		"chart/templates/_helpers.tpl": `{{ define "hooks.conditions" }}{{ toYaml .Values.conditions }}{{ end }}`,
		"crdwright.yaml": "version: 1\nhelm:\n  webhooks:\n" +
			"  - {timeoutSeconds: '{{ .Values.hook.timeout }}', matchConditionsFrom: hooks.conditions}\n",
	})
	harness.Crdwright(t).In(dir, "--strict", "webhook", "paths=./...", "output:helm=chart/templates").MustRun(t)
	for _, c := range []struct{ values, validating, mutating string }{
		{`{}`, "7 own", "10"},
		{`{"hook": {"timeout": 3}, "conditions": [{"name": "more", "expression": "request.name != 'a: b'"}]}`, "3 own more", "3 more"},
		{`{"hook": {"timeout": "25"}, "conditions": []}`, "25 own", "25"},
	} {
		harness.Files{"values.json": c.values}.Write(t, dir)
		helm(t, dir, "upgrade", "--install", "hooks", "chart", "--values", "values.json", "--kubeconfig", server.Kubeconfig).MustRun(t)
		for kind, want := range map[string]string{"validating": c.validating, "mutating": c.mutating} {
			var stored struct {
				Webhooks []struct {
					TimeoutSeconds  json.Number
					MatchConditions []struct{ Name string }
				}
			}
			path := "/apis/admissionregistration.k8s.io/v1/" + kind + "webhookconfigurations/" + kind + "-webhook-configuration"
			if err := json.Unmarshal([]byte(get(t, server, path)), &stored); err != nil {
				t.Fatal(err)
			}
			got := []string{stored.Webhooks[0].TimeoutSeconds.String()}
			for _, condition := range stored.Webhooks[0].MatchConditions {
				got = append(got, condition.Name)
			}
			if strings.Join(got, " ") != want {
				t.Errorf("with %s the %s webhook has %q, want %q", c.values, kind, got, want)
			}
		}
	}
}
