package validate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/jsonval"
	"github.com/crdwright/crdwright/internal/kube"
)

// explain puts a verdict into words. The server often refuses one value several times over; that makes one remark.
func (r *review) explain(verdict kube.Verdict) {
	causes, mistyped, said := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, p := range verdict.Problems {
		for i := 0; i <= len(p.Path) && !isCombination(p); i++ {
			causes[pathKey(p.Path[:i])] = true
		}
	}
	// A wrong type comes first, since it makes all else that is said of the value pointless.
	problems := slices.Concat(verdict.Problems, verdict.Unknown)
	rank := func(p kube.Problem) int { return slices.Index([]kube.Reason{kube.WrongType}, p.Reason) }
	slices.SortStableFunc(problems, func(a, b kube.Problem) int { return rank(b) - rank(a) })
	for _, p := range problems {
		key := pathKey(p.Path)
		if isWithin(mistyped, p.Path) || isCombination(p) && causes[key] && !r.isChoice(p) {
			continue
		}
		mistyped[key] = p.Reason == kube.WrongType
		m := r.remarkOn(p)
		if isCombination(p) && causes[key] {
			m.hint = "other errors in this value may be those of just one alternative"
		}
		if whole := pathKey(m.path) + "\x00" + m.message; !said[whole] {
			said[whole], r.remarks = true, append(r.remarks, m)
		}
	}
	r.rulesSkipped = verdict.RulesSkipped
}

func isWithin(places map[string]bool, path []string) bool {
	for i := range len(path) + 1 {
		if places[pathKey(path[:i])] {
			return true
		}
	}
	return false
}

// isChoice reports whether a failed combination offers forms of which any may be the intended one.
func (r *review) isChoice(p kube.Problem) bool {
	isIntOrString := member(schemaAt(r.version.schema, p.Path), "x-kubernetes-int-or-string").IsTrue()
	return strings.Contains(p.Detail, "(oneOf)") || strings.Contains(p.Detail, "(anyOf)") && !isIntOrString
}

// isCombination reports whether a problem only says that an allOf, anyOf, oneOf or not failed.
func isCombination(p kube.Problem) bool {
	return p.Field == "" && p.Reason == kube.Invalid && strings.HasPrefix(p.Detail, `"`)
}

func (r *review) remarkOn(p kube.Problem) remark {
	m := remark{path: p.Path, severity: diag.Error, name: nameInvalid}
	v, found := r.document.Lookup(p.Path...)
	s := schemaAt(r.version.schema, p.Path)
	if !found {
		v = member(s, "default")
	}
	switch p.Reason {
	case kube.UnknownField:
		m.name, m.message, m.hint = nameUnknown, "there is no such field", r.suggestField(p.Path)
	case kube.BrokenRule:
		m.name, m.message = nameRule, p.Detail
	case kube.Required:
		m.message = "this field is required"
		if p.Detail != "Required value" {
			m.message = p.Detail
		}
	case kube.Malformed:
		m.path, m.message, m.hint = malformedMetadata(p, v)
	case kube.Duplicate:
		m.message = duplicate(v, schemaAt(r.version.schema, p.Path[:max(len(p.Path)-1, 0)]))
	case kube.NotInEnum:
		m.message, m.hint = notInEnum(p, v, member(s, "enum"))
	case kube.WrongType:
		m.message, m.hint = wrongType(p, v, s)
	default:
		// The server names only the map in which a label or an annotation is at fault.
		if i := slices.IndexFunc(v.Members, func(e jsonval.Member) bool { return e.Key == p.Text || e.Value.Text == p.Text }); i >= 0 && p.Text != "" {
			m.path, v = slices.Concat(p.Path, []string{v.Members[i].Key}), jsonval.Str(p.Text)
		}
		m.message, m.hint = beyondLimit(p, v, s)
	}
	return m
}

func (r *review) suggestField(path []string) string {
	if len(path) == 0 {
		return ""
	}
	parent, key := path[:len(path)-1], path[len(path)-1]
	var names []string
	for _, m := range member(schemaAt(r.version.schema, parent), "properties").Members {
		names = append(names, m.Key)
	}
	if slices.Equal(parent, []string{"metadata"}) {
		names = []string{"annotations", "finalizers", "generateName", "labels", "name", "namespace", "ownerReferences"}
	}
	if name, _ := diag.Nearest(key, names, min(2, len(key)/3)); name != "" {
		return "did you mean " + name + "?"
	}
	return "kubectl refuses it, and for other clients the API server drops it"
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
	return p.Path, strings.TrimPrefix(p.Detail, "json: "), ""
}

