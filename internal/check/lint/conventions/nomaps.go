package conventions

import (
	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/golang/model"
)

type noMapsOptions struct {
	Policy string `json:"policy" enum:"Enforce,AllowStringToStringMaps,Ignore" help:"Which maps pass: none, those of strings, or those of strings, numbers and bools."`
}

func noMaps() *rule.Rule {
	return &rule.Rule{
		Name: "nomaps", Default: true,
		Summary: "No field is a map, other than from strings to strings.",
		Reason:  "In YAML the keys of a map look like fields, so readers cannot tell the API's words from the user's.",
		Check: rule.With(noMapsOptions{"AllowStringToStringMaps"}, func(p *rule.Pass, o *noMapsOptions) {
			reportParts(p, o.refuses, "use a list of structs that have a name, with +listType=map")
		}),
	}
}

func (o *noMapsOptions) refuses(t *model.Type) bool {
	if t.Kind != model.Map {
		return false
	}
	isPlain := func(t *model.Type) bool { return t.Deref().Codec().Any() == nil }
	isString := func(t *model.Type) bool { return isPlain(t) && t.Deref().BasicName() == "string" }
	switch o.Policy {
	case "AllowStringToStringMaps":
		return !isString(t.Key) || !isString(t.Elem)
	case "Ignore":
		return !isPlain(t.Elem) || t.Elem.Deref().BasicName() == "" && !t.Elem.Deref().IsBytes()
	}
	return true
}
