package prove_test

import (
	"slices"
	"testing"

	"github.com/crdwright/crdwright/internal/analysis/prove"
	"github.com/crdwright/crdwright/internal/api/fromfile"
	"github.com/crdwright/crdwright/internal/api/schema"
)

func parse(t *testing.T, text string) *schema.Node {
	t.Helper()
	kinds := fromfile.CRDsIn([]byte(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: as.example.com},
 spec: {group: example.com, scope: Cluster, names: {kind: A, plural: as},
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {` + text + `}}}}}]}}`))
	if len(kinds) != 1 {
		t.Fatalf("this is no schema: %s", text)
	}
	return kinds[0].Versions[0].Schema.Property("spec")
}

func rule(text string) string { return `, x-kubernetes-validations: [{rule: "` + text + `"}]` }

// unproved returns the answers for those constraints of a new schema that do not follow from an old one.
func unproved(t *testing.T, old, updated, decoder string) (answers []prove.Answer) {
	t.Helper()
	q := prove.Question{Old: parse(t, old), New: parse(t, updated), Decoder: decoder}
	constraints := prove.Constraints(q.New)
	if len(constraints) == 0 {
		t.Fatalf("%s asks nothing", updated)
	}
	for _, q.Constraint = range constraints {
		answers = append(answers, new(prove.Prover).Prove(q))
	}
	return slices.DeleteFunc(answers, func(a prove.Answer) bool { return a.Proved })
}

// Each case has one demand that follows from the old schema, and the nearest that does not.
func TestProve(t *testing.T) {
	const (
		integer, number, text = "type: integer", "type: number", "type: string"
		pair                  = "type: object, properties: {a: {type: integer, minimum: 1, maximum: 5}, b: {type: integer, minimum: 5}}"
		list                  = "type: array, items: {type: integer, minimum: 1}"
	)
	for _, c := range []struct{ shape, old, follows, doesNot string }{
		{integer, ", minimum: 0, exclusiveMinimum: true", ", minimum: 1", ", minimum: 2"},
		{number, ", minimum: 0, exclusiveMinimum: true", ", minimum: 0", ", minimum: 1"},
		{integer, ", enum: [2, 4]", ", maximum: 4", ", maximum: 4, exclusiveMaximum: true"},
		{integer, ", multipleOf: 6", ", multipleOf: 3", ", multipleOf: 4"},
		{integer, ", allOf: [{maximum: 9}, {maximum: 3}]", ", maximum: 3", ", maximum: 2"},
		{integer, ", minimum: 1, maximum: 2", ", enum: [1, 2]", ", enum: [1, 3]"},
		{integer, ", maximum: 5", rule("self < 6"), rule("self < 5")},
		{integer, rule("self >= 3"), ", minimum: 3", ", minimum: 4"},
		{integer, rule("self == oldSelf"), rule("self >= oldSelf"), rule("self > oldSelf")},
		{text, ", enum: [a, bcd]", ", maxLength: 3", ", maxLength: 2"},
		{text, ", enum: [äöü]", ", maxLength: 3", ", minLength: 4"},
		{text, ", pattern: '^[a-c]{2,4}$'", ", pattern: '^[a-z]+$'", ", pattern: '^[a-b]+$'"},
		{text, ", pattern: '^[a-c]{2,4}$'", ", minLength: 2, maxLength: 4", ", maxLength: 3"},
		{text, ", pattern: '^ab'", rule("self.startsWith('a')"), rule("self.endsWith('b')")},
		{list, ", minItems: 1", rule("size(self) > 0"), rule("size(self) > 1")},
		{list, "", rule("self.all(x, x > 0)"), rule("self.exists(x, x > 0)")},
		{pair, ", required: [a, b]", rule("self.a <= 5 && self.b != 4"), rule("self.a < self.b")},
		{pair, "", rule("!has(self.a) || self.a > 0"), rule("self.a > 0")},
		{pair, rule("has(self.a)"), ", required: [a]", ", required: [b]"},
		{pair, ", required: [a]", ", minProperties: 1", ", minProperties: 2"},
	} {
		if answers := unproved(t, c.shape+c.old, c.shape+c.follows, ""); len(answers) > 0 {
			t.Errorf("%s%s: no proof of%s: %+v", c.shape, c.old, c.follows, answers)
		}
		if len(unproved(t, c.shape+c.old, c.shape+c.doesNot, "")) == 0 {
			t.Errorf("%s%s: a false proof of%s", c.shape, c.old, c.doesNot)
		}
	}
}

func TestAGoTypeNarrowsTheOldValues(t *testing.T) {
	for decoder, want := range map[string]int{"uint8": 0, "uint16": 1, "int8": 1, "": 2} {
		if got := len(unproved(t, "type: integer", "type: integer, minimum: 0, maximum: 255", decoder)); got != want {
			t.Errorf("%q: %d bounds are not proved, want %d", decoder, got, want)
		}
	}
}

func TestAFailedProofHasTheValueThatBreaksIt(t *testing.T) {
	answers := unproved(t, "type: integer, minimum: 1, maximum: 7", "type: integer, maximum: 6", "")
	if len(answers) != 1 || answers[0].Candidate.Scalar.String() != "7" {
		t.Errorf("got %+v, want the value 7", answers)
	}
}
