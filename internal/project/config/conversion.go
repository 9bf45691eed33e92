package config

import "slices"

// A Conversion says how some kinds are converted between their versions. It has the arguments of the marker crdwright:conversion.
type Conversion struct {
	Position
	Kinds          []Text   `json:"kinds" help:"The kinds that it is for. By default, each that has more than one version."`
	Group          string   `json:"group" help:"Only the kinds of this API group."`
	Service        string   `json:"service" help:"The name of the Service in front of the conversion webhook."`
	Namespace      string   `json:"namespace" help:"The namespace of that Service."`
	Path           string   `json:"path" help:"The path of the webhook. The default is controller-runtime's, /convert."`
	Port           int64    `json:"port" help:"The port of the Service. The server's default is 443."`
	ReviewVersions []string `json:"reviewVersions" help:"The versions of ConversionReview that the webhook reads. The default is v1."`
	Patched        bool     `json:"patched" help:"If true, spec.conversion is patched in later, so none is written."`
}

// Conversions are the entries of the conversion section.
type Conversions []Conversion

// For returns the last entry that is for a kind with a number of versions, or nil.
func (entries Conversions) For(group, kind string, versions int) *Conversion {
	for i, c := range slices.Backward(entries) {
		isNamed := slices.ContainsFunc(c.Kinds, func(t Text) bool { return t.Value == kind })
		if (c.Group == "" || c.Group == group) && (isNamed || len(c.Kinds) == 0 && versions > 1) {
			return &entries[i]
		}
	}
	return nil
}
