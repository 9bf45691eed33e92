package diff

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/analysis/compare"
	"github.com/crdwright/crdwright/internal/analysis/prove"
	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/kube"
)

func scaleOf(v *api.Version) *api.Scale {
	if v.Subresources == nil {
		return nil
	}
	return v.Subresources.Scale
}

// A scaleField is a field that the scale subresource reads. The server validates it on every write, whatever its schema says.
type scaleField struct {
	path  schema.Path
	needs schema.Keywords
	// what describes the values that it needs.
	what string
}

// scaleFields returns the fields of the wanted replicas, of the actual replicas and of the selector, as far as a version has them.
func scaleFields(v *api.Version) (fields []scaleField) {
	scale := scaleOf(v)
	if scale == nil {
		return nil
	}
	add := func(path string, needs schema.Keywords, what string) {
		f := scaleField{needs: needs, what: what}
		for name := range strings.SplitSeq(strings.TrimPrefix(path, "."), ".") {
			f.path = append(f.path, schema.Key(name))
		}
		fields = append(fields, f)
	}
	for _, path := range []string{scale.SpecPath, scale.StatusPath} {
		replicas := schema.Keywords{Type: schema.Integer, Minimum: new(0.0), Maximum: new(float64(math.MaxInt32))}
		add(path, replicas, fmt.Sprint("a whole number from 0 to ", math.MaxInt32))
	}
	if scale.SelectorPath != nil {
		add(*scale.SelectorPath, schema.Keywords{Type: schema.String}, "a string")
	}
	return fields
}

// schemaAt returns the schema that the server holds a value to, after some steps of the field's path.
func (f scaleField) schemaAt(steps int) *schema.Node {
	n := new(schema.Node)
	if steps == len(f.path) {
		n.Keywords = f.needs
		return n
	}
	n.Type = schema.Object
	return n.With(f.path[steps].Name, f.schemaAt(steps+1))
}

// isScaleField reports whether the new scale subresource reads the values at a path.
func (v *versionPair) isScaleField(path schema.Path) bool {
	return slices.ContainsFunc(scaleFields(v.new), func(f scaleField) bool { return len(path) == len(f.path) && path.Covers(f.path) })
}

// scaleRefusesDefault reports whether the new scale subresource refuses what the default of the schema at a path becomes.
func (v *versionPair) scaleRefusesDefault(path schema.Path, n *schema.Node) bool {
	return slices.ContainsFunc(scaleFields(v.new), func(f scaleField) bool {
		if !path.Covers(f.path) {
			return false
		}
		own, ownErr := kube.NewValueValidator(n)
		scale, scaleErr := kube.NewValueValidator(f.schemaAt(len(path)))
		return ownErr == nil && scaleErr == nil && !scale.Validate(own.Store(kube.Unstructured(*n.Default))).Admitted()
	})
}

func (v *versionPair) compareScale(root compare.Trail, add func(*change)) {
	old, updated := scaleOf(v.old), scaleOf(v.new)
	switch {
	case old == nil && updated == nil:
	case updated == nil:
		add(breaking(nameSubresource, []Party{Writers, Readers}, "has no scale subresource any more, so autoscalers and kubectl scale fail"))
	case old == nil:
		add(safe(nameFeatureAdded, nil, "has the scale subresource"))
	case old.SpecPath != updated.SpecPath || old.StatusPath != updated.StatusPath:
		add(breaking(nameSubresource, []Party{Writers, Readers}, "the scale subresource now uses %s and %s, in place of %s and %s",
			updated.SpecPath, updated.StatusPath, old.SpecPath, old.StatusPath))
	case old.SelectorPath != nil && (updated.SelectorPath == nil || *old.SelectorPath != *updated.SelectorPath):
		add(breaking(nameSubresource, []Party{Readers},
			"the scale subresource no longer takes its selector from %s, by which autoscalers find the pods", *old.SelectorPath))
	}
	fields := scaleFields(v.new)
	for _, f := range fields[min(len(fields), len(scaleFields(v.old))):] {
		v.checkScaleField(root, f)
	}
}

// checkScaleField reports if a field, or one on the way to it, could hold what the server refuses once the scale subresource reads it.
func (v *versionPair) checkScaleField(r compare.Trail, f scaleField) {
	for i, step := range f.path {
		r = r.Child(step)
		if r.Old == nil || r.New == nil {
			return
		}
		needs, isLast, what := f.schemaAt(i+1), i == len(f.path)-1, "an object"
		if isLast {
			what = f.what
		}
		c := breaking(nameSubresource, narrowing, "the scale subresource now reads it, and rejects all but %s", what)
		for _, constraint := range append(prove.Constraints(needs), prove.TypeOf(needs)) {
			if t, _ := v.kind.question(r.Pair, constraint); t != nil {
				c.queries = append(c.queries, t)
			}
		}
		if isLast && keepsNull(r.Old) && keepsNull(r.New) && len(r.Old.Enum) == 0 {
			c.queries = append(c.queries, &exampleQuery{values: []any{nil}})
		}
		if c.queries != nil {
			v.add(r, c.unproven())
			return
		}
	}
}
