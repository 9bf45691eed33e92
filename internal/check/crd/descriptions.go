package crd

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/golang/marker"
)

// advice returns the ways of dropping descriptions that bring a CRD within the limit, each with the size that it reaches.
func (m measure) advice(largest *schema.Node) (ways []string) {
	offer := func(saved int, way string) bool {
		size := m.size() - saved
		if size <= m.limit {
			ways = append(ways, fmt.Sprintf("%s (%d bytes)", way, size))
		}
		return size <= m.limit
	}
	all := uses(m.schemas...)
	imported, byText, sizes := 0, map[string]int{}, map[string]int{}
	for n, count := range all {
		if byText[n.Description] == 0 {
			sizes[n.Description] = descriptionSize(n.Description)
		}
		byText[n.Description] += count
		if n.Origin.ImportedDoc {
			imported += count * sizes[n.Description]
		}
	}
	offer(imported, "drop the descriptions of imported types with crd:descriptions=own")
	below := 0
	for n, count := range uses(largest) {
		if n != largest {
			below += all[largest] * count * sizes[n.Description]
		}
	}
	if !slices.Contains(m.schemas, largest) {
		offer(below, "drop the descriptions below "+largest.Origin.Name+" with +"+marker.DropDescriptions.Name)
	}
	for _, limit := range []int{400, 200, 100, 50, 0} {
		saved := 0
		for text, count := range byText {
			if len(text) > limit {
				saved += count * (sizes[text] - descriptionSize(schema.Shorten(text, limit)))
			}
		}
		if offer(saved, fmt.Sprintf("shorten all descriptions with crd:maxDescLen=%d", limit)) {
			break
		}
	}
	return ways
}

func descriptionSize(text string) int {
	if text == "" {
		return 0
	}
	return len(`"description":,`) + schema.WireSize(jsonval.Str(text).Write)
}

// uses counts how often each node is written out in some schemas, without expanding them.
func uses(roots ...*schema.Node) map[*schema.Node]int {
	var order []*schema.Node
	counts := map[*schema.Node]int{}
	var visit func(*schema.Node)
	visit = func(n *schema.Node) {
		if _, seen := counts[n]; !seen {
			counts[n] = 0
			for _, child := range n.Children() {
				visit(child)
			}
			order = append(order, n)
		}
	}
	for _, root := range roots {
		visit(root)
		counts[root]++
	}
	// Backwards, each node comes after all that hold it.
	for _, n := range slices.Backward(order) {
		for _, child := range n.Children() {
			counts[child] += counts[n]
		}
	}
	return counts
}

func choices(ways []string) string { return strings.Join(ways, "\nor ") }
