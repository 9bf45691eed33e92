package lint

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/internal/diag"
)

func TestRuleTable(t *testing.T) {
	rules := Rules()
	if names := Names(rules); len(slices.Compact(slices.Clone(names))) != len(names) {
		t.Errorf("two rules have one name: %v", names)
	}
	for _, r := range rules {
		if r.Name != strings.ToLower(r.Name) || !strings.HasSuffix(r.Summary, ".") || r.Reason == "" {
			t.Errorf("%s needs a name in lower case, a sentence as its summary, and a reason", r.Name)
		}
	}
	for _, g := range Groups() {
		for _, r := range g.Rules {
			if g.Guarantees && !r.Default {
				t.Errorf("%s is needed for the promise, but is off by default", r.Name)
			}
		}
	}
}

func FuzzBaseline(f *testing.F) {
	f.Add(Baseline{{"a/v1", "T.F", "nobools", ""}: 2, {"a/v1", "T", "markerscope", "optional"}: 1}.Encode())
	f.Add([]byte("\uFEFF{\"version\": 1, \"findings\": [{\"rule\": \"a\", \"count\": 1}]}\r\n"))
	f.Add([]byte(`{"version": 1, "findings": [{"count": "1"}]}`))
	f.Add([]byte(""))
	f.Fuzz(func(t *testing.T, text []byte) {
		var diags diag.List
		b := DecodeBaseline(&diag.Source{Text: text}, &diags)
		if (b == nil) != diags.HasErrors() {
			t.Fatalf("the baseline is %v, with the errors %v", b, diags.Sorted())
		}
		if again := DecodeBaseline(&diag.Source{Text: b.Encode()}, &diags); !maps.Equal(b, again) {
			t.Errorf("%v comes back as %v", b, again)
		}
	})
}
