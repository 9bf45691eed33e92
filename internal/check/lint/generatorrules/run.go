package generatorrules

import (
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/check/crd"
	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen/rbac"
	"github.com/crdwright/crdwright/internal/gen/webhook"
)

// A dryRun is what the generators report on the input, without the API server's validation.
type dryRun []diag.Diagnostic

func runDry(in *rule.Input) dryRun {
	var diags diag.List
	diags.Add(in.API.Problems.Sorted()...)
	diags.Add(crd.Check(in.Project)...)
	rbac.Check(in.Roots, in.Project.Gates(), &diags)
	webhook.Check(in.Roots, in.Project.Gates(), &diags)
	return diags.Sorted()
}

// refusals are what the API server says to the CRDs.
type refusals []diag.Diagnostic

func askServer(in *rule.Input) refusals {
	return crd.WithServer(in.API.Kinds, in.Project.Kubernetes, in.Project.RuleCache)
}

// typeProblems are those of every API type, whether or not a kind uses it.
type typeProblems []diag.Diagnostic

func checkTypes(in *rule.Input) typeProblems {
	var all *diag.Group
	for _, d := range in.Types {
		all = all.Include(in.Type(d).Problems)
	}
	return all.Sorted()
}

// Diagnostics returns what the generators report under a name.
func Diagnostics(in *rule.Input, name string) []diag.Diagnostic {
	return named(rule.Shared(in, runDry), name)
}

func named(ds []diag.Diagnostic, name string) []diag.Diagnostic {
	return slices.DeleteFunc(slices.Clone(ds), func(d diag.Diagnostic) bool { return d.Name != name })
}

// report passes a generator's diagnostics on, and makes each name the declaration that it is about.
func report(p *rule.Pass, ds []diag.Diagnostic) {
	for _, d := range ds {
		p.Report(About(d, p.Subject(d.Range)))
	}
}

// About returns d with the subject before its message, unless the message names it already.
func About(d diag.Diagnostic, subject string) diag.Diagnostic {
	if !strings.Contains(d.Message, subject) {
		d.Message = subject + ": " + d.Message
	}
	return d
}
