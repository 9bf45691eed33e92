package api

import (
	"maps"
	"slices"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/encoding/yamlout"
)

// The type of a CRD object.
const (
	CRDAPIVersion = "apiextensions.k8s.io/v1"
	CRDKind       = "CustomResourceDefinition"
)

// YAML returns the kind's CRD as a document after a header.
func (k *Kind) YAML(header []byte, sizes schema.Sizes) []byte { return k.yaml(header, sizes, true) }

// ControllerGenYAML is YAML with the key "<<" left bare, where a parser takes it for a merge.
func (k *Kind) ControllerGenYAML(header []byte, sizes schema.Sizes) []byte {
	return k.yaml(header, sizes, false)
}

func (k *Kind) yaml(header []byte, sizes schema.Sizes, quotesMergeKey bool) []byte {
	// Indentation about doubles the size of the JSON.
	size := len(header) + 4096
	for _, v := range k.Versions {
		if v.Schema != nil {
			size += sizes.Of(v.Schema) * 5 / 2
		}
	}
	w := yamlout.NewWriter(append(append(make([]byte, 0, size), header...), "---\n"...))
	w.QuotesMergeKey = quotesMergeKey
	// A PodSpec has the same containers thrice, and versions share most types.
	repeats := yamlout.Repeats[*schema.Node]{}
	var write func(*schema.Node)
	write = func(n *schema.Node) {
		if len(n.Properties) == 0 && n.Items == nil {
			n.WriteWith(w, write)
		} else {
			repeats.Write(w, n, func() { n.WriteWith(w, write) })
		}
	}
	k.write(w, write)
	return w.Bytes()
}

// JSON returns the kind's CRD as compact JSON.
func (k *Kind) JSON() []byte {
	var e jsonval.Encoder
	k.write(&e, func(n *schema.Node) { n.Write(&e) })
	return e.Bytes()
}

// Envelope is JSON with empty schemas.
func (k *Kind) Envelope() []byte {
	var e jsonval.Encoder
	k.writeEnvelope(&e)
	return e.Bytes()
}

// EnvelopeSize returns the size of Envelope as encoding/json writes it.
func (k *Kind) EnvelopeSize() int { return schema.WireSize(k.writeEnvelope) }

func (k *Kind) writeEnvelope(s jsonval.Sink) {
	k.write(s, func(*schema.Node) { jsonval.Obj().Write(s) })
}

// write sends the CRD to s with sorted keys, and leaves each schema to writeSchema.
func (k *Kind) write(s jsonval.Sink, writeSchema func(*schema.Node)) {
	o := jsonval.ObjectWriter{Sink: s}
	o.BeginObject()
	o.Text("apiVersion", CRDAPIVersion)
	o.Text("kind", CRDKind)
	o.Object("metadata", func() {
		writeMap(o, "annotations", k.Annotations)
		writeMap(o, "labels", k.Labels)
		o.TextIfSet("name", k.Name)
	})
	o.Object("spec", func() {
		if k.Conversion != nil {
			o.Object("conversion", func() { k.Conversion.write(o) })
		}
		o.Text("group", k.Group)
		o.Object("names", func() { k.Names.write(o) })
		if k.PreserveUnknownFields != nil {
			o.Bool("preserveUnknownFields", *k.PreserveUnknownFields)
		}
		o.Text("scope", string(k.Scope))
		if len(k.Versions) == 0 {
			o.Value("versions", jsonval.Value{})
		}
		o.ObjectsIfSet("versions", len(k.Versions), func(i int) { k.Versions[i].write(o, writeSchema) })
	})
	if len(k.StoredVersions) > 0 {
		o.Object("status", func() { o.TextsIfSet("storedVersions", k.StoredVersions) })
	}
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

func (n Names) write(o jsonval.ObjectWriter) {
	o.TextsIfSet("categories", n.Categories)
	o.Text("kind", n.Kind)
	o.TextIfSet("listKind", n.ListKind)
	o.Text("plural", n.Plural)
	o.TextsIfSet("shortNames", n.ShortNames)
	o.TextIfSet("singular", n.Singular)
}

func (c *Conversion) write(o jsonval.ObjectWriter) {
	o.Text("strategy", c.Strategy)
	w := c.Webhook
	if w == nil {
		return
	}
	o.Object("webhook", func() {
		o.Object("clientConfig", func() {
			o.TextIfSet("caBundle", w.CABundle)
			if s := w.Service; s != nil {
				o.Object("service", func() {
					o.Text("name", s.Name)
					o.Text("namespace", s.Namespace)
					o.TextIfSet("path", s.Path)
					o.IntIfSet("port", s.Port)
				})
			}
			o.TextIfSet("url", w.URL)
		})
		o.TextsIfSet("conversionReviewVersions", w.ReviewVersions)
	})
}

func (v *Version) write(o jsonval.ObjectWriter, writeSchema func(*schema.Node)) {
	o.ObjectsIfSet("additionalPrinterColumns", len(v.Columns), func(i int) {
		c := v.Columns[i]
		o.TextIfSet("description", c.Description)
		o.TextIfSet("format", c.Format)
		o.Text("jsonPath", c.JSONPath)
		o.Text("name", c.Name)
		o.IntIfSet("priority", c.Priority)
		o.Text("type", c.Type)
	})
	o.BoolIfSet("deprecated", v.Deprecated)
	if v.DeprecationWarning != nil {
		o.Text("deprecationWarning", *v.DeprecationWarning)
	}
	o.Text("name", v.Name)
	if v.Schema != nil {
		o.Object("schema", func() {
			o.Key("openAPIV3Schema")
			writeSchema(v.Schema)
		})
	}
	o.ObjectsIfSet("selectableFields", len(v.SelectableFields), func(i int) { o.Text("jsonPath", v.SelectableFields[i]) })
	o.Bool("served", v.Served)
	o.Bool("storage", v.Storage)
	if v.Subresources != nil {
		o.Object("subresources", func() { v.Subresources.write(o) })
	}
}

func (r *Subresources) write(o jsonval.ObjectWriter) {
	if s := r.Scale; s != nil {
		o.Object("scale", func() {
			if s.SelectorPath != nil {
				o.Text("labelSelectorPath", *s.SelectorPath)
			}
			o.Text("specReplicasPath", s.SpecPath)
			o.Text("statusReplicasPath", s.StatusPath)
		})
	}
	if r.Status {
		o.Value("status", jsonval.Obj())
	}
}
