package model

import (
	"cmp"
	"slices"
)

// Method returns the method that the declaration itself has, or nil. A type
// declared as another does not have that one's methods.
func (d *Decl) Method(name string) *Method { return d.Pkg.MethodOf(d, name) }

// A Selection is a method as found from some type.
type Selection struct {
	*Method
	// Owner is the type that declares the method; it is embedded if the method is Promoted.
	Owner    *Type
	Promoted bool
	// NeedsAddress is set if only a pointer to the type has the method.
	NeedsAddress bool
	// ViaNil is set if the method is promoted through a pointer or from an interface, which a zero value does not have.
	ViaNil bool
}

// Method finds a method of t or *t by Go's rules of promotion, or returns nil.
func (t *Type) Method(name string) *Selection {
	type reach struct {
		t        *Type
		indirect bool
	}
	level := []reach{{t: t.Unalias()}}
	seen := map[*Decl]int{}
	for depth := 0; len(level) > 0; depth++ {
		var found *Selection
		var next []reach
		matches := 0
		for _, r := range level {
			if m := r.t.ownMethod(name); m != nil {
				found = &Selection{Method: m, Owner: r.t, Promoted: depth > 0, NeedsAddress: m.Pointer && !r.indirect}
				found.ViaNil = r.indirect || depth > 0 && r.t.Underlying().Kind == Interface
				matches++
				continue
			}
			for _, f := range r.t.Underlying().Fields {
				if f.Name == name {
					matches++
				}
				if !f.Embedded {
					continue
				}
				// Two ways to one type are enough to make its methods ambiguous.
				if embedded := f.Type().Deref(); seen[embedded.Decl] < 2 {
					seen[embedded.Decl]++
					next = append(next, reach{embedded, r.indirect || f.Type().Unalias().Kind == Pointer})
				}
			}
		}
		if matches > 1 {
			return nil
		}
		if matches == 1 {
			return found
		}
		level = next
	}
	return nil
}

func (t *Type) ownMethod(name string) *Method {
	if t.Kind == Named {
		if m := t.Decl.Method(name); m != nil {
			return m
		}
	}
	return t.interfaceMethod(name, map[*Type]bool{})
}

func (t *Type) interfaceMethod(name string, seen map[*Type]bool) *Method {
	u := t.Underlying()
	if u.Kind != Interface || seen[u] || len(seen) > maxChain {
		return nil
	}
	seen[u] = true
	for _, m := range u.Methods {
		if m.Name == name {
			return m
		}
	}
	for _, embedded := range u.Embeds {
		if m := embedded.interfaceMethod(name, seen); m != nil {
			return m
		}
	}
	return nil
}

// A Codec holds the methods by which a type takes over its own JSON. Any may be nil.
type Codec struct {
	MarshalJSON, UnmarshalJSON, MarshalText, UnmarshalText *Selection
}

// Codec returns the marshalers of t or *t that encoding/json would call for a value.
// It does not look for a text method that a JSON one overrules, which for a time would mean parsing the standard library.
func (t *Type) Codec() Codec {
	decl := t.Unalias().Decl
	if decl != nil && decl.noCodec.Load() {
		return Codec{}
	}
	c := Codec{MarshalJSON: t.marshaler("MarshalJSON"), UnmarshalJSON: t.unmarshaler("UnmarshalJSON")}
	if c.MarshalJSON == nil || c.MarshalJSON.Hidden {
		c.MarshalText = t.marshaler("MarshalText")
	}
	if c.UnmarshalJSON == nil {
		c.UnmarshalText = t.unmarshaler("UnmarshalText")
	}
	if decl != nil && len(decl.Params) == 0 && c.Any() == nil {
		decl.noCodec.Store(true)
	}
	return c
}

// KeyCodec returns all marshalers of t or *t. For the key of a map, those for text decide.
func (t *Type) KeyCodec() Codec {
	c := t.Codec()
	if c.Any() != nil {
		c.MarshalText, c.UnmarshalText = t.marshaler("MarshalText"), t.unmarshaler("UnmarshalText")
	}
	return c
}

func (t *Type) marshaler(name string) *Selection   { return t.codecMethod(name, 0, 2) }
func (t *Type) unmarshaler(name string) *Selection { return t.codecMethod(name, 1, 1) }

func (t *Type) codecMethod(name string, params, results int) *Selection {
	s := t.Method(name)
	if s == nil || len(s.Params) != params || len(s.Results) != results {
		return nil
	}
	// Both signatures hold just a []byte and then an error.
	types := slices.Concat(s.Params, s.Results)
	if data := types[0]().Unalias(); data.Kind != Slice || data.Elem.Unalias().Kind != Basic || data.Elem.BasicName() != "uint8" {
		return nil
	}
	if types[1]().Unalias().Name != "error" {
		return nil
	}
	return s
}

// Decoder returns the method that reads a JSON value, or nil.
func (c Codec) Decoder() *Selection { return cmp.Or(c.UnmarshalJSON, c.UnmarshalText) }

// Any returns one of the methods, the decoder first, or nil if there is none.
func (c Codec) Any() *Selection {
	for _, s := range []*Selection{c.UnmarshalJSON, c.MarshalJSON, c.UnmarshalText, c.MarshalText} {
		if s != nil {
			return s
		}
	}
	return nil
}
