// Package fromfile makes an API from CRDs and OpenAPI documents.
//
// It loses no keyword, and refuses little: a malformed one is kept verbatim, and noted among
// the problems of its kind or type. A command reports the problems of what it uses.
package fromfile

import (
	"bytes"
	"io"
	"strings"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
)

// The names of this package's diagnostics, besides those of package manifest.
const (
	NameCRD     = "crd"
	NameOpenAPI = "openapi"
)

// Sources says what to read.
type Sources struct {
	// Paths are files, gzipped or not, folders, and "-" for Stdin. Relative ones start at Dir.
	Paths []string
	Dir   string
	Stdin io.Reader
	// OnlyCRDs passes over OpenAPI documents.
	OnlyCRDs bool
	// JSONSchemas takes the files that are laid out as GROUP/kind_version.json for those of a catalogue.
	JSONSchemas bool
	// Built holds the documents of each path that stands for what it builds, as a kustomization does.
	Built map[string]manifest.Stream
}

// ReadOptions are those under which schemas are read.
var ReadOptions = manifest.Options{Limits: manifest.SchemaLimits, Compressed: true}

// Read returns the API that the sources hold. It passes over other documents, and over the patches of a kustomize
// folder. It is an error if there is no schema at all, or if two CRDs of one kind differ.
func Read(s Sources, diags *diag.List) *api.API {
	r := newReader(s.OnlyCRDs)
	var barren []string
	for _, path := range s.Paths {
		documents, files, isCatalogue := s.Built[path], []string{path}, false
		if documents == nil && s.JSONSchemas {
			files, isCatalogue = r.takeJSONSchemas(s.Dir, path)
		}
		if documents == nil {
			documents = manifest.ReadPaths(s.Dir, files, s.Stdin, ReadOptions)
		}
		if !r.read(documents) && !isCatalogue {
			barren = append(barren, path)
		}
	}
	const fromCluster = "a cluster gives them with: kubectl get crd -o yaml"
	if paths := strings.Join(barren, ", "); s.OnlyCRDs && len(barren) == len(s.Paths) {
		d := diag.Errorf(diag.Range{}, NameCRD, "there is no %s in %s", api.CRDKind, paths).WithHint(fromCluster)
		if s.JSONSchemas {
			d.Hint += "\nJSON Schemas are read if they are laid out as GROUP/kind_version.json"
		}
		r.diags.Add(d)
	} else if !s.OnlyCRDs && len(barren) > 0 {
		r.diags.Add(diag.Errorf(diag.Range{}, NameOpenAPI, "there is no CRD and no OpenAPI document in %s", paths).
			WithHint(fromCluster + ", or kubectl get --raw /openapi/v2"))
	}
	a := r.finish()
	diags.Add(r.diags.Sorted()...)
	return a
}

// CRDsIn returns the kinds that the text of one file defines, or none if it has an error.
func CRDsIn(text []byte) []*api.Kind {
	r := newReader(true)
	r.read(manifest.Read("", bytes.NewReader(text), ReadOptions))
	if a := r.finish(); !r.diags.HasErrors() {
		return a.Kinds
	}
	return nil
}

type reader struct {
	api      *api.API
	onlyCRDs bool
	diags    diag.List
	crds     []*manifest.Document
	// resources holds what the paths of all documents serve.
	resources map[api.GroupVersionKind]api.Resource
}

func newReader(onlyCRDs bool) *reader {
	a := &api.API{Types: map[string]*api.Type{}, JSONSchemas: map[string]*api.JSONSchema{}}
	return &reader{api: a, onlyCRDs: onlyCRDs, resources: map[api.GroupVersionKind]api.Resource{}}
}

// read reports whether the documents held a schema or an error.
func (r *reader) read(documents manifest.Stream) (found bool) {
	for d, problem := range documents {
		if problem != nil {
			r.diags.Add(*problem)
		} else if id, ok := Identify(d.Text); ok && id.Kind != "" {
			r.crds = append(r.crds, d)
		} else if !r.onlyCRDs && isOpenAPI(d) {
			r.addOpenAPI(d)
		} else {
			continue
		}
		found = true
	}
	return found
}

func (r *reader) finish() *api.API {
	r.addCRDs()
	for _, t := range r.api.Types {
		if t.GVK != nil {
			t.Resource = r.resources[*t.GVK]
		}
	}
	return r.api
}
