package cli_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/internal/cli"
	"github.com/crdwright/crdwright/internal/testmod"
)

func TestHelpSaysMoreAtEachLevel(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		flag, generator string
		want            []string
	}{
		{"h", "", []string{"--compat", "--strict", "--load-build-tags", "paths=", "output:artifacts", "maxDescLen"}},
		{"w", "crd", []string{"+kubebuilder:validation:MaxLength", "+groupName", "+crdwright:allowFloat"}},
	} {
		last := ""
		for level := 1; level <= 3; level++ {
			flag := "-" + strings.Repeat(c.flag, level)
			r := runIn(t.TempDir(), nil, strings.Fields(c.generator+" "+flag)...)
			if r.code != 0 || r.stderr != "" || len(r.stdout) <= len(last) {
				t.Errorf("%s: exit %d, %d bytes after %d, stderr %q", flag, r.code, len(r.stdout), len(last), r.stderr)
			}
			for _, want := range c.want {
				if !strings.Contains(r.stdout, want) {
					t.Errorf("%s does not mention %s", flag, want)
				}
			}
			last = r.stdout
		}
	}
	if long, short := runIn(".", nil, "--help"), runIn(".", nil, "-h"); long != short {
		t.Errorf("--help differs from -h:\n%s", long.stdout)
	}
	if r := runIn(".", nil, "crd", "-w"); strings.Contains(r.stdout, "+kubebuilder:rbac") {
		t.Error("crd -w lists a marker of another generator")
	}
}

// Scripts read controller-gen's JSON help by these keys.
func TestJSONHelp(t *testing.T) {
	t.Parallel()
	type fieldType struct {
		Type     string
		Optional bool
		ItemType *struct {
			Type     string
			Optional bool
		}
	}
	for flag, wants := range map[string][]string{
		"-hhhh": {"crd package maxDescLen int true", "paths package  slice false", "output:crd:artifacts package config string false"},
		"-wwww": {"kubebuilder:validation:MaxLength field  int false", "kubebuilder:validation:MaxLength type  int false", "kubebuilder:resource type shortName slice true"},
	} {
		var categories []struct {
			Category string
			Markers  []struct {
				Name, Target, Summary, Details, Category, DeprecatedInFavorOf string
				Fields                                                        []struct {
					Name, Summary string
					fieldType
				}
			}
		}
		d := json.NewDecoder(strings.NewReader(runIn(".", nil, "crd", flag).stdout))
		d.DisallowUnknownFields()
		if err := d.Decode(&categories); err != nil {
			t.Fatalf("%s: %v", flag, err)
		}
		var got []string
		for _, c := range categories {
			for _, m := range c.Markers {
				if m.Summary == "" || m.Category != c.Category {
					t.Errorf("%s: %s has the summary %q and the category %q", flag, m.Name, m.Summary, m.Category)
				}
				for _, f := range m.Fields {
					got = append(got, fmt.Sprint(m.Name, " ", m.Target, " ", f.Name, " ", f.Type, " ", f.Optional))
					if (f.Type == "slice") != (f.ItemType != nil) {
						t.Errorf("%s: %s: the type %s has the item type %v", flag, m.Name, f.Type, f.ItemType)
					}
				}
			}
		}
		for _, want := range wants {
			if !slices.Contains(got, want) {
				t.Errorf("%s lacks %q", flag, want)
			}
		}
	}
}

