package diff

import (
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdwright/crdwright/internal/analysis/example"
)

// A schemaCase is a change to the schema of a spec. want lists its findings, each as "verdict name", and then
// the spec of its example if that is to be checked, or of the stored object and its update.
type schemaCase struct{ old, updated, want string }

// expand writes out the short names of Kubernetes' extensions.
var expand = strings.NewReplacer(
	"rules:", "x-kubernetes-validations:", "list:", "x-kubernetes-list-type:", "keys:", "x-kubernetes-list-map-keys:", "map:", "x-kubernetes-map-type:",
	"OPEN", "x-kubernetes-preserve-unknown-fields: true", "INTSTR", "x-kubernetes-int-or-string: true", "EMBEDDED", "x-kubernetes-embedded-resource: true",
).Replace

func checkSchemas(t *testing.T, cases []schemaCase) {
	t.Helper()
	for _, c := range cases {
		old, updated := readCRDs(t, widget(expand("{"+c.old+"}"))), readCRDs(t, widget(expand("{"+c.updated+"}")))
		r, problems := Compare([]Release{{API: old}}, updated, Options{})
		var got []string
		for _, f := range r.Findings {
			text := string(f.Verdict) + " " + f.Name
			if strings.Contains(c.want, text+" ") && f.OldExample != nil {
				text += " " + example.Encode(f.OldExample["spec"])
			}
			if strings.Contains(c.want, text+" ") && f.Example != nil {
				text += " " + example.Encode(f.Example["spec"])
			}
			got = append(got, text)
		}
		if got := strings.Join(got, "; "); got != c.want || problems != nil {
			t.Errorf("from %s\nto %s\ngot %s %v\nwant %s", c.old, c.updated, got, problems, c.want)
		}
		checkExamples(t, r, validatorOf(t, old), validatorOf(t, updated))
	}
}

// rules returns the keyword with some rules, to follow another.
func rules(texts ...string) string {
	for i, text := range texts {
		texts[i] = "{rule: " + strconv.Quote(text) + "}"
	}
	return ", rules: [" + strings.Join(texts, ", ") + "]"
}

const (
	text     = "type: string"
	integer  = "type: integer"
	number   = "type: number"
	textList = "type: array, items: {type: string}"
	textMap  = "type: object, additionalProperties: {type: string}"
	pair     = "type: object, properties: {a: {type: integer}, b: {type: integer}}"
)

func with(properties string) string { return "type: object, properties: {" + properties + "}" }

