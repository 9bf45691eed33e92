// Package crd checks that a cluster would take the CRDs of Go types, and that they do what their markers say.
package crd

import (
	"slices"

	"github.com/crdwright/crdwright/internal/analysis/prove/automaton"
	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/project"
	"github.com/crdwright/crdwright/internal/project/config"
)

// Check returns what the generator reports about a project's CRDs, besides the API's problems and WithServer.
func Check(p *project.Project) []diag.Diagnostic {
	// The version is a placeholder of the usual length, since only the size depends on it.
	kinds := project.Annotated(p.API().Kinds, p.CRD, p.ToolVersion("v0.0.0"))
	return Kinds(p, config.CRD{}, kinds, schema.Sizes{})
}

// Kinds is Check for the kinds that the project has under a generator's own arguments.
func Kinds(p *project.Project, own config.CRD, kinds []*api.Kind, sizes schema.Sizes) []diag.Diagnostic {
	ds := checkSize(kinds, sizes, func(k *api.Kind) *api.Kind {
		if plain := p.WithCompat(true).APIWith(own).Kind(k.Group, k.Names.Kind); plain != nil && plain.IsWhole() {
			plain = new(*plain)
			plain.Annotations = k.Annotations
			return plain
		}
		return nil
	})
	nodes := nodeChecker{server: p.Kubernetes, seen: map[*schema.Node]bool{}, bytes: map[*schema.Node]bool{}, said: map[diag.Range]bool{}}
	nodes.cleared = map[diag.Range]bool{}
	for _, k := range slices.DeleteFunc(slices.Clone(kinds), func(k *api.Kind) bool { return !k.IsWhole() }) {
		ds = append(ds, Versions(k, declOf)...)
		for _, v := range k.Versions {
			nodes.about = diag.About{Group: k.Group, Kind: k.Names.Kind}
			for _, d := range checkPaths(v, p.Kubernetes) {
				d.About = nodes.about
				ds = append(ds, d)
			}
			nodes.kind, nodes.version = k, v
			nodes.visit(locations(v, nil)[0], nil)
		}
	}
	return append(ds, nodes.found...)
}

// A nodeChecker checks each schema of the user's own once, however many paths lead to it.
type nodeChecker struct {
	server kube.Version
	about  diag.About
	// kind and version are those whose schema is being visited.
	kind    *api.Kind
	version *api.Version
	seen    map[*schema.Node]bool
	// bytes memoizes holdsBytes.
	bytes   map[*schema.Node]bool
	strings automaton.Cache
	found   []diag.Diagnostic
	said    map[diag.Range]bool
	// cleared holds the rules that a search has found to need no has().
	cleared map[diag.Range]bool
}

func (c *nodeChecker) visit(l location, path schema.Path) {
	n := l.node
	if c.seen[n] {
		return
	}
	c.seen[n] = true
	if slices.ContainsFunc(n.Origin.Marks, func(m schema.Mark) bool { return m.At.IsValid() }) {
		c.report(checkFormat(n, c.server))
		c.report(c.checkSatisfiable(l))
		c.report(c.checkBytes(l))
	}
	c.report(c.checkAbsentReads(l, path))
	for step, child := range n.Children() {
		if !c.seen[child] {
			c.visit(l.down(step, child), append(path, step))
		}
		if step.Kind == schema.KeyStep && len(child.Rules) > 0 {
			c.report(c.checkRemovable(l.down(step, child), path.With(step)))
		}
	}
}

// report says one thing about a marker, which reaches every use of its type.
func (c *nodeChecker) report(ds []diag.Diagnostic) {
	for _, d := range ds {
		if !c.said[d.Range] {
			d.About = c.about
			c.said[d.Range], c.found = true, append(c.found, d)
		}
	}
}
