package harness

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// KubeAPILinter returns the golangci-lint with kube-api-linter that peers/kube-api-linter pins,
// unless KUBE_API_LINTER_BIN names a binary.
func KubeAPILinter(t testing.TB) Tool {
	t.Helper()
	return Build(t, "KUBE_API_LINTER_BIN", Root(t, "e2e", "peers", "kube-api-linter"), "sigs.k8s.io/kube-api-linter/cmd/golangci-lint-kube-api-linter")
}

// The names of kube-api-linter's rules, as --only takes them. crdwright has more.
const (
	PeerDefaultRules = "arrayofstruct,commentstart,conditions,defaultorrequired,defaults,duplicatemarkers,integers,jsontags," +
		"nodurations,nofloats,nomaps,nonpointerstructs,nonullable,nophase,noreferences,notimestamp,optionalfields," +
		"optionalorrequired,requiredfields,ssatags,uniquemarkers"
	PeerRules = PeerDefaultRules + ",conflictingmarkers,dependenttags,forbiddenmarkers,maxlength,minlength," +
		"namingconventions,nobools,preferredmarkers,statusoptional,statussubresource"
)

// Linters are the commands of both linters for the same packages and the same golangci file.
type Linters struct{ Peer, Ours Command }

// NewLinters returns the commands that lint packages from a folder, and print all findings as JSON.
// The settings are kube-api-linter's own, in YAML: the keys linters and lintersConfig.
func NewLinters(t testing.TB, dir, settings string, packages []string) Linters {
	t.Helper()
	const indent = "\n          "
	scratch := t.TempDir()
	Files{".golangci.yml": `version: "2"
run: {tests: false, allow-parallel-runners: true}
issues: {max-issues-per-linter: 0, max-same-issues: 0, uniq-by-line: false}
linters:
  default: none
  enable: [kubeapilinter]
  exclusions: {generated: disable}
  settings:
    custom:
      kubeapilinter:
        type: module
        settings:` + indent + strings.ReplaceAll(settings, "\n", indent) + "\n"}.Write(t, scratch)
	config := filepath.Join(scratch, ".golangci.yml")
	// golangci-lint takes folders, and no import paths.
	folders := strings.Split(strings.TrimSpace(Go.In(dir, "list", "-f", "{{.Dir}}").With(packages...).MustRun(t).Stdout), "\n")
	peer := KubeAPILinter(t).In(dir, "run", "--config", config, "--path-mode", "abs", "--show-stats=false", "--output.json.path", "stdout")
	peer.Env = []string{"GOLANGCI_LINT_CACHE=" + filepath.Join(scratch, "cache")}
	return Linters{peer.With(folders...), Crdwright(t).In(dir, "lint", "--config", config, "--format", "json").With(packages...)}
}

// RunForFindings runs a linter, and fails the test unless it exits with 1, for findings.
func (c Command) RunForFindings(t testing.TB) Result {
	t.Helper()
	r := c.Run(t)
	if r.ExitCode != 1 {
		t.Fatalf("%s exited with %d, not 1:\n%s", c, r.ExitCode, r.Stderr)
	}
	return r
}

// Editable returns a new module, as a checkout of the project would be, with only the API and its own imports.
func (a API) Editable(t testing.TB) string {
	t.Helper()
	list := func(args ...string) string { return Go.In(a.Dir(t), "list").With(args...).MustRun(t).Stdout }
	path, cached, _ := strings.Cut(strings.TrimSpace(list("-f", "{{.Module.Path}} {{.Module.Dir}}", a.Packages(t)[0])), " ")
	dir := CopyDir(t, a.Dir(t))
	must(t, os.Remove(filepath.Join(dir, "imports.go")))
	for file := range strings.Lines(list(append([]string{"-deps", "-f", "{{range .GoFiles}}{{$.Dir}}/{{.}}\n{{end}}"}, a.Packages(t)...)...)) {
		if name, own := strings.CutPrefix(strings.TrimSpace(file), cached+"/"); own {
			text, err := os.ReadFile(filepath.Join(cached, name))
			must(t, err)
			Files{name: string(text)}.Write(t, dir)
		}
	}
	Go.In(dir, "mod", "edit", "-module", path, "-droprequire", path).MustRun(t)
	return dir
}
