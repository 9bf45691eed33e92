package diff

import (
	"errors"
	"flag"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/internal/analysis/example"
	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/fromfile"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/kube"
)

var (
	seeds      = flag.Uint64("seeds", 400, "how many pairs of schemas to draw")
	firstSeed  = flag.Uint64("first", 0, "the seed of the first pair")
	sampleFile = flag.String("sample", "", "a `file` for the pairs that are called safe, which e2e/diff holds against a real server")
)

func readCRDs(t testing.TB, text string) *api.API {
	t.Helper()
	diags := &diag.List{}
	a := fromfile.Read(fromfile.Sources{Paths: []string{"-"}, Stdin: strings.NewReader(text), OnlyCRDs: true}, diags)
	for _, k := range a.Kinds {
		diags.Add(k.CheckForClients("crd")...)
	}
	if diags.HasErrors() {
		t.Fatalf("%v in %s", diags.Sorted(), text)
	}
	return a
}

// widget returns a CRD whose spec has a schema, in YAML's flow style.
func widget(spec string) string {
	return `---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com},
 spec: {group: example.com, scope: Cluster, names: {kind: Widget, plural: widgets},
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: ` + spec + `}}}}]}}`
}

func validatorOf(t *testing.T, a *api.API) *kube.Validator {
	t.Helper()
	v, err := kube.NewValidator(a.Kinds[0], a.Kinds[0].Versions[0])
	if err != nil {
		t.Fatal(err)
	}
	return v
}

// verdictOf returns the worst verdict.
func verdictOf(r *Report) Verdict {
	if len(r.Findings) == 0 {
		return Safe
	}
	return r.Findings[0].Verdict
}

// accepts reports whether the server takes an object whole, as an update of another unless that is nil.
func accepts(v *kube.Validator, o, stored object) bool {
	verdict := v.Create(toJSON(o))
	if stored != nil {
		verdict = v.Update(toJSON(o), toJSON(stored))
	}
	return verdict.Admitted() && len(verdict.Unknown) == 0
}

// checkExamples fails unless each finding that narrows a schema has an example, and each example holds.
func checkExamples(t *testing.T, r *Report, old, updated *kube.Validator) {
	t.Helper()
	for _, f := range r.Findings {
		needsExample := f.Verdict == Breaking && slices.Contains([]string{nameNarrowed, nameRule, nameFieldRequired}, f.Name)
		if f.Example == nil && !needsExample {
			continue
		}
		if f.Example == nil || f.OldExample != nil && !accepts(old, f.OldExample, nil) || !accepts(old, f.Example, f.OldExample) || accepts(updated, f.Example, f.OldExample) {
			t.Errorf("%s: %s: the example %v after %v does not hold", f.Path, f.Message, f.Example, f.OldExample)
		}
	}
}

// keeps reports whether a stored value has all that another has.
func keeps(value, part any) bool {
	switch part := part.(type) {
	case object:
		o, ok := value.(object)
		return ok && !slices.ContainsFunc(sortedKeys(part), func(key string) bool {
			member, has := o[key]
			return !has || !keeps(member, part[key])
		})
	case []any:
		list, ok := value.([]any)
		return ok && slices.EqualFunc(list, part, keeps)
	}
	return value == part
}

// A drawnPair is two releases of a CRD, with objects of v1 that the old one admits. Its form in JSON is that of the sample.
type drawnPair struct {
	Seed     uint64
	Old, New object
	// Field is "spec", or "status" if the drawn schema is that of the status subresource.
	Field   string
	Objects []object
}

// drawPair draws a schema and changes it, or its subresources, or the version that stores it. It also returns the old schema.
func drawPair(g generator) (p drawnPair, before object) {
	shape := g.IntN(10)
	before = g.schema(g.IntN(3))
	if shape == 1 {
		before = object{"type": "integer"}
		g.edit(before)
	}
	after := clone(before)
	for example.Encode(after) == example.Encode(before) || g.IntN(4) == 0 {
		g.mutate(after)
	}
	p.Field = "spec"
	oldSubresources, newSubresources := object{}, object{}
	switch shape {
	case 0:
		// The server drops a default status from a new object, which the validator does not model together with an update of the status.
		delete(before, "default")
		delete(after, "default")
		p.Field, oldSubresources["status"], newSubresources["status"] = "status", object{}, object{}
	case 1, 2:
		// The replicas are the drawn value, or a field of it that only the new release may have.
		wrap := func(n object) object { return object{"type": "object", "properties": object{"a": n}} }
		before, after = wrap(before), wrap(after)
		path, drawn := ".spec.a", before["properties"].(object)["a"].(object)
		if drawn["properties"] != nil {
			path += ".c"
		}
		newSubresources["scale"] = object{"specReplicasPath": path, "statusReplicasPath": ".status.replicas"}
		if drawn["type"] == "integer" || drawn["properties"] != nil {
			oldSubresources = pick(g, oldSubresources, newSubresources, newSubresources)
		}
	}
	version := func(name string, isStored bool, n, subresources object) object {
		root := object{"type": "object", "properties": object{p.Field: n}}
		return object{"name": name, "served": true, "storage": isStored, "subresources": subresources, "schema": object{"openAPIV3Schema": root}}
	}
	old, updated := []any{version("v1", true, before, oldSubresources)}, []any{version("v1", true, after, newSubresources)}
	if shape == 3 || shape == 4 {
		// v1 stays as it is, and the storage moves to v2, or v2 has it and changes, or it comes back from there.
		two := func(storage string, v2 object) []any {
			return []any{version("v1", storage == "v1", before, object{}), version("v2", storage == "v2", v2, object{})}
		}
		moves := [][2][]any{{old, two("v2", after)}, {two("v1", after), two("v2", after)}, {two("v2", before), two("v2", after)}, {two("v2", after), two("v1", after)}}
		move := pick(g, moves...)
		old, updated = move[0], move[1]
	}
	crd := func(versions []any) object {
		spec := object{"group": "example.com", "scope": "Cluster", "names": object{"kind": "Widget", "plural": "widgets"}, "versions": versions}
		return object{"apiVersion": api.CRDAPIVersion, "kind": api.CRDKind, "metadata": object{"name": "widgets.example.com"}, "spec": spec}
	}
	p.Old, p.New = crd(old), crd(updated)
	return p, before
}

