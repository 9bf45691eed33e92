package project

import (
	"sync"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/released"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/project/config"
)

// buildReleased returns the API under the argument released. If the CRDs cannot be read, that is among its problems.
func (p *Project) buildReleased(args config.CRD) *api.API {
	path := *args.Released
	args.Released = nil
	once, _ := p.shipped.LoadOrStore(path, sync.OnceValue(func() *api.API { return p.readShipped(path) }))
	guarded, shipped := p.build(args, false), once.(func() *api.API)()
	if shipped.Problems == nil {
		return released.Keep(guarded, p.WithCompat(true).build(args, false), shipped)
	}
	a := *guarded
	a.Problems = new(diag.Group).Include(a.Problems).Include(shipped.Problems)
	a.SourceProblems = new(diag.Group).Include(a.SourceProblems).Include(shipped.Problems)
	return &a
}

func (p *Project) readShipped(source string) *api.API {
	var diags diag.List
	a := p.readCRDs(source, &diags)
	for _, k := range a.Kinds {
		diags.Add(k.Problems.Sorted()...)
	}
	for _, d := range diag.Errors(diags.Sorted()) {
		d.Message = "crd:released: " + d.Message
		if !d.Range.IsValid() {
			d.Hint = "name the CRDs that you have shipped; if that is the output directory, do not empty it before the run"
		}
		a.Problems = a.Problems.Add(d)
	}
	return a
}
