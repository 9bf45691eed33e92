package rules

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/kube/builtin"
)

// lastTested is the newest version of which the tests have a real server.
const lastTested kube.Version = 34

// readSamples returns the samples by kind and name.
func readSamples(t *testing.T) map[string]jsonval.Value {
	samples := map[string]jsonval.Value{}
	for d, problem := range manifest.ReadFile(".", "testdata/samples.yaml", manifest.Options{AsSent: true}) {
		if problem != nil {
			t.Fatal(problem.Message)
		}
		items := d.Value.Lookup("items").Items
		if items == nil {
			items = []jsonval.Value{d.Value}
		}
		for _, o := range items {
			samples[o.Lookup("kind").Text+"/"+o.Lookup("metadata", "name").Text] = o
		}
	}
	return samples
}

func violationsOf(server kube.Version, o jsonval.Value) []Violation {
	group, version, hasGroup := strings.Cut(o.Lookup("apiVersion").Text, "/")
	if !hasGroup {
		group, version = "", group
	}
	schemas := builtin.Of(server)
	gvk := api.GroupVersionKind{GroupVersion: api.GroupVersion{Group: group, Version: version}, Kind: o.Lookup("kind").Text}
	return Checker{Server: server, Schemas: schemas}.Check(schemas.Kind(gvk), o)
}

// changed returns a copy of v with another value at a path.
func changed(v jsonval.Value, path []string, to jsonval.Value) jsonval.Value {
	if len(path) == 0 {
		return to
	}
	v.Items, v.Members = slices.Clone(v.Items), slices.Clone(v.Members)
	if i, err := strconv.Atoi(path[0]); err == nil && v.Kind == jsonval.Array {
		v.Items[i] = changed(v.Items[i], path[1:], to)
	} else {
		v.Set(path[0], changed(v.Lookup(path[0]), path[1:], to))
	}
	return v
}

func TestSamplesPass(t *testing.T) {
	for name, o := range readSamples(t) {
		first, _ := kube.ParseVersion(o.Lookup("metadata", "annotations", "since").Text)
		for server := max(first, kube.Oldest); server <= kube.Newest; server++ {
			if found := violationsOf(server, o); found != nil {
				t.Errorf("%s on %s: %+v", name, server, found)
			}
		}
	}
}

func TestEachRuleHasCase(t *testing.T) {
	table, err := os.ReadFile("testdata/cases.tsv")
	if err != nil {
		t.Fatal(err)
	}
	shorthand := strings.NewReplacer(`"(removed)"`, "null", "(1 MiB)", strings.Repeat("x", 1<<20))
	samples, shown := readSamples(t), map[*rule]bool{}
	for line := range strings.Lines(string(table)) {
		if line[0] == '#' {
			continue
		}
		row := strings.Split(strings.TrimSpace(line), "\t")
		server, _ := kube.ParseVersion(row[0])
		value, err := jsonval.Parse([]byte(shorthand.Replace(row[3])))
		if err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		found := violationsOf(server, changed(samples[row[1]], strings.Split(row[2], "."), value))
		if found == nil {
			t.Errorf("no rule rejects %s", line)
		}
		for _, v := range found {
			shown[v.rule] = true
		}
	}
	for name, rules := range written() {
		for i := range rules {
			if !shown[&rules[i]] && rules[i].since <= lastTested {
				t.Errorf("no case shows rule %d of %s (%s)", i, name, rules[i].field)
			}
		}
	}
}

func TestTypesExist(t *testing.T) {
	known := map[string]bool{}
	for _, typ := range builtin.Of(kube.Newest).Types() {
		known[shortName(typ.Name)] = true
	}
	for name := range written() {
		if !known[name] {
			t.Errorf("there is no type %s", name)
		}
	}
}

func TestAnyValueAnywhereIsSurvived(t *testing.T) {
	values, _ := jsonval.Parse([]byte(`[null, "", "-", "TZ=", "1e999999999", -1, 1.5, true, [], [null], [[]], {}, {"": null}, [{}, {}]]`))
	for _, o := range readSamples(t) {
		var visit func(v jsonval.Value, path []string)
		visit = func(v jsonval.Value, path []string) {
			for _, value := range values.Items {
				if len(path) == 0 || path[0] == "apiVersion" || path[0] == "kind" {
					break
				}
				for _, found := range violationsOf(lastTested, changed(o, path, value)) {
					if found.Message == "" && len(found.Allowed) == 0 {
						t.Errorf("a violation at %v says nothing", found.Path)
					}
				}
			}
			for i, item := range v.Items {
				visit(item, append(path, strconv.Itoa(i)))
			}
			for _, m := range v.Members {
				visit(m.Value, append(path, m.Key))
			}
		}
		visit(o, nil)
	}
}
