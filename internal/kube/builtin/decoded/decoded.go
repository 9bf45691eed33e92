// Package decoded turns the manifest of a built-in kind into the object that admission sees. The server decodes it into a Go type,
// which loses some zero values and adds others, and then fills in defaults. What depends on the cluster is marked as unknown.
package decoded

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/kube/builtin"
)

// FilledIn is what the unknown parts of an object depend on.
const FilledIn = "a field that the server fills in"

var (
	//go:embed zeros.txt
	zerosText string
	//go:embed defaults.txt
	defaultsText string

	zeros    = sync.OnceValue(func() map[string][]entry { return parse(zerosText) })
	defaults = sync.OnceValue(func() map[string][]entry { return parse(defaultsText) })
)

// The values of an entry, besides JSON.
const (
	unknownIfAbsent = "?"
	mayGrow         = "+"
)

// An entry is PATH or PATH=VALUE in a table.
type entry struct{ path, value string }

func parse(table string) map[string][]entry {
	types := map[string][]entry{}
	for line := range strings.Lines(table) {
		words := strings.Fields(line)
		if len(words) == 0 || words[0] == "#" {
			continue
		}
		entries := types[words[0]]
		for _, word := range words[1:] {
			path, value, _ := strings.Cut(word, "=")
			entries = append(entries, entry{path, value})
		}
		types[words[0]] = entries
	}
	return types
}

// shortName returns "core.v1.Pod" for the name that OpenAPI has for that type.
func shortName(name string) string {
	return strings.TrimPrefix(strings.TrimPrefix(name, "io.k8s.api."), "io.k8s.apimachinery.pkg.apis.")
}

// Complete changes an object of a type into what admission sees.
func Complete(object *kube.Partial, t *api.Type, schemas *builtin.Schemas) {
	visit(object, t.Schema, t.Name, schemas)
}

func visit(p *kube.Partial, n *schema.Node, typeName string, schemas *builtin.Schemas) {
	if t := schemas.Resolve(n); t != nil {
		n, typeName = t.Schema, t.Name
	}
	switch {
	case p.Unknown != "":
	case builtin.DecoderOf(typeName) == knowntype.Quantity:
		if text, ok := kube.CanonicalQuantity(p.Text); ok {
			p.Kind, p.Text = jsonval.String, text
		}
	case n.Items != nil:
		for _, item := range p.Items {
			visit(item, n.Items, "", schemas)
		}
	case n.AdditionalProperties != nil:
		for _, member := range p.Members {
			visit(member, n.AdditionalProperties, "", schemas)
		}
	case len(n.Properties) > 0 && p.Kind == jsonval.Object:
		completeStruct(p, n, shortName(typeName), schemas)
	}
}

func completeStruct(p *kube.Partial, n *schema.Node, name string, schemas *builtin.Schemas) {
	fields, isKnown := zeros()[name]
	for key, member := range p.Members {
		field := n.Property(key)
		isPlain := !isKnown || slices.ContainsFunc(fields, func(e entry) bool { return e.path == key })
		if field == nil || isUnset(member, field, isPlain) {
			delete(p.Members, key)
		}
	}
	if compute := computed[name]; compute != nil {
		compute(p)
	}
	// A path leads through members that are complete, so those entries come last.
	var paths []entry
	for _, e := range slices.Concat(defaults()[name], fields) {
		if strings.Contains(e.path, ".") {
			paths = append(paths, e)
		} else if n.Property(e.path) != nil {
			fill(p, []string{e.path}, e.value)
		}
	}
	for _, property := range n.Properties {
		if member := p.Members[property.Name]; member != nil {
			visit(member, property.Schema, "", schemas)
		} else if !isKnown {
			fill(p, []string{property.Name}, unknownIfAbsent)
		}
	}
	for _, e := range paths {
		fill(p, strings.Split(e.path, "."), e.value)
	}
}

// isUnset reports whether Go cannot tell a value from a missing one. isPlain is set if the field is no pointer.
func isUnset(p *kube.Partial, field *schema.Node, isPlain bool) bool {
	switch {
	case p.Unknown != "" || p.More != "":
		return false
	case p.Kind == jsonval.Object:
		return field.AdditionalProperties != nil && len(p.Members) == 0
	case p.Kind == jsonval.Array:
		return len(p.Items) == 0
	case p.Kind == jsonval.String:
		return isPlain && p.Text == ""
	}
	return p.Kind == jsonval.Null || isPlain && (p.Text == "0" || p.Text == "false")
}

// fill applies an entry's value at a path, in which * is each item of a list.
func fill(p *kube.Partial, path []string, value string) {
	member := p.Members[path[0]]
	switch {
	case path[0] == "*":
		for _, item := range p.Items {
			fill(item, path[1:], value)
		}
	case len(path) > 1 && member != nil:
		fill(member, path[1:], value)
	case len(path) > 1 || value == "":
	case member != nil && value == mayGrow:
		member.More = FilledIn
	case member != nil:
	case value == unknownIfAbsent || value == mayGrow:
		p.Set(path[0], &kube.Partial{Unknown: FilledIn})
	default:
		// A test reads each value.
		parsed, _ := jsonval.Parse([]byte(value))
		p.Set(path[0], kube.PartialOf(parsed))
	}
}
