package kube

import (
	"maps"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/kube/celrule"
)

// HoldsHugeQuantity reports whether a value has a string such as "1e999999999", on which a rule that calls quantity would work for minutes.
// The server's limit on the cost of a rule does not see that.
func HoldsHugeQuantity(value any) bool {
	switch value := value.(type) {
	case string:
		return strings.Trim(value, "0123456789+-.eE") == "" && stalls(value)
	case []any:
		return slices.ContainsFunc(value, HoldsHugeQuantity)
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Keys(value)), func(key string) bool {
			return HoldsHugeQuantity(key) || HoldsHugeQuantity(value[key])
		})
	}
	return false
}

// ParsesQuantities reports whether a rule in or below a schema calls quantity or isQuantity.
func ParsesQuantities(n *schema.Node) bool {
	return anyNode(n, func(n *schema.Node) bool { return slices.ContainsFunc(n.Rules, parsesQuantities) })
}

// MayStall reports whether a schema itself gives its rules a huge quantity: as a literal, a default or a member of an enum.
func MayStall(n *schema.Node) bool {
	return ParsesQuantities(n) && anyNode(n, func(n *schema.Node) bool {
		var values []any
		for _, r := range n.Rules {
			for _, text := range celrule.MentionsOf(r.Rule).Strings {
				values = append(values, text)
			}
		}
		for _, member := range n.Enum {
			values = append(values, Unstructured(member))
		}
		return HoldsHugeQuantity(values) || n.Default != nil && HoldsHugeQuantity(Unstructured(*n.Default))
	})
}

func parsesQuantities(r schema.Rule) bool {
	return strings.Contains(r.Rule, "quantity") || strings.Contains(r.Rule, "isQuantity")
}

func anyNode(n *schema.Node, test func(*schema.Node) bool) (found bool) {
	n.Walk(func(_ schema.Path, below *schema.Node) bool {
		found = found || test(below)
		return !found
	})
	return found
}
