package rust

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

// A suite is the kinds whose Go types one module can import.
type suite struct {
	name  string
	api   harness.API
	kinds []kind
}

type kind struct {
	apiVersion, name, goPackage string
	rustTypes                   []string
	schema                      *schema
}

// A schema has the keywords that the round trip needs.
type schema struct {
	Ref                         string `json:"$ref"`
	Properties                  map[string]*schema
	Items, AdditionalProperties *schema
	Minimum, Maximum            *float64
	Default                     json.RawMessage
	Required                    []string
	Kinds                       []struct{ Group, Version, Kind string } `json:"x-kubernetes-group-version-kind"`
}

// suites returns the built-in kinds, and those of two corpus APIs.
func (w *workspace) suites(t testing.TB) []suite {
	var suites []suite
	for _, api := range harness.Corpus() {
		// This module pins the k8s.io/api of the same release as the document.
		if api.Name == "kuberay" {
			suites = append(suites, suite{"builtin", api, builtinKinds(t, swagger(t))})
		}
		if api.Name == "certmanager" || api.Name == "gateway" {
			suites = append(suites, suite{api.Name, api, w.customKinds(t, api)})
		}
	}
	return suites
}

func builtinKinds(t testing.TB, file string) []kind {
	f, err := os.Open(file)
	check(t, err)
	defer f.Close()
	var text io.Reader = f
	if strings.HasSuffix(file, ".gz") {
		text, err = gzip.NewReader(f)
		check(t, err)
	}
	var doc struct{ Definitions map[string]*schema }
	check(t, json.NewDecoder(text).Decode(&doc))
	var kinds []kind
	for _, name := range slices.Sorted(maps.Keys(doc.Definitions)) {
		s := doc.Definitions[name]
		for key, p := range s.Properties {
			s.Properties[key] = p.resolve(doc.Definitions)
		}
		if local, ok := strings.CutPrefix(name, "io.k8s.api."); ok && len(s.Kinds) == 1 && !strings.HasSuffix(name, "List") {
			k := s.Kinds[0]
			kinds = append(kinds, kind{
				apiVersion: path.Join(k.Group, k.Version), name: k.Kind, goPackage: "k8s.io/api/" + path.Dir(strings.ReplaceAll(local, ".", "/")),
				rustTypes: []string{"k8s::api::" + strings.ReplaceAll(local, ".", "::")}, schema: s,
			})
		}
	}
	return kinds
}

func (s *schema) resolve(definitions map[string]*schema) *schema {
	switch {
	case s == nil:
		return nil
	case s.Ref != "":
		return definitions[path.Base(s.Ref)]
	}
	s.Items, s.AdditionalProperties = s.Items.resolve(definitions), s.AdditionalProperties.resolve(definitions)
	return s
}

func (w *workspace) customKinds(t testing.TB, api harness.API) []kind {
	packages := harness.Go.In(api.Dir(t), "list", "-f", "{{.ImportPath}} {{.Dir}}").With(api.Packages(t)...).MustRun(t).Stdout
	sources := map[string]string{}
	for line := range strings.Lines(packages) {
		pkg, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
		names, _ := filepath.Glob(filepath.Join(dir, "*.go"))
		for _, name := range names {
			sources[pkg] += read(t, name)
		}
	}
	var kinds []kind
	files := harness.ReadFiles(t, w.crds[api.Name])
	for _, name := range files.Names() {
		spec := harness.ParseCRD(t, files[name]).Spec
		for _, v := range spec.Versions {
			if !v.Served {
				continue
			}
			k := kind{apiVersion: spec.Group + "/" + v.Name, name: spec.Names.Kind}
			for _, pkg := range slices.Sorted(maps.Keys(sources)) {
				if path.Base(pkg) == v.Name && strings.Contains(sources[pkg], "\ntype "+k.name+" ") {
					k.goPackage = pkg
				}
			}
			for _, crate := range []string{"_go", "_crd"} {
				k.rustTypes = append(k.rustTypes, rustPath(api.Name+crate, spec.Group, v.Name, k.name))
			}
			data, err := json.Marshal(v.Schema.OpenAPIV3Schema)
			check(t, err)
			check(t, json.Unmarshal(data, &k.schema))
			kinds = append(kinds, k)
		}
	}
	return kinds
}

// filler builds testdata/filler with the suite's Go types.
func (s suite) filler(t testing.TB) harness.Command {
	var imports, table strings.Builder
	for i, k := range s.kinds {
		fmt.Fprintf(&imports, "import p%d %q\n", i, k.goPackage)
		fmt.Fprintf(&table, "\tnew(p%d.%s),\n", i, k.name)
	}
	dir := harness.CopyDir(t, s.api.Dir(t))
	harness.Files{
		"filler/main.go":  read(t, "testdata/filler/main.go"),
		"filler/kinds.go": "package main\n" + imports.String() + "var kinds = []any{\n" + table.String() + "}\n",
	}.Write(t, dir)
	harness.Go.In(dir, "build", "-buildvcs=false", "-ldflags=-s -w", "-o", "fill", "./filler").MustRun(t)
	return harness.Tool(filepath.Join(dir, "fill")).In(dir)
}

// pipe sends lines through a program that answers each with one.
func pipe(t testing.TB, c harness.Command, lines []string) []string {
	t.Helper()
	c.Stdin = strings.Join(lines, "\n") + "\n"
	answers := strings.Split(strings.TrimSuffix(c.MustRun(t).Stdout, "\n"), "\n")
	if len(answers) != len(lines) {
		t.Fatalf("%s gave %d answers to %d lines", c, len(answers), len(lines))
	}
	return answers
}

