package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/testmod"
)

func write(t *testing.T, o Options, s Summary, findings ...Finding) string {
	t.Helper()
	var text bytes.Buffer
	r := New(&text, o)
	for _, f := range findings {
		r.Add(f)
	}
	if err := r.Close(s); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func at(path string) diag.Range {
	return diag.Range{Source: &diag.Source{Path: path, Text: []byte("x\né name\n")}, Start: 5, End: 9}
}

func TestSARIFHasURIsCharactersAndNoResultWithoutLocation(t *testing.T) {
	dir := t.TempDir()
	var got sarifLog
	text := write(t, Options{Format: SARIF, Printer: diag.Printer{Dir: dir}, Rules: []Rule{{Name: "known"}}}, Summary{Incomplete: true},
		Finding{Diagnostic: diag.Warnf(at(filepath.Join(dir, "my api", "a#.go")), "other", "cause").WithHint("way out")},
		Finding{Diagnostic: diag.Errorf(diag.Range{}, "known", "nowhere")})
	if err := json.Unmarshal([]byte(text), &got); err != nil {
		t.Fatal(err)
	}
	want := []result{{"other", 1, "warning", message{"cause\nway out"}, []location{{physical{artifact{"my%20api/a%23.go"}, region{2, 3, 2, 7}}}}, properties{}}}
	if diff := cmp.Diff(want, got.Runs[0].Results); diff != "" {
		t.Error(diff)
	}
	if run := got.Runs[0].Invocations[0]; run.Successful || len(run.Notifications) != 1 || run.Notifications[0].Message.Text != "nowhere" {
		t.Errorf("the invocation is %+v", run)
	}
}

func TestPathsStartAtTheRepository(t *testing.T) {
	top, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	testmod.Write(t, top, map[string]string{"repo/.git/HEAD": "", "repo/op/x": "", "repo/sub/.git": "gitdir: ../.git/modules/sub", "plain/x": ""})
	if err := os.Symlink(filepath.Join(top, "repo", "op"), filepath.Join(top, "link")); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ dir, file, want string }{
		{"repo/op", top + "/repo/op/api/a.go", "op/api/a.go"},
		{"repo/op", "samples/a.yaml", "op/samples/a.yaml"},
		{"repo/op", "../a.yaml", "a.yaml"},
		{"repo/op", "<stdin>", "<stdin>"},
		{"repo/op", top + "/plain/a.go", top + "/plain/a.go"},
		{"repo/sub", "a.yaml", "a.yaml"},
		{"link", top + "/link/a.go", "op/a.go"},
		{"plain", top + "/plain/a.go", "a.go"},
	} {
		if got := newRepository(filepath.Join(top, c.dir)).path(c.file); got != c.want {
			t.Errorf("in %s, %s is %s, want %s", c.dir, c.file, got, c.want)
		}
	}
}

func TestUsersTextCannotForgeAWorkflowCommand(t *testing.T) {
	const forged = "x\n::error::100%\r"
	d := diag.Errorf(at("a,b:c.yaml"), "invalid", "%s", forged)
	got := write(t, Options{Format: GitHub, Printer: diag.Printer{Dir: t.TempDir()}}, Summary{Lines: []string{forged}},
		Finding{Diagnostic: d, Object: Object{Kind: forged}, Details: []string{forged}})
	lines := strings.Split(strings.TrimSuffix(got, "\n"), "\n")
	if len(lines) != 2 || !strings.HasPrefix(lines[0], "::error file=a%2Cb%3Ac.yaml,line=2,col=4,title=invalid::x%0A::error::100%25") || strings.Contains(got, "\r") {
		t.Errorf("got %q", got)
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, os.ErrInvalid }

func TestCloseReturnsAFailedWrite(t *testing.T) {
	for _, format := range Formats() {
		r := New(fullDisk{}, Options{Format: Format(format)})
		r.Add(Finding{Diagnostic: diag.Errorf(at("a"), "name", "cause")})
		if err := r.Close(Summary{}); !errors.Is(err, os.ErrInvalid) {
			t.Errorf("%s: got %v", format, err)
		}
	}
}
