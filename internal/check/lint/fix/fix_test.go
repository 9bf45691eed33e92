package fix_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/internal/check/lint/fix"
	"github.com/crdwright/crdwright/internal/diag"
)

// replacing returns a finding for each pair of an old text and a new one.
func replacing(source string, pairs ...string) (findings []diag.Diagnostic) {
	file := &diag.Source{Path: "a.go", Text: []byte(source)}
	for pair := range slices.Chunk(pairs, 2) {
		start := strings.Index(source, pair[0])
		findings = append(findings, diag.Diagnostic{Edits: []diag.Edit{{Range: diag.Range{Source: file, Start: start, End: start + len(pair[0])}, NewText: pair[1]}}})
	}
	return findings
}

func TestApply(t *testing.T) {
	const source = "package a\n\n// T is old.\ntype T struct {\n\tA int\n\tB int\n}\n"
	for name, c := range map[string]struct {
		source string
		edits  []string
		want   string
	}{
		"aligns":             {source, []string{"A int", "Long int"}, "package a\n\n// T is old.\ntype T struct {\n\tLong int\n\tB    int\n}\n"},
		"takes any order":    {source, []string{"B int", "B bool", "old", "new"}, "package a\n\n// T is new.\ntype T struct {\n\tA int\n\tB bool\n}\n"},
		"prefers the first":  {source, []string{"is old", "is first", "old", "second"}, strings.Replace(source, "old", "first", 1)},
		"applies twins once": {source, []string{"A int", "A *int", "A int", "A *int"}, strings.Replace(source, "A int", "A *int", 1)},
		"keeps CRLF":         {"package a\r\n\r\n// T is.\r\ntype T int\r\n", []string{"type", "// +enum\ntype"}, "package a\r\n\r\n// T is.\r\n// +enum\r\ntype T int\r\n"},
		"skips no change":    {source, []string{"old", "old"}, ""},
		"keeps a marker's quotes": {
			"package a\n\n// T is old.\n// +rule=\"self != ''\"\ntype T string\n", []string{"old", "new"},
			"package a\n\n// T is new.\n// +rule=\"self != ''\"\ntype T string\n",
		},
	} {
		texts, err := fix.Apply(replacing(c.source, c.edits...))
		if got := string(texts["a.go"]); err != nil || got != c.want {
			t.Errorf("%s: got %q (%v), want %q", name, got, err, c.want)
		}
	}
	if texts, err := fix.Apply(replacing(source, "}", "")); err == nil || len(texts) > 0 {
		t.Errorf("a fix that breaks the syntax gives %q", texts)
	}
}

func TestChangesCode(t *testing.T) {
	const source = "package a\n\ntype T struct {\n\t// A counts.\n\tA int `json:\"a\"`\n}\n"
	for edit, want := range map[[2]string]bool{
		{"A counts", "a counts"}: false, {"A int", "// +optional\n\tA int"}: false, {"int", "*int"}: true, {`"a"`, `"b"`}: true,
	} {
		if got := fix.ChangesCode(replacing(source, edit[:]...)[0]); got != want {
			t.Errorf("%q: got %t", edit, got)
		}
	}
}

func TestAdmitLeavesOutOnlyTheCulprits(t *testing.T) {
	for _, namesCulprits := range []bool{false, true} {
		var passed []int
		got := fix.Admit([]int{1, 2, 3, 4, 5, 6, 7}, func(tried []int) (map[int]bool, bool) {
			for _, bad := range []int{2, 7} {
				if slices.Contains(tried, bad) && namesCulprits {
					return map[int]bool{bad: true}, false
				} else if slices.Contains(tried, bad) {
					return nil, false
				}
			}
			passed = slices.Clone(tried)
			return nil, true
		})
		if want := []int{1, 3, 4, 5, 6}; !slices.Equal(got, want) || !slices.Equal(passed, want) {
			t.Errorf("admitted %v, and last tested %v", got, passed)
		}
	}
}
