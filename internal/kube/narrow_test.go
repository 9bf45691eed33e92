package kube

import (
	"math/rand/v2"
	"testing"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// drawRuledSchema returns a schema with rules and with defaults that the server would take.
func drawRuledSchema(r *rand.Rand, depth int) *schema.Node {
	n := &schema.Node{}
	addRule := func(rule string) {
		if r.IntN(3) == 0 {
			n.Rules = append(n.Rules, schema.Rule{Rule: rule})
		}
	}
	switch kind := r.IntN(4); {
	case depth == 0 || kind == 0 && depth < 3:
		n.Type = schema.Integer
		addRule("self != 2")
		if r.IntN(3) == 0 {
			n.Default = new(jsonval.Int(1))
		}
	case kind == 1 && depth < 3:
		n.Type, n.Items = schema.Array, drawRuledSchema(r, depth-1)
		addRule("size(self) > 0")
	default:
		n.Type = schema.Object
		for _, name := range []string{"x", "y", "z"} {
			child := drawRuledSchema(r, depth-1)
			n.Properties = append(n.Properties, schema.Property{Name: name, Schema: child})
			if child.Type == schema.Integer {
				addRule("!has(self." + name + ") || self." + name + " != 1")
			}
			if r.IntN(6) == 0 {
				n.Required = append(n.Required, name)
			}
		}
		if n.Required == nil && depth < 3 && r.IntN(3) == 0 {
			n.Default = new(jsonval.Obj())
		}
	}
	return n
}

func drawSparseValue(r *rand.Rand, n *schema.Node) jsonval.Value {
	switch n.Type {
	case schema.Integer:
		return jsonval.Int(r.Int64N(5))
	case schema.Array:
		if r.IntN(3) == 0 {
			return jsonval.List()
		}
		return jsonval.List(drawSparseValue(r, n.Items))
	}
	v := jsonval.Obj()
	for _, p := range n.Properties {
		if n.Requires(p.Name) || r.IntN(3) == 0 {
			v.Set(p.Name, drawSparseValue(r, p.Schema))
		}
	}
	return v
}

func TestNarrowKeepsVerdicts(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	kind := &api.Kind{Group: "example.com", Names: api.Names{Kind: "W"}}
	compile := func(root *schema.Node) *Validator {
		v, err := NewValidator(kind, &api.Version{Name: "v1", Schema: root})
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
	verdicts := map[bool]int{}
	for range 60 {
		root := drawRuledSchema(r, 3)
		sample := drawSparseValue(r, root)
		narrowed, rules := Narrow(root, sample)
		whole, part := compile(root), compile(narrowed)
		for object, i := sample, 0; i < 20; object, i = drawSparseValue(r, root), i+1 {
			_, needed := Narrow(root, sample, object)
			object = jsonval.Obj(append([]jsonval.Member{
				{Key: "apiVersion", Value: jsonval.Str("example.com/v1")},
				{Key: "kind", Value: jsonval.Str("W")},
				{Key: "metadata", Value: jsonval.Obj(jsonval.Member{Key: "name", Value: jsonval.Str("w")})},
			}, object.Members...)...)
			got := part.Create(object)
			if i > 0 && (needed != rules || len(got.Unknown) > 0) {
				continue
			}
			admitted := len(whole.Create(object).Problems) == 0
			verdicts[admitted]++
			if admitted != (len(got.Problems)+len(got.Unknown) == 0) {
				t.Fatalf("the verdict on %s under %s is %t, but not under %s", object, root.JSON(), admitted, narrowed.JSON())
			}
		}
	}
	if verdicts[true] < 20 || verdicts[false] < 20 {
		t.Errorf("too few objects were compared: %v", verdicts)
	}
}
