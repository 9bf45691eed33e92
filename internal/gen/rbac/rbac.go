// Package rbac generates the ClusterRoles and Roles that a controller needs.
package rbac

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/encoding/yamlout"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/project/config"
)

const apiVersion = "rbac.authorization.k8s.io/v1"

// Generator is the rbac generator.
var Generator = gen.Generator{Run: run, Option: &marker.Def{
	Name: string(marker.RBAC), Help: "Writes the ClusterRole and the Roles that +kubebuilder:rbac markers ask for.",
	Args: []marker.Arg{
		{Name: "fileName", Optional: true, Help: "The name of the file; role.yaml by default."},
		gen.HeaderFileArg,
		{Name: "roleName", Help: "The name of each role whose markers give none."},
		gen.YearArg, gen.GatesArg, gen.VariantArg,
	},
}}

// Check reports what the generator would report on the roots.
func Check(roots []*model.Package, gates marker.Gates, diags *diag.List) {
	build(roots, gates, "", diags)
}

func run(r gen.Request, options *marker.Marker) gen.Result {
	name, roleName := cmp.Or(options.Arg("fileName").Text, "role.yaml"), options.Arg("roleName").Text
	data := r.YAMLHeader(options.Name, config.CRDOf(options))
	roles := build(r.Roots, r.Gates(options), roleName, r.Diags)
	if len(roles) == 0 {
		return gen.Result{Unmarked: marker.Rule, Stale: func(other string, read func() []byte) bool {
			return other == name && bytes.Contains(read(), []byte("---\napiVersion: "+apiVersion+"\n")) && bytes.Contains(read(), []byte("name: "+roleName+"\n"))
		}}
	}
	for _, role := range roles {
		data = role.appendYAML(data)
	}
	return gen.Result{Files: []gen.File{{Name: name, Data: data}}}
}

// A roleID without a namespace is that of a ClusterRole.
type roleID struct{ namespace, name string }

type role struct {
	roleID
	rules []rule
}

// build returns the roles, sorted by namespace and name.
func build(roots []*model.Package, gates marker.Gates, defaultName string, diags *diag.List) []role {
	rules := map[roleID][]rule{}
	for _, m := range slices.Concat(gen.RuleMarkers(roots, gates, diags, marker.Rule)...) {
		diags.Add(check(m)...)
		id := roleID{m.Arg("namespace").Text, cmp.Or(m.Arg("roleName").Text, defaultName)}
		rules[id] = append(rules[id], rulesOf(m)...)
	}
	var roles []role
	for _, id := range slices.SortedFunc(maps.Keys(rules), func(a, b roleID) int {
		return cmp.Or(cmp.Compare(a.namespace, b.namespace), cmp.Compare(a.name, b.name))
	}) {
		roles = append(roles, role{id, condense(rules[id], diags)})
	}
	return roles
}

func (r role) appendYAML(data []byte) []byte {
	w := yamlout.NewWriter(append(data, "---\n"...))
	o := jsonval.ObjectWriter{Sink: w}
	o.BeginObject()
	o.Text("apiVersion", apiVersion)
	if r.namespace == "" {
		o.Text("kind", "ClusterRole")
	} else {
		o.Text("kind", "Role")
	}
	o.Object("metadata", func() {
		o.TextIfSet("name", r.name)
		o.TextIfSet("namespace", r.namespace)
	})
	o.ObjectsIfSet("rules", len(r.rules), func(i int) {
		rule := r.rules[i]
		o.TextsIfSet("apiGroups", rule.lists[groups])
		o.TextsIfSet("nonResourceURLs", rule.lists[urls])
		o.TextsIfSet("resourceNames", rule.lists[names])
		o.TextsIfSet("resources", rule.lists[resources])
		switch allowed := rule.lists[verbs]; {
		case len(allowed) == 0:
			o.Value("verbs", jsonval.Value{})
		case slices.Contains(allowed, "*"):
			o.TextsIfSet("verbs", []string{"*"})
		default:
			o.TextsIfSet("verbs", allowed)
		}
	})
	o.EndObject()
	return w.Bytes()
}
