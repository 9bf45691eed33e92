package lint_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/crdwright/crdwright/e2e/harness"
)

func pluginModule(t *testing.T) string { return harness.Root(t, "e2e", "testdata", "golangci") }

// golangci returns the command that runs the real golangci-lint, built with the plugin, with a cache of its own.
func golangci(t *testing.T, dir string, args ...string) harness.Command {
	tool := harness.Build(t, "GOLANGCI_PLUGIN_BIN", pluginModule(t), "github.com/crdwright/crdwright/e2e/testdata/golangci")
	command := tool.In(dir, "run", "--allow-parallel-runners", "--show-stats=false", "--output.json.path=stdout").With(args...)
	command.Env = []string{"GOLANGCI_LINT_CACHE=" + t.TempDir()}
	return command
}

// golangciConfig enables rules, each with its options.
func golangciConfig(linter string, options map[string]string) string {
	text := fmt.Sprintf(`version: "2"
issues: {max-issues-per-linter: 0, max-same-issues: 0, uniq-by-line: false}
linters:
  default: none
  enable: [%s]
  settings:
    custom:
      %[1]s:
        type: module
        settings:
          linters: {disable: ["*"], enable: [%s]}
          lintersConfig:
`, linter, strings.Join(slices.Collect(maps.Keys(options)), ", "))
	for rule, yaml := range options {
		text += "            " + rule + ":" + strings.ReplaceAll("\n"+yaml, "\n", "\n              ") + "\n"
	}
	return text
}

// A batch is fixtures of different rules in one module, each in a folder and an API group of its own.
type batch struct {
	files, fixed harness.Files
	options      map[string]string
	// ruleOf is the rule of each folder, and wanted holds the "file:line" of each want comment.
	ruleOf map[string]string
	wanted []string
}

func newBatch() *batch {
	return &batch{files: harness.Files{}, fixed: harness.Files{}, options: map[string]string{}, ruleOf: map[string]string{}}
}

func ruleOf(fixture string) string {
	name := filepath.Base(fixture)
	return name[:strings.IndexAny(name, "._")]
}

func (b *batch) add(t *testing.T, path string) {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	folder, rule := fmt.Sprintf("f%d", len(b.ruleOf)), ruleOf(path)
	b.ruleOf[folder], b.options[rule] = rule, ""
	relocate := strings.NewReplacer(`"example.com/m`, `"example.test/m/`+folder, "+groupName=", "+groupName="+folder+".")
	for _, f := range archive.Files {
		lines := strings.Split(relocate.Replace(string(f.Data)), "\n")
		for i, line := range lines {
			if code, _, ok := strings.Cut(line, "// want "); ok {
				lines[i], b.wanted = strings.TrimRight(code, " \t"), append(b.wanted, fmt.Sprintf("%s/%s:%d", folder, f.Name, i+1))
			}
		}
		text := strings.Join(lines, "\n")
		if name, ok := strings.CutSuffix(f.Name, ".fixed"); ok {
			b.fixed[folder+"/"+name] = text
		} else if name == "options.yaml" {
			b.options[rule] = text
		} else {
			b.files[folder+"/"+name] = text
		}
	}
}

func (b *batch) module(t *testing.T, linter string) string {
	b.files[".golangci.yml"] = golangciConfig(linter, b.options)
	return harness.TempModule(t, b.files)
}

// TestFixturesThroughGolangci wants the plugin's findings on the lines of the want comments,
// and in the words of the command line with the same golangci file.
func TestFixturesThroughGolangci(t *testing.T) {
	t.Parallel()
	paths, _ := filepath.Glob(harness.Root(t, "internal", "check", "lint", "*", "testdata", "*.txtar"))
	if len(paths) == 0 {
		t.Fatal("there are no fixtures")
	}
	batches, turns := map[int]*batch{}, map[string]int{}
	for _, path := range paths {
		rule := ruleOf(path)
		turn := turns[rule]
		switch turns[rule]++; rule {
		case "badtype":
			// golangci-lint lets no linter see code that does not compile.
			continue
		case "celcost", "serverrefusal":
			// The server is not asked while another fixture's schema is broken.
			turn = -1 - turn
		}
		if batches[turn] == nil {
			batches[turn] = newBatch()
		}
		batches[turn].add(t, path)
	}
	for turn, b := range batches {
		t.Run(fmt.Sprint(turn), func(t *testing.T) {
			t.Parallel()
			b.check(t, b.module(t, []string{"crdwright", "kubeapilinter"}[turn&1]))
		})
	}
}

