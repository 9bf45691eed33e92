package load_test

import (
	"testing"
	"time"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/load"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/testmod"
)

// FuzzRoots asks the model everything about one file. No file may cause a panic, a hang or a range outside it.
func FuzzRoots(f *testing.F) {
	for _, seed := range []string{
		"", "package", "\uFEFFpackage p\r\n// +optional\r\ntype T int\r\n", "//go:build (\npackage p",
		"package p; type A = B; type B = A; type P *P; type S struct{ S; *A; P }",
		"package p; type G[T any] struct{ *G[[]T]; V G[G[T]] }; type U G[int]",
		"package p; type G[T any] struct{ *G[[]T]; *H[*T] }; type H[T any] struct{ *G[*T]; *H[[]T] }",
		"package p; type D[T any] D[map[T]T]; type I interface{ I; int | string }",
		"package p; const ( a = b; b = a + a; c = 1 << 1e9; d = 1 / 0; e, f = iota; g = 1e999999999 ); type T [len(T{})]int",
		"package p; type T struct{ A, B int `json:\"a\" /* +x */ }; func (T) MarshalJSON(...) {}; func () MarshalText()",
		"package p; type B []B; func (B) MarshalText() (B, B); func (*B) UnmarshalJSON(B) error",
		"package p\nimport . \"errors\"\n/* +a\n+b */\n\n// +kubebuilder:validation:Enum={\ntype (\n// +c\n)\ntype T C.int // +d",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		dir := testmod.FromFiles(t, map[string]string{"go.mod": "module m\n\ngo 1.26.0\n", "p.go": text})
		watchdog := time.AfterFunc(20*time.Second, func() { panic("the loader hangs on " + text) })
		defer watchdog.Stop()
		inside := func(r diag.Range) {
			if r.IsValid() && (r.Start < 0 || r.End < r.Start || r.End > len(r.Source.Text)) {
				t.Errorf("the range %d to %d is not in %s", r.Start, r.End, r.Path())
			}
		}
		diags := &diag.List{}
		for _, p := range load.Roots(load.Config{Dir: dir, Patterns: []string{"."}}, diags) {
			for _, m := range append(p.Markers(), p.Strays()...) {
				inside(m.At)
			}
			for _, c := range p.Consts() {
				c.Type()
				c.Value()
			}
			for _, d := range p.Decls() {
				d.Constants()
				explore(d.Named(), 2, inside)
			}
		}
		for _, d := range diags.Sorted() {
			inside(d.Range)
			diag.Printer{}.Render(d)
		}
	})
}

func explore(t *model.Type, depth int, inside func(diag.Range)) {
	if t == nil || depth == 0 {
		return
	}
	inside(t.At)
	_, _, _, _ = t.String(), t.Codec(), t.IsBytes(), t.Deref().ID()
	for _, m := range t.Members() {
		inside(m.Field.At)
		m.Field.Quoted()
		explore(m.Field.Type(), depth-1, inside)
	}
	explore(t.Underlying().Elem, depth-1, inside)
}
