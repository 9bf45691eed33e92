package prove

import (
	"slices"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/kube/celrule"
)

// The schemas of values that a schema keeps without describing them.
var (
	anything = &schema.Node{Keywords: schema.Keywords{PreserveUnknownFields: true}}
	// anyPruned is any value, less the members of its objects, as under "additionalProperties: true".
	anyPruned = &schema.Node{}
	plainText = &schema.Node{Keywords: schema.Keywords{Type: schema.String}}
)

// IsImplied reports whether Child gave a schema for a value that no schema describes.
func IsImplied(n *schema.Node) bool { return n == anything || n == anyPruned }

// Child returns the schema of the values at a step, or nil if the server prunes or refuses them. ValuesStep stands for each key that is no property.
func Child(n *schema.Node, step schema.Step) *schema.Node {
	if n == nil {
		return nil
	}
	child := n.AdditionalProperties
	if step.Kind == schema.ItemsStep {
		child = n.Items
	} else if p := n.Property(step.Name); p != nil && step.Kind == schema.KeyStep {
		child = p
	}
	switch {
	case child != nil && step.Kind == schema.ItemsStep && n.PreserveUnknownFields && !child.PreserveUnknownFields:
		open := *child
		open.PreserveUnknownFields = true
		return AsResource(&open, false)
	case child != nil:
		return AsResource(child, false)
	case step.Kind != schema.ItemsStep && n.AllowsAdditional != nil:
		if !*n.AllowsAdditional {
			return nil
		}
		return anyPruned
	case n.PreserveUnknownFields:
		return anything
	case step.Kind == schema.ItemsStep:
		return anyPruned
	}
	return nil
}

// AsResource spells out what the server knows of apiVersion, kind and metadata, at the root and in an embedded resource.
func AsResource(n *schema.Node, isRoot bool) *schema.Node {
	if !isRoot && !n.EmbeddedResource {
		return n
	}
	resource := withProperties(n, map[string]*schema.Node{"apiVersion": plainText, "kind": plainText, "metadata": anything})
	metadata := withProperties(resource.Property("metadata"), map[string]*schema.Node{"name": plainText, "generateName": plainText})
	metadata.Type, metadata.PreserveUnknownFields = schema.Object, true
	resource.Required = append(slices.Clip(n.Required), "apiVersion", "kind")
	if isRoot {
		const subdomain = `^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`
		name := *metadata.Property("name")
		name.AllOf = append(slices.Clip(name.AllOf), &schema.Node{Keywords: schema.Keywords{Pattern: subdomain, MaxLength: new(int64(253))}})
		setProperty(metadata, "name", &name)
		metadata.Required, resource.Required = []string{"name"}, append(resource.Required, "metadata")
	}
	setProperty(resource, "metadata", metadata)
	return resource
}

// withProperties returns a copy of a schema with those of the properties that it lacks.
func withProperties(n *schema.Node, properties map[string]*schema.Node) *schema.Node {
	changed := *n
	changed.Properties = slices.Clone(n.Properties)
	for name, p := range properties {
		if n.Property(name) == nil {
			changed.Properties = append(changed.Properties, schema.Property{Name: name, Schema: p})
		}
	}
	slices.SortFunc(changed.Properties, func(a, b schema.Property) int { return jsonval.CompareKeys(a.Name, b.Name) })
	return &changed
}

func setProperty(n *schema.Node, name string, to *schema.Node) {
	n.Properties[slices.Index(n.PropertyNames(), name)].Schema = to
}

// A kindSet is a set of JSON kinds.
type kindSet uint8

func (s kindSet) has(k jsonval.Kind) bool { return s&(1<<k) != 0 }

// kindsOf returns the kinds of a schema's values, null aside.
func kindsOf(n *schema.Node) kindSet {
	if n.IntOrString {
		return 1<<jsonval.Number | 1<<jsonval.String
	}
	switch n.Type {
	case schema.Boolean:
		return 1 << jsonval.Bool
	case schema.Integer, schema.Number:
		return 1 << jsonval.Number
	case schema.String:
		return 1 << jsonval.String
	case schema.Array:
		return 1 << jsonval.Array
	case schema.Object:
		return 1 << jsonval.Object
	}
	return 1<<jsonval.Bool | 1<<jsonval.Number | 1<<jsonval.String | 1<<jsonval.Array | 1<<jsonval.Object
}

// MayBe reports whether a schema's type has room for values of a kind.
func MayBe(n *schema.Node, k jsonval.Kind) bool { return kindsOf(n).has(k) }

// Holds reports whether one schema's type has room for all the values of another's.
func Holds(n, other *schema.Node) bool {
	return kindsOf(other)&^kindsOf(n) == 0 && (!isWhole(n) || isWhole(other) || !MayBe(other, jsonval.Number))
}

// isScalar reports whether each value of a schema is a boolean, a number or a string in CEL.
func isScalar(n *schema.Node) bool {
	return n != nil && !n.Nullable && celFormat(n) == "" && !MayBe(n, jsonval.Array) && !MayBe(n, jsonval.Object)
}

func isWhole(n *schema.Node) bool { return n.Type == schema.Integer || n.IntOrString }

// celFormat returns a string's format if that gives it another type in CEL.
func celFormat(n *schema.Node) string {
	if n.Type == schema.String && slices.Contains([]string{"byte", "date", "date-time", "duration"}, n.Format) {
		return n.Format
	}
	return ""
}

func sameCELType(a, b *schema.Node) bool {
	return a.Type == b.Type && a.IntOrString == b.IntOrString && celFormat(a) == celFormat(b)
}

// Retypes reports whether a rule reads a value that is still admitted, but has another type in CEL. The same rule may then have another result.
func Retypes(old, updated *schema.Node, rule string) bool {
	if old == nil || updated == nil || old == updated || IsImplied(old) || IsImplied(updated) {
		return false
	}
	if !sameCELType(old, updated) {
		return kindsOf(old)&^kindsOf(updated) == 0
	}
	for step, child := range old.Children() {
		if (step.Kind != schema.KeyStep || mayRead(rule, step.Name)) && Retypes(child, Child(updated, step), rule) {
			return true
		}
	}
	return false
}

// mayRead reports whether a rule selects a field of some name, for more than to ask whether it is there.
func mayRead(rule, name string) bool {
	if !slices.Contains(celrule.MentionsOf(rule).Fields, name) {
		return false
	}
	var reads func(e *celrule.Expr) bool
	reads = func(e *celrule.Expr) bool {
		if e.Kind == celrule.Call && e.Text == "has" && len(e.Args) == 1 && e.Args[0].Kind == celrule.Select {
			return reads(e.Args[0].Args[0])
		}
		return e.Kind == celrule.Select && e.Text == name || e.Kind == celrule.String && celrule.FieldName(e.Text) == name || slices.ContainsFunc(e.Args, reads)
	}
	return reads(celrule.Parse(rule))
}

// NewDefaults returns the fields that the server may now add to an object, and did not before.
func NewDefaults(old, updated *schema.Node) (names []string) {
	for _, p := range updated.Properties {
		if before := old.Property(p.Name); p.Schema.Default != nil && (before == nil || before.Default == nil && !old.Requires(p.Name)) {
			names = append(names, p.Name)
		}
	}
	return names
}
