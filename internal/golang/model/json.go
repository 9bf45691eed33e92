package model

import (
	"go/constant"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// A Tag is a field's json tag.
type Tag struct {
	Present bool
	// Name is as written. It may be empty, or hold characters that make encoding/json ignore it.
	Name string
	// Skip is the tag "-".
	Skip                                bool
	OmitEmpty, OmitZero, Inline, Quoted bool
}

// ParseTag reads the json key of a struct tag.
func ParseTag(structTag string) Tag {
	text, present := reflect.StructTag(structTag).Lookup("json")
	parts := strings.Split(text, ",")
	options := parts[1:]
	return Tag{
		Present: present, Name: parts[0], Skip: text == "-",
		OmitEmpty: slices.Contains(options, "omitempty"), OmitZero: slices.Contains(options, "omitzero"),
		Inline: slices.Contains(options, "inline"), Quoted: slices.Contains(options, "string"),
	}
}

// Omits reports whether the tag lets the encoder leave the field out.
func (t Tag) Omits() bool { return t.OmitEmpty || t.OmitZero }

// HasName reports whether the tag gives a name that encoding/json uses.
func (t Tag) HasName() bool {
	return t.Name != "" && !strings.ContainsFunc(t.Name, func(r rune) bool {
		return !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", r) && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

// A Role is what encoding/json does with a field.
type Role uint8

// The roles.
const (
	// Ignored fields are neither written nor read.
	Ignored Role = iota
	// Keyed fields are one key of the object.
	Keyed
	// Promoted fields are embedded structs whose own fields join the object.
	Promoted
)

// Role returns what encoding/json does with the field, if no other field hides it.
func (f *Field) Role() Role {
	if f.JSON.Skip {
		return Ignored
	}
	// An embedded type that is not found counts as a struct, so that its error is not lost.
	isStruct := f.Embedded && slices.Contains([]Kind{Struct, Invalid}, f.Type().Deref().Underlying().Kind)
	switch {
	case isStruct && !f.JSON.HasName():
		return Promoted
	case isStruct || f.Exported():
		return Keyed
	}
	return Ignored
}

// Key returns the field's name in JSON.
func (f *Field) Key() string {
	if f.JSON.HasName() {
		return f.JSON.Name
	}
	return f.Name
}

// Quoted reports whether the ",string" option takes effect, and puts the value in a string.
func (f *Field) Quoted() bool {
	if !f.JSON.Quoted {
		return false
	}
	t := f.Type().Unalias()
	if t.Kind == Pointer {
		t = t.Elem
	}
	name := t.BasicName()
	return name != "" && !strings.HasPrefix(name, "complex") && t.Codec().Any() == nil
}

// IsBytes reports whether t is a slice that encoding/json writes as base64.
func (t *Type) IsBytes() bool {
	u := t.Underlying()
	if u.Kind != Slice || u.Elem.BasicName() != "uint8" {
		return false
	}
	codec := u.Elem.Codec()
	return codec.MarshalJSON == nil && codec.MarshalText == nil
}

// A Member is one key of a struct's JSON object.
type Member struct {
	Key   string
	Field *Field
	// Via holds the embedded fields through which Field is promoted, the outermost first.
	Via []*Field
}

// Members returns the keys that encoding/json writes and reads for a struct, the shallowest first.
// Of several fields with one key the shallowest wins, then the one whose tag names it; a tie removes them all.
func (t *Type) Members() []Member {
	type embedding struct {
		t    *Type
		via  []*Field
		ways int
	}
	var members []Member
	taken, visited := map[string]bool{}, map[string]bool{}
	instances := map[*Decl]int{}
	for level := []*embedding{{t: t, ways: 1}}; len(level) > 0 && len(level[0].via) < maxChain; {
		var found []Member
		var next []*embedding
		queued := map[string]*embedding{}
		for _, e := range level {
			for _, f := range e.t.Underlying().Fields {
				switch f.Role() {
				case Keyed:
					found = append(found, slices.Repeat([]Member{{f.Key(), f, e.via}}, min(e.ways, 2))...)
				case Promoted:
					inner := f.Type().Deref()
					if id := inner.ID(); queued[id] != nil {
						queued[id].ways++
					} else if !visited[id] && instances[inner.Decl] < maxInstances {
						instances[inner.Decl]++
						visited[id], queued[id] = true, &embedding{inner, append(slices.Clip(e.via), f), 1}
						next = append(next, queued[id])
					}
				}
			}
		}
		members = append(members, dominant(found, taken)...)
		level = next
	}
	return members
}

// dominant returns the winners among fields of one depth, and marks all their keys as taken.
func dominant(found []Member, taken map[string]bool) []Member {
	type rivals struct{ all, named int }
	count := make(map[string]rivals, len(found))
	for _, m := range found {
		r := count[m.Key]
		r.all++
		if m.Field.JSON.HasName() {
			r.named++
		}
		count[m.Key] = r
	}
	found = slices.DeleteFunc(found, func(m Member) bool {
		r := count[m.Key]
		wins := r.all == 1 || r.named == 1 && m.Field.JSON.HasName()
		return taken[m.Key] || !wins
	})
	for key := range count {
		taken[key] = true
	}
	return found
}

// Constant returns the value of the constant in "+default=ref(NAME)". The name may start with an import path.
func (p *Package) Constant(name string) (jsonval.Value, bool) {
	if i := strings.LastIndexByte(name, '.'); i >= 0 {
		other, err := p.Import(name[:i])
		if err != nil {
			return jsonval.Value{}, false
		}
		p, name = other, name[i+1:]
	}
	for _, c := range p.Consts() {
		if c.Name == name {
			return c.JSON()
		}
	}
	return jsonval.Value{}, false
}

// JSON returns the constant's value. It reports false if that cannot be worked out.
func (c *Const) JSON() (jsonval.Value, bool) {
	switch v := c.Value(); v.Kind() {
	case constant.String:
		return jsonval.Str(constant.StringVal(v)), true
	case constant.Bool:
		return jsonval.Boolean(constant.BoolVal(v)), true
	case constant.Int:
		return jsonval.Value{Kind: jsonval.Number, Text: v.ExactString()}, true
	case constant.Float:
		f, _ := constant.Float64Val(v)
		return jsonval.Float(f), true
	}
	return jsonval.Value{}, false
}
