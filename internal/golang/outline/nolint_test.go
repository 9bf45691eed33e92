package outline

import (
	"strings"
	"testing"
)

func TestParseNolint(t *testing.T) {
	for comment, want := range map[string]string{
		"//nolint":                        "all",
		"// nolint // why":                "all",
		"// nolint:KubeAPILinter":         "kubeapilinter",
		"//nolint:a, b // c, d":           "a b",
		"//nolint:a because it is older":  "a",
		"//nolint:":                       "",
		"//nolintlint is another linter":  "none",
		"// write //nolint:a to hide it.": "none",
	} {
		names, ok := parseNolint(comment)
		got := strings.Join(names, " ")
		if !ok {
			got = "none"
		} else if names == nil {
			got = "all"
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", comment, got, want)
		}
	}
}
