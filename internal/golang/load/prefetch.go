package load

import (
	"go/ast"
	"runtime"
	"sync"

	"github.com/crdwright/crdwright/internal/golang/model"
)

// A prefetcher parses the dependencies that the JSON fields of the roots name, while the other roots are
// still being parsed. A generator, which walks types on one core, would otherwise wait for each in turn.
type prefetcher struct {
	sync.WaitGroup
	// seen holds the names as they are written. Where one means two types, the second is loaded later.
	seen sync.Map
}

// start gives each name a goroutine, so that one which waits for a large file holds up no other.
func (p *prefetcher) start(f *file) {
	for _, spec := range f.declared().specs {
		s, ok := spec.Type.(*ast.StructType)
		if !ok {
			continue
		}
		for _, field := range s.Fields.List {
			name, imported := innermost(field.Type).(*ast.SelectorExpr)
			if !imported || field.Tag == nil || model.ParseTag(field.Tag.Value[1:]).Skip {
				continue
			}
			if _, seen := p.seen.LoadOrStore(f.at(name).Text(), true); !seen {
				p.Go(func() { prefetch(f, name) })
			}
		}
	}
	// The dependencies go first, since they hold the largest files.
	runtime.Gosched()
}

func prefetch(f *file, name ast.Expr) {
	if decl, in, _ := resolve(f, name, (*pkg).Lookup); decl != nil {
		in.Methods("MarshalJSON")
		in.Methods("MarshalText")
	}
}

func innermost(e ast.Expr) ast.Expr {
	for {
		switch x := e.(type) {
		case *ast.StarExpr:
			e = x.X
		case *ast.ArrayType:
			e = x.Elt
		case *ast.MapType:
			e = x.Value
		default:
			return e
		}
	}
}
