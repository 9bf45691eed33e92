package input

import (
	"bytes"
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/project"
	"github.com/crdwright/crdwright/internal/project/config"
)

// withGoTypes returns a shipped CRD as if it had been derived from the Go types of its release.
func withGoTypes(shipped, types *api.Kind) *api.Kind {
	k := withOrigins(shipped, types, func(_, fromGo schema.Origin) schema.Origin { return fromGo })
	k.At, k.NamesAt, k.Patched = types.At, types.NamesAt, types.Patched
	// A version whose package was not named is missing from the new side too.
	k.Versions = slices.DeleteFunc(k.Versions, func(v *api.Version) bool {
		sources, _ := filepath.Glob(filepath.Join(types.Versions[0].Decl.Pkg.Dir, "..", v.Name, "*.go"))
		return types.Version(v.Name) == nil && sources != nil
	})
	for _, v := range k.Versions {
		if declared := types.Version(v.Name); declared != nil {
			v.Decl, v.At = declared.Decl, declared.At
		}
	}
	return k
}

// withDecoders returns the CRDs of a commit, with the Go type that read each value then.
// Those only serve to prove more changes safe, so a kind whose packages cannot be loaded stays as it is.
func (r *Resolver) withDecoders(crds *api.API, c *releaseFiles) *api.API {
	a := new(*crds)
	a.Kinds = slices.Clone(crds.Kinds)
	modules := c.packagesOfGroups(crds)
	for _, root := range slices.Sorted(maps.Keys(modules)) {
		var problems diag.List
		o := r.Options
		o.Dir, o.Patterns, o.Config = root, modules[root], config.Load(cmp.Or(c.config, config.Find(root)), &problems)
		// Which guards were kept off has no bearing on the Go types.
		types := project.Load(o, &problems).APIWith(config.CRD{Released: new("")})
		for i, k := range a.Kinds {
			if declared := types.Kind(k.Group, k.Names.Kind); declared != nil && declared.IsWhole() && !problems.HasErrors() {
				a.Kinds[i] = withOrigins(k, declared, func(own, fromGo schema.Origin) schema.Origin {
					own.Decoder = fromGo.Decoder
					return own
				})
			}
		}
	}
	return a
}

// packagesOfGroups returns the folders of the Go packages that name a group of an API, by the root of their module.
func (c *releaseFiles) packagesOfGroups(a *api.API) map[string][]string {
	modules := map[string][]string{}
	for _, file := range c.files(func(name string) bool { return strings.HasSuffix(name, ".go") }) {
		text, _ := os.ReadFile(file)
		_, rest, _ := bytes.Cut(text, []byte("+groupName="))
		line, _, _ := bytes.Cut(rest, []byte("\n"))
		group := strings.Trim(string(line), "\" \r")
		if group == "" || !slices.ContainsFunc(a.Kinds, func(k *api.Kind) bool { return k.Group == group }) {
			continue
		}
		folder := filepath.Dir(file)
		if root := locate.ModuleRoot(folder); locate.IsWithin(root, c.root) && !slices.Contains(modules[root], folder) {
			modules[root] = append(modules[root], folder)
		}
	}
	return modules
}

// withOrigins returns a copy of a shipped kind, in which merge has set the origin of each schema that a Go type stands for.
func withOrigins(shipped, types *api.Kind, merge func(own, fromGo schema.Origin) schema.Origin) *api.Kind {
	var tie func(n, fromGo *schema.Node) *schema.Node
	tie = func(n, fromGo *schema.Node) *schema.Node {
		if n == nil || fromGo == nil || n.Type != fromGo.Type || n.IntOrString != fromGo.IntOrString {
			return n
		}
		tied := new(*n)
		tied.Origin, tied.Properties = merge(n.Origin, fromGo.Origin), slices.Clone(n.Properties)
		tied.Items, tied.AdditionalProperties = tie(n.Items, fromGo.Items), tie(n.AdditionalProperties, fromGo.AdditionalProperties)
		for i, p := range n.Properties {
			tied.Properties[i].Schema = tie(p.Schema, fromGo.Property(p.Name))
		}
		return tied
	}
	k := new(*shipped)
	k.Versions = nil
	for _, v := range shipped.Versions {
		version := new(*v)
		version.Schema = tie(v.Schema, cmp.Or(types.Version(v.Name), &api.Version{}).Schema)
		k.Versions = append(k.Versions, version)
	}
	return k
}
