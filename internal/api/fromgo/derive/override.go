package derive

import (
	"fmt"
	"slices"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// An Override adds markers to types or fields, or removes them, without a change to their source.
type Override struct {
	At diag.Range
	// InKind, unless it is nil, limits the override to the kinds that it accepts, and Path to a field of theirs.
	InKind func(*model.Decl) bool
	// Path holds JSON names. Lists and maps take no step.
	Path []string
	// Type is "import/path.Name", and Field is a JSON or Go name. Without a type, the target is the end of Path.
	Type, Field string
	// Remove holds markers as they are written, or names alone, which stand for every value.
	Add, Remove marker.Set
	// Optional is set if the override need not match anything.
	Optional bool
}

// Usage records what overrides have matched.
type Usage struct {
	targets map[*Override]bool
	removed map[*marker.Marker]bool
}

// Matched reports whether an override found its type or field.
func (u Usage) Matched(o *Override) bool { return u.targets[o] }

// Removed reports whether an entry of Override.Remove found a marker.
func (u Usage) Removed(m *marker.Marker) bool { return u.removed[m] }

// Usage returns what the overrides have matched so far.
func (b *Builder) Usage() Usage { return b.usage }

// An overrideScope is what a place in a schema inherits from above. A type has one draft for each scope in which it is used.
type overrideScope struct {
	// cursors are the overrides of this kind that can still match.
	cursors []cursor
	// quiet drops descriptions.
	quiet bool
	// kept lists the only fields to keep of the next struct. If it is empty, all are kept.
	kept []string
	// declared is set outside any kind, where a type is looked at by itself.
	declared bool
}

func (s overrideScope) keeps(key string) bool {
	return len(s.kept) == 0 || slices.Contains(s.kept, key)
}

// keptBelow returns overrideScope.kept for the value of a field. An inlined struct is part of the one that it joins.
func (s overrideScope) keptBelow(f *model.Field) []string {
	if m := f.Markers.Last(marker.KeepFields); m != nil {
		return m.Value.Strings()
	}
	if len(s.kept) > 0 && f.Role() == model.Promoted {
		return s.kept
	}
	return nil
}

// A cursor is an override, by its index, with the number of steps of its path that have matched.
type cursor struct{ override, steps int }

// scopeKey returns a text that differs for scopes that give a type different drafts.
func (b *Builder) scopeKey() string {
	s := b.scope
	s.declared = s.declared && b.inKinds != nil
	if len(s.cursors)+len(s.kept) == 0 && !s.quiet && !s.declared {
		return ""
	}
	return fmt.Sprint(" ", s)
}

// enter makes s the scope until leave is called.
func (b *Builder) enter(s overrideScope) (leave func()) {
	outer := b.scope
	b.scope = s
	return func() { b.scope = outer }
}

func (b *Builder) scopeOfKind(decl *model.Decl) overrideScope {
	var s overrideScope
	for i, o := range b.options.Overrides {
		if o.InKind != nil && o.InKind(decl) {
			s.cursors = append(s.cursors, cursor{override: i})
		}
	}
	return s
}

// activeOverrides returns the overrides whose path is fully matched. The general ones come first, so that a specific one wins.
func (b *Builder) activeOverrides() []*Override {
	var all []*Override
	for _, o := range b.options.Overrides {
		if o.InKind == nil {
			all = append(all, o)
		}
	}
	for _, c := range b.scope.cursors {
		if o := b.options.Overrides[c.override]; c.steps == len(o.Path) {
			all = append(all, o)
		}
	}
	return all
}

// markersOf returns the markers of a type, as the overrides leave them.
func (b *Builder) markersOf(decl *model.Decl) marker.Set {
	markers := b.options.Gates.Resolve(decl.Markers, decl.Pkg.Own)
	for _, o := range b.activeOverrides() {
		if o.Field == "" && (o.Type == decl.ID() || o.Type == "" && o.InKind(decl)) {
			markers = b.override(markers, o)
		}
	}
	return b.asDeclared(decl.At, markers)
}

// noteUse records the markers that a type or a field has at one of its uses in a kind, and returns them.
func (b *Builder) noteUse(at diag.Range, markers marker.Set) marker.Set {
	if b.inKinds != nil && !b.scope.declared {
		b.inKinds[at] = append(b.inKinds[at], markers)
	}
	return markers
}

// asDeclared returns the markers of a type or a field that is looked at by itself. An override that is
// limited to a kind counts there if it does the same at every use, as a change to the source would.
func (b *Builder) asDeclared(at diag.Range, markers marker.Set) marker.Set {
	uses := b.inKinds[at]
	if !b.scope.declared || len(uses) == 0 {
		return markers
	}
	kept := slices.DeleteFunc(slices.Clone(markers), func(m *marker.Marker) bool {
		return !slices.ContainsFunc(uses, func(use marker.Set) bool { return slices.Contains(use, m) })
	})
	for _, m := range uses[0] {
		lacks := func(use marker.Set) bool {
			return !slices.ContainsFunc(use, func(other *marker.Marker) bool { return other.Text == m.Text })
		}
		if !slices.Contains(kept, m) && !slices.ContainsFunc(uses, lacks) {
			kept = append(kept, m)
		}
	}
	return kept
}

// step returns a field as the overrides leave it, and the scope of its value.
func (b *Builder) step(f *model.Field) (*model.Field, overrideScope) {
	if slices.ContainsFunc(f.Markers, func(m *marker.Marker) bool { return m.Inner != nil }) {
		f = new(*f)
		f.Markers = b.options.Gates.Resolve(f.Markers, f.Owner.Pkg.Own)
	}
	if len(b.options.Overrides) == 0 {
		quiet := b.scope.quiet || f.Markers.Has(marker.DropDescriptions)
		return f, overrideScope{declared: b.scope.declared, quiet: quiet, kept: b.scope.keptBelow(f)}
	}
	edited, inlined := *f, f.Role() == model.Promoted
	for _, o := range b.activeOverrides() {
		if o.Type == f.Owner.ID() && (o.Field == f.Name || o.Field == f.Key()) {
			edited.Markers = b.override(edited.Markers, o)
		}
	}
	edited.Markers = b.asDeclared(f.At, edited.Markers)
	below := overrideScope{declared: b.scope.declared}
	for _, c := range b.scope.cursors {
		switch o := b.options.Overrides[c.override]; {
		case c.steps == len(o.Path):
			if o.Type != "" {
				below.cursors = append(below.cursors, c)
			}
		case inlined:
			below.cursors = append(below.cursors, c)
		case o.Path[c.steps] != f.Key():
		case c.steps+1 == len(o.Path) && o.Type == "":
			edited.Markers = b.override(edited.Markers, o)
		default:
			below.cursors = append(below.cursors, cursor{c.override, c.steps + 1})
		}
	}
	below.quiet = b.scope.quiet || edited.Markers.Has(marker.DropDescriptions)
	below.kept = b.scope.keptBelow(&edited)
	return &edited, below
}

func (b *Builder) override(markers marker.Set, o *Override) marker.Set {
	b.usage.targets[o] = true
	added := b.options.Gates.Resolve(o.Add, true)
	kept := slices.DeleteFunc(slices.Clone(markers), func(m *marker.Marker) bool {
		gone := slices.ContainsFunc(added, func(other *marker.Marker) bool { return replaces(other, m) })
		for _, r := range o.Remove {
			if r.Def == m.Def && (r.Text == r.Def.Name || r.Value.Equal(m.Value) && !r.IsCondition()) || r.Text == m.Outermost().Text {
				b.usage.removed[r], gone = true, true
			}
		}
		return gone
	})
	return append(kept, added...)
}

// replaces reports whether an added marker takes the place of another, as it does if both say the same thing.
func replaces(added, m *marker.Marker) bool {
	if m.Def == nil || m.Def.Repeats || added.Def.Repeats {
		return false
	}
	isPresence := func(m *marker.Marker) bool { stated, _ := statedPresence(marker.Set{m}); return stated }
	return added.Def == m.Def || isPresence(added) && isPresence(m) ||
		added.Def.Keyword != "" && added.Def.Keyword == m.Def.Keyword && (added.Def.Each == nil) == (m.Def.Each == nil)
}

// isAdded reports whether a marker comes from an override. The user is responsible for such a marker, whoever owns its target.
func (b *Builder) isAdded(m *marker.Marker) bool {
	return slices.ContainsFunc(b.options.Overrides, func(o *Override) bool { return slices.Contains(o.Add, m.Outermost()) })
}
