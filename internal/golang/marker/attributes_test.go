package marker

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdwright/crdwright/internal/diag"
)

func TestAttributesOfAnyMarker(t *testing.T) {
	for _, c := range []struct {
		text, name string
		want       map[string]string
	}{
		{"acme:tier", "acme:tier", map[string]string{}},
		{"acme:tier=a,b", "acme:tier", map[string]string{"": "a,b"}},
		{`acme:tier:="a"`, "acme:tier", map[string]string{"": "a"}},
		{`acme:tier:level=1,why="a,b=c"`, "acme:tier", map[string]string{"level": "1", "why": "a,b=c"}},
		{`acme:tier(level: 1, why: "x")=y`, "acme:tier", map[string]string{"level": "1", "why": "x"}},
		{`acme:tier:level=1,why="open`, "acme:tier", map[string]string{"level": "1"}},
		{`kubebuilder:validation:XValidation:rule="a == b"`, XValidation.Name, map[string]string{"rule": "a == b"}},
		{"acme:tiers", "acme:tier", nil},
		{"acme:tier:gold", "acme:tier", nil},
		{"acme:tier:gold:level=1", "acme:tier", nil},
		{"kubebuilder:default=1", "kubebuilder", nil},
	} {
		var got map[string]string
		if m := Builtin.Parse(c.text, diag.Range{}); m.Is(c.name) {
			got = m.Attributes(c.name)
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("+%s as %s:\n%s", c.text, c.name, diff)
		}
	}
}
