package diff

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"

	"github.com/crdwright/crdwright/internal/analysis/example"
	"github.com/crdwright/crdwright/internal/kube"
)

// A generator draws schemas, rules and values from a world so small that chance finds the values on which two schemas differ.
// It shares nothing with the search for examples.
type generator struct{ *rand.Rand }

func pick[T any](g generator, among ...T) T { return among[g.IntN(len(among))] }

var (
	texts = []any{"", "a", "b", "ab", "ba", "aa", "abc", "A", "1", "a-b", "1s", "2024-01-02", "192.0.2.1"}
	// Each of these has two spellings of one value, which a rule tells apart only without the format.
	formatted = map[any][]any{
		"duration": {"1m", "60s", "1s"}, "date-time": {"2024-01-02T03:04:05Z", "2024-01-02T04:04:05+01:00"}, "date": {"2024-01-02", "2024-01-03"},
	}
	patterns = []any{"^[a-z]+$", "^[a-c]*$", "a", "^a", "b$", "^.{1,2}$", "^(a|b|ab)$", `^\w*$`, "^[^A]+$", "(?i)^a+$"}
	fields   = []string{"a", "b", "c"}
)

func (g generator) schema(depth int) object {
	types := []string{"string", "string", "integer", "integer", "number", "boolean", "int-or-string", "any"}
	if depth > 0 {
		types = append(types[1:4], "object", "object", "object", "array", "array", "map", "open")
	}
	n := object{"type": pick(g, types...)}
	switch n["type"] {
	case "int-or-string":
		n = object{"x-kubernetes-int-or-string": true}
	case "any":
		n = object{"x-kubernetes-preserve-unknown-fields": true}
	case "array":
		n["items"], n["maxItems"] = g.schema(depth-1), 9
	case "map":
		n = object{"type": "object", "additionalProperties": g.schema(depth - 1), "maxProperties": 9}
	case "open":
		n = object{"type": "object", "x-kubernetes-preserve-unknown-fields": true, "properties": object{"a": g.schema(depth - 1)}}
	case "object":
		a, b := g.schema(depth-1), g.schema(depth-1)
		n["properties"] = object{"a": a, "b": pick(g, b, b, clone(a))}
	case "string":
		if g.IntN(4) == 0 {
			n["format"] = pick(g, "duration", "date-time")
		}
	}
	if depth > 0 && n["type"] != nil && g.IntN(4) == 0 {
		n["x-kubernetes-validations"] = []any{object{"rule": g.wholeCondition("self", n)}}
	}
	for range g.IntN(4) {
		g.edit(n)
	}
	return n
}

func clone(n object) object {
	value, _ := kube.ParseValue([]byte(example.Encode(n)))
	return value.(object)
}

// wholeCondition returns a boolean expression that takes a value whole, and names none of the fields within it.
func (g generator) wholeCondition(x string, n object) string {
	conditions := []string{x + " == oldSelf", x + " != oldSelf"}[:1+g.IntN(4)/3]
	if n["type"] == "object" {
		conditions = append(conditions, fmt.Sprintf("size(dyn(%s)) <= %d", x, 1+g.IntN(2)), "!has(dyn("+x+").c)")
	}
	if properties, _ := n["properties"].(object); properties["b"] != nil {
		conditions = append(conditions, "dyn("+x+").?a == dyn("+x+").?b", fmt.Sprintf("dyn(%s.a) == dyn(%[1]s.b)", x))
	}
	if n["type"] == "array" {
		conditions = append(conditions, fmt.Sprintf("%s.all(v, %[1]s.exists_one(w, v == w))", x), "oldSelf.all(v, v in "+x+")")
	}
	return pick(g, conditions...)
}

