package config

// A MarkerOverride changes the markers of a type or field for every schema that is built from it.
type MarkerOverride struct {
	Position
	Type     Text   `json:"type" help:"A Go type, as import/path.Name."`
	Field    Text   `json:"field" help:"A field that the type declares, by its JSON or Go name."`
	Kind     Text   `json:"kind" help:"Limits the entry to the schema of this kind."`
	Group    Text   `json:"group" help:"The API group of the kind, if two groups have one of its name."`
	Version  Text   `json:"version" help:"Limits the entry to one version of the kind."`
	Path     Text   `json:"path" help:"A field of the kind, as in spec.template.spec. With a type, the entry holds for that type at and below this field."`
	Add      []Text `json:"add" help:"Markers, as in source. Each replaces those that set the same thing."`
	Remove   []Text `json:"remove" help:"Markers to take away: a name for all of its values, or a whole marker."`
	Optional bool   `json:"optional" help:"If true, it is no error that the entry matches nothing."`
}
