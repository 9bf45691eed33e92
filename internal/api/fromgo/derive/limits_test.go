package derive_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/internal/api/fromgo/derive"
	"github.com/crdwright/crdwright/internal/diag"
)

// chain declares T0 to Tn, each with the body in which NEXT is the following type.
func chain(n int, params, body string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, "type T%d%s %s\n", i, params, strings.NewReplacer("NEXT", fmt.Sprint("T", i+1), "#", fmt.Sprint(i)).Replace(body))
	}
	fmt.Fprintf(&b, "type T%d%s struct{ End string `json:\"end\"` }\n", n, params)
	return b.String()
}

// A schema that was expanded before it was measured would run into the test's timeout.
func TestLimits(t *testing.T) {
	const (
		root     = "type Root struct{ V T0 `json:\"v\"` }\n"
		generic  = "type Root struct{ V T0[string] `json:\"v\"` }\n"
		single   = "struct{ A NEXT `json:\"a\"` }"
		doubling = "struct{ A NEXT `json:\"a\"`; B *NEXT `json:\"b\"` }"
	)
	for _, c := range []struct {
		name, decls string
		refused     bool
	}{
		{"a small doubling graph", root + chain(8, "", doubling), false},
		{"200 levels", root + chain(200, "", single), false},
		{"a doubling graph", root + chain(100, "", doubling), true},
		{"300 levels", root + chain(300, "", single), true},
		{"5000 levels", root + chain(5000, "", single), true},
		{"300 levels of lists", root + chain(300, "", "[]NEXT"), true},
		{"300 levels in one expression", root + "type T0 " + strings.Repeat("map[string]", 300) + "string", true},
		{"a tower of embedded structs", root + chain(60, "", "struct{ L# `json:\",inline\"`; R# `json:\",inline\"` }\n"+
			"type L# struct{ NEXT `json:\",inline\"` }\ntype R# struct{ NEXT `json:\",inline\"` }"), true},
		{"a tower of shadowed doubling fields", root + chain(60, "", "struct{ L# `json:\",inline\"`; R# `json:\",inline\"` }\n"+
			"type L# struct{ A NEXT `json:\"a\"` }\ntype R# struct{ A NEXT `json:\"a\"` }"), true},
		{"doubling aliases", root + chain(60, "", "= struct{ A NEXT `json:\"a\"`; B NEXT `json:\"b\"` }"), true},
		{"generics that branch", generic + chain(60, "[P any]", "struct{ A NEXT[[]P] `json:\"a\"`; B NEXT[map[string]P] `json:\"b\"` }"), true},
		{"a generic that grows", generic + "type T0[P any] struct{ A *T0[[]P] `json:\"a\"` }", true},
		{"arguments that double", generic + "type Two[A, B any] struct{}\n" + chain(60, "[P any]", "struct{ A NEXT[Two[P, P]] `json:\"a\"` }"), true},
	} {
		t.Run(c.name, func(t *testing.T) {
			pkg := loadSource(t, c.decls)
			for _, compat := range []bool{false, true} {
				n, diags := build(pkg, "Root", derive.Options{Compat: compat})
				refused := slices.ContainsFunc(diags.Sorted(), func(d diag.Diagnostic) bool {
					return d.Name == "toolarge" && d.Severity == diag.Error && d.Range.IsValid() && d.Hint != ""
				})
				if refused != c.refused || !refused && n == nil {
					t.Errorf("compat=%v: rejected = %v, want %v", compat, refused, c.refused)
				}
			}
		})
	}
}
