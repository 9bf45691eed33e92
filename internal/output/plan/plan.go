// Package plan runs generators, and applies the output rules to their files. It writes nothing.
package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/golang/marker"
)

// A Plan is what the options of a command line ask for.
type Plan struct {
	Jobs []Job
	// Rules holds the output rule of each generator's name, and under "" that for all others.
	Rules map[string]*marker.Marker
}

// A Job is a generator with its arguments.
type Job struct {
	gen.Generator
	Arguments *marker.Marker
}

// The output rules that only gen.ManifestGenerators take.
const RuleFile, RuleHelm = "file", "helm"

// OutputRules are the forms of "output:RULE" and "output:GENERATOR:RULE".
var OutputRules = []marker.Def{
	{Name: "artifacts", Help: "Writes manifests to one folder, and Go code beside its package.", Args: []marker.Arg{
		{Name: "config", Help: "The folder for manifests. Without any rule it is config/<generator>."},
		{Name: "code", Optional: true, Help: "A folder for Go code, in place of its package's."},
	}},
	{Name: "dir", Value: &marker.Arg{}, Help: "Writes everything to one folder."},
	{Name: RuleFile, Value: &marker.Arg{}, Help: "Writes the manifests of crd, rbac and webhook to one file."},
	{Name: RuleHelm, Value: &marker.Arg{}, Help: "Writes the manifests of crd, rbac and webhook to one folder, as templates for a Helm chart."},
	{Name: "none", Help: "Writes nothing."},
	{Name: "stdout", Help: "Writes everything to standard output, one file after another."},
}

// Rule returns the output rule of a generator, or nil.
func (p Plan) Rule(generator string) *marker.Marker { return cmp.Or(p.Rules[generator], p.Rules[""]) }

// Takes reports whether an output rule is for a generator.
func Takes(generator, rule string) bool {
	return rule != RuleFile && rule != RuleHelm || slices.Contains(gen.ManifestGenerators, generator)
}

// RuleName returns the last word of an output rule's name.
func RuleName(rule *marker.Marker) string { return rule.Name[strings.LastIndexByte(rule.Name, ':')+1:] }
