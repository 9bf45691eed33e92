package roundtrip

import (
	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/golang/model"
)

var unstructuredConverter = &rule.Rule{
	Name: "unstructuredconverter", Default: true, Bug: true, Check: rule.Plain(checkConverter),
	Summary: "apimachinery's unstructured converter treats each field as encoding/json does.",
	Reason: "`runtime.DefaultUnstructuredConverter` has rules of its own. It knows no `,string` option, text marshalers, arrays or map keys " +
		"but strings, and calls no unmarshaler of a number or a string. Dynamic clients, fake clients and patch helpers then fail on " +
		"objects that the CRD admits, or write ones that it rejects.",
}

func checkConverter(p *rule.Pass) {
	c := converter{clean: map[string]bool{}}
	for _, f := range p.Fields {
		if f.Owner.IsStruct && hasJSONCodec(f.Owner.Named()) {
			continue
		}
		if why, hint := c.field(f); why != "" {
			p.Report(rule.Finding(f.At, "the unstructured converter cannot convert %s as encoding/json does: %s", f, why).WithHint("%s", hint))
		}
	}
}

func hasJSONCodec(t *model.Type) bool {
	codec := t.Codec()
	return codec.MarshalJSON != nil && codec.UnmarshalJSON != nil
}

// A converter finds what runtime.DefaultUnstructuredConverter gets wrong.
type converter struct {
	// clean holds the named types that are being searched, or in which nothing was found.
	clean map[string]bool
}

func (c converter) field(f *model.Field) (why, hint string) {
	switch {
	case f.JSON.Skip:
		return "", ""
	case f.Role() == model.Ignored:
		return "it panics on the unexported " + f.Name, `tag that field json:"-"`
	case f.Quoted():
		return `it ignores the option ",string"`, "remove the option, or use a string"
	}
	return c.value(f.Type())
}

func (c converter) value(t *model.Type) (why, hint string) {
	t = t.Deref()
	codec, u := t.Codec(), t.Underlying()
	switch {
	case t.Kind == model.Named && t.Decl.ID() == knowntype.JSONNumber:
		return "it takes a json.Number for a string", "use an integer, or resource.Quantity"
	case u.Kind == model.Basic && codec.Decoder() != nil:
		return "it does not call the " + codec.Decoder().Name + " of " + t.String(), "wrap the value in a struct that has MarshalJSON and UnmarshalJSON"
	case codec.MarshalText != nil && codec.MarshalJSON == nil, codec.UnmarshalText != nil && codec.UnmarshalJSON == nil:
		return "it does not call the text marshalers of " + t.String(), "use a string, or a struct that has MarshalJSON and UnmarshalJSON"
	case hasJSONCodec(t):
		return "", ""
	case u.Kind == model.Array:
		return "it knows no arrays", "use a slice, with MinItems and MaxItems"
	case u.Kind == model.Map && u.Key.BasicName() != "string":
		return "it takes only strings as the keys of a map", "use string keys"
	case t.Kind == model.Named && c.clean[t.ID()]:
		return "", ""
	}
	if t.Kind == model.Named {
		c.clean[t.ID()] = true
		defer func() { c.clean[t.ID()] = why == "" }()
	}
	if u.Elem != nil {
		return c.value(u.Elem)
	}
	for _, f := range u.Fields {
		// The fields of the linted packages have findings of their own.
		if f.Owner.Pkg.Root {
			break
		}
		why, _ = c.field(f)
		if why != "" {
			return "in the imported " + f.String() + ", " + why, "use a type of your own"
		}
	}
	return "", ""
}
