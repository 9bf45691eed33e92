package cli_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/internal/testmod"
)

// crdOf returns a CRD of example.com/v1 with the schema of its spec.
func crdOf(kind, spec string) string {
	return fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %[2]s.example.com},
  spec: {group: example.com, scope: Namespaced, names: {kind: %[1]s, plural: %[2]s},
    versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: %[3]s}}}}]}}
`, kind, strings.ToLower(kind)+"s", spec)
}

// There is one exception: a run whose only failure is an object without a schema passes once that schema is named.
func TestMoreChecksNeverHideAFault(t *testing.T) {
	t.Parallel()
	const port = "{type: object, properties: {port: {type: integer, maximum: 9}}}"
	objects := []string{
		"{apiVersion: example.com/v1, kind: Site, metadata: {name: a}, spec: {port: 1}}",
		"{apiVersion: example.com/v1, kind: Site, metadata: {name: b}, spec: {port: 10}}",
		"{apiVersion: example.com/v1, kind: Gate, metadata: {name: c}, spec: {port: 1}}",
		"{apiVersion: example.com/v1, kind: Gate, metadata: {name: d}, spec: {prot: 1}}",
		"{apiVersion: example.com/v2, kind: Gate, metadata: {name: e}}",
		"{apiVersion: example.org/v1, kind: Stranger, metadata: {name: f}}",
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: g}, data: {a: b}}",
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: h}, data: {a: 1}}",
		"{apiVersion: apps/v1, kind: Deployment, metadata: {name: i}, spec: {replicas: many}}",
		"{apiVersion: v1, kind: Service, metadata: {name: j}, spec: {ports: [{port: 80, prot: 1}]}}",
		"apiVersion: v1\nkind: ConfigMap\nmetadata: {name: k}\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: l}",
		"{apiVersion: v1, kind: Secret, metadata: {name: m}, data: {a: '!'}}",
		"on: push",
		crdOf("Site", port),
	}
	additions := [][]string{{"--strict"}, {"--crds", "site.yaml"}, {"--crds", "gate.yaml"}}
	dir := t.TempDir()
	testmod.Write(t, dir, map[string]string{"site.yaml": crdOf("Site", port), "gate.yaml": crdOf("Gate", port)})
	r, outcomes := rand.New(rand.NewPCG(22, 1)), map[int]int{}
	for range 150 {
		var documents []string
		for _, i := range r.Perm(len(objects))[:1+r.IntN(3)] {
			documents = append(documents, objects[i])
		}
		input, args := strings.Join(documents, "\n---\n"), []string{"validate", "-"}
		if r.IntN(2) == 0 {
			args = append(args, "--ignore-missing-schemas")
		}
		before := runWith(dir, nil, input, args...)
		for _, i := range r.Perm(len(additions)) {
			args = slices.Concat(args, additions[i])
			after := runWith(dir, nil, input, args...)
			lackedSchema := strings.Contains(before.stdout, "which has no schema") && additions[i][0] == "--crds"
			hadFault := before.code == 1 || !strings.Contains(before.stdout, " 0 invalid")
			if before.code != 0 && after.code == 0 && (hadFault || !lackedSchema) {
				t.Errorf("%v passes, but failed without %v:\n%s\n%s", args, additions[i], input, before.stdout)
			}
			outcomes[after.code]++
			before = after
		}
	}
	if outcomes[0] == 0 || outcomes[1] == 0 || outcomes[2] == 0 {
		t.Errorf("the runs lack an exit code: %v", outcomes)
	}
}
