package config

// Diff holds the settings of crdwright diff.
type Diff struct {
	AlphaMayBreak bool `json:"alphaMayBreak" help:"If true, a change that breaks only alpha versions is a warning."`
}
