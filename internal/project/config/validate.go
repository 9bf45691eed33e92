package config

// Validate holds the settings of crdwright validate. The flags of the same names add to each.
type Validate struct {
	CRDs      []string          `json:"crds" help:"Sources of CRDs or of JSON Schemas, as for --crds. Paths are relative to this file."`
	Skip      []Text            `json:"skip" help:"Kinds that are not checked, each as Kind, Kind.group or group/version/Kind."`
	Exclude   []Text            `json:"exclude" help:"Globs of files, directories and remote bases that are not checked. One with a slash starts at this file's directory."`
	Ignore    []Text            `json:"ignore" help:"Fields whose findings are dropped, each as PATH or KIND:PATH, such as HelmRelease:spec.values."`
	As        []Text            `json:"as" help:"The Go types of fields, where a CRD does not show them, each as PATH=TYPE, such as spec.interval=duration."`
	Variables map[string]string `json:"variables" help:"The values of Flux's variables, by name. --var overrides them."`

	Charts       map[string]Text `json:"charts" help:"The directories that hold copies of remote Helm charts, by the name of the chart. --chart overrides them."`
	Repositories map[string]Text `json:"repositories" help:"The directories that hold Flux's sources, by the name of the source. --repository overrides them."`
}