func TestKeywords(t *testing.T) {
	enumOf := func(n int) string {
		members := make([]string, n)
		for i := range members {
			members[i] = "v" + strconv.Itoa(i)
		}
		return text + ", enum: [" + strings.Join(members, ", ") + "]"
	}
	checkSchemas(t, []schemaCase{
		{text + ", description: a", text + ", description: b, title: c, example: d", ""},
		{text + ", enum: [a, b]", text + ", enum: [b, a]", ""},
		{text + ", enum: [a, b]", text + ", enum: [a]", `breaking valuesnarrowed "b"`},
		{text + ", enum: [a]", text + ", enum: [a, b]", "safe valueswidened"},
		{text + ", enum: [a, bc]", text + ", enum: [a, bc], maxLength: 2", "safe constraintimplied"},
		{text + ", enum: [a, bc]", text + ", pattern: '^[a-c]+$'", "safe valueswidened; safe constraintimplied"},
		{text + ", pattern: '^(a|b)$'", text + ", enum: [a, b]", "safe constraintimplied"},
		{text + ", pattern: '^[0-9]+$'", text + `, pattern: '^\d\d*$'`, "safe constraintimplied"},
		{text + ", pattern: '^a+$', maxLength: 3", text + ", pattern: '^a{1,3}$'", "safe constraintimplied"},
		{text + ", pattern: '^a+$', maxLength: 4", text + ", pattern: '^a{1,3}$'", `breaking valuesnarrowed "aaaa"`},
		{text + ", pattern: 'b'", text + ", pattern: '^b'", `breaking valuesnarrowed "ab"`},
		{text + ", pattern: '^[ab]*a[ab]{40}$'", text + ", pattern: '^[ab]*a[ab]{40}c?$'", "undecided valuesnarrowed"},
		{text, text + ", minLength: 1", `breaking valuesnarrowed ""`},
		{text, text + ", maxLength: 2147483647", "safe constraintimplied"},
		{enumOf(3000), enumOf(2999), `breaking valuesnarrowed "v2999"`},
		{enumOf(2999), enumOf(3000), "safe valueswidened"},
		{text, text + ", minLength: 0", "safe constraintimplied"},
		{text, text + ", format: date", "breaking valuesnarrowed"},
		{text, text + ", format: unchecked", "safe constraintimplied"},
		{text + ", pattern: '^[0-9]{1,3}[hm]$'", text + ", format: duration", "safe valueswidened; safe constraintimplied"},
		{text + ", format: uuid4", text + ", format: uuid", "safe valueswidened"},
		{integer + ", minimum: 1", integer + ", minimum: 0, exclusiveMinimum: true", "safe constraintimplied"},
		{number + ", minimum: 1", number + ", minimum: 0, exclusiveMinimum: true", "safe valueswidened"},
		{integer + ", maximum: 5", integer + ", maximum: 5, exclusiveMaximum: true", "breaking valuesnarrowed 5"},
		{integer + ", minimum: 1, maximum: 3", integer + ", enum: [1, 2, 3]", "safe constraintimplied"},
		{integer + ", multipleOf: 4", integer + ", multipleOf: 2", "safe valueswidened"},
		{integer + ", multipleOf: 2", integer + ", multipleOf: 4", "breaking valuesnarrowed 2"},
		{integer + ", format: int64", integer + ", format: int32", "breaking valuesnarrowed"},
		{integer + ", format: int32", integer + ", format: int64", "safe valueswidened"},
		{textList, textList + ", maxItems: 1", "breaking valuesnarrowed"},
		{textList, textList + ", maxItems: 1000", "breaking valuesnarrowed"},
		{textList, textList + ", minItems: 1", "breaking valuesnarrowed []"},
		{textList, "type: array, items: {type: string, minLength: 1}", `breaking valuesnarrowed [""]`},
		{textMap, textMap + ", maxProperties: 1", "breaking valuesnarrowed"},
		{textMap, "type: object, additionalProperties: {type: string, minLength: 1}", `breaking valuesnarrowed {"a":""}`},
		{pair, pair + ", maxProperties: 2", "safe constraintimplied"},
		{pair, pair + ", minProperties: 1", "breaking valuesnarrowed {}"},
		{pair + ", minProperties: 2", pair + ", required: [a, b]", "safe constraintimplied; safe constraintimplied"},
		{pair + ", anyOf: [{required: [a]}, {required: [b]}]", pair + ", oneOf: [{required: [a]}, {required: [b]}]", "breaking valuesnarrowed"},
		{pair + ", oneOf: [{required: [a]}, {required: [b]}]", pair + ", anyOf: [{required: [b]}, {required: [a]}]", "safe valueswidened; safe constraintimplied"},
		{text + ", minLength: 1", text + ", allOf: [{minLength: 1}]", ""},
		{text, text + ", not: {enum: [x]}", `breaking valuesnarrowed "x"`},
	})
}

