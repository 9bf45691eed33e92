package config

// ControllerGen is the value of File.Generator in a project that adopts only the linter.
const ControllerGen = "controller-gen"

// Lint is the section of the linter.
type Lint struct {
	Position
	Preset    string        `json:"preset" enum:"bugs,crd,default" help:"The rules to start from: those for what will fail or lose data (bugs), those and the conventions that suit CRDs (crd), or the default ones."`
	Enable    []Text        `json:"enable" help:"Rules to run beside those of the preset; \"*\" is all."`
	Disable   []Text        `json:"disable" help:"Rules not to run; \"*\" is all that enable does not name."`
	Options   Node          `json:"options" help:"The options of each rule, under its name. \"crdwright explain RULE\" lists them."`
	Exclude   []LintExclude `json:"exclude" help:"Findings to drop. An entry drops those that meet all its conditions."`
	Generated string        `json:"generated" enum:"strict,lax,disable" help:"Which files count as generated, and so are not held to the conventions: those with Go's standard header (strict, the default), also those whose header says so in other words (lax), or none (disable)."`
}

// A LintExclude drops findings. Its paths are relative to the configuration, with slashes.
type LintExclude struct {
	Position
	Rules      []Text `json:"rules" help:"The rules whose findings are dropped."`
	Path       Text   `json:"path" help:"A regular expression that matches the file's path."`
	PathExcept Text   `json:"pathExcept" help:"A regular expression that does not match the file's path."`
	Text       Text   `json:"text" help:"A regular expression that matches the message. Messages may change between releases."`
	Source     Text   `json:"source" help:"A regular expression that matches the line of source."`
}
