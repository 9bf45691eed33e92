package schema

import (
	"cmp"
	"slices"
)

// The schemas of values that a schema keeps without describing them.
var (
	anything = &Node{Keywords: Keywords{PreserveUnknownFields: true}}
	// anyPruned is any value, less the members of its objects, as under "additionalProperties: true".
	anyPruned = &Node{}
	plainText = &Node{Keywords: Keywords{Type: String}}
)

// IsImplied reports whether n is what Child gives for a value that no schema describes.
func (n *Node) IsImplied() bool { return n == anything || n == anyPruned }

// Child returns the schema of the values at a step, or nil if the server prunes or refuses them.
// ValuesStep stands for each key that is no property. The receiver may be nil.
func (n *Node) Child(step Step) *Node {
	if n == nil {
		return nil
	}
	child := n.AdditionalProperties
	if step.Kind == ItemsStep {
		child = n.Items
	} else if p := n.Property(step.Name); p != nil && step.Kind == KeyStep {
		child = p
	}
	switch {
	case child != nil && step.Kind == ItemsStep && n.PreserveUnknownFields && !child.PreserveUnknownFields:
		open := *child
		open.PreserveUnknownFields = true
		return open.AsResource(false)
	case child != nil:
		return child.AsResource(false)
	case step.Kind != ItemsStep && n.AllowsAdditional != nil:
		if !*n.AllowsAdditional {
			return nil
		}
		return anyPruned
	case n.PreserveUnknownFields:
		return anything
	case step.Kind == ItemsStep:
		return anyPruned
	}
	return nil
}

// IsResourceField reports whether the server itself rules a property of a whole or an embedded object.
func IsResourceField(name string) bool {
	return name == "apiVersion" || name == "kind" || name == "metadata"
}

// AsResource spells out what the server knows of apiVersion, kind and metadata, at the root and in an embedded resource.
func (n *Node) AsResource(isRoot bool) *Node {
	if !isRoot && !n.EmbeddedResource {
		return n
	}
	ensure := func(n *Node, name string) *Node { return n.With(name, cmp.Or(n.Property(name), plainText)) }
	metadata := ensure(ensure(cmp.Or(n.Property("metadata"), anything), "name"), "generateName")
	metadata.Type, metadata.PreserveUnknownFields = Object, true
	required := append(slices.Clip(n.Required), "apiVersion", "kind")
	if isRoot {
		const subdomain = `^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`
		name := *metadata.Property("name")
		name.AllOf = append(slices.Clip(name.AllOf), &Node{Keywords: Keywords{Pattern: subdomain, MaxLength: new(int64(253))}})
		metadata = metadata.With("name", &name)
		metadata.Required, required = []string{"name"}, append(required, "metadata")
	}
	resource := ensure(ensure(n, "apiVersion"), "kind").With("metadata", metadata)
	resource.Required = required
	return resource
}
