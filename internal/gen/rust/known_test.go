package rust

import (
	"testing"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/kube/builtin"
)

func TestConditionOfEachVersion(t *testing.T) {
	for version := kube.Oldest; version <= kube.Newest; version++ {
		schemas := builtin.Of(version)
		inlined := schemas.Substitute(schemas.Type(apimachinery+"pkg.apis.meta.v1.Condition").Schema, func(t *api.Type) *schema.Node { return t.Schema })
		if got := knownShape(inlined); got != conditionPath {
			t.Errorf("the Condition of %s is %q", version, got)
		}
	}
}