// constraint returns a keyword that suits a schema, with a value.
func (g generator) constraint(n object) (keyword string, value any) {
	type option struct {
		keyword string
		value   any
	}
	some := func(values ...any) []any {
		return []any{pick(g, values...), pick(g, values...), pick(g, values...)}[g.IntN(3):]
	}
	stringOptions := []option{{"pattern", pick(g, patterns...)}, {"minLength", g.IntN(3)}, {"maxLength", g.IntN(4)}, {"enum", some(texts...)}}
	numberOptions := []option{{"minimum", g.IntN(5) - 2}, {"maximum", g.IntN(6)}, {"multipleOf", 1 + g.IntN(3)}, {"enum", some(0, 1, 2, 3, 4)}}
	var options []option
	switch n["type"] {
	case "string":
		options = append(stringOptions, option{"format", pick(g, "ipv4", "hostname")})
	case "integer":
		options = append(numberOptions, option{"maximum", pick(g, 2.5, 1<<40)})
	case "number":
		options = append(numberOptions, option{"minimum", 0.5}, option{"maximum", 2.5}, option{"multipleOf", 0.5})
	case "boolean":
		options = []option{{"enum", some(true, false)}}
	case "array":
		options = []option{{"minItems", g.IntN(3)}, {"maxItems", g.IntN(4)}}
	case "object":
		options = []option{{"minProperties", g.IntN(3)}, {"maxProperties", g.IntN(3)}}
		if properties, ok := n["properties"].(object); ok {
			required := option{"required", []any{pick(g, sortedKeys(properties)...)}}
			options = append(options, required, required, required)
		}
	default:
		options = append(stringOptions[:3], numberOptions[0], numberOptions[1], option{"format", "ipv4"})
	}
	o := pick(g, options...)
	return o.keyword, o.value
}

// edit sets or removes one keyword.
func (g generator) edit(n object) {
	part := func() object {
		keyword, value := g.constraint(n)
		return object{keyword: value}
	}
	switch keyword := pick(g, "", "", "", "", "remove", "remove", "rule", "rule", "rule", "junctor", "nullable", "default", "other"); keyword {
	case "":
		maps.Copy(n, part())
	case "remove":
		if keyword := pick(g, sortedKeys(n)...); !strings.Contains("type items properties additionalProperties x-kubernetes-int-or-string x-kubernetes-preserve-unknown-fields", keyword) {
			delete(n, keyword)
		}
	case "rule":
		if n["type"] != nil {
			g.editRule(n)
		}
	case "junctor":
		n[pick(g, "anyOf", "oneOf", "allOf")] = []any{part(), part()}
		if g.IntN(3) == 0 {
			n["not"] = pick(g, part(), object{"not": part()})
		}
	case "nullable":
		n["nullable"] = true
	case "default":
		if value := g.value(n); value != nil {
			n["default"] = value
		}
	default:
		switch n["type"] {
		case "string":
			n["format"] = pick(g, "date", "ipv4", "duration", "hostname", "unknown")
		case "integer", "number":
			n[pick(g, "exclusiveMinimum", "exclusiveMaximum", "nullable")] = true
			if g.IntN(3) == 0 {
				n["format"] = pick(g, "int32", "int64", "float")
			}
		case "array":
			if t := n["items"].(object)["type"]; t == "string" || t == "integer" {
				n["x-kubernetes-list-type"] = pick(g, "set", "atomic")
			}
		default:
			n["nullable"] = true
		}
	}
}

