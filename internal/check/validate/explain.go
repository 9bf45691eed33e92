package validate

import (
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/kube"
)

// explain puts a verdict into words. The server often refuses one value several times over; that makes one note.
func (r *objectCheck) explain(verdict kube.Verdict) {
	causes, mistyped, said := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, p := range verdict.Problems {
		for i := 0; i <= len(p.Path) && !p.Reason.IsJunctor(); i++ {
			causes[pathKey(p.Path[:i])] = true
		}
	}
	// A wrong type comes first, since it makes all else that is said of the value pointless.
	problems := slices.Concat(verdict.Problems, verdict.Unknown)
	rank := func(p kube.Problem) int { return slices.Index([]kube.Reason{kube.WrongType}, p.Reason) }
	slices.SortStableFunc(problems, func(a, b kube.Problem) int { return rank(b) - rank(a) })
	for _, p := range problems {
		key := pathKey(p.Path)
		if isWithin(mistyped, p.Path) || p.Reason.IsJunctor() && causes[key] && !r.isChoice(p) {
			continue
		}
		mistyped[key] = p.Reason == kube.WrongType
		m := r.noteOn(p)
		if p.Reason.IsJunctor() && causes[key] {
			m.hint = "other errors in this value may be those of just one alternative"
		}
		if whole := pathKey(m.path) + "\x00" + m.message; !said[whole] {
			said[whole], r.notes = true, append(r.notes, m)
		}
	}
	r.rulesSkipped = verdict.RulesSkipped
}

func isWithin(paths map[string]bool, path []string) bool {
	for i := range len(path) + 1 {
		if paths[pathKey(path[:i])] {
			return true
		}
	}
	return false
}

// isChoice reports whether a failed junctor offers forms of which any may be the intended one.
func (r *objectCheck) isChoice(p kube.Problem) bool {
	return p.Reason == kube.FailsOneOf || p.Reason == kube.Ambiguous || p.Reason == kube.FailsAnyOf && !r.schemaAt(p.Path).IntOrString
}

func (r *objectCheck) noteOn(p kube.Problem) note {
	m := note{path: p.Path, severity: diag.Error, name: nameInvalid}
	v, found := r.index.Find(r.value, p.Path...)
	s := r.schemaAt(p.Path)
	if !found {
		v = defaultOf(s)
	}
	switch p.Reason {
	case kube.UnknownField:
		return unknownField(p.Path, r.fieldsAt(p.Path[:max(len(p.Path)-1, 0)]))
	case kube.BrokenRule:
		m.name, m.message = nameRule, p.Detail
	case kube.Required:
		m.message = cmp.Or(p.Detail, "this field is required")
	case kube.Malformed:
		m.path, m.message, m.hint = malformedMetadata(p, v)
	case kube.Duplicate:
		m.message = duplicate(v, r.schemaAt(p.Path[:max(len(p.Path)-1, 0)]))
	case kube.NotInEnum:
		m.message, m.hint = notInEnum(p, v, jsonval.List(s.Enum...))
	case kube.WrongType:
		m.message, m.hint = wrongType(p, v, s)
	default:
		// The server names only the map in which a label or an annotation is at fault.
		if key, ok := r.index.KeyOf(v, p.Text); ok && p.Text != "" {
			m.path, v = slices.Concat(p.Path, []string{key}), jsonval.Str(p.Text)
		}
		m.message, m.hint = beyondLimit(p, v, s)
	}
	return m
}

// fieldsAt returns the names of the fields that the object at a path may have.
func (r *objectCheck) fieldsAt(path []string) []string {
	if slices.Equal(path, []string{"metadata"}) {
		return []string{"annotations", "finalizers", "generateName", "labels", "name", "namespace", "ownerReferences"}
	}
	return r.schemaAt(path).PropertyNames()
}

func unknownField(path, known []string) note {
	m := note{path: path, atKey: true, severity: diag.Error, name: nameUnknown, message: "there is no such field"}
	m.hint = "kubectl rejects it, and for other clients the API server drops it"
	for _, key := range path[max(len(path)-1, 0):] {
		if name, _ := diag.Nearest(key, known, min(2, len(key)/3)); name != "" {
			m.hint = "did you mean " + name + "?"
		}
	}
	return m
}

// malformedMetadata finds the value that the server's decoder of metadata stumbled on, which it does not name.
func malformedMetadata(p kube.Problem, metadata jsonval.Value) (path []string, message, hint string) {
	for _, m := range metadata.Members {
		switch m.Key {
		case "labels", "annotations":
			if m.Value.Kind != jsonval.Object && m.Value.Kind != jsonval.Null {
				return slices.Concat(p.Path, []string{m.Key}), wrongKind("an object", m.Value), ""
			}
			for _, entry := range m.Value.Members {
				if v := entry.Value; v.Kind != jsonval.String && v.Kind != jsonval.Null {
					return slices.Concat(p.Path, []string{m.Key, entry.Key}), wrongKind("a string", v), quoteHint(v)
				}
			}
		case "name", "namespace", "generateName":
			if v := m.Value; v.Kind != jsonval.String && v.Kind != jsonval.Null {
				return slices.Concat(p.Path, []string{m.Key}), wrongKind("a string", v), quoteHint(v)
			}
		}
	}
	return p.Path, p.Detail, ""
}

