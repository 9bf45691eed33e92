// Rewrite reads the CRDs at a path, and writes each into a folder. It lets the end-to-end tests reach the reader.
package main

import (
	"log"
	"os"
	"path/filepath"

	"github.com/crdwright/crdwright/internal/api/fromfile"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
)

func main() {
	diags := &diag.List{}
	for _, k := range fromfile.Read(fromfile.Sources{Paths: os.Args[1:2], OnlyCRDs: true}, diags).Kinds {
		diags.Add(k.Problems.Sorted()...)
		if err := os.WriteFile(filepath.Join(os.Args[2], k.FileName("")), k.YAML(nil, schema.Sizes{}), 0o666); err != nil {
			log.Fatal(err)
		}
	}
	if diags.HasErrors() {
		log.Fatal(diags.Sorted())
	}
}
