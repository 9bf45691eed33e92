package validate

import (
	"sync"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/fromfile"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/kube"
)

// A Catalog finds the kinds of an API, and compiles each version on first use.
type Catalog struct {
	kinds      map[groupKind]*api.Kind
	validators map[*api.Version]func() (*kube.Validator, *diag.Diagnostic)
}

type groupKind struct{ group, kind string }

// NewCatalog returns the catalog of an API.
func NewCatalog(a *api.API) Catalog {
	c := Catalog{map[groupKind]*api.Kind{}, map[*api.Version]func() (*kube.Validator, *diag.Diagnostic){}}
	for _, k := range a.Kinds {
		c.kinds[groupKind{k.Group, k.Names.Kind}] = k
		for _, v := range k.Versions {
			c.validators[v] = sync.OnceValues(func() (*kube.Validator, *diag.Diagnostic) { return compile(k, v) })
		}
	}
	return c
}

func compile(k *api.Kind, v *api.Version) (*kube.Validator, *diag.Diagnostic) {
	refused := func(at diag.Range, why any) (*kube.Validator, *diag.Diagnostic) {
		return nil, new(diag.Errorf(at, fromfile.NameCRD, "the API server would not take the CRD of %s %s: %v", k.Names.Kind, v.Name, why))
	}
	if problems := api.Blocking(k.Problems); len(problems) > 0 {
		return refused(problems[0].Range, problems[0].Message)
	}
	validator, err := kube.NewValidator(k, v)
	if err != nil {
		return refused(v.At, err)
	}
	return validator, nil
}
