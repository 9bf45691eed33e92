package ignore

import "testing"

func TestMatch(t *testing.T) {
	rules := Parse("\uFEFF# all but two directories\r\n/*\r\n!/apps/\r\n!/clusters/\r\n\r\n*.md\r\napps/**/tests/\r\n")
	for name, want := range map[string]bool{
		"a.yaml": true, "docs/a.yaml": true, "apps/a.yaml": false, "clusters/a/b.yaml": false, "apps/a/README.md": true,
		"apps/a/tests/b.yaml": true, "apps/a/tests": false, "clusters/tests/a.yaml": false,
	} {
		if got := rules.Match(name, false); got != want {
			t.Errorf("the file %s gives %v", name, got)
		}
	}
}
