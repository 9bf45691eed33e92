// Package openapi writes an API as an OpenAPI document: a new one of its kinds, or the one that it was read from, with integer ranges added.
package openapi

import (
	"bytes"
	"encoding/json"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/fromfile"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
	"github.com/crdwright/crdwright/internal/encoding/yamlout"
)

const nameOpenAPI = fromfile.NameOpenAPI

// A Document is a whole OpenAPI document.
type Document struct {
	Root jsonval.Value
	// Syntax is how it is written.
	Syntax manifest.Syntax
}

// Of returns the document of an API. One from Go must keep its references. It returns nil if it reports an error.
func Of(a *api.API, diags *diag.List) *Document {
	const oneAtATime = "give one OpenAPI document, or any number of CRDs"
	switch {
	case len(a.Documents) > 1:
		diags.Add(diag.Errorf(a.Documents[1].At(), nameOpenAPI, "a second document starts here").WithHint(oneAtATime))
	case len(a.Documents) == 1 && len(a.Kinds) > 0:
		diags.Add(diag.Errorf(a.Kinds[0].At, nameOpenAPI, "this CRD is given together with an OpenAPI document").WithHint(oneAtATime))
	case len(a.Documents) == 1:
		diags.Add(a.Documents[0].Problems.Sorted()...)
	case len(a.Kinds) == 0:
		diags.Add(diag.Errorf(diag.Range{}, nameOpenAPI, "the packages declare no kind").
			WithHint("name packages with a struct that embeds metav1.TypeMeta and metav1.ObjectMeta"))
	}
	for _, k := range a.Kinds {
		diags.Add(k.CheckForClients(nameOpenAPI)...)
	}
	switch {
	case diags.HasErrors():
		return nil
	case len(a.Documents) == 1:
		return withRanges(a)
	}
	return ofKinds(a)
}

// Encode returns the document as text that ends with a line end.
func (d *Document) Encode() []byte {
	if d.Syntax == manifest.YAML {
		w := yamlout.NewWriter(nil)
		w.QuotesMergeKey = true
		d.Root.Write(w)
		return w.Bytes()
	}
	var e jsonval.Encoder
	d.Root.Write(&e)
	var indented bytes.Buffer
	if d.Syntax == manifest.IndentedJSON && json.Indent(&indented, e.Bytes(), "", "  ") == nil {
		return append(indented.Bytes(), '\n')
	}
	return append(e.Bytes(), '\n')
}
