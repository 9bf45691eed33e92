package ranges

import (
	"encoding/json"
	"maps"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

// A definition is the part of a swagger schema that leads to integers.
type definition struct {
	Type, Format         string
	Ref                  string `json:"$ref"`
	Properties           map[string]*definition
	Items                *definition
	AdditionalProperties *definition
	Kinds                []struct{ Group, Version, Kind string } `json:"x-kubernetes-group-version-kind"`
}

// element returns the schema of a list's or map's values, or else d.
func (d *definition) element() *definition {
	switch {
	case d.Items != nil:
		return d.Items
	case d.AdditionalProperties != nil:
		return d.AdditionalProperties
	}
	return d
}

func (d *definition) target() string { return strings.TrimPrefix(path.Base(d.element().Ref), ".") }

func (d *definition) isInteger() bool {
	return d.element().Type == "integer" || strings.HasSuffix(d.target(), ".IntOrString")
}

// A step is one field on the way from a kind to an integer.
type step struct {
	owner, field string
	schema       *definition
}

// A route is one place at which a kind holds an integer field.
type route []step

func (r route) kind() string { return r[0].owner }

func (r route) path() string {
	var fields []string
	for _, s := range r {
		fields = append(fields, s.field)
	}
	return strings.Join(fields, ".")
}

func (r route) String() string { return r.kind() + " " + r.path() }

// An api is the GA part of what a server says that it serves.
type api struct {
	definitions map[string]*definition
	// routes has a key for every integer field, as the table names it.
	routes map[string][]route
}

func readAPI(t *testing.T, server *harness.Server) api {
	t.Helper()
	text, err := server.Do(http.MethodGet, "/openapi/v2", "")
	must(t, err)
	var doc struct{ Definitions map[string]*definition }
	must(t, json.Unmarshal([]byte(text), &doc))
	a, isGA := api{doc.Definitions, map[string][]route{}}, regexp.MustCompile(`^io\.k8s\..*\.v\d+\.\w+$`).MatchString
	for _, name := range slices.Sorted(maps.Keys(a.definitions)) {
		d := a.definitions[name]
		if !isGA(name) {
			continue
		}
		for field, p := range d.Properties {
			if key := name + "." + field; p.isInteger() && a.routes[key] == nil {
				a.routes[key] = []route{}
			}
		}
		if len(d.Kinds) > 0 && !strings.HasSuffix(name, "List") {
			a.walk(name, nil)
		}
	}
	return a
}

func (a api) walk(name string, behind route) {
	if slices.ContainsFunc(behind, func(s step) bool { return s.owner == name }) {
		return
	}
	properties := a.definitions[name].Properties
	for _, field := range slices.Sorted(maps.Keys(properties)) {
		p := properties[field]
		r := append(slices.Clip(behind), step{name, field, p})
		if p.isInteger() {
			a.routes[name+"."+field] = append(a.routes[name+"."+field], r)
		} else if p.target() != "" {
			a.walk(p.target(), r)
		}
	}
}