// editRule adds a rule, or builds on the one that is there.
func (g generator) editRule(n object) {
	rule := g.condition("self", n, 2)
	if g.IntN(5) == 0 {
		same := "self == oldSelf"
		if properties, _ := n["properties"].(object); properties["a"] != nil {
			same = pick(g, same, "self.a == oldSelf.a", "!has(oldSelf.a) || has(self.a) && self.a == oldSelf.a", "has(self.a) == has(oldSelf.a)")
		}
		rule = pick(g, same, same, g.condition("oldSelf", n, 0)+" || "+rule, same+" || "+rule)
	}
	if rules, ok := n["x-kubernetes-validations"].([]any); ok && g.IntN(4) > 0 {
		old := rules[0].(object)["rule"]
		rule = fmt.Sprintf(pick(g, "(%s) || (%s)", "(%[2]s) || (%[1]s)", "(%s) && (%s)", "(%[2]s) ? (%[1]s) : true", "!(%[2]s) || (%[1]s)"), old, rule)
		if g.IntN(3) == 0 {
			from := pick(g, "<", ">", "1", "2", "==", "&&", "all", "exists(", "exists_one", "'a'")
			to := map[string]string{"<": ">", ">": "<", "1": "2", "2": "1", "==": "!=", "&&": "||", "all": "exists", "exists(": "exists_one(", "exists_one": "exists", "'a'": "'b'"}[from]
			rule = strings.Replace(old.(string), from, to, 1)
		}
	}
	entry := object{"rule": rule}
	if strings.Contains(rule, "oldSelf") && !strings.Contains(rule, "oldSelf.value()") && g.IntN(3) == 0 {
		rule = strings.ReplaceAll(rule, "oldSelf", pick(g, "oldSelf.value()", "oldSelf.value()", "oldSelf.orValue(self)"))
		entry["rule"] = pick(g, "!oldSelf.hasValue() || (", "!oldSelf.hasValue() || (", "oldSelf.hasValue() || (", "(") + rule + ")"
	}
	if text := entry["rule"].(string); strings.Contains(text, "oldSelf.value()") || strings.Contains(text, "oldSelf.orValue") {
		entry["optionalOldSelf"] = true
	}
	n["x-kubernetes-validations"] = []any{entry}
}

// condition returns a boolean expression about a value.
func (g generator) condition(x string, n object, depth int) string {
	if depth > 0 && g.IntN(2) == 0 {
		a, b := g.condition(x, n, depth-1), g.condition(x, n, depth-1)
		return pick(g, "("+a+" && "+b+")", "("+a+" || "+b+")", "!("+a+")", "("+a+" ? "+b+" : true)", "(("+a+") == ("+b+"))",
			"(("+a+" ? 1 : 0) + ("+b+" ? 1 : 0) <= 1)", "(["+a+", "+b+"].filter(t, t).size() == 1)")
	}
	compare := fmt.Sprintf(" %s %d", pick(g, "<", "<=", ">", ">=", "==", "!="), g.IntN(4))
	switch n["type"] {
	case "string":
		if formatted[n["format"]] != nil {
			return x + " == " + x
		}
		return pick(g, x+" == 'a'", x+" != ''", x+" in ['a', 'ab']", x+".size()"+compare, x+".startsWith('a')", x+".contains('b')", x+".matches('^[ab]+$')", x+" < 'b'", x+".lowerAscii() == 'a'")
	case "integer":
		return pick(g, x+compare, x+compare, x+" + 1"+compare, x+" % 2 == 0", x+" in [1, 2]", "2 < "+x)
	case "number":
		return x + pick(g, " > 0.5", " <= 2.0", " != 1.0")
	case "boolean":
		return pick(g, x, "!"+x, x+" == false")
	case "array":
		item, v, w := n["items"].(object), fmt.Sprint("v", len(x)), fmt.Sprint("w", len(x))
		test := g.condition(v, item, depth-1)
		if item["type"] == "integer" && g.IntN(4) == 0 {
			return pick(g, "1", "2") + " in " + x
		}
		return pick(g, "size("+x+")"+compare, x+".all("+v+", "+test+")", x+".all("+v+", "+test+")",
			x+".all(i, "+v+", "+pick(g, "", "i > 0 || ", "i < 2 && ")+test+")", x+".exists("+v+", "+test+")", x+".exists_one("+v+", "+test+")",
			x+".filter("+v+", "+test+").size()"+compare, g.condition(x+"[0]", item, 0), x+".all("+v+", "+x+".exists_one("+w+", "+v+" == "+w+"))")
	case "object":
		if values, ok := n["additionalProperties"].(object); ok {
			v := fmt.Sprint("v", len(x))
			both := x + pick(g, ".all", ".exists") + "(k, " + v + ", " + pick(g, "", "k == 'a' || ", "k != 'c' && ") + g.condition(v, values, 0) + ")"
			return pick(g, both, "size("+x+")"+compare, "'a' in "+x, g.condition(x+"['a']", values, 0), x+pick(g, ".all", ".exists")+"(k, "+pick(g, "k == 'a'", "k in ['a', 'b']", "k != 'c'")+")")
		}
		properties, _ := n["properties"].(object)
		if len(properties) == 0 {
			break
		}
		name, other := pick(g, sortedKeys(properties)...), pick(g, sortedKeys(properties)...)
		field := properties[name].(object)
		if field["type"] == nil {
			break
		}
		has, test := "has("+x+"."+name+")", g.condition(x+"."+name, field, depth-1)
		if t := field["type"]; t == "integer" && t == properties[other].(object)["type"] && g.IntN(2) == 0 {
			test = pick(g, x+"."+name+pick(g, " < ", " <= ", " == ")+x+"."+other, x+".?"+name+".orValue(1)"+compare)
		}
		return pick(g, has, "!"+has, test, "(!"+has+" || "+test+")", "("+has+" && "+test+")", x+".?"+name+".hasValue()")
	}
	return pick(g, "true", "true", "false")
}

