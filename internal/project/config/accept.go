package config

// An Accept entry waives the findings of one name that meet all its conditions.
type Accept struct {
	Position
	Name     Text   `json:"name" required:"true" help:"The name of the warning, rule or change, as in crdsize."`
	Reason   Text   `json:"reason" required:"true" help:"Why it is accepted."`
	File     string `json:"file" help:"Only in this file or below this directory, relative to the configuration."`
	Type     string `json:"type" help:"Only in the Go type of this name."`
	Field    string `json:"field" help:"Only at the Go field of this name."`
	Group    string `json:"group" help:"Only in the kinds of this API group."`
	Kind     string `json:"kind" help:"Only in this kind."`
	Version  string `json:"version" help:"Only in this version of a kind."`
	Path     string `json:"path" help:"Only at or below this path of JSON names, as in spec.ports.name."`
	Optional bool   `json:"optional" help:"If true, a run in which the entry matches nothing does not report it."`
}
