package config_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/project/config"
)

type sample struct {
	Name   string            `json:"name" required:"true"`
	Policy string            `json:"policy" enum:"Warn,SuggestFix"`
	Count  *int              `json:"count"`
	On     bool              `json:"on"`
	Tags   []string          `json:"tags"`
	ByName map[string]sample `json:"byName"`
}

func decode(text string) (s sample, problems []string) {
	var diags diag.List
	if doc, ok := config.ParseDocument(&diag.Source{Path: "f", Text: []byte(text)}, &diags); ok {
		doc.Decode(&s, &diags)
	}
	return s, messages(&diags)
}

func messages(diags *diag.List) (all []string) {
	for _, d := range diags.Sorted() {
		line, column := d.Range.Position()
		all = append(all, strings.TrimSuffix(fmt.Sprintf("%d:%d: %s; %s", line, column, d.Message, d.Hint), "; "))
	}
	return all
}

func TestDecodeReadsOrdinarySpellingsAlike(t *testing.T) {
	want := sample{Name: "1", Policy: "Warn", Count: new(2), On: true, Tags: []string{"a"}, ByName: map[string]sample{"x": {Name: "y"}}}
	for _, text := range []string{
		"name: 1\npolicy: Warn\ncount: 2\non: true\ntags: [a]\nbyName:\n  x: {name: y}\n",
		"---\r\n# note\r\n---\r\nName: '1'\r\npolicy: warn\r\ncount: 2\r\non: yes\r\ntags:\r\n    -   a\r\nbyname: {x: {<<: {name: y}}}\r\n---\r\n",
		`{"name": "1", "policy": "Warn", "count": 2, "on": true, "tags": ["a"], "byName": {"x": {"name": "y"}}}`,
	} {
		got, problems := decode(text)
		if diff := cmp.Diff(want, got); diff != "" || problems != nil {
			t.Errorf("%q: %v -want +got:\n%s", text, problems, diff)
		}
	}
}

func TestDecodeReportsPlaceCauseAndWayOut(t *testing.T) {
	for text, want := range map[string][]string{
		"nane: a":                      {"1:1: nane is not a key here; did you mean name?"},
		"name: a\nname: b":             {"2:1: the key name is given twice; merge the two"},
		"name: é\npolicy: Fix":         {`2:9: policy cannot be "Fix"; use one of: Warn, SuggestFix`},
		"name: a\ncount: 1.5\ntags: a": {"2:8: count must be a whole number", "3:7: tags must be a list, as in [a, b]"},
		"":                             {"1:1: the key name is missing"},
		"name: a\n---\nname: b":        {"3:1: a second document starts here; merge it into the first"},
		"byName: &a {x: *a}":           {"1:1: the document's aliases refer to themselves, or expand to over 1048576 values"},
	} {
		if _, got := decode(text); !cmp.Equal(want, got) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestLoadFindsTheModulesFileAndChecksItsVersion(t *testing.T) {
	root := t.TempDir()
	for name, text := range map[string]string{config.Name: "\uFEFFversion: 2\nfuture: 1\n", "api/v1/x.go": "", "nested/go.mod": ""} {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if path := config.Find(filepath.Join(root, "nested")); path != "" {
		t.Errorf("a nested module takes %s", path)
	}
	var diags diag.List
	config.Load(config.Find(filepath.Join(root, "api", "v1")), &diags)
	want := []string{`1:10: this release reads version 1 of the format, not "2"; write version: 1, or upgrade crdwright`}
	if got := messages(&diags); !cmp.Equal(want, got) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add("name: a\nbyName: {x: &x {name: b}, y: {<<: *x}}\n")
	f.Fuzz(func(t *testing.T, text string) {
		if s, problems := decode(text); problems == nil && s.Policy != "" && s.Policy != "Warn" && s.Policy != "SuggestFix" {
			t.Errorf("policy %q was accepted", s.Policy)
		}
	})
}
