package kube

import (
	"slices"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
)

// misplacedDocs returns the refusals of a description or a title where a structural schema may have none: on the root's metadata,
// and below allOf, anyOf, oneOf and not. The server's code never sees those keywords, so that schemas which differ only in them are checked once.
func misplacedDocs(v *api.Version) (refusals []Refusal) {
	check := func(n *schema.Node, path schema.Path, detail string) {
		if n != nil && n.Description != "" {
			refusals = append(refusals, Refusal{Version: v, Path: slices.Clone(path), Keyword: "description", Detail: detail})
		} else if n != nil && n.Title != "" {
			refusals = append(refusals, Refusal{Version: v, Path: slices.Clone(path), Keyword: "title", Detail: detail})
		}
	}
	check(v.Schema.Property("metadata"), schema.Path{schema.Key("metadata")}, "metadata must not specify anything other than name and generateName")
	var visit func(n *schema.Node, path schema.Path)
	visit = func(n *schema.Node, path schema.Path) {
		for _, junctor := range n.Junctors() {
			junctor.Walk(func(_ schema.Path, below *schema.Node) bool {
				check(below, path, "must be empty below allOf, anyOf, oneOf and not, for the schema to be structural")
				return true
			})
		}
		for step, child := range n.Children() {
			visit(child, append(path, step))
		}
	}
	visit(v.Schema, make(schema.Path, 0, 32))
	return refusals
}
