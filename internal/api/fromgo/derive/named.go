package derive

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// named returns the shared draft of a declared type.
func (b *Builder) named(t *model.Type) *draft {
	id := t.ID()
	key := id + b.scopeKey()
	cutDrafts := b.cutDrafts
	if b.scope.declared {
		cutDrafts = b.declaredCuts
	}
	if d := cmp.Or(b.drafts[key], cutDrafts[key]); d != nil {
		if b.drafts[key] == nil {
			b.cuts++
		}
		b.problems = b.problems.Include(d.problems)
		return d
	}
	if at, open := b.isOpen[id]; open && b.options.References {
		return backReference(b.open[at])
	} else if open {
		b.cuts++
		return b.cut(b.open[at:])
	}
	if d := b.overBudget(t); d != nil {
		return d
	}
	var d *draft
	cuts := b.cuts
	b.isOpen[id], b.open = len(b.open), append(b.open, openType{t, key})
	problems := b.collect(func() { d = b.declared(t) })
	delete(b.isOpen, id)
	b.open = b.open[:len(b.open)-1]
	d.leaf, d.origin.Type, d.problems = b.leafOf(t), id, problems
	if b.cuts > cuts {
		cutDrafts[key] = d
	} else {
		b.drafts[key] = d
	}
	return d
}

const recursionHint = "spell out as many levels as you need; or " + useRawJSON

// cut ends a recursive type, which a CRD's schema cannot express.
func (b *Builder) cut(cycle []openType) *draft {
	var names []string
	for _, t := range append(slices.Clip(cycle), cycle[0]) {
		names = append(names, t.String())
	}
	d, outcome := b.dialect.cut(cycle[0].Type)
	d.reported = true
	return d.note(finding{Diagnostic: diag.Warnf(cycle[0].At, nameRecursion, "the type is recursive (%s), %s", strings.Join(names, " -> "), outcome).
		WithHint(recursionHint)})
}

func (b *Builder) declared(t *model.Type) *draft {
	decl := t.Decl
	b.optionalByDefault(decl.Pkg)
	s := declaration{at: decl.At, name: decl.Name, scope: marker.OnType, markers: b.noteUse(decl.At, b.markersOf(decl)), pkg: decl.Pkg}
	if k := knownTypes[decl.ID()]; k != nil && k.shape != nil && b.knows(decl, k) {
		d := k.shape(b)
		d.asString = b.asString(decl)
		if decl.ID() == knowntype.ObjectMeta && b.dialect.admitsNullTimestamp() {
			b.admitNullTimestamp(d, decl)
		}
		// The markers in a known type's source describe the declaration that its shape replaces.
		s.markers, s.custom = slices.DeleteFunc(slices.Clone(s.markers), func(m *marker.Marker) bool { return !b.isAdded(m) }), true
		b.apply(d, s, decl)
		return d
	}
	if broken := t.Underlying(); broken.Kind == model.Invalid {
		return b.finishDeclared(problem(*broken.Problem), declaration{at: decl.At, name: decl.Name, pkg: decl.Pkg})
	}
	if d := b.wrapper(t, s); d != nil {
		return d
	}
	codec := t.Codec()
	s.custom = codec.Any() != nil
	var d *draft
	stated := s.markers.Last(marker.Type)
	switch writer := b.dialect.writer(codec); {
	case writer == writesJSON && stated != nil && stated.Value.Text != "":
		d = new(draft)
	case writer == writesText:
		d = typed(schema.String, "")
	default:
		if decl.Alias {
			// The type that it stands for is checked for marshalers.
			codec = model.Codec{}
		}
		inner := b.scope
		inner.quiet = inner.quiet || s.markers.Has(marker.DropDescriptions)
		leave := b.enter(inner)
		d, s.typ = b.body(t, codec), t.RHS()
		leave()
		b.describe(d, b.docOf(decl.Notes), decl.Pkg)
	}
	if s.custom && (!isKnown(t) || knowntype.IsMoved(decl.ID())) || t.Underlying().Kind == model.Pointer {
		d.note(needsCheck)
	}
	b.apply(d, s, decl)
	return b.finishDeclared(d, s)
}

// isKnown reports whether a type's schema is one of crdwright's own.
func isKnown(t *model.Type) bool {
	t = t.Unalias()
	return t.Kind == model.Named && knownTypes[t.Decl.ID()] != nil && knownTypes[t.Decl.ID()].shape != nil
}

// knows reports whether a known type's shape replaces its declaration.
func (b *Builder) knows(decl *model.Decl, k *knownType) bool {
	return b.dialect.knows(k, b.options) && (!b.options.References || decl.ID() != knowntype.ObjectMeta)
}

func (b *Builder) finishDeclared(d *draft, s declaration) *draft {
	if s.pkg.Own {
		d.origin.At, d.origin.Name = s.at, s.name
	}
	d.suppress(s)
	return d
}

// body returns the layer for the right side of a declaration.
func (b *Builder) body(t *model.Type, codec model.Codec) *draft {
	rhs, in := t.RHS(), t.Decl.Pkg
	if d := b.dialect.correctBody(b, t, codec); d != nil {
		return d
	}
	if rhs.Kind != model.Struct {
		return b.shape(rhs, in)
	}
	if m := codec.Any(); m != nil && !m.Promoted && b.isOpaque(rhs) {
		return freeForm()
	}
	return b.structure(rhs, codec.Any() != nil)
}

// isOpaque reports whether a struct with a marshaler of its own says nothing of its JSON: no field has a tag.
func (b *Builder) isOpaque(t *model.Type) bool {
	fields := slices.DeleteFunc(slices.Clone(t.Fields), b.ignores)
	return len(fields) > 0 && !slices.ContainsFunc(fields, func(f *model.Field) bool { return f.JSON.Present })
}

// describe gives a layer a description, unless doc is empty or is not wanted.
func (b *Builder) describe(d *draft, doc string, from *model.Package) {
	if doc == "" || b.scope.quiet || b.options.OwnDescriptions && !from.Own {
		return
	}
	d.Description, d.origin.ImportedDoc = doc, !from.Own
	if limit := b.options.MaxDescLen; limit != nil && *limit >= 0 && len(doc) > *limit {
		d.Description = b.dialect.shorten(doc, *limit)
	}
}
