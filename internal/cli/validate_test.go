package cli_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdwright/crdwright/internal/testmod"
)

func TestValidateIgnoresLayout(t *testing.T) {
	t.Parallel()
	dir := testmod.FromFiles(t, map[string]string{
		"v1/widget.go": testmod.Widget,
		"v1/spec.go":   "package v1\n\ntype WidgetSpec struct {\n\tSize int8 `json:\"size\"`\n\tTags []string `json:\"tags,omitempty\"`\n}\n",
		"crdwright.yaml": `version: 1
markers:
- type: example.com/m/v1.WidgetSpec
  field: tags
  add:
  - +kubebuilder:validation:MaxItems=1
`,
		"objects.yaml": `apiVersion: v1
items:
- apiVersion: example.com/v1
  kind: Widget
  metadata:
    name: a
  spec:
    size: 1
    tags:
    - x
    - z
kind: List
---
apiVersion: example.com/v1
kind: Widget
metadata:
  name: b
spec:
  size: 1
`,
	})
	if r := runIn(dir, nil, "crd", "paths=./v1", "output:dir=crds"); r.code != 0 {
		t.Fatal(r.stderr)
	}
	files := testmod.Read(t, dir)
	places := regexp.MustCompile(`"line":\d+,"column":\d+,`)
	verdicts := func() (got []string) {
		for _, source := range []string{"--api=./v1", "--crds=crds"} {
			r := runIn(dir, nil, "validate", source, "--format=json", "objects.yaml")
			got = append(got, places.ReplaceAllString(r.stdout, "")+r.stderr)
		}
		return got
	}
	want := verdicts()
	for _, got := range want {
		if !strings.Contains(got, "has 2 items; the most is 1") || !strings.Contains(got, `"valid":1,"invalid":1`) {
			t.Fatalf("the limit in crdwright.yaml should reject one object:\n%s", got)
		}
	}
	replace := func(pattern, with string) func(string) string {
		return func(text string) string { return regexp.MustCompile(pattern).ReplaceAllString(text, with) }
	}
	for name, layout := range map[string]func(string) string{
		"CRLF":             replace(`\n`, "\r\n"),
		"BOM":              replace(`\A`, "\uFEFF"),
		"comments":         replace(`(?m)^( *)(kind|spec|items|version|markers):(.*)$`, "# above\n\n$1$2:$3 # beside"),
		"empty documents":  replace(`(?s)\A.*\z`, "---\n# none\n---\n$0---\n\n---\n"),
		"all indented":     replace(`(?m)^(-[^-]|[^-\n])`, "   $1"),
		"wide indentation": widen,
		"no last newline":  replace(`\n\z`, ""),
	} {
		for file, text := range files {
			if strings.HasSuffix(file, ".yaml") {
				testmod.Write(t, dir, map[string]string{file: layout(text)})
			}
		}
		if diff := cmp.Diff(want, verdicts()); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

// widen doubles the indentation, also after a list's dash.
func widen(text string) string {
	return regexp.MustCompile(`(?m)^ *(- )?`).ReplaceAllStringFunc(text, func(lead string) string {
		return strings.NewReplacer("- ", "-   ", " ", "  ").Replace(lead)
	})
}
