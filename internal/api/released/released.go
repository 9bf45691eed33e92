// Package released keeps crdwright's additions off the fields that a project has already shipped.
//
// It has three schemas of each field. Take an int32 whose marker has just been raised to Minimum=2:
//
//	guarded  {minimum: 2, maximum: 2147483647}  what crdwright derives
//	plain    {minimum: 2}                       what controller-gen derives
//	shipped  {minimum: 1}                       what the released CRD has
//
// The first two both hold all the user's markers, so where they differ is an addition. The shipped schema only chooses
// between them, keyword by keyword. It has no maximum, so the result is {minimum: 2}. A field that it lacks stays guarded.
package released

import (
	"reflect"
	"slices"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// Keep returns the guarded API without the additions that the shipped one lacks. plain is the same source under --compat.
func Keep(guarded, plain, shipped *api.API) *api.API {
	a := *guarded
	a.Kinds = slices.Clone(guarded.Kinds)
	m := &merger{made: map[*schema.Node][]*schema.Node{}, listed: map[diag.Range]bool{}}
	for i, k := range guarded.Kinds {
		kept := *k
		kept.Versions = slices.Clone(k.Versions)
		for j, v := range k.Versions {
			gvk, version := k.GVK(v), *v
			version.Schema = m.merge(nodes{v.Schema, schemaOf(plain, gvk), schemaOf(shipped, gvk)}, api.Field{Name: v.Decl.Name, At: v.At, Kind: gvk})
			kept.Versions[j] = &version
		}
		a.Kinds[i] = &kept
	}
	a.Unguarded = m.unguarded
	a.Problems = new(diag.Group).Include(a.Problems).Add(m.narrowed...)
	return &a
}

func schemaOf(a *api.API, gvk api.GroupVersionKind) *schema.Node {
	if k := a.Kind(gvk.Group, gvk.Kind); k != nil && k.Version(gvk.Version) != nil {
		return k.Version(gvk.Version).Schema
	}
	return nil
}

// nodes are the three schemas of one path.
type nodes struct{ guarded, plain, shipped *schema.Node }

type merger struct {
	// made holds the results for each guarded node, so that the uses of a type still share their schema.
	made      map[*schema.Node][]*schema.Node
	unguarded []api.Field
	listed    map[diag.Range]bool
	// narrowed holds the warnings about Go types that no longer hold a shipped range.
	narrowed []diag.Diagnostic
}

// merge returns the schema of a path, or nil if it has none.
func (m *merger) merge(n nodes, at api.Field) *schema.Node {
	if n.guarded == nil || n.plain == nil || n.shipped == nil {
		return n.guarded
	}
	switch {
	case sameType(n.guarded, n.shipped) && sameType(n.plain, n.shipped):
	case sameType(n.plain, n.shipped):
		m.list(at)
		return n.plain
	default:
		return n.guarded
	}
	result, lacksGuard := n.chooseKeywords()
	if lacksGuard {
		m.checkNarrowed(n, result, at)
		m.list(at)
	}
	result.Items = m.merge(nodes{n.guarded.Items, n.plain.Items, n.shipped.Items}, below(at, schema.Step{Kind: schema.ItemsStep}))
	result.AdditionalProperties = m.merge(nodes{n.guarded.AdditionalProperties, n.plain.AdditionalProperties, n.shipped.AdditionalProperties},
		below(at, schema.Step{Kind: schema.ValuesStep}))
	result.Properties = m.mergeProperties(n, at)
	return m.shared(n.guarded, result)
}

func (m *merger) mergeProperties(n nodes, at api.Field) (properties []schema.Property) {
	plain, shipped := byName(n.plain), byName(n.shipped)
	// These two types have the only properties that no Go field stands for.
	addsProperties := n.guarded.Origin.Type == knowntype.ObjectMeta || n.guarded.Origin.Decoder == knowntype.Unstructured
	for _, p := range n.guarded.Properties {
		field, child := below(at, schema.Key(p.Name)), nodes{p.Schema, plain[p.Name], shipped[p.Name]}
		if origin := p.Schema.Origin; origin.At.IsValid() {
			field.Name, field.At = origin.Name, origin.At
		}
		if child.plain != nil || child.shipped != nil || !addsProperties {
			properties = append(properties, schema.Property{Name: p.Name, Schema: m.merge(child, field)})
		}
		delete(plain, p.Name)
	}
	// What is left is a field that encoding/json does not read. To remove it would block an upgrade.
	for name, p := range plain {
		if shipped[name] != nil {
			properties = append(properties, schema.Property{Name: name, Schema: p})
		}
	}
	slices.SortFunc(properties, func(a, b schema.Property) int { return jsonval.CompareKeys(a.Name, b.Name) })
	return properties
}

// checkNarrowed warns if a field keeps a shipped bound that lies beyond the range of its integer type.
func (m *merger) checkNarrowed(n nodes, result *schema.Node, at api.Field) {
	r, isInteger := knowntype.RangeOf(n.guarded.Origin.Decoder)
	if !isInteger || m.listed[at.At] {
		return
	}
	for _, kept := range [][2]*float64{{result.Maximum, n.plain.Maximum}, {result.Minimum, n.plain.Minimum}} {
		if bound, stated := kept[0], kept[1]; bound != nil && stated == nil && (*bound > float64(r.Max) || *bound < float64(r.Min)) {
			m.narrowed = append(m.narrowed, diag.Warnf(at.At, "undecodable",
				"%s was released with values as far as %s, which its type %s does not hold",
				at.Name, jsonval.Float(*bound), n.guarded.Origin.Decoder).
				WithHint("use the wider type again; or, if no stored object has such a value, state the new range with Minimum and Maximum"))
			return
		}
	}
}

func below(f api.Field, step schema.Step) api.Field {
	f.Path = f.Path.With(step)
	return f
}

func sameType(a, b *schema.Node) bool { return a.Type == b.Type && a.IntOrString == b.IntOrString }

func byName(n *schema.Node) map[string]*schema.Node {
	properties := make(map[string]*schema.Node, len(n.Properties))
	for _, p := range n.Properties {
		properties[p.Name] = p.Schema
	}
	return properties
}

// shared returns an earlier result for the same guarded node that equals a new one, or else the new one.
func (m *merger) shared(guarded, result *schema.Node) *schema.Node {
	for _, n := range append(slices.Clip(m.made[guarded]), guarded) {
		if n.Items == result.Items && n.AdditionalProperties == result.AdditionalProperties && n.Not == result.Not &&
			slices.Equal(n.Properties, result.Properties) && slices.Equal(n.AllOf, result.AllOf) && slices.Equal(n.AnyOf, result.AnyOf) &&
			reflect.DeepEqual(n.Keywords, result.Keywords) {
			return n
		}
	}
	m.made[guarded] = append(m.made[guarded], result)
	return result
}

func (m *merger) list(f api.Field) {
	if !m.listed[f.At] {
		m.listed[f.At], m.unguarded = true, append(m.unguarded, f)
	}
}
