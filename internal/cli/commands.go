package cli

import (
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/gen/applyconfig"
	"github.com/crdwright/crdwright/internal/gen/crd"
	"github.com/crdwright/crdwright/internal/gen/deepcopy"
	"github.com/crdwright/crdwright/internal/gen/rbac"
	"github.com/crdwright/crdwright/internal/gen/schemapatch"
	"github.com/crdwright/crdwright/internal/gen/webhook"
)

// generators lists every generator.
var generators = []gen.Generator{
	crd.Generator,
	rbac.Generator,
	schemapatch.Generator,
	webhook.Generator,
	deepcopy.Generator,
	applyconfig.Generator,
}

// commands lists every command. It is a function because some commands print it.
func commands() []command {
	return []command{
		{"completion", "print the completion script of a shell", completion},
		{"openapi", "print an OpenAPI document with integer ranges, of Go packages or of a cluster", runOpenAPI},
		{"explain", "say what a lint rule or a marker does", runExplain},
		{"lint", "check API types and their markers", runLint},
		{"verify", "search for values on which a CRD and its Go types disagree", runVerify},
		{"validate", "give the API server's verdict on custom resources, without a server", runValidate},
		{"rust", "write Rust types for kube-rs, from OpenAPI, CRDs or Go packages", runRust},
	}
}
