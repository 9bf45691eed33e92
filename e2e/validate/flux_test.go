package validate

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdwright/crdwright/e2e/harness"
)

// A fileEdit replaces a text in a file. If the old text is "", it writes the whole file.
type fileEdit struct{ file, old, new string }

// A treeCase is a change to a repository, and all that validate then says.
type treeCase struct {
	name  string
	edits []fileEdit
	args  []string
	// want has "FILE:LINE NAME" for each finding, the reason of each thing that went unchecked, and the exit code.
	want []string
	// shows and hides are texts that the report must have, and must not.
	shows, hides string
}

// runTreeCases validates a changed copy of a repository for each case, with kubectl and Helm on PATH.
func runTreeCases(t *testing.T, repository harness.Files, args []string, cases []treeCase) {
	t.Helper()
	helm := filepath.Dir(string(harness.Installed(t, "HELM_BIN", "helm")))
	path := strings.Join([]string{os.Getenv("KUBEBUILDER_ASSETS"), helm, os.Getenv("PATH")}, string(filepath.ListSeparator))
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			dir, files := t.TempDir(), maps.Clone(repository)
			for _, e := range c.edits {
				if !strings.Contains(files[e.file], e.old) {
					t.Fatalf("%s lacks %q", e.file, e.old)
				} else if e.old == "" {
					files[e.file] = ""
				}
				files[e.file] = strings.Replace(files[e.file], e.old, e.new, 1)
			}
			files.Write(t, dir)
			command := harness.Crdwright(t).In(dir, "validate", "--format=json", "--strict").With(args...).With(c.args...)
			command.Env = []string{"PATH=" + path}
			result := command.Run(t)
			var r report
			if err := json.Unmarshal([]byte(result.Stdout), &r); err != nil {
				t.Fatalf("%s: %v\n%s%s", command, err, result.Stdout, result.Stderr)
			}
			var got []string
			for _, f := range r.Findings {
				if f.Name != "unchecked" {
					got = append(got, fmt.Sprint(filepath.ToSlash(f.File), ":", f.Line, " ", f.Name))
				}
			}
			for _, u := range r.Summary.Unchecked {
				if u.Reason != "no-schema" {
					got = append(got, u.Reason)
				}
			}
			if diff := cmp.Diff(c.want, append(got, fmt.Sprint("exit ", result.ExitCode))); diff != "" {
				t.Errorf("(-want +got):\n%s\n%s", diff, result.Stdout)
			}
			if !strings.Contains(result.Stdout, c.shows) || c.hides != "" && strings.Contains(result.Stdout+result.Stderr, c.hides) {
				t.Errorf("want %q and not %q in\n%s", c.shows, c.hides, result.Stdout)
			}
		})
	}
}

const fluxHead = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\n"

// fleet has a cluster whose Kustomization deploys another, and gives that its variables by a patch.
// The app is valid only with the patch, the component and the variables of the inner one.
var fleet = harness.Files{
	".git/HEAD": "",
	"clusters/prod/flux-system/sync.yaml": fluxHead + `metadata: {name: flux-system, namespace: flux-system}
spec: {path: ./clusters/prod, sourceRef: {kind: GitRepository, name: flux-system}}
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: flux-system, namespace: flux-system}
spec: {url: "ssh://git@git.invalid/shop/fleet"}
`,
	"clusters/prod/settings.yaml": `apiVersion: v1
kind: ConfigMap
metadata: {name: settings, namespace: flux-system}
data: {REPLICAS: "2"}
`,
	"clusters/prod/apps.yaml": fluxHead + `metadata: {name: apps, namespace: flux-system}
spec:
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./apps
  patches:
  - target: {kind: Kustomization}
    patch: |
      - op: add
        path: /spec/postBuild/substituteFrom
        value: [{kind: ConfigMap, name: settings}]
`,
	"apps/kustomization.yaml": "resources: [web.yaml]\n",
	"apps/web.yaml": fluxHead + `metadata: {name: web, namespace: flux-system}
spec:
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./web
  targetNamespace: shop
  components: [../scaling]
  postBuild:
    substitute: {APP: web}
  patches:
  - target: {kind: Deployment}
    patch: |
      - op: add
        path: /spec/template/spec/containers/0/image
        value: web
`,
	"web/deployment.yaml": `apiVersion: apps/v1
kind: Deployment
metadata:
  name: ${APP}
spec:
  replicas: ${REPLICAS}
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - name: web
        args: ["echo $${HOME}"]
`,
	"scaling/kustomization.yaml": "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nresources: [hpa.yaml]\n",
	"scaling/hpa.yaml": `apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  maxReplicas: ${MAX:=3}
`,
}

