package derive

import (
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// linkDeclared points each newly finished node at the schema of its named type. It runs
// after finishing, because a recursive type's own node does not exist before then.
func (b *Builder) linkDeclared() {
	for ; len(b.unlinked) > 0; b.unlinked = b.unlinked[1:] {
		d := b.unlinked[0]
		named := d.find(func(l *draft) bool { return l.origin.Type != "" })
		switch origin := &d.node.Origin; {
		case named.standsFor != "":
			origin.Declared, origin.Recursive = b.finish(b.drafts[named.standsFor]), true
		case named.origin.Type != "":
			origin.Declared = b.finish(named)
		}
	}
}

// An openType is a type that is being built, with the key under which its draft will be kept.
type openType struct {
	*model.Type
	key string
}

// backReference returns what stands for a type inside itself.
func backReference(t openType) *draft {
	d := &draft{standsFor: t.key, origin: schema.Origin{Type: t.ID()}}
	switch t.Deref().Underlying().Kind {
	case model.Struct, model.Map:
		d.Type = schema.Object
	}
	return d
}
