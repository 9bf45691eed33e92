package verify

import (
	"go/constant"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/analysis/example"
	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/check/verify/probe"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// An object is a JSON object as the server holds it.
type object = map[string]any

// What the search for values shares with the other steps.
var (
	encode, kindOf, everyKind = example.Encode, example.KindOf, example.EveryKind
	with, ordinaryTexts       = example.With, example.OrdinaryTexts
)

// source returns the source of a unit's values, steered by what is known of its Go type.
func (s *search) source(u *unit) *example.Source {
	if u.source != nil {
		return u.source
	}
	u.source = &example.Source{ValueValidator: u.ValueValidator, Seed: s.Seed, Hints: example.Hints{
		Texts: constants(u.typ), Thorough: u.parsesStrings() && !s.forConversion, HasFields: u.is(model.Struct),
		// An unmarshaler may mind which fields come together, or how many items there are.
		Combine:  u.codec.Any() != nil || u.reader != nil,
		VaryKeys: !u.is(model.Map) || u.unmarshals() || u.reader != nil || !isPlainKey(u.underlying().Key),
	}}
	if u.kind != nil {
		u.source.Resource = &api.GroupVersionKind{GroupVersion: u.kind.GroupVersion, Kind: u.kind.Kind}
	}
	if u.typ != nil {
		u.source.Prefer = func(examples []any) []any { return s.decodable(u, examples) }
	}
	if u.typ != nil && s.forConversion {
		s.keepToDecodable(u)
	}
	for _, m := range u.members() {
		if u.Properties[m.Key] == nil && !u.isServerManaged(m.Key) {
			u.source.UnknownKeys = append(u.source.UnknownKeys, m.Key)
		}
	}
	for _, e := range u.edges {
		e.Child = s.source(e.child)
		u.source.Edges = append(u.source.Edges, &e.Edge)
	}
	return u.source
}

// keepToDecodable has a unit's source give only values that Go decodes. It stands in for the thorough search where strings are parsed.
func (s *search) keepToDecodable(u *unit) {
	u.source.Decodable = func(values []any) []any { return s.decoded(u, values) }
	if u.parsesStrings() && !u.isContainer() && u.Schema.Type != "" || u.Schema.IntOrString {
		u.source.IsParsed = true
		u.source.Prefer = func(examples []any) []any {
			if decoded := s.decodable(u, examples); len(decoded) == len(examples) && u.examplesDecode {
				return decoded
			}
			return s.decodable(u, slices.Concat(u.source.Varied(), examples))
		}
	}
}

// decoded returns those of some values that a unit's Go type decodes.
func (s *search) decoded(u *unit, values []any) (decoded []any) {
	for i, r := range s.try(u.probe, u.target, values, false) {
		if r.End == probe.Decoded {
			decoded = append(decoded, values[i])
		}
	}
	return decoded
}

// decodable returns those of a unit's examples that decode, so that they do not hide a finding beside them, or else all.
func (s *search) decodable(u *unit, examples []any) []any {
	decoded := s.decoded(u, examples)
	u.examplesDecode = len(decoded) > 0
	if !u.examplesDecode {
		return examples
	}
	return decoded
}

func (s *search) admitted(u *unit) []any     { return s.source(u).Admitted() }
func (s *search) examples(u *unit) []any     { return s.source(u).Examples() }
func (s *search) example(u *unit, n int) any { return s.source(u).Example(n) }

func (u *unit) takes(kind string) bool { return example.Takes(u.Schema, kind) }

// parsesStrings reports whether the decoder looks into strings, which makes a long search worth its time.
func (u *unit) parsesStrings() bool {
	if u.reader != nil || u.typ == nil {
		return u.reader != nil
	}
	t := u.typ.Deref()
	return u.unmarshals() || t.IsBytes() || t.Is("encoding/json", "Number") || u.isQuoted()
}

func isPlainKey(t *model.Type) bool {
	return t.BasicName() == "string" && t.KeyCodec().UnmarshalText == nil
}

// constants returns the texts that a type's constants suggest: their values, or else their names.
func constants(t *model.Type) []string {
	if t == nil || t.Deref().Kind != model.Named || t.Deref().BasicName() == "" {
		return nil
	}
	var texts []string
	decl := t.Deref().Decl
	for _, c := range decl.Constants() {
		if value := c.Value(); value.Kind() == constant.String {
			texts = append(texts, constant.StringVal(value))
		} else {
			name := strings.TrimPrefix(c.Name, decl.Name)
			texts = append(texts, name, strings.ToLower(name))
		}
	}
	return texts
}
