package ranges_test

import (
	"os"
	"regexp"
	"testing"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/load"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/kube/ranges"
)

// The Go types are newer than the server on which the table is proven, and may have more fields and tags.
func TestTableCoversTheGoTypes(t *testing.T) {
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	var diags diag.List
	isGA, isInteger := regexp.MustCompile(`/v\d+$`).MatchString, regexp.MustCompile(`^u?int`).MatchString
	seen := 0
	for _, p := range load.Roots(load.Config{Dir: dir, Patterns: []string{"k8s.io/api/..."}}, &diags) {
		for _, d := range p.Decls() {
			if !isGA(p.Path) || !d.IsStruct {
				continue
			}
			for _, f := range d.Type().Fields {
				value := f.Type().Deref()
				if value.Kind == model.Slice && !value.IsBytes() {
					value = value.Elem
				}
				if !f.JSON.HasName() || !isInteger(value.BasicName()) && !value.Is("k8s.io/apimachinery/pkg/util/intstr", "IntOrString") {
					continue
				}
				seen++
				if _, ok := ranges.LookupGo(p.Path, d.Name, f.Key()); !ok {
					t.Errorf("builtin.tsv lacks %s.%s", ranges.DefinitionName(p.Path, d.Name), f.Key())
				}
			}
		}
	}
	if seen < 200 {
		t.Errorf("only %d integer fields were found: %v", seen, diags.Sorted())
	}
}