func TestFluxKustomizationsAreFollowed(t *testing.T) {
	const app, deployment, settings, apps = "apps/web.yaml", "web/deployment.yaml", "clusters/prod/settings.yaml", "clusters/prod/apps.yaml"
	secret := func(value string) []fileEdit {
		return []fileEdit{
			{apps, "kind: ConfigMap", "kind: Secret"}, {settings, "ConfigMap", "Secret"},
			{settings, `data: {REPLICAS: "2"}`, "stringData: {REPLICAS: '" + value + "'}"},
		}
	}
	tenant := func(url string) []fileEdit {
		source := "apiVersion: source.toolkit.fluxcd.io/v1\nkind: GitRepository\nmetadata: {name: tenant, namespace: flux-system}\n"
		return []fileEdit{{"clusters/prod/tenant.yaml", "", source + "spec: {url: '" + url + "'}\n"},
			{app, "name: flux-system}", "name: tenant}"}}
	}
	const generator = `apiVersion: source.extensions.fluxcd.io/v1beta1
kind: ArtifactGenerator
metadata: {name: parts, namespace: flux-system}
spec:
  sources: [{alias: repo, kind: GitRepository, name: flux-system}]
  artifacts:
  - name: shop
    copy: [{from: "@repo/web/**", to: "@artifact/web/"}, {from: "@repo/scaling/**", to: "@artifact/scaling/"}]
`
	withReplicas := func(value string) string {
		return strings.NewReplacer("substituteFrom", "substitute/REPLICAS", "[{kind: ConfigMap, name: settings}]", value).Replace(fleet[apps])
	}
	withoutApp := []string{"--exclude=web/*", "--exclude=scaling/*"}
	runTreeCases(t, fleet, []string{"--ignore-missing-schemas", "."}, []treeCase{
		{name: "valid", want: []string{"exit 0"}, shows: `"valid":3,`},
		{name: "common metadata", edits: []fileEdit{{app, "  postBuild:", "  commonMetadata: {labels: {team: a b}}\n  postBuild:"}},
			want: []string{deployment + ":3 invalid", "scaling/hpa.yaml:3 invalid", "exit 1"}, shows: "metadata.labels"},
		{name: "component", edits: []fileEdit{{"scaling/hpa.yaml", ":=3", ":=many"}},
			want: []string{"scaling/hpa.yaml:6 invalid", "exit 1"}},
		{name: "patch", edits: []fileEdit{{app, "value: web", "value: [web]"}}, want: []string{app + ":16 invalid", "exit 1"}},
		{name: "namespace", edits: []fileEdit{{app, "shop", "Shop"}},
			want: []string{deployment + ":3 invalid", "scaling/hpa.yaml:3 invalid", "exit 1"}},
		{name: "patch fails", edits: []fileEdit{{app, "containers/0", "containers/1"}}, shows: "does not build",
			want: []string{app + ":6 kustomize", deployment + ":12 invalid", "exit 1"}},
		{name: "no path", edits: []fileEdit{{app, "./web", "./wbe"}}, args: withoutApp, want: []string{app + ":6 flux", "exit 1"}},
		{name: "value", edits: []fileEdit{{settings, `"2"`, "two"}}, want: []string{deployment + ":6 invalid", "exit 1"}},
		{name: "unset", edits: []fileEdit{{deployment, "REPLICAS", "REPLICA"}}, want: []string{deployment + ":6 substitution", "exit 1"}},
		{name: "syntax", edits: []fileEdit{{deployment, "$${HOME}", "${hosts[@]}"}},
			want: []string{deployment + ":13 substitution", "exit 1"}},
		{name: "absent source", edits: []fileEdit{{apps, "name: settings", "name: other"}}, want: []string{"flux", "variable", "exit 2"}},
		{name: "given", edits: []fileEdit{{apps, "name: settings", "name: other"}}, args: []string{"--var=REPLICAS=1"},
			want: []string{"exit 0"}},
		{name: "secret", edits: secret("hunter2"), want: []string{deployment + ":6 invalid", "exit 1"}, hides: "hunter2"},
		{name: "encrypted", edits: secret("ENC[AES256_GCM,data:YQ==]"), want: []string{"encrypted", "variable", "exit 2"}},
		{name: "same address", edits: tenant("https://git.invalid/shop/fleet.git"), want: []string{"exit 0"}},
		{name: "other repository", edits: tenant("https://git.invalid/team/app"), args: withoutApp, want: []string{"remote", "exit 2"}},
		{name: "mapped", edits: tenant("https://git.invalid/team/app"), args: []string{"--repository=tenant=."}, want: []string{"exit 0"}},
		{name: "artifact", want: []string{"exit 0"}, edits: []fileEdit{
			{"clusters/prod/parts.yaml", "", generator}, {app, "GitRepository, name: flux-system", "ExternalArtifact, name: shop"},
		}},
		{name: "ignored file", edits: []fileEdit{{"web/notes.yaml", "", "a: b\n"}, {".sourceignore", "", "notes.yaml\n"}},
			want: []string{"not-object", "exit 0"}},
		{name: "two clusters in a directory", want: []string{deployment + ":6 invalid", "exit 1"}, edits: []fileEdit{
			{"more/a.yaml", "", withReplicas(`"1"`)}, {"more/b.yaml", "", withReplicas("two")},
		}},
		{name: "two clusters", shows: "for apps/web.yaml (via clusters/test/",
			want: []string{deployment + ":6 invalid", "exit 1"}, edits: []fileEdit{
				{"clusters/test/flux-system/sync.yaml", "", strings.Replace(fleet["clusters/prod/flux-system/sync.yaml"], "prod", "test", 1)},
				{"clusters/test/apps.yaml", "", fleet[apps]},
				{"clusters/test/settings.yaml", "", strings.Replace(fleet[settings], `"2"`, "two", 1)},
			}},
	})
}