func parse(t testing.TB, text string) (v any) {
	t.Helper()
	d := json.NewDecoder(strings.NewReader(text))
	d.UseNumber()
	if err := d.Decode(&v); err != nil {
		t.Fatalf("%v: %.300s", err, text)
	}
	return v
}

// TestRoundTrip sends objects that Go has filled and encoded through Rust and back into Go.
func TestRoundTrip(t *testing.T) {
	const seeds = 6
	w := open(t)
	probe := w.program(t, "probe").In(w.dir)
	for _, s := range w.suites(t) {
		t.Run(s.name, func(t *testing.T) {
			if s.name == "builtin" {
				ranged := filepath.Join(t.TempDir(), "swagger.json")
				r := harness.Crdwright(t).In(w.dir, "openapi", "--from", swagger(t)).MustRun(t)
				check(t, os.WriteFile(ranged, []byte(r.Stdout), 0o644))
				s.kinds = builtinKinds(t, ranged)
			}
			filler := s.filler(t)
			var kinds []int
			var types, requests []string
			for i, k := range s.kinds {
				for n := range seeds * len(k.rustTypes) {
					kinds, types, requests = append(kinds, i), append(types, k.rustTypes[n/seeds]), append(requests, fmt.Sprint(i, n%seeds))
				}
			}
			// step sends each object on, behind what says how to decode it.
			step := func(c harness.Command, label func(i int) any, objects []string) []string {
				lines := make([]string, len(objects))
				for i, object := range objects {
					lines[i] = fmt.Sprint(label(i)) + " " + object
				}
				return pipe(t, c, lines)
			}
			goType, rustType := func(i int) any { return kinds[i] }, func(i int) any { return types[i] }
			filled := pipe(t, filler.With("fill"), requests)
			for i, text := range filled {
				k := s.kinds[kinds[i]]
				object := k.schema.admit(parse(t, text)).(map[string]any)
				object["apiVersion"], object["kind"] = k.apiVersion, k.name
				data, err := json.Marshal(object)
				check(t, err)
				filled[i] = string(data)
			}
			sent := step(filler.With("recode"), goType, filled)
			back := step(filler.With("recode"), goType, step(probe, rustType, sent))
			values := 0
			for i := range sent {
				c := comparison{}
				c.compare("", s.kinds[kinds[i]].schema, parse(t, sent[i]), parse(t, back[i]))
				if values += c.values; len(c.problems) > 0 {
					t.Errorf("%s, request %s:\n%s", types[i], requests[i], strings.Join(c.problems[:min(5, len(c.problems))], "\n"))
				}
			}
			t.Logf("%d kinds, %d objects, %d values", len(s.kinds), len(sent), values)
			if len(sent) == 0 || values < 20*len(sent) {
				t.Error("the objects are nearly empty")
			}
		})
	}
}

func (s *schema) child(key string) *schema {
	switch {
	case s == nil:
		return nil
	case s.Properties[key] != nil:
		return s.Properties[key]
	}
	return s.AdditionalProperties
}

func (s *schema) item() *schema {
	if s == nil {
		return nil
	}
	return s.Items
}

// admit moves each integer that a server would refuse to the nearest edge of its range. It also corrects
// the random apiVersion and kind of a built-in kind, which may be embedded in another.
func (s *schema) admit(v any) any {
	switch v := v.(type) {
	case map[string]any:
		if s != nil && len(s.Kinds) == 1 {
			v["apiVersion"], v["kind"] = path.Join(s.Kinds[0].Group, s.Kinds[0].Version), s.Kinds[0].Kind
		}
		for key := range v {
			v[key] = s.child(key).admit(v[key])
		}
	case []any:
		for i := range v {
			v[i] = s.item().admit(v[i])
		}
	case json.Number:
		if n, _ := v.Float64(); s != nil && s.Minimum != nil && n < *s.Minimum {
			return json.Number(strconv.FormatFloat(*s.Minimum, 'f', -1, 64))
		} else if s != nil && s.Maximum != nil && n > *s.Maximum {
			return json.Number(strconv.FormatFloat(*s.Maximum, 'f', -1, 64))
		}
	}
	return v
}

type comparison struct {
	values   int
	problems []string
}

// compare wants all that was sent to come back. Only a field that is required or has a default may be new.
func (c *comparison) compare(at string, s *schema, sent, back any) {
	sentObject, isObject := sent.(map[string]any)
	backObject, stillObject := back.(map[string]any)
	sentList, isList := sent.([]any)
	backList, stillList := back.([]any)
	switch {
	case isObject && stillObject:
		for key, value := range backObject {
			if child := s.child(key); sentObject[key] == nil && value != nil && (child == nil || child.Default == nil && !slices.Contains(s.Required, key)) {
				c.problems = append(c.problems, fmt.Sprintf("%s.%s: %v is new", at, key, value))
			}
		}
		for key, value := range sentObject {
			if value != nil {
				c.compare(at+"."+key, s.child(key), value, backObject[key])
			}
		}
	case isList && stillList && len(sentList) == len(backList):
		for i := range sentList {
			c.compare(fmt.Sprintf("%s[%d]", at, i), s.item(), sentList[i], backList[i])
		}
	case isObject || isList || sent != back:
		c.problems = append(c.problems, fmt.Sprintf("%s: %v came back as %v", at, sent, back))
	default:
		c.values++
	}
}