func duplicate(item, list jsonval.Value) string {
	var keys []string
	for _, key := range member(list, "x-kubernetes-list-map-keys").Strings() {
		v, ok := item.Get(key)
		if !ok {
			v = member(list, "items", "properties", key, "default")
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

func wrongType(p kube.Problem, v, s jsonval.Value) (message, hint string) {
	_, wanted, ok := strings.Cut(p.Detail, " must be of type ")
	if !ok {
		return p.Detail, ""
	}
	wanted, _, _ = strings.Cut(wanted, ":")
	schemaType := member(s, "type").Text
	switch {
	case v.Kind == jsonval.String && (schemaType == "string" || kindOfType(wanted) == ""):
		return cmp.Or(notOfPatterns(v, s), notOfFormat(wanted, v)), ""
	case v.Kind == jsonval.Number && schemaType == "integer":
		return badNumber(cmp.Or(member(s, "format").Text, "int64"), v), ""
	case member(s, "x-kubernetes-int-or-string").IsTrue():
		return wrongKind(kindOfType(""), v), quoteHint(v)
	case schemaType == "string":
		hint = quoteHint(v)
	case v.Kind == jsonval.String && (schemaType == "boolean" || schemaType == "integer" || schemaType == "number"):
		if inner, err := jsonval.Parse([]byte(v.Text)); err == nil && (inner.Kind == jsonval.Bool || inner.Kind == jsonval.Number) {
			hint = "remove the quotes"
		}
	}
	return wrongKind(cmp.Or(kindOfType(cmp.Or(schemaType, wanted)), wanted), v), hint
}

// beyondLimit words the problems that the server tells apart only by their text.
func beyondLimit(p kube.Problem, v, s jsonval.Value) (message, hint string) {
	_, demand, inBody := strings.Cut(p.Detail, " in body should ")
	limit := demand[strings.LastIndex(demand, " ")+1:]
	pattern, isPattern := strings.CutPrefix(demand, "match '")
	switch {
	case isCombination(p):
		return combination(p.Detail), ""
	case v.Kind == jsonval.Array && member(s, "type").Text == "string":
		return wrongKind("a string", v), ""
	case isPattern:
		return notOfPattern(strings.TrimSuffix(pattern, "'"), v)
	case p.Field == "" && strings.HasPrefix(p.Detail, "Checked value must be of type "):
		return badNumber(cmp.Or(member(s, "format").Text, "int64"), v), ""
	case p.Reason == kube.TooLong && v.Kind == jsonval.String:
		return fmt.Sprintf("has %s; the most is %s", amount(v), firstNumber(p.Detail)), ""
	case p.Reason == kube.TooMany:
		return fmt.Sprintf("has %s; the most is %s", amount(v), firstNumber(p.Detail)), ""
	case strings.Contains(demand, " at least "):
		return fmt.Sprintf("has %s; the fewest is %s", amount(v), firstNumber(demand)), ""
	case strings.HasPrefix(demand, "be less than or equal to "):
		return fmt.Sprintf("%s is too large; the most is %s", show(v), plainNumber(limit)), ""
	case strings.HasPrefix(demand, "be greater than or equal to "):
		return fmt.Sprintf("%s is too small; the least is %s", show(v), plainNumber(limit)), ""
	case inBody:
		return fmt.Sprintf("%s must %s%s", show(v), strings.TrimSuffix(demand, limit), plainNumber(limit)), ""
	}
	message = p.Detail
	// The server ends what it says of names and labels with a regular expression.
	if before, _, ok := strings.Cut(message, "regex used for validation is '"); ok {
		message = strings.TrimRight(before, " ,(")
		if strings.Contains(message, "(e.g.") {
			message += ")"
		}
	}
	if v.Kind == jsonval.String {
		message = show(v) + " is not valid; " + message
	}
	return message, ""
}

func combination(detail string) string {
	switch {
	case strings.Contains(detail, "(not)"):
		return "has a form that the schema forbids"
	case strings.Contains(detail, "(oneOf)") && !strings.Contains(detail, "none valid"):
		return "fits several alternatives of the schema, and may fit only one"
	case strings.Contains(detail, "(allOf)"):
		return "does not meet all that the schema asks"
	}
	return "fits none of the schema's alternatives"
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
