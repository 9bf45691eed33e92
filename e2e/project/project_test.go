// Package project tests init, generate and check as a project uses them: on real APIs, from a workflow and from a hook.
package project

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/crdwright/crdwright/e2e/harness"
)

func TestInitReproducesControllerGen(t *testing.T) {
	for name, args := range map[string][]string{
		"gateway": nil, "kuberay": {"maxDescLen=0"}, "katib": {"maxDescLen=70", "generateEmbeddedObjectMeta=true"},
	} {
		t.Run(name, func(t *testing.T) {
			api := harness.Corpus()[slices.IndexFunc(harness.Corpus(), func(a harness.API) bool { return a.Name == name })]
			dir := api.Editable(t)
			harness.Files{"hack/boilerplate.txt": "// Copyright YEAR\n"}.Write(t, dir)
			peer := api.Command(t, harness.ControllerGen(t), api.CRD(args...), "object:headerFile=hack/boilerplate.txt,year=2001", "output:crd:dir=deploy/crds")
			peer.Dir = dir
			peer.MustRun(t)
			before := harness.ReadFiles(t, dir)
			summary := harness.Crdwright(t).In(dir, "init").MustRun(t).Stdout
			if !strings.Contains(summary, "\nreproduced      crd deploy/crds") || !strings.Contains(summary, "\nreproduced      object") {
				t.Error(summary)
			}
			harness.Crdwright(t).In(dir, "generate").MustRun(t)
			after := harness.ReadFiles(t, dir)
			delete(after, "crdwright.yaml")
			if diff := harness.Diff(before, after); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestExamplesPassCheck(t *testing.T) {
	for _, name := range []string{"broker", "channels", "conversion", "publish", "widget"} {
		dir := harness.Module(t, harness.Root(t, "examples", name))
		if r := harness.Crdwright(t).In(dir, "check", "--strict").Run(t); r.ExitCode != 0 {
			t.Errorf("%s:\n%s%s", name, r.Stdout, r.Stderr)
		}
	}
}

// A repository is a copy of examples/widget with one release, and the examples' programs on PATH.
type repository struct {
	*testing.T
	dir string
	env []string
}

func newRepository(t *testing.T) repository {
	bin := t.TempDir()
	if err := os.Symlink(string(harness.Crdwright(t)), filepath.Join(bin, "crdwright")); err != nil {
		t.Fatal(err)
	}
	r := repository{t, harness.CopyDir(t, harness.Module(t, harness.Root(t, "examples", "widget"))), []string{
		"PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH"), "GIT_CONFIG_GLOBAL=" + os.DevNull,
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
	}}
	r.expect(0, "", `sed -i.old '/against: none/d' crdwright.yaml && git init -q && git add -A && git commit -qm first && git tag v1.0.0`)
	return r
}

func (r repository) expect(code int, text, script string) {
	r.Helper()
	command := harness.Tool("sh").In(r.dir, "-c", script)
	command.Env = r.env
	if got := command.Run(r.T); got.ExitCode != code || !strings.Contains(got.Stdout+got.Stderr, text) {
		r.Fatalf("%s: want exit %d and %q, got %d:\n%s%s", script, code, text, got.ExitCode, got.Stdout, got.Stderr)
	}
}

// edit replaces text in the example's types.
func (r repository) edit(old, updated string) {
	const file = "api/v1/widget_types.go"
	text := harness.ReadFiles(r.T, r.dir)[file]
	if !strings.Contains(text, old) {
		r.Fatalf("%s lacks %q", file, old)
	}
	harness.Files{file: strings.Replace(text, old, updated, 1)}.Write(r.T, r.dir)
}

const spec = "type WidgetSpec struct {\n"

func TestHookChecksWhatIsStaged(t *testing.T) {
	r := newRepository(t)
	r.expect(0, "", "cp '"+harness.Root(t, "examples", "ci", "pre-commit")+"' .git/hooks/")
	r.edit(spec, spec+"\t// zone is new.\n\t// +optional\n\tZone *string `json:\"zone,omitempty\"`\n\n")
	r.expect(1, "[outdated]", "crdwright generate && git add api && git commit -m second")
	r.expect(0, "1 addition", "git commit -am second")
}

func TestWorkflowAnnotatesABreak(t *testing.T) {
	var workflow struct {
		Jobs map[string]struct {
			Steps []struct {
				Run  string
				With struct {
					FetchDepth *int `json:"fetch-depth"`
				}
			}
		}
	}
	if err := yaml.Unmarshal([]byte(harness.ReadFiles(t, harness.Root(t, "examples", "ci"))["workflow.yaml"]), &workflow); err != nil {
		t.Fatal(err)
	}
	steps := workflow.Jobs["check"].Steps
	// actions/checkout fetches one commit, unless its depth is 0.
	checkout := `git clone -q --depth 1 "file://$PWD" .ci`
	if depth := steps[0].With.FetchDepth; depth != nil && *depth == 0 {
		checkout = `git clone -q "file://$PWD" .ci`
	}
	r := newRepository(t)
	r.edit(spec, spec+"\t// zone is new.\n\t// +required\n\tZone *string `json:\"zone,omitempty\"`\n\n")
	r.expect(0, "", "crdwright generate && git commit -qam second && "+checkout)
	r.expect(1, "title=fieldrequired::breaking", "cd .ci && "+steps[len(steps)-1].Run)
}
