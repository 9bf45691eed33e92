// Package config reads crdwright.yaml.
//
// The structs are the format: the json tag of a field is its key, and the tags
// help, enum and required feed both the decoder and the JSON Schema for editors.
package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/crdwright/crdwright/internal/diag"
)

// Name is the name of the file, which stands beside go.mod.
const Name = "crdwright.yaml"

// currentVersion is the newest format.
const currentVersion = 1

// A File is the whole configuration. Its zero value is that of a project without one.
type File struct {
	Place
	Version   int              `json:"version" required:"true" help:"The version of this format: 1."`
	Markers   []MarkerOverride `json:"markers" help:"Markers to add to or remove from types and fields, such as imported ones."`
	Generator string           `json:"generator" enum:"crdwright,controller-gen" help:"The tool that generates the CRDs. With controller-gen, the linter also reports the markers that it refuses."`
	Lint      *Lint            `json:"lint" help:"The rules of crdwright lint."`
	Rust      Rust             `json:"rust" help:"The Rust bindings."`
}

// Find returns the path of the configuration that holds in a folder, or "". It looks no higher than the module's root.
func Find(dir string) string {
	for {
		if path := filepath.Join(dir, Name); exists(path) {
			return path
		}
		parent := filepath.Dir(dir)
		if parent == dir || exists(filepath.Join(dir, "go.mod")) {
			return ""
		}
		dir = parent
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// Load reads a configuration, or returns the zero one if path is "". It reports every problem to diags.
func Load(path string, diags *diag.List) *File {
	f := &File{}
	if path == "" {
		return f
	}
	doc, ok := ReadDocument(path, diags)
	if !ok {
		return f
	}
	// The keys of a newer format would only draw misleading errors.
	if version, ok := doc.Get("version"); ok && version.Text() != "1" {
		diags.Add(diag.Errorf(version.At(), nameConfig, "this release reads version %d of the format, not %q", currentVersion, version.Text()).
			WithHint("write version: %d, or upgrade crdwright", currentVersion))
		return f
	}
	doc.Decode(f, diags)
	return f
}
