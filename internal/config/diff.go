package config

// Diff holds the settings of crdwright diff.
type Diff struct {
	AlphaMayBreak     bool `json:"alphaMayBreak" help:"If true, a change that breaks only alpha versions is a warning."`
	ConversionWebhook bool `json:"conversionWebhook" help:"If true, every kind has a conversion webhook that is patched into its CRD later, as by kustomize."`
}
