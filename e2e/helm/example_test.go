package helm

import (
	"encoding/json"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

func example(t *testing.T) string { return harness.Module(t, harness.Root(t, "examples/publish")) }

func TestExampleIsCurrent(t *testing.T) {
	harness.Crdwright(t).In(example(t), "--strict", "--check", "crd", "rbac:roleName=manager", "webhook", "paths=./...", "output:helm=chart/templates").MustRun(t)
	helm(t, example(t), "lint", "--strict", "chart").MustRun(t)
}

func TestExampleFollowsItsValues(t *testing.T) {
	const backups, restores = "CustomResourceDefinition backups.backups.example.com", "CustomResourceDefinition restores.backups.example.com"
	const mutating, validating = "MutatingWebhookConfiguration demo-backup-mutating-webhook-configuration", "ValidatingWebhookConfiguration demo-backup-validating-webhook-configuration"
	const role, clusterRole = "Role demo-backup-leader-election", "ClusterRole demo-backup-manager"
	const keep, inject, service = `"helm.sh/resource-policy":"keep"`, `"cert-manager.io/inject-ca-from":"ops/demo-backup-cert"`, `"service":{"name":"demo-backup-webhook","namespace":"ops"`
	bare := harness.CopyDir(t, filepath.Join(example(t), "chart"))
	if err := os.Remove(filepath.Join(bare, "values.yaml")); err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		args []string
		// want holds parts of each object's JSON, and after "!" those that it must not have.
		want map[string][]string
	}{
		"defaults": {[]string{"chart"}, map[string][]string{
			backups:     {keep, "!inject-ca", service + `,"path":"/convert"}`, `"default":"{{ .Date }}"`, "{{ .Namespace }}/{{ .Date }}"},
			mutating:    {"!annotations", service, `"failurePolicy":"Ignore"`, `"timeoutSeconds":5`, `"values":["kube-system","ops"]`},
			validating:  {service, `"failurePolicy":"Fail"`, "!namespaceSelector"},
			role:        {`"namespace":"ops"`},
			clusterRole: {`!"namespace"`, `"resourceNames":["demo-backup-validating-webhook-configuration"]`},
		}},
		"all changed": {[]string{"chart", "--set", "crds.keep=false,crds.alpha=true,certManager.enabled=true,podWebhook.failurePolicy=Fail"}, map[string][]string{
			backups: {"!" + keep, inject}, restores: {"!inject-ca", "!conversion"}, mutating: {inject, `"failurePolicy":"Fail"`}, validating: {inject}, role: nil, clusterRole: {"!inject-ca"},
		}},
		"no values": {[]string{bare}, map[string][]string{mutating: {`"failurePolicy":"Ignore"`}, validating: nil, role: nil, clusterRole: nil}},
	} {
		rendered := parse(t, helm(t, example(t), "template", "demo", "--namespace", "ops").With(c.args...).MustRun(t).Stdout)
		if got, want := slices.Sorted(maps.Keys(rendered)), slices.Sorted(maps.Keys(c.want)); !slices.Equal(got, want) {
			t.Fatalf("%s: the objects are %q, want %q", name, got, want)
		}
		for id, parts := range c.want {
			data, _ := json.Marshal(rendered[id].Object)
			for _, part := range append(parts, `"app.kubernetes.io/instance":"demo"`) {
				if text, forbidden := strings.CutPrefix(part, "!"); strings.Contains(string(data), text) == forbidden {
					t.Errorf("%s: %s does not meet %s", name, id, part)
				}
			}
		}
	}
}

func TestExampleOnServer(t *testing.T) {
	server := harness.SharedServer(t)
	stream := helm(t, example(t), "template", "demo", "chart", "--set", "crds.alpha=true,certManager.enabled=true").MustRun(t).Stdout
	rendered := parse(t, stream)
	if len(rendered) != 6 {
		t.Fatalf("there are %d objects", len(rendered))
	}
	// A dry run registers no webhook, so that the server never calls one.
	for id, o := range rendered {
		path := "/apis/" + o.GetAPIVersion()
		if o.GetNamespace() != "" {
			path += "/namespaces/" + o.GetNamespace()
		}
		data, _ := o.MarshalJSON()
		if _, err := server.Do(http.MethodPost, path+"/"+strings.ToLower(o.GetKind())+"s?dryRun=All&fieldValidation=Strict", string(data)); err != nil {
			t.Errorf("%s: %v", id, err)
		}
	}
}
