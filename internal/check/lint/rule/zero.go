package rule

import (
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/kube"
)

// ZeroRefusal says why a schema refuses "", 0 or false, or returns "". It evaluates no CEL rule.
func ZeroRefusal(zero jsonval.Value, n *schema.Node) string {
	if refusals := kube.ScalarRefusals(n, zero); refusals != nil {
		return zero.String() + " " + refusals[0]
	}
	return ""
}