// defaultOf returns the default of a schema, or null.
func defaultOf(s *schema.Node) jsonval.Value {
	if s == nil || s.Default == nil {
		return jsonval.Value{}
	}
	return *s.Default
}

func duplicate(item jsonval.Value, list *schema.Node) string {
	var keys []string
	for _, key := range list.ListMapKeys {
		v, ok := item.Get(key)
		if !ok {
			v = defaultOf(list.Items.Property(key))
		}
		keys = append(keys, key+" "+show(v))
	}
	if len(keys) == 0 {
		return show(item) + " is in this set already"
	}
	return "an earlier item has the same key: " + enumerate(keys, "and")
}

func notInEnum(p kube.Problem, v, enum jsonval.Value) (message, hint string) {
	if len(enum.Items) == 0 {
		return show(v) + " is not allowed; " + p.Detail, ""
	}
	var allowed []string
	for _, item := range enum.Items {
		allowed = append(allowed, show(item))
	}
	if near, _ := diag.Nearest(v.Text, enum.Strings(), min(2, len(v.Text)/3)); near != "" {
		hint = "did you mean " + near + "?"
	}
	return fmt.Sprintf("%s is not allowed; use %s", show(v), enumerate(allowed, "or")), hint
}

func wrongType(p kube.Problem, v jsonval.Value, s *schema.Node) (message, hint string) {
	wanted, schemaType := p.Limit, s.Type
	if wanted == "" {
		return p.Detail, ""
	}
	switch {
	case v.Kind == jsonval.String && (schemaType == "string" || kindOfType(wanted) == ""):
		return cmp.Or(notOfType(cmp.Or(s.KnownType(), knowntype.OfFormat(wanted)), v), notOfFormat(wanted, v)), ""
	case v.Kind == jsonval.Number && schemaType == "integer":
		return badNumber(cmp.Or(s.Format, "int64"), v), ""
	case s.IntOrString:
		return wrongKind(kindOfType(""), v), quoteHint(v)
	case schemaType == "string":
		hint = quoteHint(v)
	case schemaType == "boolean" || schemaType == "integer" || schemaType == "number":
		hint = unquoteHint(v)
	}
	return wrongKind(cmp.Or(kindOfType(cmp.Or(schemaType, wanted)), wanted), v), hint
}

var junctorMessages = map[kube.Reason]string{
	kube.FailsAllOf: "does not meet all that the schema asks",
	kube.FailsAnyOf: "fits none of the schema's alternatives",
	kube.FailsOneOf: "fits none of the schema's alternatives",
	kube.Ambiguous:  "fits several alternatives of the schema, and may fit only one",
	kube.Forbidden:  "has a form that the schema forbids",
}

// beyondLimit words a value that is of the right type, and breaks some other keyword.
func beyondLimit(p kube.Problem, v jsonval.Value, s *schema.Node) (message, hint string) {
	switch {
	case v.Kind == jsonval.Array && s.Type == schema.String:
		return wrongKind("a string", v), ""
	case p.Reason.IsJunctor():
		return junctorMessages[p.Reason], ""
	case p.Reason == kube.NoMatch:
		return notOfPattern(p.Limit, v)
	case p.Reason == kube.OutsideFormat:
		return badNumber(cmp.Or(s.Format, "int64"), v), ""
	case p.Reason == kube.TooLong && v.Kind == jsonval.String, p.Reason == kube.TooMany:
		return fmt.Sprintf("has %s; the most is %s", amount(v), p.Limit), ""
	case p.Reason == kube.TooFew:
		return fmt.Sprintf("has %s; the fewest is %s", amount(v), p.Limit), ""
	case p.Reason == kube.TooLarge:
		return fmt.Sprintf("%s is too large; the most is %s", show(v), p.Limit), ""
	case p.Reason == kube.TooSmall:
		return fmt.Sprintf("%s is too small; the least is %s", show(v), p.Limit), ""
	case p.Reason == kube.OtherBound:
		return fmt.Sprintf("%s must %s", show(v), p.Limit), ""
	case v.Kind == jsonval.String:
		return show(v) + " is not valid; " + p.Detail, ""
	}
	return p.Detail, ""
}

func amount(v jsonval.Value) string {
	switch v.Kind {
	case jsonval.String:
		return diag.Count(utf8.RuneCountInString(v.Text), "character")
	case jsonval.Array:
		return diag.Count(len(v.Items), "item")
	}
	return diag.Count(len(v.Members), "field")
}