// A server stands for the API server under one release of a drawn CRD.
type server struct {
	// Validator is that of v1 without a status subresource, so that one update stands for a write of the object or of its status.
	*kube.Validator
	own, storage *kube.ValueValidator
}

func newServer(t *testing.T, k *api.Kind) server {
	t.Helper()
	v1 := *k.Versions[0]
	v1.Subresources = &api.Subresources{Scale: scaleOf(&v1)}
	own, ownErr := kube.NewValidator(k, &v1)
	storage, storageErr := kube.NewValidator(k, k.StorageVersion())
	if err := errors.Join(ownErr, storageErr); err != nil {
		t.Fatal(err)
	}
	return server{own, own.Values(), storage.Values()}
}

// readBack returns an object as a client reads it after it has been created.
func (s server) readBack(o object) object {
	value, _ := kube.ParseValue([]byte(example.Encode(o)))
	return s.own.Store(s.storage.Store(s.own.Store(value))).(object)
}

// checkSafe fails if the new CRD refuses or alters one of some valid objects, or refuses an update from one to another.
// An object may only gain fields that the old CRD did not have.
func checkSafe(t *testing.T, valid []object, old, updated server) {
	t.Helper()
	for i, o := range valid {
		was, is := old.readBack(o), updated.readBack(o)
		if !accepts(updated.Validator, o, nil) || !keeps(is, was) || !keeps(was, old.readBack(is)) {
			t.Errorf("the change is called safe, but %s is rejected or altered", example.Encode(o))
			return
		}
		for _, other := range valid[i:min(i+4, len(valid))] {
			if stored := old.readBack(other); accepts(old.Validator, o, stored) && !accepts(updated.Validator, o, stored) {
				t.Errorf("the change is called safe, but the update from %s to %s is rejected", example.Encode(stored), example.Encode(o))
				return
			}
		}
	}
}

func TestNoSafeVerdictIsContradicted(t *testing.T) {
	verdicts, drawn := map[Verdict]int{}, 0
	var sample []drawnPair
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		g := generator{rand.New(rand.NewPCG(seed, 0))}
		p, schema := drawPair(g)
		before, after := example.Encode(p.Old), example.Encode(p.New)
		oldAPI, newAPI := readCRDs(t, before), readCRDs(t, after)
		// Only a rule's estimated cost is let pass, which has no bearing on what it admits.
		isInvalid := func(r kube.Refusal) bool { return r.Cause != kube.RuleCost && r.Cause != kube.TotalCost }
		refusals := slices.Concat(kube.Newest.CheckCRDs(slices.Concat(oldAPI.Kinds, newAPI.Kinds))...)
		if slices.ContainsFunc(refusals, isInvalid) {
			continue
		}
		old, updated := newServer(t, oldAPI.Kinds[0]), newServer(t, newAPI.Kinds[0])
		for range 80 {
			o := object{"apiVersion": "example.com/v1", "kind": "Widget", "metadata": object{"name": "a"}, p.Field: g.value(schema)}
			// What an old storage version of another schema makes invalid is no longer the new release's fault.
			if accepts(old.Validator, o, nil) && accepts(old.Validator, old.readBack(o), nil) {
				p.Objects = append(p.Objects, o)
			}
		}
		// A schema that admits nothing is of no use.
		if !slices.ContainsFunc(p.Objects, func(o object) bool { return o[p.Field] != nil }) {
			continue
		}
		r, problems := Compare([]Release{{API: oldAPI}}, newAPI, Options{})
		r.Findings = slices.DeleteFunc(r.Findings, func(f *Finding) bool { return f.Name == nameRefused })
		verdict := verdictOf(r)
		verdicts[verdict]++
		// With two versions, the examples are those of v2.
		if len(newAPI.Kinds[0].Versions) == 1 {
			checkExamples(t, r, old.Validator, updated.Validator)
		}
		if verdict == Safe {
			checkSafe(t, p.Objects, old, updated)
			drawn += len(p.Objects)
		} else if verdict == Undecided && testing.Verbose() {
			t.Logf("seed %d is undecided: %s\n%s\n%s", seed, r.Findings[0].Message, before, after)
		}
		if verdict == Safe && len(refusals) == 0 {
			p.Seed = seed
			sample = append(sample, p)
		}
		if same, _ := Compare([]Release{{API: readCRDs(t, after)}}, newAPI, Options{}); len(same.Findings)+len(same.Additions) > 0 {
			t.Errorf("a schema differs from itself: %+v", same)
		}
		if t.Failed() || problems != nil {
			t.Fatalf("seed %d: %v\nold: %s\nnew: %s", seed, problems, before, after)
		}
	}
	t.Logf("%v; %d objects bore out the safe verdicts", verdicts, drawn)
	if total := int(*seeds); verdicts[Safe] < total/8 || verdicts[Breaking] < total/8 || verdicts[Undecided] > total/20 {
		t.Errorf("the verdicts are %v; want many of each of the two, and few undecided", verdicts)
	}
	if *sampleFile != "" {
		if err := os.WriteFile(*sampleFile, []byte(example.Encode(sample)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}