// The server's checks are not those of arithmetic or of JSON Schema.
func TestHabitsOfTheServer(t *testing.T) {
	const date, bare, wrapped = text + ", format: date", ", minItems: 1, maxItems: 0", ", not: {not: {minItems: 1, maxItems: 0}}"
	const nullItems = "type: array, maxItems: 1, items: {type: object, nullable: true}"
	checkSchemas(t, []schemaCase{
		{number + ", minimum: 0.5", number + ", minimum: 0.5" + rules("self > 0.0"), "breaking ruletightened 0"},
		{number + ", enum: [1, 2]", number + ", enum: [1, 2]" + rules("self <= 2.0"), "breaking ruletightened 2.5"},
		{integer + ", format: int32", integer + ", format: int32, maximum: 4294967295", "breaking valuesnarrowed"},
		{text + ", nullable: true, allOf: [{enum: [a]}]", text + ", nullable: true, enum: [a]", "breaking valuesnarrowed null"},
		{integer + ", format: int32", integer + ", format: int32, maximum: 2147483647", "safe constraintimplied"},
		{nullItems, nullItems + rules("self == oldSelf ? true : true"), "breaking ruletightened"},
		{integer + rules("self == 77"), integer + ", maximum: 9223372036854775807" + rules("self == 77"), "breaking valuesnarrowed 77"},
		{integer, integer + ", minimum: -9223372036854775808", "breaking valuesnarrowed"},
		{"INTSTR, pattern: '^1$'", "INTSTR, pattern: '^1$', anyOf: [{format: hostname}, {format: byte}]", "breaking valuesnarrowed"},
		{integer + ", format: int32, maximum: 4294967295", integer + ", format: int32, maximum: 4000000000", "undecided valuesnarrowed"},
		{date, date + bare, "safe undecodablerefused"},
		{date, date + wrapped, "safe undecodablerefused"},
		{date + bare, date + wrapped, ""},
		{date + wrapped, date + bare, ""},
		{date + wrapped, date, "safe valueswidened"},
		{textList, textList + wrapped, "breaking valuesnarrowed"},
	})
}

func TestFieldsAndTypes(t *testing.T) {
	const keyed = "type: array, items: {type: object, required: [a, b], properties: {a: {type: string}, b: {type: string}}}"
	checkSchemas(t, []schemaCase{
		{with("a: {type: integer}"), pair, ""},
		{pair, with("a: {type: integer}"), `breaking fieldremoved {"b":1}`},
		{pair, pair + ", required: [a]", "breaking fieldrequired {}"},
		{pair + ", required: [a]", pair, "safe valueswidened"},
		{with("a: {type: integer}"), pair + ", required: [b]", "breaking fieldrequired {}"},
		{integer, text, "breaking typechanged"},
		{integer, number, "safe valueswidened"},
		{number, integer, "breaking typechanged"},
		{integer, "INTSTR", "safe valueswidened"},
		{"INTSTR", text, "breaking typechanged"},
		{text, textList, "breaking typechanged"},
		{pair + ", OPEN", pair, "breaking pruningchanged"},
		{pair, pair + ", OPEN", "safe valueswidened"},
		{"type: object, OPEN", "type: object, OPEN, additionalProperties: false", "breaking pruningchanged"},
		{"type: object, OPEN", with("a: {type: integer}") + ", OPEN", "breaking typechanged"},
		{"type: object, OPEN", textMap, "breaking typechanged"},
		{"type: object, OPEN", "type: object, OPEN, EMBEDDED", "breaking typechanged {}"},
		{textMap, with("a: {type: string}"), "breaking pruningchanged"},
		{textList, textList + ", list: atomic", ""},
		{textList, textList + ", list: set", `breaking mergechanged ["a","a"]`},
		{textList + ", list: set", textList, "breaking mergechanged"},
		{keyed + ", list: map, keys: [a, b]", keyed + ", list: map, keys: [b, a]", ""},
		{keyed + ", list: map, keys: [a, b]", keyed + ", list: map, keys: [a]", "breaking mergechanged"},
		{pair, pair + ", map: granular", ""},
		{pair, pair + ", map: atomic", "breaking mergechanged"},
	})
}

