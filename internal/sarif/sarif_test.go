package sarif

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdwright/crdwright/internal/diag"
)

func TestPlacesAreURIsAndCharacters(t *testing.T) {
	dir := t.TempDir()
	source := &diag.Source{Path: filepath.Join(dir, "my api", "a#.go"), Text: []byte("x\né name\n")}
	var text bytes.Buffer
	report := Report{Dir: dir, Rules: []Rule{{Name: "known"}}, Findings: []diag.Diagnostic{
		diag.Warnf(diag.Range{Source: source, Start: 5, End: 9}, "other", "cause").WithHint("way out"),
		diag.Errorf(diag.Range{}, "known", "nowhere"),
	}}
	var got log
	if err := report.Write(&text); err != nil {
		t.Fatal(err)
	} else if err := json.Unmarshal(text.Bytes(), &got); err != nil {
		t.Fatal(err)
	}
	want := []result{
		{"other", 1, "warning", message{"cause\nway out"}, []location{{physical{artifact{"my%20api/a%23.go"}, region{2, 3, 2, 7}}}}},
		{"known", 0, "error", message{"nowhere"}, nil},
	}
	if diff := cmp.Diff(want, got.Runs[0].Results); diff != "" {
		t.Error(diff)
	}
}
