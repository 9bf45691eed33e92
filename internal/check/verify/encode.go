package verify

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/check/verify/probe"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/kube"
)

// written returns what Go writes after it has decoded each input, where that is neither null nor left out.
func (s *search) written(p *probe.Probe, target probe.Target, inputs []string) (values []any) {
	for _, r := range s.tryTexts(p, target, inputs, true) {
		if value, err := kube.ParseValue([]byte(r.Written)); err == nil && value != nil {
			values = append(values, value)
		}
	}
	return values
}

func encodeAll(values []any) []string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = encode(value)
	}
	return texts
}

// anyInput returns inputs of which nearly every Go type decodes one.
func anyInput(t *model.Type) []string {
	inputs := encodeAll(everyKind())
	if t.Deref().Codec().Any() != nil {
		for _, text := range slices.Concat(constants(t), ordinaryTexts) {
			inputs = append(inputs, encode(text))
		}
	}
	return append(inputs, probe.Zero)
}

// searchEncoder looks for values that Go writes and whose shape the schema has no room for.
func (s *search) searchEncoder(u *unit) {
	for at := u; at.reader != nil; at = at.from.parent {
		if at.from.parent.marshals() {
			// That marshaler decides what is written, and is searched itself.
			return
		}
	}
	if u.typ == nil || u.unreached != "" {
		return
	}
	if !u.marshals() {
		s.searchMembers(u)
	}
	if u.kind != nil && !u.marshals() {
		return
	}
	own := s.admitted(u)
	inputs := append(encodeAll(own[:min(len(own), 32)]), probe.Zero)
	if u.marshals() && u.Schema.Type == "object" {
		for _, m := range u.members() {
			for _, value := range everyKind()[:5] {
				inputs = append(inputs, encode(with(nil, m.Key, value)))
			}
		}
	}
	values := s.written(u.probe, u.target, inputs)
	// What Go makes of values that the schema refuses counts only if it never writes anything that fits.
	if len(values) == 0 {
		values = s.written(u.probe, u.target, anyInput(u.typ))
		if slices.ContainsFunc(values, func(v any) bool { return u.takes(kindOf(v)) }) {
			return
		}
	}
	var refused, pruned []sample
	for _, value := range values {
		if why := kindMismatch(u, value, u.marshals()); why != "" {
			refused = append(refused, sample{value, why})
		} else if u.marshals() {
			if lost := u.Validate(value).Pruned; len(lost) > 0 {
				pruned = append(pruned, sample{value, "the schema lacks " + lost[0]})
			}
		}
	}
	switch {
	case refused == nil:
	case len(u.suspects) > 0 && u.suspects[0].problem == Undecodable && len(u.suspects[0].decodable) == 0:
		// A schema of the wrong type fails both ways, which is one cause.
		u.suspects[0].writes = commonKind(refused)
	default:
		u.suspects = append(u.suspects, &suspect{problem: Refused, samples: refused, writes: commonKind(refused)})
	}
	if pruned != nil {
		u.suspects = append(u.suspects, &suspect{problem: Pruned, samples: pruned})
	}
}

// commonKind returns the one scalar type that fits all samples, or "".
func commonKind(samples []sample) string {
	var kinds []string
	for _, m := range samples {
		kinds = append(kinds, kindOf(m.value))
	}
	slices.Sort(kinds)
	switch kind := strings.Join(slices.Compact(kinds), " "); kind {
	case "integer number":
		return "number"
	case "boolean", "integer", "number", "string":
		return kind
	}
	return ""
}

// kindMismatch says how the JSON kind of a value differs from the schema's, or returns "". With deep it looks inside too.
func kindMismatch(u *unit, value any, deep bool) string {
	kind := kindOf(value)
	if value != nil && !u.takes(kind) {
		want := u.Schema.Type
		if u.Schema.IntOrString {
			want = "integer or string"
		}
		return fmt.Sprintf("Go writes %s, and the schema's type is %s", withArticle(kind), want)
	}
	for _, e := range u.edges {
		if child, ok := e.Get(value); ok && deep {
			if why := kindMismatch(e.child, child, true); why != "" {
				return why
			}
		}
	}
	return ""
}

func withArticle(kind string) string {
	if kind == "array" || kind == "integer" || kind == "object" {
		return "an " + kind
	}
	return "a " + kind
}

// searchMembers looks for the fields of a struct that the schema lacks, or requires though Go writes them as null.
func (s *search) searchMembers(u *unit) {
	if e := u.element(); e != nil && e.Kind == schema.ItemsStep && s.writesNull(e.child) {
		u.suspects = append(u.suspects, &suspect{problem: Null, samples: []sample{{[]any{nil}, "Go writes a nil item as null"}}})
	}
	base, isObject := s.example(u, 0).(object)
	if !isObject || u.Schema.Type != "object" {
		return
	}
	for _, e := range u.edges {
		// A dependency's lists are not the user's to change.
		if e.field != nil && e.field.Owner.Pkg.Own && u.Schema.Requires(e.Name) && s.writesNull(e.child) {
			members := u.members()
			member := &members[slices.IndexFunc(members, func(m model.Member) bool { return m.Key == e.Name })]
			why := "Go writes nil as null, which the server drops, and the field is required"
			u.suspects = append(u.suspects, &suspect{problem: Null, member: member, samples: []sample{{with(base, e.Name, nil), why}}})
		}
	}
	for _, m := range u.members() {
		// The rest of a nested ObjectMeta is the server's business in a whole object, and means nothing in a part.
		if u.isOpen() || u.Properties[m.Key] != nil || u.isServerManaged(m.Key) || u.isObjectMeta() && m.Key != "labels" && m.Key != "annotations" {
			continue
		}
		if u.Schema.Origin.LacksByGate(m.Key) {
			continue
		}
		inputs := slices.Insert(anyInput(m.Field.Type()), 0, `{"a":"a"}`)
		if values := s.written(u.probe, u.memberTarget(m), inputs); len(values) > 0 {
			found := sample{with(base, m.Key, values[0]), "the schema has no such property"}
			u.suspects = append(u.suspects, &suspect{problem: Pruned, member: new(m), samples: []sample{found}})
		}
	}
}

// writesNull reports whether a nil list or map is written as a null that the schema has no use for, though it admits an empty one.
func (s *search) writesNull(u *unit) bool {
	if !u.is(model.Slice, model.Map) || u.typ.Underlying().Kind == model.Pointer || !u.isContainer() || u.Schema.Nullable || u.Schema.Default != nil {
		return false
	}
	if !u.Validate([]any{}).Admitted() && !u.Validate(object{}).Admitted() {
		return false
	}
	results := s.tryTexts(u.probe, u.target, []string{probe.Zero}, true)
	return len(results) == 1 && results[0].Written == "null"
}
