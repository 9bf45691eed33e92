package output_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdwright/crdwright/internal/output"
	"github.com/crdwright/crdwright/internal/testmod"
)

func TestDiff(t *testing.T) {
	for _, c := range []struct{ name, before, after, want string }{
		{"equal", "a\n", "a\n", ""},
		{"new", "", "a\n", "@@ -0,0 +1,1 @@\n+a\n"},
		{"emptied", "a\n", "", "@@ -1,1 +0,0 @@\n-a\n"},
		{"last newline", "a\nb", "a\nb\n", "@@ -1,2 +1,2 @@\n a\n-b\n\\ No newline at end of file\n+b\n"},
		{"two hunks", "x\n1\n2\n3\n4\n5\n6\n7\ny\n", "1\n2\n3\n4\n5\n6\n7\nz\n", "@@ -1,4 +1,3 @@\n-x\n 1\n 2\n 3\n@@ -6,4 +5,4 @@\n 5\n 6\n 7\n-y\n+z\n"},
	} {
		if got := strings.TrimPrefix(output.Diff("a", "b", []byte(c.before), []byte(c.after)), "--- a\n+++ b\n"); got != c.want {
			t.Errorf("%s: got\n%swant\n%s", c.name, got, c.want)
		}
	}
}

// apply patches lines, and returns them with the number of edits.
func apply(t *testing.T, before []string, diff string) (after []string, edits int) {
	next := 0
	for i, l := range slices.Collect(strings.Lines(diff)) {
		switch {
		case i < 2:
		case l[0] == '@':
			var start, count int
			_, err := fmt.Sscanf(l, "@@ -%d,%d", &start, &count)
			must(t, err)
			start -= min(count, 1)
			after, next = append(after, before[next:start]...), start
		case l[0] == '+':
			after, edits = append(after, l[1:]), edits+1
		case before[next] != l[1:]:
			t.Fatalf("line %d is %q, but the diff has %q", next+1, before[next], l)
		case l[0] == '-':
			next, edits = next+1, edits+1
		default:
			after, next = append(after, l[1:]), next+1
		}
	}
	return append(after, before[next:]...), edits
}

func TestDiffApplies(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for round := range 500 {
		size := 30
		if round%100 == 0 {
			size = 5000
		}
		word := func() string { return fmt.Sprintln(r.IntN(6)) }
		var before, after []string
		made := 0
		for range r.IntN(size) {
			switch w := word(); r.IntN(6) {
			case 0:
				before, made = append(before, w), made+1
			case 1:
				after, made = append(after, w), made+1
			default:
				before, after = append(before, w), append(after, w)
			}
		}
		got, edits := apply(t, before, output.Diff("a", "b", []byte(strings.Join(before, "")), []byte(strings.Join(after, ""))))
		if !slices.Equal(got, after) || edits > made {
			t.Fatalf("round %d: %d edits for %d that were made; result:\n%s", round, edits, made, cmp.Diff(after, got))
		}
	}
}

func TestCheck(t *testing.T) {
	dir, before := t.TempDir(), map[string]string{"same": "new\n", "old": "old\n", "folder/x": ""}
	testmod.Write(t, dir, before)
	file := func(name string) output.File {
		return output.File{Path: filepath.Join(dir, name), Data: []byte("new\n")}
	}
	differences, err := output.Check([]output.File{file("same"), file("old"), file("no/such")})
	must(t, err)
	var got string
	for _, d := range differences {
		got += d.Diff(filepath.Base(d.Path))
	}
	if diff := cmp.Diff("--- old\n+++ old\n@@ -1,1 +1,1 @@\n-old\n+new\n--- /dev/null\n+++ such\n@@ -0,0 +1,1 @@\n+new\n", got); diff != "" {
		t.Error(diff)
	}
	if _, err := output.Check([]output.File{file("folder")}); err == nil {
		t.Error("a directory in a file's place is no error")
	}
	if diff := cmp.Diff(before, testmod.Read(t, dir)); diff != "" {
		t.Error(diff)
	}
}
