package openapi

import (
	"bytes"
	"compress/gzip"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/internal/diag"
)

const sample = `{"swagger":"2.0","definitions":{"a/b~":{"items":[{"$ref":"#/definitions/a~1b~0/items/0"}]},` +
	`"io.k8s.api.core.v1.GRPCAction":{"properties":{"port":{"type":"integer"}}}}}`

func TestGzip(t *testing.T) {
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	if _, err := w.Write([]byte(sample)); err != nil || w.Close() != nil {
		t.Fatal("compressing failed")
	}
	for size := range zipped.Len() + 1 {
		var diags diag.List
		doc := Read("doc", bytes.NewReader(zipped.Bytes()[:size]), &diags)
		if whole := size == zipped.Len(); (doc != nil) != whole || diags.HasErrors() == whole {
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
		doc := Read("doc", strings.NewReader(text), &diags)
		if (doc == nil) != diags.HasErrors() {
			t.Fatalf("the document is %v, with %v", doc, diags.Sorted())
		} else if doc == nil {
			return
		}
		before := doc.Encode(CompactJSON)
		once := doc.WithRanges().Encode(CompactJSON)
		if !bytes.Equal(before, doc.Encode(CompactJSON)) {
			t.Error("the input was changed")
		}
		again := Read("output", bytes.NewReader(once), &diags)
		if again == nil || !bytes.Equal(again.WithRanges().Encode(CompactJSON), once) {
			t.Errorf("the output is not stable: %s %v", once, diags.Sorted())
		}
	})
}
