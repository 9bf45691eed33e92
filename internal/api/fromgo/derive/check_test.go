package derive_test

import (
	"strings"
	"testing"

	"github.com/crdwright/crdwright/internal/api/fromgo/derive"
)

func TestTagsThatDoNotReachTheCRDUnderCompat(t *testing.T) {
	const (
		mode    = "// +enum\ntype Mode string\nconst Fast Mode = \"fast\"\n"
		bare    = "A Mode `json:\"a\"`\n"
		marked  = "// +kubebuilder:validation:Enum=fast\nB Mode `json:\"b\"`\n"
		items   = "// +kubebuilder:validation:items:Enum=fast\nC []Mode `json:\"c\"`\n"
		bounded = "// +k8s:maxLength=3\nA Name `json:\"a\"`\n"
	)
	for _, c := range []struct{ name, fields, decls, want string }{
		{"one field without an Enum", bare + marked + "D Mode `json:\"d\"`\n", mode, "+enum"},
		{"every field with an Enum", marked + items, mode, ""},
		{"a bound that nothing else gives", bounded, "type Name string", "+k8s:maxLength=3"},
		{"a bound that the type has", bounded, "// +kubebuilder:validation:MaxLength=3\ntype Name string", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, diags := build(loadSource(t, "type Root struct {\n"+c.fields+"}\n\n"+c.decls), "Root", derive.Options{Compat: true})
			var places []string
			for _, d := range diags.Sorted() {
				places = append(places, d.Range.Text())
			}
			if got := strings.Join(places, " "); got != c.want {
				t.Errorf("warnings at %q, want %q", got, c.want)
			}
		})
	}
}
