package fromgo

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/crdwright/crdwright/internal/golang/model"
)

// A lookahead has a second core load what the schemas will need. The model loads each part on first use, and schemas are derived on one core.
type lookahead struct {
	seen    map[*model.Decl]bool
	stopped atomic.Bool
}

// lookAhead starts at the far end of the packages and of each struct, so as to meet the first core halfway. It returns a function that ends it.
func lookAhead(roots []*model.Package) (stop func()) {
	l := &lookahead{seen: map[*model.Decl]bool{}}
	var running sync.WaitGroup
	if runtime.GOMAXPROCS(0) > 1 {
		running.Go(func() {
			for _, p := range slices.Backward(roots) {
				if _, _, isAPI := p.GroupVersion(); isAPI && !l.stopped.Load() {
					l.kindsOf(p)
				}
			}
		})
	}
	return func() {
		l.stopped.Store(true)
		running.Wait()
	}
}

func (l *lookahead) kindsOf(p *model.Package) {
	for _, d := range slices.Backward(p.Decls()) {
		if d.Meta().IsKind() {
			l.visit(d.Named())
		}
	}
	p.Strays()
}

func (l *lookahead) visit(t *model.Type) {
	switch {
	case t == nil || l.stopped.Load():
	case t.Decl != nil:
		if !l.seen[t.Decl] {
			l.seen[t.Decl] = true
			if t.Codec().Any() == nil {
				l.visit(t.Decl.Type())
			}
		}
	default:
		l.visit(t.Elem)
		for _, f := range slices.Backward(t.Fields) {
			if f.Tag != "" && !f.JSON.Skip {
				l.visit(f.Type())
			}
		}
	}
}
