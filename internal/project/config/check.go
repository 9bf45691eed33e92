package config

// NoRelease is the value of Check.Against that leaves the comparison out.
const NoRelease = "none"

// BaselineName is the file of the findings that check accepts, unless Check.Baseline names another.
const BaselineName = "crdwright-baseline.json"

// Check holds the settings of crdwright check. Its paths are absolute.
type Check struct {
	Position
	CRDs      Strings `json:"crds" help:"The CRDs that you ship, if they are not the generated ones: files, directories or kustomizations, which are built."`
	Manifests Strings `json:"manifests" help:"Files, directories and kustomizations whose objects must be valid."`
	Against   Strings `json:"against" help:"The last release, as for diff --against, or none. By default it is the newest release tag that HEAD descends from."`
	OLM       bool    `json:"olm" help:"If true, a change that OLM v1 would block fails too."`
	Verify    bool    `json:"verify" help:"If true, check runs verify, which compiles and runs the code of the packages."`
	Imports   Strings `json:"imports" help:"For verify: packages whose init sets up what a conversion needs."`
	Baseline  string  `json:"baseline" help:"The file of the findings that are accepted. The default is crdwright-baseline.json, if that exists."`
}

func (c *Check) resolve(f *File) {
	c.CRDs, c.Manifests, c.Imports = f.paths(c.CRDs), f.paths(c.Manifests), f.sources(c.Imports)
	c.Baseline = f.paths([]string{c.Baseline})[0]
	c.Against = f.releases(c.Against)
}

// releases is paths for a key that also takes NoRelease.
func (f *File) releases(names []string) []string {
	if len(names) == 1 && names[0] == NoRelease {
		return names
	}
	return f.paths(names)
}