func TestDefaultsAndNulls(t *testing.T) {
	a := func(keywords string) string { return with("a: {type: string" + keywords + "}") }
	checkSchemas(t, []schemaCase{
		{a(""), a(", default: x"), "breaking defaultchanged"},
		{a(", default: x"), a(""), "breaking defaultchanged"},
		{a(", default: x"), a(", default: z"), "breaking defaultchanged"},
		{a("") + ", required: [a]", a(", default: x") + ", required: [a]", "safe defaultchanged"},
		{a(", default: x"), a(", default: x") + ", required: [a]", "safe constraintimplied"},
		{a("") + ", maxProperties: 1", with("a: {type: string}, b: {type: string, default: x}") + ", maxProperties: 1", `breaking valuesnarrowed {"a":"a"}`},
		{a("") + ", not: {minProperties: 2}", with("a: {type: string}, b: {type: string, default: x}") + ", not: {minProperties: 2}", `breaking valuesnarrowed {"a":"a"}`},
		{a(""), with("a: {type: string}, b: {type: string, default: x}") + ", minProperties: 1", "safe constraintimplied"},
		{a(""), with("a: {type: string}, b: {type: object, default: {}, maxProperties: 0, properties: {c: {type: string, default: x}}}"), "breaking defaultchanged {}"},
		{a(", nullable: true"), a(""), "breaking nullablechanged"},
		{a(", nullable: true") + ", required: [a]", a("") + ", required: [a]", `breaking nullablechanged {"a":null}`},
		{"type: object, OPEN", with("a: {OPEN}") + ", OPEN", "breaking nullablechanged"},
		{"type: object, OPEN", with("a: {OPEN, nullable: true}") + ", OPEN", ""},
		{a(""), a(", nullable: true"), "safe valueswidened"},
		{a(", enum: [x]"), a(", enum: [x], nullable: true"), `breaking nullablechanged {"a":null}`},
		{a(", default: x"), a(", default: x, nullable: true"), "breaking nullablechanged"},
		{a(", enum: [x], nullable: true"), a(", enum: [x]"), "safe constraintimplied"},
	})
}

