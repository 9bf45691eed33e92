package kube

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// verdicts returns whether the server refuses a schema, and whether the short way leaves it to the server.
func verdicts(root *schema.Node) (refused, isDoubted bool) {
	c := &check{schema: root}
	c.version.Name, c.version.Storage = "v1", true
	return len(c.run(root)) > 0, len(doubted([]*check{c}, schema.NewDigests(schema.IgnoreDocs), nil)) > 0
}

// A grower makes schemas that reuse their parts in new contexts, some of which the server refuses.
type grower struct {
	*rand.Rand
	made []*schema.Node
}

func (g *grower) rare() bool { return g.IntN(8) == 0 }

func oneOf[T any](g *grower, all ...T) T { return all[g.IntN(len(all))] }

func (g *grower) bound() *int64 {
	return oneOf(g, nil, new(int64(2)), new(int64(40)), new(int64(3000)))
}

func (g *grower) grow(depth int) *schema.Node {
	if len(g.made) > 0 && g.IntN(3) == 0 {
		return oneOf(g, g.made...)
	}
	n := node(schema.Keywords{Nullable: g.rare()})
	var rules []string
	switch kind := g.IntN(6); {
	case depth == 0 || kind == 0:
		n.Type, n.MaxLength = schema.String, g.bound()
		rules = []string{"self != 'y'", "self.matches('^x+$')", "self.contains(self)"}
	case kind <= 2:
		n.Type, n.Items, n.MaxItems = schema.Array, g.grow(depth-1), g.bound()
		if n.Items.Type == schema.Object && g.IntN(3) == 0 {
			n.ListType, n.ListMapKeys = "map", []string{"a"}
		} else if g.rare() {
			n.ListType = "set"
		}
		rules = []string{"size(self) < 2", "self.all(x, self.exists(y, x == y))", "self.all(x, x == x)"}
	case kind == 3 && g.IntN(2) == 0:
		n.Type, n.AdditionalProperties, n.MaxProperties = schema.Object, g.grow(depth-1), g.bound()
		rules = []string{"'a' in self", "self.all(k, self[k] == self[k])"}
	default:
		n.Type, n.EmbeddedResource = schema.Object, g.IntN(30) == 0
		for _, name := range []string{"a", "b", "kind"}[:1+g.IntN(3)] {
			n.Properties = append(n.Properties, schema.Property{Name: name, Schema: g.grow(depth - 1)})
			if g.IntN(2) == 0 {
				n.Required = append(n.Required, name)
			}
		}
		rules = []string{"has(self.a)", "has(self.a)", "self.?b.hasValue()", "self.a == 'x'", "has(self.a.b)", "self.a.all(x, self.a.exists(y, x == y))"}
	}
	if g.IntN(4) == 0 {
		n.Rules = []schema.Rule{{Rule: oneOf(g, append(rules, "self == oldSelf")...)}}
	}
	if g.rare() {
		n.Default = new(g.value(n))
	}
	g.made = append(g.made, n)
	return n
}

// value returns one of a schema's type, which its rules may refuse.
func (g *grower) value(n *schema.Node) jsonval.Value {
	if n.Type == schema.String {
		return jsonval.Str(oneOf(g, "x", "x", "y"))
	}
	if n.Items != nil {
		return jsonval.Value{Kind: jsonval.Array, Items: []jsonval.Value{g.value(n.Items), g.value(n.Items)}[:g.IntN(3)]}
	}
	var members []jsonval.Member
	for step, child := range n.Children() {
		if n.Requires(step.Name) || g.IntN(2) == 0 {
			members = append(members, jsonval.Member{Key: cmp.Or(step.Name, "a"), Value: g.value(child)})
		}
	}
	return jsonval.Obj(members...)
}

func TestTheShortWayHidesNoRefusal(t *testing.T) {
	const runs = 800
	var refusals, withRules, vouched int
	for seed := range uint64(runs) {
		g := &grower{Rand: rand.New(rand.NewPCG(seed, 0))}
		root := object("spec", g.grow(3+int(seed%2)))
		switch refused, isDoubted := verdicts(root); {
		case refused && !isDoubted:
			t.Fatalf("seed %d: the server rejects %s", seed, root.JSON())
		case refused:
			refusals++
		case schema.NewDigests(schema.IgnoreDocs).Of(root).Rules > 0:
			withRules++
			if !isDoubted {
				vouched++
			}
		}
	}
	if refusals < runs/10 || withRules < runs/10 || vouched < withRules*9/10 {
		t.Errorf("of %d schemas, %d are rejected and %d have rules that pass, %d of them the short way", runs, refusals, withRules, vouched)
	}
}

