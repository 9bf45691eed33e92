package load

import (
	"slices"
	"sync"

	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// indexes keep the cost of a question about one name from growing with the package.
type indexes struct {
	// declsByName and allMarkers parse every file, so they serve only roots and callers who want it all.
	declsByName  func() map[string]*model.Decl
	allMarkers   func() marker.Set
	strays       func() marker.Set
	constsByName func() map[string]*constantDecl
	constsByType func() map[*model.Decl][]*model.Const
	byReceiver   memo[string, map[string]*model.Method]
}

func (p *pkg) initIndexes() {
	p.declsByName = sync.OnceValue(func() map[string]*model.Decl {
		byName := map[string]*model.Decl{}
		for _, d := range slices.Backward(p.Decls()) {
			byName[d.Name] = d
		}
		return byName
	})
	p.allMarkers = sync.OnceValue(func() (set marker.Set) {
		for _, f := range p.files {
			set = append(set, f.declared().packageMarkers...)
		}
		return slices.Clip(set)
	})
	p.strays = sync.OnceValue(func() (set marker.Set) {
		for _, f := range p.files {
			set = append(set, f.strays()...)
		}
		return slices.Clip(set)
	})
	p.constsByName = sync.OnceValue(func() map[string]*constantDecl {
		byName := map[string]*constantDecl{}
		for _, c := range p.constants() {
			byName[c.Name] = c
		}
		return byName
	})
	p.constsByType = sync.OnceValue(func() map[*model.Decl][]*model.Const {
		byType := map[*model.Decl][]*model.Const{}
		for _, c := range p.Consts() {
			if t := c.Type(); t != nil {
				for _, d := range slices.Compact([]*model.Decl{t.Decl, t.Unalias().Decl}) {
					byType[d] = append(byType[d], c)
				}
			}
		}
		return byType
	})
}

// ConstsOf implements model.Contents.
func (p *pkg) ConstsOf(d *model.Decl) []*model.Const { return slices.Clone(p.constsByType()[d]) }

// MethodOf implements model.Contents.
func (p *pkg) MethodOf(d *model.Decl, name string) *model.Method {
	return p.byReceiver.get(name, func(name string) map[string]*model.Method {
		byReceiver := map[string]*model.Method{}
		for _, m := range slices.Backward(p.Methods(name)) {
			byReceiver[m.Receiver] = m
			if r := p.Lookup(m.Receiver); r != nil && r.Alias {
				if target := r.Named().Unalias().Decl; target != nil && target.Pkg == p.model {
					byReceiver[target.Name] = m
				}
			}
		}
		return byReceiver
	})[d.Name]
}