func TestRules(t *testing.T) {
	const (
		list      = "type: array, maxItems: 8, items: {type: integer}"
		labels    = "type: object, maxProperties: 8, additionalProperties: {type: string, maxLength: 8}"
		keyed     = "type: array, maxItems: 8, list: map, keys: [a], items: {type: object, required: [a], properties: {a: {type: integer}}}"
		immutable = "self == oldSelf"
	)
	frozenA := with("a: {type: integer" + rules(immutable) + "}, b: {type: integer}")
	checkSchemas(t, []schemaCase{
		{integer + rules("self>0"), integer + rules("(self > 0) // positive"), ""},
		{integer + rules("self > 0", "self > 0"), integer + rules("self > 0"), ""},
		{integer + rules("self > 0"), integer + rules("self > 5"), "breaking ruletightened 1"},
		{integer + rules("self > 5"), integer + rules("self > 0"), "safe valueswidened"},
		{integer + rules("self > 0"), integer + ", minimum: 1", "safe constraintimplied"},
		{integer + ", minimum: 1", integer + rules("0 < self"), "safe constraintimplied"},
		{text + ", pattern: '^https://'", text + rules("self.startsWith('http')"), "safe valueswidened; safe constraintimplied"},
		{text + rules("isURL(self)"), text + rules("self == '' || isURL(self)"), "safe valueswidened"},
		{text, text + rules("isURL(self)"), "breaking ruletightened"},
		{text, text + rules("self.lowerAscii() == self"), "breaking ruletightened"},
		{integer + ", multipleOf: 4", integer + rules("self % 2 == 0"), "safe valueswidened; safe constraintimplied"},
		{integer + rules("self % 2 == 0"), integer + rules("self % 4 == 0"), "breaking ruletightened 2"},
		{text + ", enum: [a, b]", text + ", enum: [a, b]" + rules("self.lowerAscii() == self"), "safe constraintimplied"},
		{text + ", maxLength: 8", text + ", maxLength: 8" + rules("self.trim().size() <= self.size()"), "undecided ruletightened"},
		{pair + rules("self.a <= self.b"), pair + rules("!has(self.a) || !has(self.b) || self.b >= self.a"), "safe valueswidened"},
		{pair + rules("!has(self.a) || self.a > 0"), pair + rules("self.a > 0"), "breaking ruletightened {}"},
		{pair, pair + rules("has(self.a) != has(self.b)"), "breaking ruletightened"},
		{with("a: {type: integer}"), pair + rules("!has(self.b) || has(self.a)"), "safe constraintimplied"},
		{with("a: {type: integer}"), pair + rules("has(self.b) || has(self.a)"), "breaking ruletightened {}"},
		{with("a: {type: integer}"), with("a: {type: integer}, b: {type: integer, default: 1}") + rules("!has(self.b) || has(self.a)"), "breaking ruletightened {}"},
		{pair + rules("!has(self.a) || self.a > 0"), with("a: {type: integer, minimum: 1}, b: {type: integer}"), "safe constraintimplied"},
		{list + rules("self.all(x, x > 5)"), list + rules("self.all(y, y > 0)"), "safe valueswidened"},
		{list + rules("self.all(x, x > 0)"), list + rules("self.all(x, x > 1)"), "breaking ruletightened [1]"},
		{list, list + rules("!(7 in self && self.size() > 1)"), "breaking ruletightened"},
		{"type: array, maxItems: 8, items: {type: integer, maximum: 6}", "type: array, maxItems: 8, items: {type: integer, maximum: 6}" + rules("!(7 in self)"), "safe constraintimplied"},
		{with("a: {type: string, format: duration}") + rules("has(self.a)"), with("a: {type: string}") + rules("has(self.a)"), "safe valueswidened"},
		{with("a: {type: string, format: duration}") + rules("type(self.a) != string"), with("a: {type: string}") + rules("type(self.a) != string"), "breaking ruletightened; safe valueswidened"},
		{keyed, keyed + rules("self.all(x, self.exists_one(y, x.a == y.a))"), "safe constraintimplied"},
		{labels + rules("self.all(k, size(k) <= 3)"), labels + rules("self.all(k, size(k) <= 5)"), "safe valueswidened"},
		{labels + rules("self.all(k, size(k) <= 5)"), labels + rules("self.all(k, size(k) <= 3)"), `breaking ruletightened {"aaaa":"a"}`},

		{"type: boolean", "type: boolean" + rules(immutable), "breaking ruletightened"},
		{text + rules(immutable), text + rules("oldSelf == self"), "safe constraintimplied"},
		{text + rules(immutable), text + rules("oldSelf != 'Done' || self == 'Done'"), "safe valueswidened"},
		{integer + rules("self >= oldSelf"), integer + rules(immutable), "breaking ruletightened"},
		{pair + rules(immutable), frozenA, "safe valueswidened; safe constraintimplied"},
		{pair + rules("!has(oldSelf.a) || self.a == oldSelf.a"), frozenA, "safe valueswidened; safe constraintimplied"},
		{frozenA, pair + rules("!has(oldSelf.a) || !has(self.a) || self.a == oldSelf.a"), "safe valueswidened; safe constraintimplied"},
		{frozenA, pair + rules("!has(oldSelf.a) || self.a == oldSelf.a"), `breaking ruletightened {"a":1} {}; safe valueswidened`},
		{list + ", list: set, minItems: 1" + rules(immutable), list + ", list: set, minItems: 1" + rules(immutable, "self[0] == oldSelf[0]"), "breaking ruletightened"},
		{integer + rules("self > 0"), integer + ", rules: [{rule: 'self > 0 || oldSelf.hasValue()', optionalOldSelf: true}]", "safe valueswidened"},
		{integer, integer + ", rules: [{rule: 'self > 0 || oldSelf.hasValue()', optionalOldSelf: true}]", "breaking ruletightened"},

		{pair, pair + rules("!has(self.c)"), "breaking crdrefused; safe constraintimplied"},
		{list + rules("self.all(x, self.all(y, x == y))"), "type: array, items: {type: integer}" + rules("self.all(x, self.all(y, x == y))"), "breaking crdrefused; safe valueswidened"},
	})
}

