package conventions

import (
	"slices"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/golang/marker"
)

// rewriteAs returns the text of a marker under another name, or false if it would then say something else.
func rewriteAs(m *marker.Marker, from, to string, isList bool) (string, bool) {
	rest := strings.TrimPrefix(m.Text, from)
	if strings.HasPrefix(rest, ":=") {
		rest = rest[1:]
	}
	target := marker.Builtin.Lookup(to)
	if m.Def == nil || target == nil || m.Def.Value == nil || target.Value == nil {
		return to + rest, marker.Builtin.Parse(to+rest, m.At).Err == nil
	}
	if m.Err != nil || m.Ref != "" {
		return "", false
	}
	// The markers for a default differ in their syntax: one takes JSON, the other braces and bare words.
	want := meaning(m, isList)
	for _, text := range []string{to + rest, to + "=" + want.String(), to + "=" + braced(want)} {
		if again := marker.Builtin.Parse(text, m.At); again.Err == nil && again.Ref == "" && meaning(again, isList).Equal(want) {
			return text, true
		}
	}
	return "", false
}

// meaning returns the value of a marker. On a list, "{}" is the empty list.
func meaning(m *marker.Marker, isList bool) jsonval.Value {
	if m.Is(kubebuilderDefault) && m.Value.Kind == jsonval.Object && len(m.Value.Members) == 0 && isList {
		return jsonval.List()
	}
	return m.Value
}

// braced writes a value as kubebuilder markers do, with lists in braces.
func braced(v jsonval.Value) string {
	var parts []string
	for _, item := range v.Items {
		parts = append(parts, braced(item))
	}
	for _, m := range v.Members {
		parts = append(parts, strconv.Quote(m.Key)+": "+braced(m.Value))
	}
	if v.Kind != jsonval.Array && v.Kind != jsonval.Object {
		return v.String()
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// prefer returns the edits that leave the preferred marker in place of its equivalents, or none if that
// would change a value.
func prefer(ms marks, preferred string, equivalents []string, isList bool) []diag.Edit {
	var edits []diag.Edit
	kept := ms.named(preferred)
	for _, m := range ms.named(equivalents...) {
		text, ok := rewriteAs(m, equivalents[slices.IndexFunc(equivalents, m.Is)], preferred, isList)
		if !ok {
			return nil
		}
		fresh := marker.Builtin.Parse(text, m.At)
		switch {
		case slices.ContainsFunc(kept, func(k *marker.Marker) bool { return sameMarker(k, fresh, isList) }):
			edits = append(edits, rule.RemoveMarker(m))
		case len(kept) == 0 || fresh.Def != nil && fresh.Def.Repeats:
			kept, edits = append(kept, fresh), append(edits, rule.Replace(m.At, "+"+text))
		default:
			return nil
		}
	}
	return edits
}

func sameMarker(a, b *marker.Marker, isList bool) bool {
	return a.Text == b.Text || a.Def != nil && a.Err == nil && a.Ref == "" && a.Inner == nil && meaning(a, isList).Equal(meaning(b, isList))
}
