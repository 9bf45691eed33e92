package validate

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdwright/crdwright/e2e/harness"
)

// repository has a base that is valid only with its overlay's patches.
var repository = harness.Files{
	"base/kustomization.yaml": "resources: [all.yaml]\nconfigMapGenerator: [{name: settings, files: [settings.yaml], envs: [settings.env]}]\n",
	"base/settings.yaml":      "kind: not an object\n",
	"base/settings.env":       "A=b\n",
	"base/all.yaml": `apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  ports: [{name: http, port: 80}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - {name: proxy, image: proxy, workingDir: /}
      - name: web
`,
	"quiet/kustomization.yaml": "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\npatches: [{path: ready.yaml, target: {kind: Deployment}}]\n",
	"quiet/ready.yaml":         "- {op: add, path: /spec/minReadySeconds, value: 5}\n",
	"prod/kustomization.yaml": `namePrefix: prod-
resources: [../base]
components: [../quiet]
transformers: [labels.yaml]
patches:
- path: image.yaml
- target: {kind: Service}
  patch: |
    - op: add
      path: /spec/ports/-
      value: {name: https, port: 443}
`,
	"prod/labels.yaml": "{apiVersion: builtin, kind: LabelTransformer, metadata: {name: l}, labels: {tier: front}, fieldSpecs: [{path: metadata/labels, create: true}]}\n",
	"prod/image.yaml": `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template:
    spec:
      containers:
      - name: web
        image: web
        ports: [{containerPort: 8080}]
`,
}

// validateTree checks a copy of the repository with some edits, each a file, its old text and its new text.
func validateTree(t *testing.T, edits [][3]string, args ...string) (r report, exitCode int) {
	t.Helper()
	dir := t.TempDir()
	repository.Write(t, dir)
	for _, e := range edits {
		if !strings.Contains(repository[e[0]], e[1]) {
			t.Fatalf("%s lacks %q", e[0], e[1])
		}
		harness.Files{e[0]: strings.Replace(repository[e[0]], e[1], e[2], 1)}.Write(t, dir)
	}
	command := harness.Crdwright(t).In(dir, "validate", "--format=json", ".").With(args...)
	if assets := os.Getenv("KUBEBUILDER_ASSETS"); assets != "" {
		command.Env = []string{"PATH=" + assets}
	}
	result := command.Run(t)
	if err := json.Unmarshal([]byte(result.Stdout), &r); err != nil {
		t.Fatalf("%s: %v\n%s%s", command, err, result.Stdout, result.Stderr)
	}
	return r, result.ExitCode
}

func TestFaultsAreTracedToTheirFiles(t *testing.T) {
	if got, code := validateTree(t, nil, "--strict"); code != 0 || got.Summary.Valid != 3 || len(got.Findings)+len(got.Summary.Unchecked) > 0 {
		t.Fatalf("the repository gives exit code %d and %+v", code, got)
	}
	for _, c := range []struct {
		edit [3]string
		want string
	}{
		{[3]string{"prod/image.yaml", "8080", "80800"}, "prod/image.yaml:10 invalid"},
		{[3]string{"prod/image.yaml", "ports:", "prots:"}, "prod/image.yaml:10 unknownfield"},
		{[3]string{"prod/image.yaml", "image: web", "image: null"}, "prod/image.yaml:9 invalid"},
		{[3]string{"prod/kustomization.yaml", "443", "-443"}, "prod/kustomization.yaml:11 invalid"},
		{[3]string{"quiet/ready.yaml", "5", "soon"}, "quiet/ready.yaml:1 invalid"},
		{[3]string{"base/all.yaml", "workingDir: /", "workingDir: 1"}, "base/all.yaml:16 invalid"},
		{[3]string{"prod/image.yaml", "{name: web}", "{name: wbe}"}, "prod/kustomization.yaml:1 kustomize"},
	} {
		got, code := validateTree(t, [][3]string{c.edit}, "--strict")
		if len(got.Findings) == 0 || code != 1 {
			t.Errorf("%q gives exit code %d and %+v", c.edit, code, got)
		} else if f := got.Findings[0]; fmt.Sprint(filepath.ToSlash(f.File), ":", f.Line, " ", f.Name) != c.want {
			t.Errorf("%q: want %s, got %+v", c.edit, c.want, got.Findings)
		}
	}
}

func TestRemoteEntriesAreNeverFetched(t *testing.T) {
	remote := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s is fetched", r.URL) }))
	defer remote.Close()
	addresses := []string{remote.URL + "/a.yaml", remote.URL + "/org/repo.git//base?ref=v1", remote.URL + "/patch.yaml", remote.URL + "/plugin.yaml"}
	edits := [][3]string{
		{"base/kustomization.yaml", "[all.yaml]", fmt.Sprintf("[all.yaml, %q, %q]", addresses[0], addresses[1])},
		{"prod/kustomization.yaml", "- path:", "- path: " + addresses[2] + "\n- path:"},
		{"prod/labels.yaml", "{api", "{apiVersion: builtin, kind: PatchTransformer, metadata: {name: p}, path: '" + addresses[3] + "'}\n---\n{api"},
	}
	got, code := validateTree(t, edits)
	var named []string
	for _, u := range got.Summary.Unchecked {
		address, _, _ := strings.Cut(u.What, ",")
		named = append(named, address)
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(addresses)), slices.Sorted(slices.Values(named))); diff != "" || code != 2 || got.Summary.Valid != 3 {
		t.Errorf("exit code %d, %+v (-want +got):\n%s", code, got, diff)
	}
	if _, code := validateTree(t, edits, "--strict", "--exclude", remote.URL); code != 0 {
		t.Errorf("--strict with --exclude gives exit code %d", code)
	}
}