func TestRatcheting(t *testing.T) {
	items := func(list, keywords string) string {
		return "type: array, " + list + "items: {type: object, required: [a], properties: {a: {type: string}, b: {type: string" + keywords + "}}}"
	}
	const keyed = "list: map, keys: [a], "
	for _, c := range []struct{ old, updated, want string }{
		{text, text + ", minLength: 1", ".spec"},
		{items("", ""), items("", ", minLength: 1"), ".spec"},
		{items(keyed, ""), items(keyed, ", minLength: 1"), ".spec[*].b"},
		{pair, pair + ", required: [a]", ".spec"},
		{text, text + rules("self == oldSelf"), ""},
		{integer, text, ""},
	} {
		r, _ := Compare([]Release{{API: readCRDs(t, widget(expand("{"+c.old+"}")))}}, readCRDs(t, widget(expand("{"+c.updated+"}"))), Options{})
		if got := r.Findings[0].Ratchet; got != c.want {
			t.Errorf("from %s to %s: ratcheting needs %q unchanged, want %q", c.old, c.updated, got, c.want)
		}
	}
}

// Files do not name their Go types, so fields of one name and description are taken to have one cause.
func TestOneFindingForEachCause(t *testing.T) {
	spec := func(keywords string) string {
		url := func(description string) string {
			return "{" + with("url: {type: string, description: "+description+keywords+"}") + "}"
		}
		return widget("{" + with("a: "+url("same")+", b: {type: array, items: "+url("same")+"}, c: "+url("other")) + "}")
	}
	r, _ := Compare([]Release{{API: readCRDs(t, spec(""))}}, readCRDs(t, spec(", minLength: 1")), Options{})
	var got [][]string
	for _, f := range r.Findings {
		var paths []string
		for _, p := range f.Places {
			paths = append(paths, p.Path)
		}
		got = append(got, paths)
	}
	if diff := cmp.Diff([][]string{{".spec.a.url", ".spec.b[*].url"}, {".spec.c.url"}}, got); diff != "" {
		t.Error(diff)
	}
}

// A rule that is the same may have another result, if it takes a whole value whose schema has changed.
func TestUnchangedRules(t *testing.T) {
	const (
		duration  = "a: {type: string, format: duration}"
		plain     = "a: {type: string}"
		x, xy     = "{type: object, properties: {x: {type: integer}}}", "{type: object, properties: {x: {type: integer}, z: {type: integer, default: 1}}}"
		defaulted = ", c: {type: integer, default: 1}"
	)
	immutable, equal, small := rules("self == oldSelf"), rules("dyn(self.a) == dyn(self.b)"), rules("size(dyn(self)) <= 1")
	listOf := func(properties string) string { return "type: array, maxItems: 4, items: {" + with(properties) + "}" }
	checkSchemas(t, []schemaCase{
		{with(duration) + immutable, with(plain) + immutable, "undecided ruletightened; safe valueswidened"},
		{listOf(duration) + immutable, listOf(plain) + immutable, "undecided ruletightened; safe valueswidened"},
		{listOf(duration) + rules("size(self) > 0"), listOf(plain) + rules("size(self) > 0"), "safe valueswidened"},
		{with("b: {"+with(duration)+"}") + immutable, with("b: {" + with(plain) + immutable + "}"), "undecided ruletightened; safe valueswidened; safe valueswidened"},
		{with("a: {type: integer}") + immutable, with("a: {INTSTR}") + immutable, "safe valueswidened"},
		{with(plain) + immutable, with(plain+defaulted) + immutable, ""},
		{listOf(plain) + rules("oldSelf.all(x, x in self)"), listOf(plain+defaulted) + rules("oldSelf.all(x, x in self)"), ""},
		{listOf(plain) + rules("self.all(x, has(x.a))"), listOf(plain+defaulted) + rules("self.all(x, has(x.a))"), ""},
		{with("a: "+x+", b: "+x) + equal, with("a: "+xy+", b: "+x) + equal, "breaking ruletightened"},
		{with(plain) + small, with(plain+defaulted) + small, "breaking ruletightened"},
		{with(plain) + rules("size(dyn(self)) == 0"), with("a: {type: string, nullable: true}") + rules("size(dyn(self)) == 0"), `breaking nullablechanged {"a":null}`},
	})
}

