package derive_test

import (
	"testing"

	"github.com/crdwright/crdwright/internal/api/fromgo/derive"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/load"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/testmod"
)

const preamble = `package v1

import (
	"encoding/json"
	"net"
	"net/netip"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/intstr"
)
`

// loadSource loads declarations in a module that has this module's requirements.
func loadSource(t *testing.T, decls string) *model.Package {
	t.Helper()
	dir := testmod.FromFiles(t, map[string]string{"types.go": preamble + decls})
	var diags diag.List
	roots := load.Roots(load.Config{Dir: dir, Patterns: []string{"."}}, &diags)
	if len(roots) != 1 || diags.HasErrors() {
		t.Fatalf("loading gave %d packages: %v", len(roots), diags.Sorted())
	}
	return roots[0]
}

func build(pkg *model.Package, name string, options derive.Options) (*schema.Node, *diag.List) {
	diags := new(diag.List)
	declared := derive.NewBuilder(options).Type(pkg.Lookup(name))
	diags.Add(declared.Problems.Sorted()...)
	return declared.Schema, diags
}
