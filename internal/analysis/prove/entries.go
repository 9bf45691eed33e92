package prove

import (
	"github.com/crdwright/crdwright/internal/analysis/prove/logic"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/kube/celrule"
)

// entriesFunction makes of a list or a map a list of objects, each with the fields key and value. The key of an item is its index.
const entriesFunction = "#entries"

// twoVariableMacro translates a macro such as m.all(k, v, test) as one with a single variable.
func (p *problem) twoVariableMacro(e *celrule.Expr, s scope) (result, bool) {
	if len(e.Args) != 4 {
		return nil, false
	}
	container, key, value, test := e.Args[0], e.Args[1], e.Args[2], e.Args[3]
	over := func(container, variable, test *celrule.Expr) (result, bool) {
		return p.macro(&celrule.Expr{Kind: celrule.Call, Text: e.Text, Args: []*celrule.Expr{container, variable, test}}, s)
	}
	switch r := p.eval(container, s); {
	case len(r) == 1 && r[0].hasType(schema.Array) && !test.Uses(key.Text):
		return over(container, value, test)
	case len(r) == 1 && r[0].hasType(schema.Object) && !test.Uses(value.Text):
		return over(container, key, test)
	}
	entry := &celrule.Expr{Kind: celrule.Ident, Text: "#" + key.Text + "," + value.Text}
	test = substitute(test, key.Text, &celrule.Expr{Kind: celrule.Select, Text: "key", Args: []*celrule.Expr{entry}})
	test = substitute(test, value.Text, &celrule.Expr{Kind: celrule.Select, Text: "value", Args: []*celrule.Expr{entry}})
	return over(&celrule.Expr{Kind: celrule.Call, Text: entriesFunction, Args: []*celrule.Expr{container}}, entry, test)
}

// entries translates entriesFunction.
func (p *problem) entries(container result) (r result, ok bool) {
	for _, o := range container {
		if !o.hasType(schema.Array) && !o.hasType(schema.Object) || o.at.old.Element() == nil || o.at.old.Element().Nullable {
			return nil, false
		}
		r = append(r, celResult{o.when, term{at: p.entriesOf(o.at)}})
	}
	return r, true
}

func (p *problem) entriesOf(l *location) *location {
	if l.entries != nil {
		return l.entries
	}
	key, step, kind := schema.Keywords{Type: schema.String}, schema.Step{Kind: schema.ValuesStep}, jsonval.Object
	if l.old.Type == schema.Array {
		key, step, kind = schema.Keywords{Type: schema.Integer, Minimum: new(0.0)}, schema.Step{Kind: schema.ItemsStep}, jsonval.Array
	}
	listOf := func(value *schema.Node) *schema.Node {
		if value == nil {
			return nil
		}
		entry := &schema.Node{Keywords: schema.Keywords{Type: schema.Object, Required: []string{"key", "value"}}}
		entry = entry.With("key", &schema.Node{Keywords: key}).With("value", value)
		return &schema.Node{Keywords: schema.Keywords{Type: schema.Array}, Items: entry}
	}
	l.entries = p.newLocation("the entries of "+l.key, listOf(l.old.Child(step)), listOf(l.new.Child(step)), logic.And(l.present, l.is(kind)))
	l.entries.countVar = p.count(l)
	return l.entries
}

// addEntries puts what a search has chosen for the entries of a list or a map into its partial value.
func (l *location) addEntries(partial *PartialValue, s *logic.Solver) {
	for _, entry := range l.entries.partialValue(s).Elements {
		key, value := entry.Fields["key"], entry.Fields["value"]
		if value == nil {
			value = &PartialValue{Size: -1}
		}
		if key != nil && key.Scalar != nil && key.Scalar.Kind == jsonval.String {
			partial.Fields[key.Scalar.Text] = value
		} else {
			partial.Elements = append(partial.Elements, value)
		}
	}
}
