package load

import (
	"go/token"
	"path/filepath"
	"slices"
	"testing"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/testmod"
)

func TestOnlyTheFilesThatAnswerAreParsed(t *testing.T) {
	dir := testmod.FromFiles(t, map[string]string{
		"api/api.go": "package api\nimport \"example.com/m/dep\"\ntype T struct { At dep.Time `json:\"at\"` }\n",
		"dep/wrapper.go": `package dep
import "time"
type Time struct{ time.Time }
func (Time) MarshalJSON() ([]byte, error) { return nil, nil }
func (*Time) UnmarshalJSON([]byte) error { return nil }
`,
		"dep/constants.go": "package dep\nconst(A = 1)\n",
		"dep/prose.go":     "package dep\n// A constraint on Hubs, and on what MarshalJSONValue writes of a prototype Time.\n",
	})
	root := Roots(Config{Dir: dir, Patterns: []string{"./api"}}, &diag.List{})[0]
	parsed := func() (names []string) {
		root.Contents.(*pkg).fset.Iterate(func(f *token.File) bool {
			names = append(names, filepath.Base(f.Name()))
			return true
		})
		slices.Sort(names)
		return names
	}
	at := root.Lookup("T").Type().Fields[0].Type()
	if c := at.Codec(); c.MarshalJSON == nil || c.UnmarshalJSON == nil || at.Decl.IsHub() || len(at.Decl.Pkg.Consts()) != 1 {
		t.Fatalf("the codec is %+v, and the constants are %v", c, at.Decl.Pkg.Consts())
	}
	if got, want := parsed(), []string{"api.go", "constants.go", "wrapper.go"}; !slices.Equal(got, want) {
		t.Errorf("parsed %v, want %v", got, want)
	}
	if c := at.KeyCodec(); c.MarshalText == nil || c.UnmarshalText == nil || !slices.Contains(parsed(), "time.go") {
		t.Errorf("as a key, the codec is %+v, after parsing %v", c, parsed())
	}
}
