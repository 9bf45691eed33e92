// Package objects makes seeded objects for CRDs, with values from the edges of their schemas. It shares no code with the product.
package objects

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/crdwright/crdwright/e2e/harness"
)

// A Style says which values an object has.
type Style int

const (
	// Plain values are those that a person would write, and an object has every field that it requires.
	Plain Style = iota
	// Edges adds values on either side of each limit, odd spellings, nulls, wrong types and unknown fields.
	Edges
)

// An Object is a manifest, with what "crdwright validate" finds in it.
type Object struct {
	Group, Version, Kind string
	JSON                 string
	// Stored is set if it has a uid, so that its status counts.
	Stored bool
	// Errors are the messages of a refusal.
	Errors []string
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Make returns objects of each served version of the CRDs in a folder, in turn. Their verdicts leave CEL rules and list keys aside.
func Make(t testing.TB, dir string, count int, style Style) []Object {
	t.Helper()
	type version struct {
		Object
		schema *props
	}
	var versions []version
	// Of an object with a uid, validate says whether Go decodes it. So such a one is judged without, under a CRD that keeps its status.
	files, whole := harness.ReadFiles(t, dir), harness.Files{}
	for _, name := range files.Names() {
		crd := harness.ParseCRD(t, files[name])
		for _, v := range crd.Spec.Versions {
			if dropRules(v.Schema.OpenAPIV3Schema); v.Served {
				versions = append(versions, version{Object{Group: crd.Spec.Group, Version: v.Name, Kind: crd.Spec.Names.Kind}, v.Schema.OpenAPIV3Schema})
			}
		}
		files[name] = encode(t, crd)
		for _, v := range crd.Spec.Versions {
			if v.Subresources != nil {
				v.Subresources.Status = nil
			}
		}
		whole[name] = encode(t, crd)
	}
	m := &maker{rand.New(rand.NewPCG(17, uint64(style))), style, map[string][]string{}}
	objects, byStored := make([]Object, count), map[bool][]*Object{}
	for i := range objects {
		v, o := versions[i%len(versions)], &objects[i]
		*o = v.Object
		o.Stored = m.IntN(4) > 0
		o.JSON = encode(t, m.resource(v.schema, *o))
		byStored[o.Stored] = append(byStored[o.Stored], o)
	}
	judge(t, files, byStored[false])
	judge(t, whole, byStored[true])
	return objects
}

func encode(t testing.TB, v any) string {
	text, err := json.Marshal(v)
	must(t, err)
	return string(text)
}

// judge takes each finding to be about the object on its line.
func judge(t testing.TB, crds harness.Files, objects []*Object) {
	t.Helper()
	var stream strings.Builder
	for _, o := range objects {
		fmt.Fprintf(&stream, "%s\n---\n", strings.Replace(o.JSON, `"uid":"`+uid+`"`, `"uid":""`, 1))
	}
	dir := t.TempDir()
	crds.Write(t, filepath.Join(dir, "crds"))
	harness.Files{"objects.yaml": stream.String()}.Write(t, dir)
	r := harness.Crdwright(t).In(dir, "validate", "--crds", "crds", "--format", "json", "objects.yaml").Run(t)
	var report struct {
		Findings []struct {
			Line                           int
			Severity, Name, Field, Message string
		}
		Summary struct{ Valid, Invalid int }
	}
	if err := json.Unmarshal([]byte(r.Stdout), &report); err != nil || report.Summary.Valid+report.Summary.Invalid != len(objects) {
		t.Fatalf("validate has not judged every object: %v, %+v\n%.2000s", err, report.Summary, r.Stderr)
	}
	for _, f := range report.Findings {
		// That Go cannot decode a value is no verdict of the server.
		if o := objects[f.Line/2]; f.Severity == "error" && f.Name != "undecodable" {
			o.Errors = append(o.Errors, f.Field+": "+f.Message)
		}
	}
}

const uid = "0123-stored"

type props = apiextensionsv1.JSONSchemaProps

func dropRules(s *props) {
	if s.XValidations = nil; s.XListType != nil && *s.XListType == "map" {
		s.XListType, s.XListMapKeys = nil, nil
	}
	for name, p := range s.Properties {
		dropRules(&p)
		s.Properties[name] = p
	}
	if element := elementOf(s); element != nil {
		dropRules(element)
	}
}

func elementOf(s *props) *props {
	switch {
	case s.Items != nil:
		return s.Items.Schema
	case s.AdditionalProperties != nil:
		return s.AdditionalProperties.Schema
	}
	return nil
}