func TestDefaultsWithinDefaults(t *testing.T) {
	retry := func(count, own string) string {
		return with("a: {" + with("count: {type: integer, default: "+count+"}") + ", default: " + own + "}")
	}
	checkSchemas(t, []schemaCase{
		{retry("1", "{}"), retry("1", "{count: 1}"), ""},
		{retry("1", "{count: 1}"), retry("1", "{}"), ""},
		{retry("1", "{}"), retry("1", "{count: 2}"), "breaking defaultchanged"},
		{retry("1", "{}"), retry("2", "{}"), "breaking defaultchanged"},
	})
}

func TestNoQuantityStallsARule(t *testing.T) {
	const quantity = text + ", maxLength: 64"
	above := func(least string) string {
		return quantity + rules("quantity(self).isGreaterThan(quantity('"+least+"'))")
	}
	checkSchemas(t, []schemaCase{
		{above("1Gi"), above("1Mi"), "undecided ruletightened"},
		{quantity + rules("isQuantity(self)"), quantity + rules("isQuantity(self) && quantity(self).isLessThan(quantity('1Gi'))"), "breaking ruletightened"},
		{quantity, above("1Mi"), "breaking ruletightened"},
		{above("1Gi"), above("1e999999999"), "undecided ruletightened"},
		{text + ", enum: ['1e999999999']", text + ", enum: ['1e999999999']" + rules("quantity(self).isLessThan(quantity('1'))"), "undecided ruletightened"},
	})
}

func TestOrdinaryEditsAreDecided(t *testing.T) {
	optional := func(rule string) string { return ", rules: [{rule: '" + rule + "', optionalOldSelf: true}]" }
	const (
		counts = "type: object, maxProperties: 8, additionalProperties: {type: integer}"
		list   = "type: array, maxItems: 8, items: {type: integer}"
		set    = "type: array, list: set, items: {type: string, enum: [a, b, c]}"
		keyed  = "type: array, list: map, keys: [a], items: {type: object, required: [a], properties: {a: {type: string, enum: [x, z]}}}"
	)
	checkSchemas(t, []schemaCase{
		{text + rules("self == oldSelf"), text + optional("!oldSelf.hasValue() || self == oldSelf.value()"), "safe constraintimplied"},
		{text + optional("self == oldSelf.orValue(self)"), text + rules("self == oldSelf"), "safe constraintimplied"},
		{text + rules("self == oldSelf"), text + optional("oldSelf.hasValue() && self == oldSelf.value()"), "breaking ruletightened"},
		{integer + rules("self >= oldSelf"), integer + optional("oldSelf.optMap(o, self >= o).orValue(true)"), "safe constraintimplied"},
		{integer + rules("self >= oldSelf"), integer + optional("self >= oldSelf.orValue(0)"), "breaking ruletightened"},
		{pair + rules("!has(oldSelf.a) || has(self.a)"), pair + optional("!oldSelf.?a.hasValue() || has(self.a)"), "safe constraintimplied"},
		{pair + rules("self == oldSelf"), pair + optional("self == oldSelf.orValue(self)"), "safe constraintimplied"},
		// On Kubernetes 1.34 this one refuses each update of an object that has an unknown field.
		{pair + ", OPEN" + rules("self == oldSelf"), pair + ", OPEN" + optional("self == oldSelf.orValue(self)"), "undecided ruletightened"},

		{list + rules("self.all(x, x > 0)"), list + rules("self.all(i, x, x > 0)"), "safe constraintimplied"},
		{list + rules("self.all(i, x, i == 0 || x > 5)"), list + rules("self.all(i, x, i == 0 || x > 0)"), "safe valueswidened"},
		{counts + rules("self.all(k, v, v > 5)"), counts + rules("self.all(k, v, v > 0)"), "safe valueswidened"},
		{counts + rules("self.all(k, v, size(k) < 3 && v > 5)"), counts + rules("self.all(a, b, size(a) < 5 && b > 5)"), "safe valueswidened"},
		{counts + rules("self.all(k, v, k == 'x' || v > 5)"), counts + rules("self.all(k, v, v > 5)"), "breaking ruletightened"},

		{set, set + ", maxItems: 3", "safe constraintimplied"},
		{set, set + ", maxItems: 2", "breaking valuesnarrowed"},
		{keyed, keyed + ", maxItems: 2", "safe constraintimplied"},
		{keyed, keyed + ", maxItems: 1", "breaking valuesnarrowed"},
	})
}

