package lint

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api/fromgo"
	"github.com/crdwright/crdwright/internal/check/lint/conventions"
	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/project"
	"github.com/crdwright/crdwright/internal/project/config"
)

const (
	nameConfig = "config"
	allRules   = "*"
)

// Settings are the linter's configuration, from whichever file it came.
type Settings struct {
	config.Lint
	// File is crdwright.yaml, whose other sections shape the schemas.
	File *config.File
	// BuildTags are added to those of the command line.
	BuildTags []string
	// UnsafeFixes makes the golangci-lint plugin offer every fix.
	UnsafeFixes bool

	// path is the file that they came from, and base the folder to which the paths of exclusions are relative.
	path, base string
	// Files are dropped if they match one of skip, or none of keep.
	skip, keep []config.Text
	// foreign is set for a golangci file, where a key that nothing reads is no error.
	// inherited is set if that was written for kube-api-linter, and so governs only the rules of that linter and those that it names.
	foreign, inherited bool
	// shared holds the positions of the exclusions that do not name this linter, and may serve others.
	shared []diag.Range
}

// ReadSettings reads the named file, of either format. If path is "", it takes the lint section of
// the crdwright.yaml that holds in a folder, or else the nearest golangci file that has settings for us.
func ReadSettings(dir, path string, diags *diag.List) *Settings {
	if path != "" {
		doc, ok := config.ReadDocument(path, diags)
		if !ok {
			return FromFile(&config.File{})
		} else if isGolangci(path, doc) {
			return fromGolangci(doc, dir, config.Load(config.Find(dir), diags), diags)
		}
		return FromFile(config.Load(path, diags))
	}
	return SettingsOf(config.Load(config.Find(dir), diags), dir, diags)
}

// SettingsOf returns the lint section of a crdwright.yaml, or else the settings for us in the golangci file that is nearest to a folder.
func SettingsOf(file *config.File, dir string, diags *diag.List) *Settings {
	if file.Lint == nil {
		if doc, ok := findGolangci(dir, diags); ok {
			return fromGolangci(doc, dir, file, diags)
		}
	}
	return FromFile(file)
}

// FromFile returns the settings of a crdwright.yaml.
func FromFile(file *config.File) *Settings {
	return &Settings{Lint: *cmp.Or(file.Lint, &config.Lint{}), File: file, path: file.At.Path(), base: filepath.Dir(file.At.Path())}
}

// AreGiven reports whether the project has settings of its own.
func (s *Settings) AreGiven() bool { return s.foreign || s.File.Lint != nil }

// A Linter is a choice of rules, with their options and exclusions.
type Linter struct {
	Rules []*rule.Rule

	settings *Settings
	// bugRuns are those of all rules for bugs, enabled or not.
	runs, bugRuns []run
	exclusions
}

// A Selection is the command line's choice of rules.
type Selection struct {
	// Only names the rules to run, whatever the settings say.
	Only []string
	// Preset replaces that of the settings, and the rules that they enable.
	Preset string
}

// New checks the settings, and returns the linter that they and a selection describe.
func New(s *Settings, selection Selection, diags *diag.List) *Linter {
	all, preset := Rules(), presetNamed(cmp.Or(selection.Preset, s.Preset))
	l := &Linter{settings: s, Rules: s.choose(all, preset, selection, diags), exclusions: s.compile(Names(all), diags)}
	// The section on markers is checked whichever rules run.
	fromgo.CheckOverrides(s.File.Markers, diags)
	options := s.optionsByRule(Names(all), diags)
	for _, r := range all {
		node, given := options[r.Name]
		// The options of a rule that is off are checked too, unless another tool owns the file.
		on := slices.Contains(l.Rules, r)
		checked := on || given && !s.foreign
		if !checked && !r.Bug {
			continue
		}
		var problems diag.List
		run := r.Configure(&problems, preset.optionsOf(r), node)
		if on {
			l.runs = append(l.runs, run)
		}
		if r.Bug {
			l.bugRuns = append(l.bugRuns, run)
		}
		for _, d := range problems.Sorted() {
			d.Range = cmp.Or(d.Range, node.At())
			if checked {
				diags.Add(d)
			}
		}
	}
	return l
}

// Without returns the linter less some rules.
func (l *Linter) Without(names ...string) *Linter {
	less := *l
	less.Rules, less.runs = nil, nil
	for i, r := range l.Rules {
		if !slices.Contains(names, r.Name) {
			less.Rules, less.runs = append(less.Rules, r), append(less.runs, l.runs[i])
		}
	}
	return &less
}

// ConfigPath returns the file that chooses the rules, or "", and whether that is a golangci file.
func (l *Linter) ConfigPath() (path string, golangci bool) {
	return l.settings.path, l.settings.foreign
}

func (s *Settings) choose(all []*rule.Rule, preset preset, selection Selection, diags *diag.List) []*rule.Rule {
	known := append(Names(all), allRules)
	named := func(list []config.Text) (names []string) {
		for _, name := range list {
			names = append(names, name.Value)
			if !slices.Contains(known, name.Value) {
				diags.Add(UnknownRule(name, known))
			}
		}
		return names
	}
	enable, disable := named(s.Enable), named(s.Disable)
	for _, name := range s.Disable {
		if slices.Contains(enable, name.Value) {
			diags.Add(diag.Errorf(name.At, nameConfig, "%s is both enabled and disabled", name.Value).WithHint("remove it from one list"))
		}
	}
	if selection.Preset != "" {
		enable, disable = nil, slices.DeleteFunc(disable, func(name string) bool { return name == allRules })
	}
	if len(selection.Only) > 0 {
		enable, disable = selection.Only, []string{allRules}
		for _, name := range selection.Only {
			named([]config.Text{{Value: name}})
		}
	}
	additions := Names(conventions.Additions())
	return slices.DeleteFunc(slices.Clone(all), func(r *rule.Rule) bool {
		switch {
		case slices.Contains(enable, r.Name), slices.Contains(disable, r.Name):
			return !slices.Contains(enable, r.Name)
		case s.inherited && len(selection.Only) == 0 && r.Bug:
			return false
		case s.inherited && slices.Contains(additions, r.Name):
			return true
		case slices.Contains(enable, allRules), slices.Contains(disable, allRules):
			return !slices.Contains(enable, allRules)
		}
		return !preset.has(r)
	})
}

// UnknownRule returns the error for a name that is not among the known ones.
func UnknownRule(name config.Text, known []string) diag.Diagnostic {
	return diag.Errorf(name.At, nameConfig, "no rule is named %q", name.Value).WithHint(`"crdwright explain" lists the rules`).OrNearest(name.Value, known)
}

func (s *Settings) optionsByRule(known []string, diags *diag.List) map[string]config.Node {
	var byKey map[string]config.Node
	s.Options.Decode(&byKey, diags)
	options := map[string]config.Node{}
	for _, e := range s.Options.Entries() {
		name := strings.ToLower(e.Key.Text())
		options[name] = byKey[e.Key.Text()]
		if !slices.Contains(known, name) {
			d := UnknownRule(config.Text{Value: e.Key.Text(), At: e.Key.At()}, known)
			if s.foreign {
				d.Severity = diag.Warning
			}
			diags.Add(d)
		}
	}
	return options
}

// Options returns those of a project with what the linter's settings add. The given ones win.
func (l *Linter) Options(o project.Options) project.Options {
	o.Config, o.MoreTags, o.CRD = l.settings.File, l.settings.BuildTags, l.settings.File.LintCRD.With(o.CRD)
	return o
}
