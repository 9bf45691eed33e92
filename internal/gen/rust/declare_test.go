package rust

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/internal/api/fromfile"
	"github.com/crdwright/crdwright/internal/diag"
)

// A tree is an object by its properties, each of which is an object, or a list of them if its key ends in s.
type tree map[string]tree

func (t tree) schema() string {
	properties := []string{"leaf: {type: string}"}
	for key, child := range t {
		schema := child.schema()
		if strings.HasSuffix(key, "s") {
			schema = "{type: array, items: " + schema + "}"
		}
		properties = append(properties, key+": "+schema)
	}
	return "{type: object, properties: {" + strings.Join(properties, ", ") + "}}"
}

// uses adds the keys of each object, by the name that it should have.
func (t tree) uses(name string, keys map[string][]string) {
	keys[name] = slices.Sorted(maps.Keys(t))
	for key, child := range t {
		child.uses(name+strings.ToUpper(key[:1])+key[1:], keys)
	}
}

type testKind struct{ group, name string }

var declaration = regexp.MustCompile(`(?m)^pub (?:struct (\w+)\s\{([^}]*)|type (\w+) =\s+([\w:]+);|use ([\w:]*?(\w+))(?: as (\w+))?;)`)

// fieldsByName returns the fields of the struct that each path in a crate leads to. None may lead to the name of another kind.
func fieldsByName(t *testing.T, kinds map[testKind]tree) map[string][]string {
	var crds strings.Builder
	for k, spec := range kinds {
		schema := "schema: {openAPIV3Schema: {type: object, properties: {spec: " + spec.schema() + "}}}"
		fmt.Fprintf(&crds, `---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %[2]ss.%[1]s}, spec: {group: %[1]s, scope: Cluster,
 names: {kind: %[2]s, plural: %[2]ss}, versions: [{name: v1, served: true, storage: true, %[3]s}, {name: v2, served: true, %[3]s}]}}
`, k.group, k.name, schema)
	}
	diags := &diag.List{}
	files := Generate(fromfile.Read(fromfile.Sources{Paths: []string{"-"}, Stdin: strings.NewReader(crds.String())}, diags), Options{Crate: "api"}, diags)
	if ds := diags.Sorted(); len(ds) > 0 {
		t.Fatal(ds)
	}
	fields, targets := map[string][]string{}, map[string]string{}
	for _, f := range files {
		if !regexp.MustCompile(`/(v\d|shared/\w+)\.rs$`).MatchString(f.Name) {
			continue
		}
		module := "crate::" + strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(f.Name, "src/"), ".rs"), "/", "::") + "::"
		for _, m := range declaration.FindAllStringSubmatch(string(f.Data), -1) {
			if target := m[4] + m[5]; target == "" {
				fields[module+m[1]] = []string{}
				for _, field := range regexp.MustCompile(`pub (\w+):`).FindAllStringSubmatch(m[2], -1) {
					if field[1] != "leaf" {
						fields[module+m[1]] = append(fields[module+m[1]], field[1])
					}
				}
			} else if name := module + cmp.Or(m[3], m[7], m[6]); strings.HasPrefix(target, "crate::") {
				targets[name] = target
			} else {
				targets[name] = module + target
			}
		}
	}
	kindOf := regexp.MustCompile(`::(ClusterFlow|Flow|Site)`).FindString
	for name, target := range targets {
		if kindOf(target) != "" && kindOf(target) != kindOf(name) {
			t.Fatalf("%s is shown as %s, which is of another kind", name, target)
		}
		fields[name] = fields[target]
	}
	return fields
}

func TestNamesOfUsesDoNotMove(t *testing.T) {
	keys := strings.Fields("auth default ports probe result rules tls")
	for seed := range uint64(10) {
		random, kinds := rand.New(rand.NewPCG(seed, 1)), map[testKind]tree{}
		for step := range 25 {
			k := testKind{[]string{"a.io", "b.io", "c.io"}[random.IntN(3)], []string{"Flow", "ClusterFlow", "Site"}[random.IntN(3)]}
			if kinds[k] == nil {
				kinds[k] = tree{}
			}
			at := kinds[k]
			for range random.IntN(4) {
				key := keys[random.IntN(len(keys))]
				if at[key] == nil {
					at[key] = tree{}
				}
				at = at[key]
			}
			got, want := fieldsByName(t, kinds), map[string][]string{}
			for k, spec := range kinds {
				for _, version := range []string{"v1", "v2"} {
					spec.uses("crate::"+strings.Replace(k.group, ".", "_", 1)+"::"+version+"::"+k.name+"Spec", want)
				}
			}
			for name, keys := range want {
				if got[name] == nil || !slices.Equal(got[name], keys) {
					t.Fatalf("seed %d, step %d: %s has %q, want %q", seed, step, name, got[name], keys)
				}
			}
			alone := maps.Clone(kinds)
			maps.DeleteFunc(alone, func(other testKind, _ tree) bool { return other.group != k.group })
			for name := range fieldsByName(t, alone) {
				if got[name] == nil && !strings.HasPrefix(name, "crate::shared::") {
					t.Fatalf("seed %d, step %d: %s is lost to another group", seed, step, name)
				}
			}
		}
	}
}