// each joins a text for each of the fields f0, f1 and so on.
func each(count int, format, separator string) string {
	parts := make([]string, count)
	for i := range parts {
		parts[i] = strings.ReplaceAll(format, "#", "f"+strconv.Itoa(i))
	}
	return strings.Join(parts, separator)
}

func TestUnionsOfManyFields(t *testing.T) {
	of := func(count int) string { return with(each(count, "#: {type: string}", ", ")) }
	sum := func(count int, test string) string { return rules(each(count, "(has(self.#) ? 1 : 0)", " + ") + test) }
	list := func(count int, test string) string { return rules("[" + each(count, "has(self.#)", ", ") + "]" + test) }
	oneOf := func(count int) string { return ", oneOf: [" + each(count, "{required: [#]}", ", ") + "]" }
	const implied = "safe constraintimplied"
	checkSchemas(t, []schemaCase{
		{of(30) + sum(30, " == 1"), of(31) + sum(31, " == 1"), "safe valueswidened"},
		{of(30) + sum(30, " <= 1"), of(31) + list(31, ".filter(x, x).size() <= 1"), implied},
		{of(30) + list(30, ".exists_one(x, x)"), of(30) + list(30, ".filter(x, x).size() <= 1"), "safe valueswidened"},
		{of(30) + oneOf(30), of(31) + oneOf(31), "safe valueswidened"},
		{of(30) + oneOf(30), of(30) + sum(30, " == 1"), implied},
		{of(30) + sum(30, " <= 1"), of(30) + sum(29, " <= 1"), "safe valueswidened"},
		{of(30) + sum(29, " <= 1"), of(30) + sum(30, " <= 1"), "breaking ruletightened"},
		{of(30) + sum(30, " <= 1"), of(30) + sum(30, " == 1"), "breaking ruletightened {}"},
		{of(8) + sum(8, " <= 1"), with(each(8, "#: {type: string}", ", ")+", f8: {type: string, default: a}") + sum(9, " <= 1"), "breaking ruletightened"},
	})
}

// The examples for a wide object are found in a slice of it, and must hold for the whole.
func TestWideObjects(t *testing.T) {
	const count = wideObject + 2
	wide := func(keywords string) string { return with(each(count, "#: {type: string"+keywords+"}", ", ")) }
	required := ", required: [" + each(count, "#", ", ") + "]"
	keyed := func(item string) string { return "type: array, list: map, keys: [f0], items: {" + item + "}" }
	all := func(finding string) string { return strings.TrimSuffix(strings.Repeat(finding+"; ", count), "; ") }
	checkSchemas(t, []schemaCase{
		{wide("") + required, wide(", maxLength: 3") + required, all("breaking valuesnarrowed")},
		{keyed(wide("") + required), keyed(wide(", minLength: 1") + required), all("breaking valuesnarrowed")},
		{wide("") + required, wide(rules("self == oldSelf")) + required, all("breaking ruletightened")},
		{wide(""), wide("") + required, all("breaking fieldrequired")},
		{wide("") + required, "type: object", all("breaking fieldremoved")},
		{wide("") + rules("has(self.f1)"), wide(", maxLength: 3") + rules("has(self.f1)"), all("breaking valuesnarrowed")},
		{
			wide("") + ", required: [f0, f1]" + rules("size(dyn(self)) < 3"), with(each(count, "#: {type: string}", ", ")+", g: {type: string}") +
				", required: [f0, f1, g]" + rules("size(dyn(self)) < 3"), `breaking fieldrequired {"f0":"a","f1":"a"}`,
		},
	})
}
