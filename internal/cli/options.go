package cli

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/gen/schemapatch"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/output/plan"
)

// The categories of options, in the order in which help shows them.
const (
	catGenerators = "generators"
	catGeneric    = "generic"
	catOutput     = "output rules (optionally as output:<generator>:...)"
)

var pathsOption = &marker.Def{
	Name: "paths", Scope: marker.OnPackage, Value: &marker.Arg{Type: marker.StringsArg}, Repeats: true, Category: catGeneric,
	Help: `The packages to read: directories, Go files or import paths, with "..." for all below. By default, the working directory.`,
}

// optionRegistry returns the options of a command line, which have the grammar of markers.
func optionRegistry() *marker.Registry {
	var defs []*marker.Def
	add := func(d marker.Def, prefix, category string) {
		d.Name, d.Scope, d.Category = prefix+d.Name, marker.OnPackage, category
		defs = append(defs, &d)
	}
	for _, g := range plan.Generators {
		add(*g.Option, "", catGenerators)
	}
	defs = append(defs, pathsOption)
	for _, rule := range plan.OutputRules {
		add(rule, "output:", catOutput)
		for _, g := range plan.Generators {
			if plan.Takes(g.Option.Name, rule.Name) {
				add(rule, "output:"+g.Option.Name+":", "")
			}
		}
	}
	return marker.NewRegistry(defs...)
}

func parseOptions(args []string, commands []*cobra.Command) (jobs []plan.Job, paths []string, problems []diag.Diagnostic) {
	registry := optionRegistry()
	// rules holds the output rule of each generator's name, and under "" that for all others.
	rules := map[string]*marker.Marker{}
	for _, arg := range args {
		if arg == "" {
			continue
		}
		m := registry.Parse(strings.TrimPrefix(arg, "+"), diag.Range{})
		words := strings.Split(m.Name, ":")
		switch {
		case m.Def == nil:
			problems = append(problems, unknownOption(m, registry, commands))
		case m.Err != nil:
			problems = append(problems, usageError("%s: %v", arg, m.Err).WithHint("its form is %s", m.Def.Syntax()))
		case m.Def == pathsOption:
			paths = append(paths, splitPaths(m.Value.Strings())...)
		case m.Def.Category == catGenerators:
			g, _ := plan.Generator(m.Name)
			jobs = append(jobs, plan.Job{Generator: g, Arguments: m})
		case (plan.RuleOf(m).Name == plan.RuleFile || plan.MakesTemplates(plan.RuleOf(m).Name)) && m.Value.Text == "":
			problems = append(problems, usageError("%s names no path", arg).WithHint("its form is %s", m.Def.Syntax()))
		case plan.RuleOf(m).Name == plan.RuleFile && os.IsPathSeparator(m.Value.Text[len(m.Value.Text)-1]):
			problems = append(problems, usageError("%s names a directory", arg).WithHint("add the name of the file, as in %scrds.yaml", arg))
		case len(words) == 3:
			rules[words[1]] = m
		default:
			rules[""] = m
		}
	}
	for _, g := range plan.Generators {
		if name := g.Option.Name; rules[name] != nil && len(problems) == 0 && !slices.ContainsFunc(jobs, func(j plan.Job) bool { return j.Option == g.Option }) {
			problems = append(problems, usageError("%s is a rule for %s, which is not run", rules[name].Name, name).WithHint("add %s, or remove the rule", name))
		}
	}
	for i, j := range jobs {
		switch name, rule := j.Option.Name, cmp.Or(rules[j.Option.Name], rules[""]); {
		case rule == nil:
		case plan.Takes(name, plan.RuleOf(rule).Name):
			jobs[i].To = plan.RuleOf(rule)
		case j.Option == schemapatch.Generator.Option:
			// Under a rule for all generators, Go code stays beside its package. Patched files have no such place.
			problems = append(problems, usageError("%s cannot take %s", name, rule.Name).WithHint("add output:%s:dir=DIR", name))
		}
	}
	return jobs, paths, problems
}

// splitPaths opens a list that reached us still in its quotes, as it does from go generate.
func splitPaths(values []string) []string {
	var paths []string
	for _, v := range values {
		separator := ";"
		if strings.HasPrefix(v, "{") && strings.HasSuffix(v, "}") {
			v, separator = v[1:len(v)-1], ","
		}
		for path := range strings.SplitSeq(v, separator) {
			path = strings.TrimSpace(path)
			if path != "" {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

func unknownOption(m *marker.Marker, registry *marker.Registry, commands []*cobra.Command) diag.Diagnostic {
	d := usageError("%q is no command, generator or option", m.Text)
	if words := strings.Split(m.Name, ":"); len(words) == 3 && registry.Lookup(words[1]) != nil && !plan.Takes(words[1], words[2]) {
		return d.WithHint("the rule %s is only for %s", words[2], strings.Join(gen.ManifestGenerators, ", "))
	}
	var names []string
	for _, def := range registry.Defs() {
		names = append(names, def.Name)
	}
	for _, c := range commands {
		names = append(names, c.Name())
	}
	if strings.HasPrefix(m.Text, ".") || filepath.IsAbs(m.Text) {
		return d.WithHint("did you mean paths=%s?", m.Text)
	}
	for name := m.Name; name != ""; name = name[:max(strings.LastIndexByte(name, ':'), 0)] {
		if near, _ := diag.Nearest(name, names, 2); near != "" {
			if def := registry.Lookup(near); def != nil && def.Category != catGenerators {
				near = def.Syntax()
			}
			return d.WithHint("did you mean %s?", near)
		}
	}
	return d
}
