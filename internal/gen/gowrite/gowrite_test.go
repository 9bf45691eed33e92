package gowrite

import (
	"go/format"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestLayoutIsGofmts(t *testing.T) {
	f := New("p", "example.com/p")
	f.Bare = func(path, name string) bool { return name == "meta" }
	f.Linef(`
		// F ends a comment with {
		func F(x %s) %s {
		switch x {
		case %s:
		if x != nil {
		g(
		1,
		)
		} else {
		return nil
		}
		default:
		}

		return nil
		}`, f.Qualify("z.example/meta", "T"), f.Qualify("example.com/p", "Own"), f.Qualify("a.example/v1", "C"))
	preamble, err := Preamble("/*\r\nLicence  \r\n*/\n\n\n// Generated.")
	if err != nil {
		t.Fatal(err)
	}
	got := f.Bytes(preamble)
	want, err := format.Source(got)
	if diff := cmp.Diff(string(want), string(got)); err != nil || diff != "" {
		t.Errorf("gofmt (%v) would change:\n%s", err, diff)
	}
	const head = "/*\nLicence\n*/\n\n// Generated.\n\npackage p\n\nimport (\n\tv1 \"a.example/v1\"\n\t\"z.example/meta\"\n)\n\n// F"
	if !strings.HasPrefix(string(got), head) || !strings.Contains(string(got), "func F(x meta.T) Own {") {
		t.Errorf("got:\n%s", got)
	}
}

func TestImportNames(t *testing.T) {
	f := New("v1", "example.com/api/v1")
	f.Taken = func(name string) bool { return name == "key" }
	for _, c := range []struct{ path, want string }{
		{"k8s.io/api/core/v1", "corev1"},
		{"other.io/core/v1", "other_iocorev1x"},
		{"k8s.io/api/core/v1", "corev1"},
		{"example.com/3rd-party/v1", "rd_partyv1"},
		{"time", "timex"},
		{"example.com/a/timex", "atimex"},
		{"example.com/a/type", "atype"},
		{"example.com/a/key", "akey"},
		{"example.com/a/2024", "a"},
	} {
		if got := f.Qualify(c.path, "T"); got != c.want+".T" {
			t.Errorf("%s is named %s, want %s", c.path, got, c.want)
		}
	}
}

func TestPreambleIsOnlyComments(t *testing.T) {
	for _, text := range []string{"Copyright 2031", "# YAML", "/* open", "package q", "func f() {}"} {
		if got, err := Preamble(text); err == nil {
			t.Errorf("Preamble(%q) = %q, want an error", text, got)
		}
	}
}