func TestTheShortWayKnowsEachConditionOnARule(t *testing.T) {
	text := node(schema.Keywords{Type: schema.String, MaxLength: new(int64(10))})
	with := func(r schema.Rule) *schema.Node {
		n := object("a", text)
		n.Rules = []schema.Rule{r}
		return n
	}
	ruled := with(schema.Rule{Rule: "has(self.a)"})
	name := node(schema.Keywords{Type: schema.String, Rules: []schema.Rule{{Rule: "self != ''"}}})
	item := func(b string) jsonval.Value {
		return jsonval.Obj(jsonval.Member{Key: "a", Value: jsonval.Str("x")}, jsonval.Member{Key: "b", Value: jsonval.Str(b)})
	}
	twins := node(schema.Keywords{Type: schema.Array, ListType: "map", ListMapKeys: []string{"a"}, MaxItems: new(int64(2)),
		Default: &jsonval.Value{Kind: jsonval.Array, Items: []jsonval.Value{item("1"), item("2")}}})
	twins.Items = node(schema.Keywords{Type: schema.Object, Required: []string{"a"}, Rules: []schema.Rule{{Rule: "self == oldSelf"}}},
		schema.Property{Name: "a", Schema: text}, schema.Property{Name: "b", Schema: text})
	inJunctor := object("a", text)
	inJunctor.AllOf = []*schema.Node{node(schema.Keywords{Rules: ruled.Rules})}
	belowUntyped := object("a", node(schema.Keywords{PreserveUnknownFields: true}, schema.Property{Name: "b", Schema: name}))
	belowUntyped.Rules = []schema.Rule{{Rule: "true"}}
	neverOld := with(schema.Rule{Rule: "oldSelf.hasValue()", OptionalOldSelf: new(true)})
	neverOld.Default = new(jsonval.Obj())
	onMetadata := object("name", text)
	onMetadata.Rules = []schema.Rule{{Rule: "true"}}

	good := with(schema.Rule{Rule: "has(\nself.a)", Message: "m\n", MessageExpression: "self.a", FieldPath: ".a", Reason: "FieldValueForbidden"})
	if refused, isDoubted := verdicts(object("spec", good)); refused || isDoubted {
		t.Errorf("a sound rule: rejected is %v, and doubted %v", refused, isDoubted)
	}
	for about, root := range map[string]*schema.Node{
		"blank rule":                 object("spec", with(schema.Rule{Rule: " "})),
		"no boolean":                 object("spec", with(schema.Rule{Rule: "self.a"})),
		"bad pattern":                object("spec", with(schema.Rule{Rule: "self.a.matches('(')"})),
		"blank message":              object("spec", with(schema.Rule{Rule: "true", Message: " "})),
		"message of two lines":       object("spec", with(schema.Rule{Rule: "true", Message: "a\rb"})),
		"two lines without message":  object("spec", with(schema.Rule{Rule: "true ||\ntrue"})),
		"blank messageExpression":    object("spec", with(schema.Rule{Rule: "true", MessageExpression: " "})),
		"messageExpression, no text": object("spec", with(schema.Rule{Rule: "true", MessageExpression: "1"})),
		"dear messageExpression":     object("spec", with(schema.Rule{Rule: "true", MessageExpression: "'a' + string(size(self.a))"})),
		"unknown reason":             object("spec", with(schema.Rule{Rule: "true", Reason: "Because"})),
		"blank fieldPath":            object("spec", with(schema.Rule{Rule: "true", FieldPath: " "})),
		"unknown fieldPath":          object("spec", with(schema.Rule{Rule: "true", FieldPath: ".b"})),
		"idle optionalOldSelf":       object("spec", with(schema.Rule{Rule: "true", OptionalOldSelf: new(false)})),
		"default without old value":  object("spec", neverOld),
		"default with one key twice": object("spec", twins),
		"in a junctor":               object("spec", inJunctor),
		"below no type":              object("spec", belowUntyped),
		"on metadata":                object("metadata", onMetadata),
	} {
		if refused, isDoubted := verdicts(root); !refused || !isDoubted {
			t.Errorf("%s: rejected is %v, and doubted %v", about, refused, isDoubted)
		}
	}
}

func TestEachUseOfARuleAddsToTheTotal(t *testing.T) {
	list := node(schema.Keywords{Type: schema.Array, MaxItems: new(int64(1_000_000))})
	list.Items = node(schema.Keywords{Type: schema.Integer, Rules: []schema.Rule{{Rule: "self > 0 && self < 9 && self != 5 && self != 6"}}})
	spec, seen := node(schema.Keywords{Type: schema.Object}), map[bool]bool{}
	for i := range 40 {
		spec = spec.With(fmt.Sprint("f", i), list)
		refused, isDoubted := verdicts(object("spec", spec))
		seen[refused] = true
		if refused != isDoubted {
			t.Errorf("%d uses: rejected is %v, and doubted %v", i+1, refused, isDoubted)
		}
	}
	if len(seen) != 2 {
		t.Errorf("the limit is not crossed: %v", seen)
	}
}
