package cli

import (
	"slices"

	"github.com/crdwright/crdwright/internal/check/diff"
	"github.com/crdwright/crdwright/internal/check/lint"
	"github.com/crdwright/crdwright/internal/check/verify"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/diag/accept"
	"github.com/crdwright/crdwright/internal/diag/report"
	"github.com/crdwright/crdwright/internal/project"
	"github.com/crdwright/crdwright/internal/project/config"
)

// ownWarnings names the warnings that only one generator other than crd gives.
var ownWarnings = map[string]string{"object": "missingcopy", "applyconfiguration": "applyconfig", "rbac": "rbac", "webhook": "webhook"}

// checkAccept reports the accept entries that no command could ever use.
func checkAccept(file *config.File, diags *diag.List) {
	if len(file.Accept) == 0 {
		return
	}
	names := slices.Concat(lint.Names(lint.Rules()), ruleNames(verify.Rules()), ruleNames(diff.Rules()), []string{"stalefile"})
	names = append(names, publishingWarnings...)
	for _, name := range ownWarnings {
		names = append(names, name)
	}
	diags.Add(accept.Check(file, slices.Sorted(slices.Values(names)))...)
}

func ruleNames(rules []report.Rule) (names []string) {
	for _, r := range rules {
		names = append(names, r.Name)
	}
	return names
}

// withoutAccepted drops the accepted warnings of a run of generators, and adds one for each entry that is of no use.
func withoutAccepted(p *project.Project, jobs []job, ds []diag.Diagnostic) []diag.Diagnostic {
	list := accept.New(p.Config)
	// After an error, some checks have not run.
	if ds = list.Warnings(ds); len(diag.Errors(ds)) > 0 || len(p.Config.Accept) == 0 {
		return ds
	}
	scope := accept.Scope{Roots: p.Roots, Whole: p.IsWhole}
	for _, j := range jobs {
		if j.Option == config.CRDOption {
			scope.Names = append(scope.Names, slices.DeleteFunc(lint.GeneratorNames(), func(name string) bool { return ownWarnings[name] != "" })...)
		} else {
			scope.Names = append(scope.Names, ownWarnings[j.Option.Name])
		}
	}
	return append(ds, list.Unmatched(scope)...)
}
