package openapi

import (
	"bytes"
	"compress/gzip"
	"testing"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/fromfile"
	"github.com/crdwright/crdwright/internal/diag"
)

const sample = `{"swagger":"2.0","definitions":{"a/b~":{"items":[{"$ref":"#/definitions/a~1b~0/items/0"}]},` +
	`"io.k8s.api.core.v1.GRPCAction":{"properties":{"port":{"type":"integer"}}}}}`

func read(text []byte, diags *diag.List) *api.API {
	return fromfile.Read(fromfile.Sources{Paths: []string{"-"}, Stdin: bytes.NewReader(text)}, diags)
}

func TestGzip(t *testing.T) {
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	if _, err := w.Write([]byte(sample)); err != nil || w.Close() != nil {
		t.Fatal("compressing failed")
	}
	for size := range zipped.Len() + 1 {
		var diags diag.List
		doc := read(zipped.Bytes()[:size], &diags)
		if whole := size == zipped.Len(); whole && len(doc.Documents) != 1 || diags.HasErrors() == whole {
			t.Errorf("%d of %d bytes: %v", size, zipped.Len(), diags.Sorted())
		}
	}
}

// Adding ranges leaves its input alone, and a second time adds nothing.
func FuzzRanges(f *testing.F) {
	f.Add(sample)
	f.Add("openapi: 3.1.0\ncomponents: {schemas: {io.k8s.api.core.v1.GRPCAction: {properties: {port: {type: integer, exclusiveMinimum: 7}}}}}")
	f.Fuzz(func(t *testing.T, text string) {
		var diags diag.List
		a := read([]byte(text), &diags)
		if diags.HasErrors() || len(a.Documents) != 1 {
			return
		}
		before := a.Documents[0].Value.String()
		once := Of(a, &diags)
		if (once == nil) != diags.HasErrors() {
			t.Fatalf("the document is %v, with %v", once, diags.Sorted())
		} else if once == nil {
			return
		}
		if a.Documents[0].Value.String() != before {
			t.Error("the input was changed")
		}
		if again := Of(read([]byte(once.Root.String()), &diags), &diags); again == nil || again.Root.String() != once.Root.String() {
			t.Errorf("the output is not stable: %s %v", once.Root, diags.Sorted())
		}
	})
}