func (b *batch) check(t *testing.T, dir string) {
	var want, got, lines []string
	for _, f := range lint(t, dir) {
		if f.Hint != "" {
			f.Message += "; " + strings.ReplaceAll(f.Hint, "\n", ", ")
		}
		want = append(want, fmt.Sprintf("%s:%d:%d: %s: %s", f.File, f.Line, f.Column, f.Rule, f.Message))
	}
	result := golangci(t, dir).Run(t)
	var report struct {
		Issues []struct {
			Text string
			Pos  struct {
				Filename     string
				Line, Column int
			}
		}
	}
	if err := json.NewDecoder(strings.NewReader(result.Stdout)).Decode(&report); err != nil {
		t.Fatalf("%v\n%s%s", err, result.Stdout, result.Stderr)
	}
	for _, issue := range report.Issues {
		place := fmt.Sprintf("%s:%d", issue.Pos.Filename, issue.Pos.Line)
		got = append(got, fmt.Sprintf("%s:%d: %s", place, issue.Pos.Column, issue.Text))
		if folder, _, _ := strings.Cut(place, "/"); strings.HasPrefix(issue.Text, b.ruleOf[folder]+": ") {
			lines = append(lines, place)
		}
	}
	sameSet := func(what string, want, got []string) {
		for _, item := range slices.Concat(want, got) {
			if wanted := slices.Contains(want, item); wanted != slices.Contains(got, item) {
				t.Errorf("%s has it: %v, and golangci-lint: %v: %s", what, wanted, !wanted, item)
			}
		}
	}
	sameSet("the command line", want, got)
	sameSet("the fixture", b.wanted, lines)
	t.Logf("%d fixtures, %d findings", len(b.ruleOf), len(got))
}

func TestGolangciAppliesFixes(t *testing.T) {
	t.Parallel()
	b := newBatch()
	b.add(t, harness.Root(t, "internal", "check", "lint", "markerscope", "testdata", "markerscope_kinds.txtar"))
	dir := b.module(t, "crdwright")
	golangci(t, dir, "--fix").MustRun(t)
	if got, err := os.ReadFile(filepath.Join(dir, "f0", "v1", "types.go")); err != nil || string(got) != b.fixed["f0/v1/types.go"] {
		t.Errorf("%v\n%s", err, got)
	}
}

func TestGolangciAppliesUnsafeFixesOnlyByASetting(t *testing.T) {
	t.Parallel()
	const source = "package v1\n\ntype Spec struct {\n\t// +kubebuilder:validation:Optional\n\tName string `json:\"name,omitempty\"`\n}\n"
	config := golangciConfig("crdwright", map[string]string{"optionalfields": "", "optionalorrequired": ""})
	for setting, wantPointer := range map[string]bool{"": false, "          unsafeFixes: true\n": true} {
		dir := harness.TempModule(t, harness.Files{"v1/types.go": source, ".golangci.yml": config + setting})
		golangci(t, dir, "--fix").Run(t)
		if got := harness.ReadFiles(t, dir)["v1/types.go"]; strings.Contains(got, "*string") != wantPointer || !strings.Contains(got, "+optional") {
			t.Errorf("with %q:\n%s", setting, got)
		}
	}
}

func TestGolangciSeesDirectivesInUseAndBuildTags(t *testing.T) {
	t.Parallel()
	config := strings.Replace(golangciConfig("crdwright", map[string]string{"nobools": "", "markerscope": ""}), "enable: [crdwright]", "enable: [crdwright, nolintlint]", 1)
	dir := harness.TempModule(t, harness.Files{".golangci.yml": config + "run: {build-tags: [extra]}\n", "v1/types.go": strings.ReplaceAll(`//go:build extra

package v1

type Spec struct {
	On bool 'json:"on"' //nolint:crdwright // released
	// +kubebuilder:validation:MaxItems=1
	Name string 'json:"name"' //nolint:crdwright // the finding is on the line above
	Off  bool   'json:"off"'  //nolint:nobools // one rule
}
`, "'", "`")})
	golangci(t, dir).MustRun(t)
	harness.Files{"v1/types.go": strings.NewReplacer("On bool", "On int32", "//nolint:nobools", "").Replace(harness.ReadFiles(t, dir)["v1/types.go"])}.Write(t, dir)
	if r := golangci(t, dir).Run(t); strings.Count(r.Stdout, "is unused for linter") != 1 || !strings.Contains(r.Stdout, "Spec.Off") {
		t.Errorf("want one unused directive, and a finding in the tagged file:\n%s%s", r.Stdout, r.Stderr)
	}
}

func TestGolangciRefusesBadSettings(t *testing.T) {
	t.Parallel()
	dir := harness.TempModule(t, harness.Files{"a.go": "package a\n", ".golangci.yml": golangciConfig("crdwright", map[string]string{"markerscop": ""})})
	if result := golangci(t, dir).Run(t); result.ExitCode < 2 || !strings.Contains(result.Stderr, "did you mean markerscope?") {
		t.Errorf("exit %d\n%s", result.ExitCode, result.Stderr)
	}
}
