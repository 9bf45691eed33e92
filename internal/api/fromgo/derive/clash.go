package derive

import (
	"slices"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// A claim is one slot's bid for a key.
type claim struct {
	slot  *slot
	field *model.Field
}

// resolveClashes decides the keys that several fields of a struct claim.
//
// Where all have one Go type their schemas merge, as with controller-gen, so
// that no constraint is lost. Otherwise only encoding/json's winner remains. Given
//
//	type Base struct { Name string `json:"name"`; Size string `json:"size"` }
//	type Spec struct { Base; Name string `json:"name"`; Size int32 `json:"size"` }
//
// both keys are claimed twice, and the fields of Spec win by being shallower. "name" keeps the
// markers of both fields, since both are strings. "size" is removed from the draft of Base.
func (b *Builder) resolveClashes(t *model.Type, slots []slot, byTags bool) {
	claims := map[string][]claim{}
	var contested []string
	bid := func(key string, c claim) {
		claims[key] = append(claims[key], c)
		if len(claims[key]) == 2 {
			contested = append(contested, key)
		}
	}
	for i := range slots {
		s := &slots[i]
		if s.key != "" {
			bid(s.key, claim{s, s.field})
		} else if len(slots) > 1 {
			for _, m := range s.field.Type().Deref().Members() {
				bid(m.Key, claim{s, m.Field})
			}
		}
	}
	if len(contested) == 0 {
		return
	}
	winners := map[string]*model.Field{}
	for _, m := range t.Members() {
		winners[m.Key] = append(slices.Clip(m.Via), m.Field)[0]
	}
	for _, key := range contested {
		b.resolveClash(key, claims[key], winners[key], byTags)
	}
}

// resolveClash takes the struct's own field through which the winner is reached, or nil if there is a tie.
func (b *Builder) resolveClash(key string, claims []claim, winner *model.Field, byTags bool) {
	first := claims[0]
	if last := claims[len(claims)-1]; winner == nil && last.slot.field.Owner.Pkg.Own {
		b.report(diag.Warnf(last.slot.field.At, nameTag, "Go neither writes nor reads the key %q, because %s and %s tie for it", key, first.field, last.field).
			WithHint("rename one of them, or declare the field once, in the outer struct"))
	}
	keeper := first
	if i := slices.IndexFunc(claims, func(c claim) bool { return c.slot.field == winner }); i >= 0 {
		keeper = claims[i]
	}
	for _, c := range claims {
		if c.slot.field == winner {
			continue
		}
		merges := c.field.Type().Deref().ID() == keeper.field.Type().Deref().ID()
		if byTags {
			mine, kept := c.slot.at(key).schemaType(), keeper.slot.at(key).schemaType()
			merges = mine == kept || mine == "" || kept == "" || c.slot.key != "" && keeper.slot.key != ""
		}
		switch {
		case merges && byTags:
		case merges && c.slot.key != "" && keeper.slot.key == "", merges && c == keeper && c.slot.key != "":
			c.slot.required = false
		case c.slot.key != "":
			c.slot.draft = nil
		case merges:
			c.slot.draft = c.slot.draft.withOptional([]string{key})
		default:
			c.slot.draft = c.slot.draft.without(key)
		}
	}
}

// at returns the slot's draft for a key that it claims.
func (s *slot) at(key string) *draft {
	d := s.draft
	if s.key == "" {
		d = d.property(key, map[*draft]bool{})
	}
	if d == nil {
		return new(draft)
	}
	return d
}

func (d *draft) property(key string, seen map[*draft]bool) *draft {
	if d == nil || seen[d] {
		return nil
	}
	seen[d] = true
	if i := d.propertyIndex(key); i >= 0 {
		return d.properties[i].draft
	}
	for _, layer := range append([]*draft{d.base}, d.parts...) {
		if p := layer.property(key, seen); p != nil {
			return p
		}
	}
	return nil
}

// withOptional returns a copy of an object's draft in which the keys are not required.
func (d *draft) withOptional(keys []string) *draft {
	return d.rewritten(map[*draft]*draft{}, func(layer *draft) {
		layer.Required = slices.DeleteFunc(slices.Clone(layer.Required), func(k string) bool { return slices.Contains(keys, k) })
	})
}

// without returns a copy of an object's draft that lacks a key.
func (d *draft) without(key string) *draft {
	return d.withOptional([]string{key}).rewritten(map[*draft]*draft{}, func(layer *draft) {
		layer.properties = slices.DeleteFunc(slices.Clone(layer.properties), func(p property) bool { return p.name == key })
	})
}

// rewritten returns a copy of d with change made to each of its layers.
func (d *draft) rewritten(done map[*draft]*draft, change func(*draft)) *draft {
	if d == nil || done[d] != nil {
		return done[d]
	}
	c := d.clone()
	c.base, c.parts = d.base.rewritten(done, change), nil
	for _, part := range d.parts {
		c.parts = append(c.parts, part.rewritten(done, change))
	}
	change(c)
	done[d] = c
	return c
}
