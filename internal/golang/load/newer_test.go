package load

import (
	"go/token"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/golang/model"
)

func parseUnder(toolchain, text string) *syntax {
	l := &loader{finder: &locate.Finder{Env: locate.Env{GOVERSION: toolchain}}, fset: token.NewFileSet()}
	return newFile(&pkg{loader: l, model: &model.Package{}}, &diag.Source{Path: "a.go", Text: []byte(text)}).parsed()
}

func TestNewerSyntaxOutsideTypes(t *testing.T) {
	const around = "package p\n\ntype A struct{}\n\n%\n\n// B is kept.\ntype B struct{}\n"
	for code, decls := range map[string]int{
		"func (A) Map[T any](f func() T) T { return f() }":                  2,
		"func (A) M() {\n// +kubebuilder:rbac\nx := y ?? `a\r\n` => z\n}":   3,
		"var a = (x) => { x }\n\nvar b = 1":                                 3,
		strings.Repeat("func (A) M[T any]() {}\nfunc f() { try g() }\n", 9): 11,
	} {
		text := strings.Replace(around, "%", code, 1)
		if s := parseUnder("go1.999.0", text); len(s.problems) > 0 || len(s.Decls) != decls || len(s.Comments) != strings.Count(text, "//") {
			t.Errorf("%s: %d declarations, %d comments, %v", code, len(s.Decls), len(s.Comments), s.problems)
		}
		if s := parseUnder(ownGo, text); len(s.problems) == 0 {
			t.Errorf("%s passes under %s", code, ownGo)
		}
	}
	s := parseUnder("go1.999.0", strings.Replace(around, "%", "type C enum { X, Y }", 1))
	if len(s.problems) == 0 || !strings.Contains(s.problems[0].Hint, "go1.999, which is newer") {
		t.Errorf("new syntax in a type: %v", s.problems)
	}
}

func FuzzWithoutCodeAt(f *testing.F) {
	f.Add("package p\nfunc f() { a ?? `b` }\nvar x = )", 20)
	f.Fuzz(func(t *testing.T, text string, offset int) {
		out := withoutCodeAt([]byte(text), offset)
		for i := range len(text) {
			if out[i] != text[i] && (out[i] != ' ' || text[i] == '\n') {
				t.Fatalf("byte %d of %q became %q", i, text, out[i])
			}
		}
	})
}
