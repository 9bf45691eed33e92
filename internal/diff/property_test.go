package diff

import (
	"encoding/json"
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/fromfile"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/valuesearch"
)

var (
	seeds     = flag.Uint64("seeds", 600, "how many pairs of schemas to draw")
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

func validatorOf(a *api.API) (*kube.Validator, error) {
	return kube.NewValidator(a.Kinds[0], a.Kinds[0].Versions[0])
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

func TestNoSafeVerdictIsContradicted(t *testing.T) {
	verdicts, drawn := map[Verdict]int{}, 0
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		g := generator{rand.New(rand.NewPCG(seed, 0))}
		before := g.schema(g.IntN(3))
		var after object
		if err := json.Unmarshal([]byte(valuesearch.Encode(before)), &after); err != nil {
			t.Fatal(err)
		}
		for valuesearch.Encode(before) == valuesearch.Encode(after) {
			g.mutate(after)
		}
		oldAPI, newAPI := readCRDs(t, widget(valuesearch.Encode(before))), readCRDs(t, widget(valuesearch.Encode(after)))
		old, err1 := validatorOf(oldAPI)
		updated, err2 := validatorOf(newAPI)
		if err1 != nil || err2 != nil {
			continue
		}
		var valid []object
		for range 100 {
			o := object{"apiVersion": "example.com/v1", "kind": "Widget", "metadata": object{"name": "a"}, "spec": g.value(before)}
			if accepts(old, o, nil) {
				valid = append(valid, o)
			}
		}
		// A schema that admits nothing is of no use, and no search can finish under it.
		if len(valid) == 0 {
			continue
		}
		r, problems := Compare([]Release{{API: oldAPI}}, newAPI, Options{})
		verdict := Safe
		if len(r.Findings) > 0 {
			verdict = r.Findings[0].Verdict
		}
		verdicts[verdict]++
		checkExamples(t, r, old, updated)
		for i, o := range valid {
			stored := valid[(i+1)%len(valid)]
			if verdict == Safe && (!accepts(updated, o, nil) || accepts(old, o, stored) && !accepts(updated, o, stored)) {
				t.Errorf("the change is called safe, but %s is refused, or its update from %s", valuesearch.Encode(o["spec"]), valuesearch.Encode(stored["spec"]))
				break
			} else if verdict == Safe {
				drawn++
			}
		}
		if verdict == Undecided && testing.Verbose() {
			t.Logf("seed %d is undecided: %s\n%s\n%s", seed, r.Findings[0].Message, valuesearch.Encode(before), valuesearch.Encode(after))
		}
		if same, _ := Compare([]Release{{API: readCRDs(t, widget(valuesearch.Encode(after)))}}, newAPI, Options{}); len(same.Findings)+len(same.Additions) > 0 {
			t.Errorf("a schema differs from itself: %s", same.Findings[0].Message)
		}
		if t.Failed() || problems != nil {
			t.Fatalf("seed %d: %v\nold: %s\nnew: %s", seed, problems, valuesearch.Encode(before), valuesearch.Encode(after))
		}
	}
	t.Logf("%v; %d objects bore out the safe verdicts", verdicts, drawn)
	if total := int(*seeds); verdicts[Safe] < total/8 || verdicts[Breaking] < total/8 || verdicts[Undecided] > total/25 {
		t.Errorf("the verdicts are %v; want many of each of the two, and few undecided", verdicts)
	}
}
