// Package plan runs generators, for a command line or for the entries of the configuration, and gives their files a path. It writes nothing.
package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/gen/applyconfig"
	"github.com/crdwright/crdwright/internal/gen/client"
	"github.com/crdwright/crdwright/internal/gen/conversion"
	"github.com/crdwright/crdwright/internal/gen/crd"
	"github.com/crdwright/crdwright/internal/gen/deepcopy"
	"github.com/crdwright/crdwright/internal/gen/defaulter"
	"github.com/crdwright/crdwright/internal/gen/definitions"
	"github.com/crdwright/crdwright/internal/gen/rbac"
	"github.com/crdwright/crdwright/internal/gen/register"
	"github.com/crdwright/crdwright/internal/gen/schemapatch"
	"github.com/crdwright/crdwright/internal/gen/webhook"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/project"
	"github.com/crdwright/crdwright/internal/project/config"
)

// Generators lists those that take controller-gen's command line.
var Generators = []gen.Generator{
	crd.Generator,
	rbac.Generator,
	schemapatch.Generator,
	webhook.Generator,
	deepcopy.Generator,
	applyconfig.Generator,
	client.Generator,
	register.Generator,
	defaulter.Generator,
	conversion.Generator,
	definitions.Generator,
}

// Generator returns the one of Generators that has a name.
func Generator(name string) (gen.Generator, bool) {
	if i := slices.IndexFunc(Generators, func(g gen.Generator) bool { return g.Option.Name == name }); i >= 0 {
		return Generators[i], true
	}
	return gen.Generator{}, false
}

// A Job is a generator with its arguments, its packages and the place of its files.
type Job struct {
	gen.Generator
	Arguments *marker.Marker
	Project   *project.Project
	To        Rule
	// Omit names the files that are not to be written.
	Omit []string
}

// A Rule says where files go. Its zero value is the default.
type Rule struct {
	// Name is that of one of OutputRules.
	Name string
	// Manifests is a folder, or under RuleFile a file. Code is the folder for Go code, or "" to keep that beside its package.
	Manifests, Code string
}

// The output rules that only gen.ManifestGenerators take.
const RuleFile, RuleHelm, RuleSubchart = "file", config.LayoutHelm, config.LayoutSubchart

// MakesTemplates reports whether an output rule, or the layout of the same name, writes Helm templates.
func MakesTemplates(rule string) bool { return rule == RuleHelm || rule == RuleSubchart }

// OutputRules are the forms of "output:RULE" and "output:GENERATOR:RULE".
var OutputRules = []marker.Def{
	{Name: "artifacts", Help: "Writes manifests to one directory, and Go code beside its package.", Args: []marker.Arg{
		{Name: "config", Help: "The directory for manifests. Without any rule it is config/<generator>."},
		{Name: "code", Optional: true, Help: "A directory for Go code, in place of its package's."},
	}},
	{Name: "dir", Value: &marker.Arg{}, Help: "Writes everything to one directory."},
	{Name: RuleFile, Value: &marker.Arg{}, Help: "Writes the manifests of crd, rbac and webhook to one file."},
	{Name: RuleHelm, Value: &marker.Arg{}, Help: "Writes the manifests of crd, rbac and webhook to one directory, as templates for a Helm chart."},
	{Name: RuleSubchart, Value: &marker.Arg{}, Help: "As helm, but keeps the text of CRDs in a subchart, which makes a release smaller."},
	{Name: "none", Help: "Writes nothing."},
	{Name: "stdout", Help: "Writes everything to standard output, one file after another."},
}

// Takes reports whether an output rule is for a generator.
func Takes(generator, rule string) bool {
	return rule != RuleFile && !MakesTemplates(rule) || slices.Contains(gen.ManifestGenerators, generator)
}

// RuleOf returns the rule that an option of the command line gives.
func RuleOf(option *marker.Marker) Rule {
	switch name := option.Name[strings.LastIndexByte(option.Name, ':')+1:]; name {
	case "artifacts":
		return Rule{name, option.Arg("config").Text, option.Arg("code").Text}
	case "dir":
		return Rule{name, option.Value.Text, cmp.Or(option.Value.Text, ".")}
	default:
		return Rule{Name: name, Manifests: option.Value.Text}
	}
}
