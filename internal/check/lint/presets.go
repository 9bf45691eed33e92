package lint

import (
	"slices"

	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/project/config"
)

// A preset is a set of rules, with defaults for their options.
type preset struct {
	has func(*rule.Rule) bool
	// options holds YAML, by rule.
	options map[string]string
}

// Presets returns the names of the presets.
func Presets() []string { return []string{"bugs", "crd", "default"} }

// forBuiltinAPIs are the default conventions that serve validation in Go and protobuf, which a CRD does not have.
var forBuiltinAPIs = []string{"nonpointerstructs", "optionalfields", "requiredfields"}

func presetNamed(name string) preset {
	switch name {
	case "bugs":
		return preset{has: func(r *rule.Rule) bool { return r.Bug }}
	case "crd":
		return preset{
			has: func(r *rule.Rule) bool {
				return r.Bug || r.Name == "statussubresource" || r.Default && !slices.Contains(forBuiltinAPIs, r.Name)
			},
			options: map[string]string{
				"conditions": "{useProtobuf: Ignore, usePatchStrategy: Ignore}",
				"defaults":   "{preferredDefaultMarker: 'kubebuilder:default'}",
			},
		}
	}
	return preset{has: func(r *rule.Rule) bool { return r.Default }}
}

func (p preset) optionsOf(r *rule.Rule) (options config.Node) {
	if text := p.options[r.Name]; text != "" {
		options, _ = config.ParseDocument(&diag.Source{Text: []byte(text)}, &diag.List{})
	}
	return options
}
