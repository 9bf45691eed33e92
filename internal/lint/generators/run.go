package generators

import (
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/gen/crd"
	"github.com/crdwright/crdwright/internal/gen/rbac"
	"github.com/crdwright/crdwright/internal/gen/webhook"
	"github.com/crdwright/crdwright/internal/jsonschema"
	"github.com/crdwright/crdwright/internal/lint/rule"
	"github.com/crdwright/crdwright/internal/model"
	"github.com/crdwright/crdwright/internal/schema"
)

// A dryRun is the generators' work on the input, without the API server's validation.
type dryRun struct {
	crds  []*crd.Definition
	diags []diag.Diagnostic
}

func request(in *rule.Input, diags *diag.List) gen.Request {
	return gen.Request{Roots: in.Roots, Config: in.Config, Diags: diags}
}

func runDry(in *rule.Input) *dryRun {
	var diags diag.List
	crds := crd.Build(in.Roots, crd.SchemaOptions(request(in, &diags), in.CRD), &diags)
	crd.CheckSize(crds, &diags)
	// Holes in a schema would draw refusals that only repeat their cause. These errors leave none.
	whole := !slices.ContainsFunc(diags.Sorted(), func(d diag.Diagnostic) bool {
		return d.Severity == diag.Error && !slices.Contains([]string{"float", "markerscope", "malformedmarker", "markervalue"}, d.Name)
	})
	if !whole {
		crds = nil
	}
	rbac.Review(in.Roots, &diags)
	webhook.Review(in.Roots, &diags)
	return &dryRun{crds, diags.Sorted()}
}

// refusals are what the API server says to the CRDs.
type refusals []diag.Diagnostic

func askServer(in *rule.Input) refusals {
	var diags diag.List
	crd.CheckWithServer(rule.Shared(in, runDry).crds, &diags)
	return diags.Sorted()
}

// A survey is the schema of every API type, whether or not a kind uses it.
type survey struct {
	schemas map[*model.Decl]*jsonschema.Node
	diags   []diag.Diagnostic
}

func surveyTypes(in *rule.Input) *survey {
	var diags diag.List
	builder := schema.NewBuilder(crd.SchemaOptions(request(in, &diag.List{}), in.CRD), &diags)
	s := &survey{schemas: map[*model.Decl]*jsonschema.Node{}}
	for _, d := range in.Types {
		s.schemas[d] = builder.Schema(d.Named())
	}
	s.diags = diags.Sorted()
	return s
}

// Schema returns the schema of an API type, or nil if it is too large.
func Schema(in *rule.Input, d *model.Decl) *jsonschema.Node {
	return rule.Shared(in, surveyTypes).schemas[d]
}

// Diagnostics returns what the generators report under a name.
func Diagnostics(in *rule.Input, name string) []diag.Diagnostic {
	return named(rule.Shared(in, runDry).diags, name)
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
