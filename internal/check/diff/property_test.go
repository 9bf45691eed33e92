package diff

import (
	"encoding/json"
	"flag"
	"math/rand/v2"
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
	seeds     = flag.Uint64("seeds", 400, "how many pairs of schemas to draw")
	firstSeed = flag.Uint64("first", 0, "the seed of the first pair")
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

func storedBy(t *testing.T, v *kube.Validator, o object) any {
	t.Helper()
	value, err := kube.ParseValue(v.Create(toJSON(o)).Stored())
	if err != nil {
		t.Fatal(err)
	}
	return value
}

// checkSafe fails if the new CRD refuses or alters one of some valid objects, or refuses an update from one to another.
func checkSafe(t *testing.T, valid []object, old, updated *kube.Validator) {
	t.Helper()
	for i, o := range valid {
		if !accepts(updated, o, nil) || !keeps(storedBy(t, updated, o), storedBy(t, old, o)) {
			t.Errorf("the change is called safe, but %s is refused or altered", example.Encode(o["spec"]))
			return
		}
		for _, other := range valid[i:min(i+4, len(valid))] {
			if stored := storedBy(t, old, other).(object); accepts(old, o, stored) && !accepts(updated, o, stored) {
				t.Errorf("the change is called safe, but the update from %s to %s is refused", example.Encode(stored["spec"]), example.Encode(o["spec"]))
				return
			}
		}
	}
}

// drawPair returns a schema and a changed one, as JSON.
func drawPair(t *testing.T, g generator) (before object, old, updated string) {
	t.Helper()
	before = g.schema(g.IntN(3))
	old = example.Encode(before)
	var after object
	if err := json.Unmarshal([]byte(old), &after); err != nil {
		t.Fatal(err)
	}
	for updated = old; updated == old || g.IntN(4) == 0; updated = example.Encode(after) {
		g.mutate(after)
	}
	return before, old, updated
}

func TestNoSafeVerdictIsContradicted(t *testing.T) {
	verdicts, drawn := map[Verdict]int{}, 0
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		g := generator{rand.New(rand.NewPCG(seed, 0))}
		schema, before, after := drawPair(t, g)
		oldAPI, newAPI := readCRDs(t, widget(before)), readCRDs(t, widget(after))
		// Only a rule's estimated cost is let pass, which has no bearing on what it admits.
		isInvalid := func(r kube.Refusal) bool { return r.Cause != kube.RuleCost && r.Cause != kube.TotalCost }
		if slices.ContainsFunc(slices.Concat(kube.Newest.CheckCRDs(slices.Concat(oldAPI.Kinds, newAPI.Kinds))...), isInvalid) {
			continue
		}
		old, updated := validatorOf(t, oldAPI), validatorOf(t, newAPI)
		var valid []object
		for range 80 {
			o := object{"apiVersion": "example.com/v1", "kind": "Widget", "metadata": object{"name": "a"}, "spec": g.value(schema)}
			if accepts(old, o, nil) {
				valid = append(valid, o)
			}
		}
		// A schema that admits nothing is of no use.
		if !slices.ContainsFunc(valid, func(o object) bool { return o["spec"] != nil }) {
			continue
		}
		r, problems := Compare([]Release{{API: oldAPI}}, newAPI, Options{})
		r.Findings = slices.DeleteFunc(r.Findings, func(f *Finding) bool { return f.Name == nameRefused })
		verdict := verdictOf(r)
		verdicts[verdict]++
		checkExamples(t, r, old, updated)
		if verdict == Safe {
			checkSafe(t, valid, old, updated)
			drawn += len(valid)
		} else if verdict == Undecided && testing.Verbose() {
			t.Logf("seed %d is undecided: %s\n%s\n%s", seed, r.Findings[0].Message, before, after)
		}
		if same, _ := Compare([]Release{{API: readCRDs(t, widget(after))}}, newAPI, Options{}); len(same.Findings)+len(same.Additions) > 0 {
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
}
