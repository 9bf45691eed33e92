package reference

import (
	"cmp"
	"go/constant"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/gen/docs/prose"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// value describes a schema. Its Go type and field are nil if they are not known.
func (b *builder) value(n *schema.Node, t *model.Type, field *model.Field) *Value {
	key := valueKey{n, field}
	if v, ok := b.values[key]; ok {
		return v
	}
	levels, innerType := unwrap(n, t)
	inner := levels[len(levels)-1]
	description := n.Description
	if description == "" && field != nil {
		// A marker may drop descriptions to keep the CRD small.
		description = field.Doc
	}
	v := &Value{JSONType: jsonType(inner), Doc: b.text(description), description: description, levels: levels, Deprecated: isDeprecated(description)}
	for depth, level := range levels {
		for _, f := range facts(level, depth == 0 && field != nil && field.Quoted()) {
			if depth > 0 {
				f.Scope = each(v.Containers)
			}
			v.Facts = append(v.Facts, f)
		}
		v.Overridden = v.Overridden || slices.ContainsFunc(level.Origin.Marks, func(m schema.Mark) bool { return m.At.IsValid() })
		for _, part := range level.Conjuncts() {
			for _, r := range part.Rules {
				v.Rules = append(v.Rules, Rule{Expression: r.Rule, Message: strings.TrimSpace(r.Message), OnUpdate: r.OnlyOnUpdate(), Depth: depth})
			}
		}
		if level != inner && level.Items != nil {
			v.Containers = append(v.Containers, List)
		} else if level != inner {
			v.Containers = append(v.Containers, Map)
		}
	}
	if inner != n && inner.Description != description {
		v.ItemDoc = b.text(inner.Description)
	}
	if innerType != nil && innerType.Deref().Kind == model.Named && formOf(inner) == nil {
		v.Named = b.namedType(innerType.Deref())
	}
	v.Members = members(inner, innerType)
	b.values[key] = v
	return v
}

// text parses each description once.
func (b *builder) text(description string) prose.Text {
	if _, ok := b.texts[description]; !ok {
		b.texts[description] = prose.Parse(description)
	}
	return b.texts[description]
}

func (b *builder) namedType(t *model.Type) *Named {
	id := t.ID()
	if b.named[id] == nil {
		name := t.Decl.Name
		for _, arg := range t.Args {
			arg = arg.Deref()
			if arg.Kind == model.Named {
				name += arg.Decl.Name
			} else {
				name += exported(arg.String())
			}
		}
		b.named[id] = &Named{ID: id, Name: name, Package: t.Decl.Pkg.Path, Doc: b.text(t.Decl.Doc), URL: b.link(t)}
	}
	return b.named[id]
}

// isDeprecated looks for Go's notice, at the start of a line or a sentence.
func isDeprecated(description string) bool {
	for _, word := range []string{"Deprecated", "DEPRECATED"} {
		for rest := description; ; {
			before, after, found := strings.Cut(rest, word)
			if !found {
				break
			}
			before = strings.TrimRight(before, " *")
			starts := before == "" || strings.HasSuffix(before, "\n") || strings.HasSuffix(before, ".")
			rest = after
			if starts && (after == "" || strings.ContainsRune(":.,\n", rune(after[0])) || strings.HasPrefix(after, " -")) {
				return true
			}
		}
	}
	return false
}

// members returns the values of an enum, each with the comment of the constant that has it.
func members(n *schema.Node, t *model.Type) (list []Member) {
	enum := n.Enum
	var constants []*model.Const
	for seen := 0; len(enum) > 0 && t != nil && t.Deref().Kind == model.Named && seen < 8; seen++ {
		// A type that is declared as another may rely on that one's constants.
		t = t.Deref()
		constants, t = append(constants, t.Decl.Constants()...), t.RHS()
	}
	type value struct {
		isString bool
		text     string
	}
	docs := map[value]string{}
	for _, c := range slices.Backward(constants) {
		switch {
		case c.Doc == "" || c.Value().Kind() == constant.Unknown:
		case c.Value().Kind() == constant.String:
			docs[value{true, constant.StringVal(c.Value())}] = c.Doc
		default:
			docs[value{false, c.Value().ExactString()}] = c.Doc
		}
	}
	for _, v := range enum {
		m := Member{Value: literal(v), Gates: gatesOf(n, schema.GateNote{Value: v.Text})}
		// A number may be written as a string.
		if doc := cmp.Or(docs[value{v.Kind == jsonval.String, v.Text}], docs[value{false, v.Text}]); doc != "" {
			m.Doc, m.Deprecated = prose.Parse(doc), isDeprecated(doc)
		}
		list = append(list, m)
	}
	return list
}

// jsonType names the type of a value that is no list or map of others.
func jsonType(n *schema.Node) string {
	switch form := formOf(n); {
	case form != nil:
		return form.Name
	case n.IntOrString:
		return "integer or string"
	case n.Type == schema.Array:
		return "list"
	case n.Type == schema.Integer && (n.Format == "int32" || n.Format == "int64"):
		return n.Format
	}
	return cmp.Or(n.Type, "any")
}