// mutate changes a schema in one place.
func (g generator) mutate(n object) {
	properties, _ := n["properties"].(object)
	children := []any{n["items"], n["additionalProperties"]}
	for _, name := range sortedKeys(properties) {
		children = append(children, properties[name])
	}
	if child, ok := pick(g, children...).(object); ok && g.IntN(4) > 0 {
		g.mutate(child)
		return
	}
	switch choice := g.IntN(12); {
	case choice < 2 && properties != nil:
		field := g.schema(0)
		if g.IntN(2) == 0 {
			field = pick(g, object{"type": "integer", "default": pick(g, 1, -1)}, object{"type": "string", "default": "a"}, object{"type": "string", "default": "a", "nullable": true})
		}
		properties[pick(g, "b", "c", "c")] = field
		if g.IntN(2) == 0 {
			g.edit(n)
		}
	case choice == 2 && properties != nil && n["x-kubernetes-validations"] == nil && len(properties) > 1:
		delete(properties, "b")
	case choice < 8 && formatted[n["format"]] != nil:
		delete(n, "format")
	case choice == 11 && n["nullable"] == nil:
		n["nullable"] = true
	case choice == 3 && n["type"] == "integer":
		n["type"] = "number"
	case choice == 3 && properties != nil:
		if n["x-kubernetes-preserve-unknown-fields"] == nil {
			n["x-kubernetes-preserve-unknown-fields"] = true
		} else {
			delete(n, "x-kubernetes-preserve-unknown-fields")
		}
	case choice == 4 && properties["a"] != nil && n["x-kubernetes-validations"] != nil:
		delete(n, "x-kubernetes-validations")
		properties["a"].(object)["x-kubernetes-validations"] = []any{object{"rule": "self == oldSelf"}}
	case choice < 7 && n["x-kubernetes-validations"] != nil:
		g.editRule(n)
	default:
		g.edit(n)
	}
}

// value returns a value of a schema's type, which its other keywords may refuse.
func (g generator) value(n object) any {
	if n["nullable"] != nil && g.IntN(4) == 0 || g.IntN(30) == 0 {
		return nil
	}
	if members, ok := n["enum"].([]any); ok && g.IntN(4) > 0 {
		return pick(g, members...)
	}
	switch n["type"] {
	case "string":
		if spellings := formatted[n["format"]]; spellings != nil {
			return pick(g, spellings...)
		}
		return pick(g, texts...)
	case "integer":
		return g.IntN(10) - 3
	case "number":
		return float64(g.IntN(16)-4) / 2
	case "boolean":
		return g.IntN(2) == 0
	case "array":
		list := []any{}
		for range g.IntN(5) {
			list = append(list, g.value(n["items"].(object)))
		}
		return list
	case "object":
		o := object{}
		properties, _ := n["properties"].(object)
		for _, name := range fields {
			field, ok := properties[name].(object)
			if values, isMap := n["additionalProperties"].(object); isMap {
				field, ok = values, true
			}
			if (ok || n["x-kubernetes-preserve-unknown-fields"] != nil) && g.IntN(3) > 0 {
				o[name] = g.value(field)
			}
		}
		return o
	}
	return pick[any](g, pick(g, texts...), g.IntN(10)-3, pick[any](g, true, 0.5, object{"a": 1}, []any{1}))
}
