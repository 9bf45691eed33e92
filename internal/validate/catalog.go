package validate

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen/crd"
	"github.com/crdwright/crdwright/internal/jsonschema"
	"github.com/crdwright/crdwright/internal/jsonval"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/manifest"
)

// A Catalog holds the kinds for which there is a schema.
type Catalog map[groupKind]*definition

type groupKind struct{ group, kind string }

type definition struct {
	namespaced bool
	versions   []*version
}

type version struct {
	name   string
	served bool
	// deprecation is the server's warning, if it gives one.
	deprecation string
	schema      jsonval.Value
	// goTypes is the schema with its Go origins, if those are known.
	goTypes *jsonschema.Node
	// judge compiles the schema on first use.
	judge func() (*kube.Judge, *diag.Diagnostic)
}

// FromCRDs returns the catalog of CRD manifests.
func FromCRDs(crds []*manifest.Document) Catalog {
	c := Catalog{}
	for _, d := range crds {
		c.add(d.Value, func(i int) diag.Range { return d.At("spec", "versions", fmt.Sprint(i), "schema") })
	}
	return c
}

// FromGo returns the catalog of CRDs that were built from Go types.
func FromGo(defs []*crd.Definition, diags *diag.List) Catalog {
	c := Catalog{}
	for _, def := range defs {
		value, err := jsonval.Parse(def.JSON())
		if err != nil {
			diags.Add(diag.Errorf(def.Versions[0].Decl.At, manifest.NameCRD, "the CRD of %s cannot be read: %v", def.Kind, err))
			continue
		}
		for i, v := range c.add(value, func(i int) diag.Range { return def.Versions[i].Decl.At }).versions {
			v.goTypes = def.Versions[i].Schema
		}
	}
	return c
}

func (c Catalog) add(value jsonval.Value, placeOf func(version int) diag.Range) *definition {
	spec := member(value, "spec")
	key := groupKind{member(spec, "group").Text, member(spec, "names", "kind").Text}
	d := &definition{namespaced: member(spec, "scope").Text != "Cluster"}
	for i, source := range member(spec, "versions").Items {
		v := &version{name: member(source, "name").Text, served: member(source, "served").IsTrue(), schema: member(source, "schema", "openAPIV3Schema")}
		if member(source, "deprecated").IsTrue() {
			v.deprecation = cmp.Or(member(source, "deprecationWarning").Text, fmt.Sprintf("%s/%s %s is deprecated", key.group, v.name, key.kind))
		}
		v.judge = sync.OnceValues(func() (*kube.Judge, *diag.Diagnostic) {
			// Most of a CRD's text is descriptions and other versions, which would only take time to decode.
			alone := with(source, "schema", with(jsonval.Obj(), "openAPIV3Schema", undocumented(v.schema)))
			judge, err := kube.NewJudge([]byte(with(jsonval.Obj(), "spec", with(spec, "versions", jsonval.List(alone))).String()), v.name)
			if err != nil {
				return nil, new(diag.Errorf(placeOf(i), manifest.NameCRD, "the API server would not take the CRD of %s %s: %v", key.kind, v.name, err))
			}
			return judge, nil
		})
		d.versions = append(d.versions, v)
	}
	c[key] = d
	return d
}

// member returns the value at a path of keys, or null.
func member(v jsonval.Value, keys ...string) jsonval.Value {
	for _, key := range keys {
		v, _ = v.Get(key)
	}
	return v
}

// with returns a copy of an object in which one member is set.
func with(object jsonval.Value, key string, value jsonval.Value) jsonval.Value {
	object.Members = slices.Clone(object.Members)
	object.Set(key, value)
	return object
}

func undocumented(schema jsonval.Value) jsonval.Value {
	members := schema.Members
	schema.Members = nil
	for _, m := range members {
		switch m.Key {
		case "description":
			continue
		case "items", "additionalProperties":
			m.Value = undocumented(m.Value)
		case "properties":
			m.Value.Members = slices.Clone(m.Value.Members)
			for i, p := range m.Value.Members {
				m.Value.Members[i].Value = undocumented(p.Value)
			}
		}
		schema.Members = append(schema.Members, m)
	}
	return schema
}

// schemaAt returns the schema of the value at a path, or null.
func schemaAt(schema jsonval.Value, path []string) jsonval.Value {
	for _, step := range path {
		if property, ok := member(schema, "properties").Get(step); ok {
			schema = property
		} else if items, ok := schema.Get("items"); ok {
			schema = items
		} else {
			schema = member(schema, "additionalProperties")
		}
	}
	return schema
}
