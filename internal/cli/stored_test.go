package cli_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/crdwright/crdwright/internal/testmod"
)

// storedProject writes the project of testdata/stored.txtar, and returns its folder and its files.
func storedProject(t *testing.T) (string, map[string]string) {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/stored.txtar")
	if err != nil {
		t.Fatal(err)
	}
	files := testmod.Files(archive)
	return testmod.FromFiles(t, files), files
}

// places returns the name and the line of each finding in a JSON report.
func places(t *testing.T, r result) (found []string) {
	t.Helper()
	var report struct {
		Findings []struct {
			Name string
			Line int
		}
	}
	if err := json.Unmarshal([]byte(r.stdout), &report); err != nil {
		t.Fatalf("%v\n%s", err, r.stderr)
	}
	for _, f := range report.Findings {
		found = append(found, fmt.Sprint(f.Name, ":", f.Line))
	}
	return found
}

func TestAStoredConfigurationGivesTheSameFiles(t *testing.T) {
	t.Parallel()
	dir, stored := storedProject(t)
	for _, line := range []string{
		"crd paths=./v1 output:dir=crds", "crd rbac:roleName=r webhook paths=./v1 output:helm=templates", "docs ./v1 --out docs", "rust ./v1 --out widgets",
	} {
		if r := runIn(dir, nil, strings.Fields(line)...); r.code != 0 {
			t.Fatalf("%s: %s", line, r.stderr)
		}
	}
	written := testmod.Read(t, dir)
	// MDX has neither HTML comments nor tags that are not closed.
	asMDX := strings.NewReplacer("<br>", "<br />", "<!-- ", "[//]: # (", " -->", ")")
	for name, want := range stored {
		if strings.HasSuffix(name, ".md") {
			want = asMDX.Replace(want)
		}
		if name, ok := strings.CutPrefix(name, "released/"); ok && written[name] != want {
			t.Errorf("%s (-released +now):\n%s", name, cmp.Diff(want, written[name]))
		}
	}
	for _, want := range []string{"pub struct Aim ", "pub size: Option<i64>"} {
		if !strings.Contains(written["widgets/src/example_com/v1.rs"], want) {
			t.Errorf("the crate lacks %q", want)
		}
	}
}

func TestAStoredConfigurationGivesTheSameFindings(t *testing.T) {
	t.Parallel()
	dir, _ := storedProject(t)
	for line, want := range map[string][]string{
		"lint ./v1": {
			"namingconventions:26", "float:27", "nobools:30", "forbiddenmarkers:32", "dependenttags:34", "nomaps:34", "jsontags:35", "noreferences:35",
		},
		"lint ./v1 --baseline baseline.json": nil,
		"validate --api ./v1 objects":        {"undecodable:5", "invalid:11"},
	} {
		if diff := cmp.Diff(want, places(t, runIn(dir, nil, strings.Fields(line+" --format json")...))); diff != "" {
			t.Errorf("%s (-released +now):\n%s", line, diff)
		}
	}
}
