package rule

import (
	"slices"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/golang/marker"
)

// States reports whether a schema has a marker's keyword because someone asked for it, and not because the Go type implies it.
func States(n *schema.Node, def *marker.Def) bool {
	return slices.ContainsFunc(n.Conjuncts(), func(part *schema.Node) bool { return part.Origin.Stated(def.Keyword) })
}
