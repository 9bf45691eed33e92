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
		condition := schemas.Type(apimachinery + "pkg.apis.meta.v1.Condition")
		inlined := schemas.Substitute(condition.Schema, func(t *api.Type) *schema.Node { return t.Schema })
		if got := knownShape(inlined); got != conditionPath {
			t.Errorf("the Condition of %s is %q", version, got)
		}
	}
}
