package verify

import (
	"strings"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/check/verify/probe"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen/deepcopy"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/project"
)

// OptionsFor returns the options of a search in a project. otherCRDs is set if the CRDs are not the ones that the project gives.
func OptionsFor(p *project.Project, otherCRDs bool, seed uint64, imports []string, progress func(stage string, done, total int)) Options {
	o := Options{Seed: seed, Kubernetes: p.Kubernetes, Progress: progress, Builder: probe.Builder{
		Dir: p.Dir, Tags: p.CompileTags(), Imports: imports,
		Missing: func() map[string][]byte { return deepcopy.Files(p, &diag.List{}) },
	}}
	if otherCRDs {
		// Types on which the generator fails can still be checked against their CRDs, so its problems do not count.
		o.Generated = func(kind *model.Decl) *schema.Node {
			root, _ := p.API().Go.Root(kind)
			return root
		}
	}
	return o
}

// Failure returns an error of Run as a diagnostic. What the compiler has said is its hint.
func Failure(err error) diag.Diagnostic {
	cause, detail, _ := strings.Cut(err.Error(), "\n")
	var lines []string
	for line := range strings.Lines(detail) {
		lines = append(lines, strings.TrimSpace(line))
	}
	return diag.Errorf(diag.Range{}, "verify", "%s", cause).WithHint("%s", strings.Join(lines, "\n"))
}
