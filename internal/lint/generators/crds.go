package generators

import (
	"github.com/crdwright/crdwright/internal/gen/crd"
	"github.com/crdwright/crdwright/internal/lint/rule"
)

// CRDs returns the input's CRDs, or none if an error leaves holes in them.
func CRDs(in *rule.Input) []*crd.Definition { return rule.Shared(in, runDry).crds }
