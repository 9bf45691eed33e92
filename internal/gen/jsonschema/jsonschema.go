// Package jsonschema writes the JSON Schemas, of draft 7, that give a manifest the API server's verdict.
//
// The server prunes nulls and fills in defaults before it validates, and a JSON Schema validator does neither.
// So a required property that has a default is optional here, and an optional one may be null.
package jsonschema

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/output/folder"
)

const diagName = "jsonschema"

var owner = folder.Owner{Command: diagName, Product: "the schemas"}

// Generate returns a file for each served version of a kind, named GROUP/kind_version.json. It returns none if it reports an error.
func Generate(a *api.API, diags *diag.List) (files []gen.File) {
	for _, k := range a.Kinds {
		diags.Add(k.CheckForClients(diagName)...)
	}
	if diags.HasErrors() {
		return nil
	}
	legal := regexp.MustCompile(`^[a-z0-9][-.a-z0-9]*/[a-z][-a-z0-9]*_[a-z][-a-z0-9]*\.json$`)
	t, taken := newTranslator(diags), map[string]bool{}
	for k, v := range a.Served() {
		name := api.JSONSchemaPath(k.GVK(v))
		switch {
		case !legal.MatchString(name):
			diags.Add(diag.Errorf(k.At, diagName, "%q is no group, version and kind that the API server would serve", k.GVK(v).String()).
				WithHint("use only letters, digits and hyphens, and dots in the group"))
		case taken[name]:
			diags.Add(diag.Errorf(k.At, diagName, "%s is also the file of another kind", name).WithHint("rename one of the two"))
		}
		files, taken[name] = append(files, gen.File{Name: name, Data: encode(t.resource(k, v))}), true
	}
	if len(files) == 0 {
		diags.Add(diag.Errorf(diag.Range{}, diagName, "the input holds no kind that is served").
			WithHint("name Go packages with API types, or give CRDs with --from"))
	}
	if diags.HasErrors() {
		return nil
	}
	return files
}

func encode(v jsonval.Value) []byte {
	var e jsonval.Encoder
	v.Write(&e)
	var indented bytes.Buffer
	// It refuses only what is nested too deeply for the server too.
	if json.Indent(&indented, e.Bytes(), "", " ") != nil {
		return append(e.Bytes(), '\n')
	}
	return append(indented.Bytes(), '\n')
}

// Plan puts the files in a folder, without writing them. It leaves other groups alone, so that several runs can fill one catalogue.
func Plan(dir string, files []gen.File, diags *diag.List) folder.Plan {
	var groups, earlier []string
	for _, f := range files {
		groups = append(groups, path.Dir(f.Name))
	}
	slices.Sort(groups)
	for _, group := range slices.Compact(groups) {
		// The pattern is well-formed, and a folder that cannot be read is reported when it is written to.
		found, _ := fs.Glob(os.DirFS(dir), group+"/*.json")
		earlier = append(earlier, found...)
	}
	return owner.Plan(dir, files, earlier, diags)
}