func TestEveryRunGivesTheSameBytes(t *testing.T) {
	t.Parallel()
	files := map[string]string{}
	for i := range 6 {
		files[fmt.Sprintf("p%d/widget.go", i)] = strings.Replace(testmod.Widget, "example.com", fmt.Sprintf("g%d.example.com", i), 1)
		files[fmt.Sprintf("p%d/types.go", i)] = "package v1\nimport \"example.com/m/shared\"\ntype WidgetSpec struct { S shared.S `json:\"s\"` }\n"
	}
	files["shared/s.go"] = strings.ReplaceAll(`package shared
// +kubebuilder:validation:ExactlyOneOf=zone;next
// +kubebuilder:validation:XValidation:rule="has(self.absent)"
type S struct {
	// +k8s:immutable
	// +kubebuilder:validation:XValidation:rule="self.size() > 1"
	// +kubebuilder:validation:MaxLenght=20
	Zone *string 'json:"zone,omitempty"'
	Next *S 'json:"next,omitempty"'
	// +kubebuilder:default={b: x, a: z}
	Tags map[string]string 'json:"tags,omitempty"'
}
`, "'", "`")
	dir := testmod.FromFiles(t, files)
	first := runIn(dir, nil, "crd", "paths=./...", "output:stdout")
	if first.code != 0 || strings.Count(first.stdout, "---\n") != 6 || first.stderr == "" {
		t.Fatalf("want six CRDs and warnings; got exit %d and\n%s", first.code, first.stderr)
	}
	for range 15 {
		if r := runIn(dir, nil, "crd", "paths=./...", "output:stdout"); r != first {
			t.Fatalf("one run gave\n%s%s\nand another\n%s%s", first.stderr, first.stdout, r.stderr, r.stdout)
		}
	}
}

// The go command reads GOFLAGS from the process, so this test runs alone.
func TestOverlay(t *testing.T) {
	dir := testmod.FromFiles(t, map[string]string{
		"api/types.go": "package v1\ntype WidgetSpec struct{ OnDisk string }\n", "api/broken.go": "not Go",
		"edits/types.txt": "package v1\ntype WidgetSpec struct{ A string `json:\"fromOverlay\"` }\n", "edits/widget.txt": testmod.Widget,
		"overlay.json": `{"Replace": {"api/types.go": "edits/types.txt", "api/widget.go": "edits/widget.txt", "api/broken.go": ""}}`,
	})
	t.Setenv("GOFLAGS", os.Getenv("GOFLAGS")+" -overlay="+filepath.Join(dir, "overlay.json"))
	if r := runIn(dir, nil, "crd", "paths=./...", "output:stdout"); r.code != 0 || !strings.Contains(r.stdout, "fromOverlay:") {
		t.Errorf("exit %d\n%s%s", r.code, r.stderr, r.stdout)
	}
}

func TestWithoutTheGoCommand(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if r := runIn(t.TempDir(), nil, "crd"); r.code != 1 || !strings.Contains(r.stderr, "the go command is not on PATH") {
		t.Errorf("exit %d\n%s", r.code, r.stderr)
	}
}

func TestCommandsCompleteTheirFlags(t *testing.T) {
	t.Parallel()
	for command, want := range map[string]string{"lint": "--fix\n", "explain": "--help\n"} {
		if r := runIn(".", nil, "completion", "--line", "crdwright "+command+" --"); !strings.Contains(r.stdout, want) {
			t.Errorf("the flags of %s complete to %q", command, r.stdout)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left on device") }

func TestFailedWriteToStdoutIsAFailure(t *testing.T) {
	t.Parallel()
	dir := testmod.FromFiles(t, map[string]string{
		"api/widget.go": testmod.Widget, "api/spec.go": "package v1\ntype WidgetSpec struct{}\n",
		"w.yaml": "{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {}}",
	})
	for line, want := range map[string]int{
		"--version": 1, "--help": 1, "crd -w": 1, "completion bash": 2, "crd paths=./api output:stdout": 1, "--format json crd paths=./api output:none": 1,
		"openapi ./api": 2, "explain": 2, "lint --help": 2, "lint --format sarif ./api": 2, "validate --api ./api w.yaml": 2,
	} {
		var stderr strings.Builder
		code := cli.Run(cli.Env{Dir: dir, Stdout: fullDisk{}, Stderr: &stderr, Getenv: func(string) string { return "" }}, strings.Fields(line))
		if code != want || !strings.Contains(stderr.String(), "no space left") {
			t.Errorf("%s: exit %d, want %d; stderr %q", line, code, want, stderr.String())
		}
	}
}
