package crd

import (
	"maps"
	"slices"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/jsonschema"
	"github.com/crdwright/crdwright/internal/jsonval"
	"github.com/crdwright/crdwright/internal/model"
	"github.com/crdwright/crdwright/internal/yamlout"
)

// VersionAnnotation names the tool that wrote a CRD. Scripts look for this key, so it stays controller-gen's.
const VersionAnnotation = "controller-gen.kubebuilder.io/version"

// A Definition is one CustomResourceDefinition.
type Definition struct {
	Group, Kind, Plural, Singular, Scope string
	ShortNames, Categories               []string
	Annotations, Labels                  map[string]string
	PreserveUnknownFields                *bool
	// Versions are sorted by name.
	Versions []*Version
	// resourceAt is the marker that set the names, if one did.
	resourceAt diag.Range
}

// A Version is one version of a kind.
type Version struct {
	Name                                string
	Decl                                *model.Decl
	Schema                              *jsonschema.Node
	Served, Storage, Deprecated, Status bool
	DeprecationWarning                  *string
	Scale                               *Scale
	Columns                             []Column
	SelectableFields                    []string
}

// Scale is the scale subresource.
type Scale struct {
	SpecPath, StatusPath string
	SelectorPath         *string
}

// A Column is a column of kubectl get.
type Column struct {
	Name, Type, JSONPath, Description, Format string
	Priority                                  int64
}

// Name returns the name of the CRD object.
func (d *Definition) Name() string {
	if d.Kind == "" {
		return ""
	}
	return d.Plural + "." + d.Group
}

// FileName returns "group_plural.yaml", with suffix before the extension.
func (d *Definition) FileName(suffix string) string {
	return d.Group + "_" + d.Plural + suffix + ".yaml"
}

// YAML returns the CRD as a document after a header.
func (d *Definition) YAML(header []byte) []byte {
	// Indentation about doubles the size of the JSON.
	size, sizes := len(header)+4096, jsonschema.Sizes{}
	for _, v := range d.Versions {
		size += sizes.Of(v.Schema) * 5 / 2
	}
	w := yamlout.NewWriter(append(append(make([]byte, 0, size), header...), "---\n"...))
	d.write(w, func(v *Version) { v.Schema.Write(w) })
	return w.Bytes()
}

// JSON returns the CRD as compact JSON.
func (d *Definition) JSON() []byte {
	var e jsonval.Encoder
	d.write(&e, func(v *Version) { v.Schema.Write(&e) })
	return e.Bytes()
}

// envelope returns the CRD as JSON with empty schemas.
func (d *Definition) envelope() []byte {
	var e jsonval.Encoder
	d.write(&e, func(*Version) { jsonval.Obj().Write(&e) })
	return e.Bytes()
}

// write sends the CRD to s with sorted keys, and leaves each version's schema to schema.
func (d *Definition) write(s jsonval.Sink, schema func(*Version)) {
	o := jsonval.ObjectWriter{Sink: s}
	o.BeginObject()
	o.Text("apiVersion", "apiextensions.k8s.io/v1")
	o.Text("kind", "CustomResourceDefinition")
	o.Object("metadata", func() {
		writeMap(o, "annotations", d.Annotations)
		writeMap(o, "labels", d.Labels)
		o.TextIfSet("name", d.Name())
	})
	o.Object("spec", func() {
		o.Text("group", d.Group)
		o.Object("names", func() {
			o.TextsIfSet("categories", d.Categories)
			o.Text("kind", d.Kind)
			if d.Kind != "" {
				o.Text("listKind", d.Kind+"List")
			}
			o.Text("plural", d.Plural)
			o.TextsIfSet("shortNames", d.ShortNames)
			o.TextIfSet("singular", d.Singular)
		})
		if d.PreserveUnknownFields != nil {
			o.Bool("preserveUnknownFields", *d.PreserveUnknownFields)
		}
		o.Text("scope", d.Scope)
		if len(d.Versions) == 0 {
			o.Value("versions", jsonval.Value{})
		}
		o.ObjectsIfSet("versions", len(d.Versions), func(i int) { d.Versions[i].write(o, schema) })
	})
	o.EndObject()
}

func writeMap(o jsonval.ObjectWriter, key string, entries map[string]string) {
	if len(entries) > 0 {
		o.Object(key, func() {
			for _, k := range slices.SortedStableFunc(slices.Values(slices.Sorted(maps.Keys(entries))), jsonval.CompareKeys) {
				o.Text(k, entries[k])
			}
		})
	}
}

func (v *Version) write(o jsonval.ObjectWriter, schema func(*Version)) {
	o.ObjectsIfSet("additionalPrinterColumns", len(v.Columns), func(i int) {
		c := v.Columns[i]
		o.TextIfSet("description", c.Description)
		o.TextIfSet("format", c.Format)
		o.Text("jsonPath", c.JSONPath)
		o.Text("name", c.Name)
		if c.Priority != 0 {
			o.Value("priority", jsonval.Int(c.Priority))
		}
		o.Text("type", c.Type)
	})
	o.BoolIfSet("deprecated", v.Deprecated)
	if v.DeprecationWarning != nil {
		o.Text("deprecationWarning", *v.DeprecationWarning)
	}
	o.Text("name", v.Name)
	o.Object("schema", func() {
		o.Key("openAPIV3Schema")
		schema(v)
	})
	o.ObjectsIfSet("selectableFields", len(v.SelectableFields), func(i int) { o.Text("jsonPath", v.SelectableFields[i]) })
	o.Bool("served", v.Served)
	o.Bool("storage", v.Storage)
	// controller-gen gives a version with printer columns an empty set of subresources.
	if v.Scale != nil || v.Status || len(v.Columns) > 0 {
		o.Object("subresources", func() { v.writeSubresources(o) })
	}
}

func (v *Version) writeSubresources(o jsonval.ObjectWriter) {
	if s := v.Scale; s != nil {
		o.Object("scale", func() {
			if s.SelectorPath != nil {
				o.Text("labelSelectorPath", *s.SelectorPath)
			}
			o.Text("specReplicasPath", s.SpecPath)
			o.Text("statusReplicasPath", s.StatusPath)
		})
	}
	if v.Status {
		o.Value("status", jsonval.Obj())
	}
}