func TestKustomizeIsAgreedWith(t *testing.T) {
	const configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"
	const remote = "resources: [../base, 'https://remote.invalid/all.yaml']\n"
	repository := harness.Files{
		"base/kustomization.yaml": "resources: [map.yaml]\n", "base/map.yaml": configMap,
		"a/kustomization.yaml": "namespace: a\nresources: [../base]\n", "b/kustomization.yaml": "namespace: b\nresources: [../base]\n",
	}
	aliases := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 7; i++ {
		aliases += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	runTreeCases(t, repository, []string{"--exclude=https://remote.invalid", "."}, []treeCase{
		{name: "one place", edits: []fileEdit{{"base/map.yaml", "", configMap + "dta: {}\n"}}, shows: "as built from a and b",
			want: []string{"base/map.yaml:4 unknownfield", "exit 1"}},
		{name: "limit", edits: []fileEdit{{"base/map.yaml", "", configMap + aliases}}, want: []string{"base/map.yaml:10 limit", "exit 1"}},
		{name: "dropped", edits: []fileEdit{{"base/map.yaml", "", configMap + "...\n" + strings.Replace(configMap, ": a}", ": b}", 1)}},
			want: []string{"base/map.yaml:5 separator", "exit 1"}},
		{name: "empty", edits: []fileEdit{{"c/kustomization.yaml", "", "resources:\n"}},
			want: []string{"c/kustomization.yaml:1 kustomize", "exit 1"}},
		{name: "no object", edits: []fileEdit{{"c/kustomization.yaml", "", "- a.yaml\n"}},
			want: []string{"c/kustomization.yaml:1 kustomize", "exit 1"}},
		{name: "empty list", edits: []fileEdit{{"c/kustomization.yaml", "", "resources: []\n"}}, want: []string{"exit 0"}},
		{name: "transformers", want: []string{"exit 0"}, edits: []fileEdit{
			{"a/kustomization.yaml", "namespace: a", "transformers: [labels]"},
			{"a/labels/kustomization.yaml", "", "resources: [team.yaml]\n"},
			{"a/labels/team.yaml", "", "{apiVersion: builtin, kind: LabelTransformer, metadata: {name: team}, labels: {team: shop}}\n"},
		}},
		{name: "encrypted patch", want: []string{"encrypted", "exit 0"}, edits: []fileEdit{
			{"a/kustomization.yaml", "namespace: a", "patches: [{path: patch.yaml}]"},
			{"a/patch.yaml", "", "apiVersion: ENC[a]\nkind: ENC[a]\nmetadata: {name: 'ENC[a]'}\nsops: {version: 3.9.0}\n"},
		}},
		{name: "orphans", want: []string{"a/patch.yaml:8 unknownfield", "patch", "exit 1"}, edits: []fileEdit{
			{"a/kustomization.yaml", "", remote + "patches: [{path: patch.yaml}]\nconfigMapGenerator: [{name: theirs, behavior: merge}]\n"},
			{"a/patch.yaml", "", "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: theirs}\n---\n" + configMap + "dta: {a: b}\n"},
		}},
	})
}
