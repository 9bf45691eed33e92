package derive

import (
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// The limits of one schema. The API server takes no request above 3 MiB, so they cost no real API anything.
const (
	maxBytes = 64 << 20
	maxDepth = model.MaxDepth
	// maxOpen and maxInstances stop the search through types before the other limits can be measured.
	maxOpen      = 4 * maxDepth
	maxInstances = 10000
)

const smallerHint = "nest fewer types; or at some field " + useRawJSON

// overBudget returns a draft with an error if a type must not be entered.
func (b *Builder) overBudget(t *model.Type) *draft {
	if len(t.Args) > 0 {
		b.instances++
	}
	var d diag.Diagnostic
	switch {
	case len(b.open) >= maxOpen:
		d = diag.Errorf(b.open[0].Decl.At, nameTooLarge, "the schema of %s would nest more than %d levels deep", b.open[0].Type, maxDepth)
	case len(t.Args) > 0 && len(b.open) > 0 && b.instances > maxInstances:
		d = diag.Errorf(b.open[0].Decl.At, nameTooLarge, "%s needs more than %d instances of generic types", b.open[0].Type, maxInstances)
	default:
		return nil
	}
	b.report(d.WithHint(smallerHint))
	return new(draft)
}

// An extent estimates a draft's size as YAML. Floats cannot overflow on a graph that doubles at each level.
type extent struct {
	bytes, lines float64
	depth        int
}

// layerBytes makes a tower of embedded structs count, which takes time to merge although it may print little.
const layerBytes = 512

func (d *draft) measure() extent {
	if d.extent != nil {
		return *d.extent
	}
	text := len(d.Description) + len(d.Pattern) + 16*len(d.Enum) + 16*len(d.Required)
	if d.base != nil && d.base.Description == d.Description {
		text -= len(d.Description)
	}
	for _, r := range d.Rules {
		text += len(r.Rule) + len(r.Message)
	}
	if d.leaf != nil && d.base == nil && d.leaf.pattern != "" {
		text += len(d.leaf.pattern)
	}
	e := extent{bytes: float64(16 + text), lines: float64(1 + text/80)}
	add := func(child *draft, levels int, extra int) {
		if child != nil {
			c := child.measure()
			e.bytes += c.bytes + float64(4*levels)*c.lines + float64(extra)
			e.lines += c.lines
			e.depth = max(e.depth, c.depth+levels)
		}
	}
	add(d.base, 0, 0)
	for _, part := range d.parts {
		add(part, 0, layerBytes)
	}
	add(d.items, 1, 0)
	add(d.values, 1, 0)
	for _, p := range d.properties {
		add(p.draft, 1, len(p.name))
	}
	d.extent = &e
	return e
}

func (b *Builder) withinLimits(d *draft, root *model.Decl) bool {
	switch e := d.measure(); {
	case e.depth > maxDepth:
		b.report(diag.Errorf(root.At, nameTooLarge, "the schema of %s would nest more than %d levels deep", root.Name, maxDepth).WithHint(smallerHint))
	case e.bytes > maxBytes:
		b.report(diag.Errorf(root.At, nameTooLarge, "the schema of %s would be larger than %d MiB", root.Name, maxBytes>>20).WithHint(smallerHint))
	default:
		return true
	}
	return false
}
