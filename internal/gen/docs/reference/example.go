package reference

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/jsonval"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/parallel"
	"github.com/crdwright/crdwright/internal/schema"
	"github.com/crdwright/crdwright/internal/valuesearch"
	"github.com/crdwright/crdwright/internal/yamlout"
)

// examples returns the YAML of a minimal object of each kind that the API server admits. It reports those for which it finds none.
func examples(kinds []*Kind, diags *diag.List) []string {
	var f finder
	return parallel.Map(kinds, func(k *Kind) string {
		if !k.Version.Served {
			return ""
		}
		object, err := f.find(k.CRD, k.Version)
		if err != nil {
			d := diag.Warnf(k.Version.At, NameNoExample, "%s gets no example: %v", k.CRD.GVK(k.Version), err).
				WithHint("give the fields that are hard to guess, or their object, a valid example, as with +kubebuilder:example")
			d.About = diag.About{Group: k.CRD.Group, Version: k.Version.Name, Kind: k.CRD.Names.Kind}
			diags.Add(d)
			return ""
		}
		return yamlOf(object)
	})
}

// A finder searches for examples. Versions of a kind often have one schema, which is then compiled once.
type finder struct{ validators sync.Map }

// find compiles only the part of the schema that its candidates reach, since CEL takes longer than all else.
func (f *finder) find(k *api.Kind, v *api.Version) (jsonval.Value, error) {
	samples := []jsonval.Value{jsonval.Obj(
		jsonval.Member{Key: "spec", Value: jsonval.Obj()},
		jsonval.Member{Key: "metadata", Value: jsonval.Obj(jsonval.Member{Key: "name"})},
	)}
	// Each round adds a rule, so the last is at most that of the whole schema.
	for {
		narrowed, rules := kube.Narrow(v.Schema, samples...)
		object, err := f.search(k, v, narrowed)
		if err != nil {
			return f.search(k, v, v.Schema)
		}
		samples = append(samples, object)
		if _, needed := kube.Narrow(v.Schema, samples...); needed == rules {
			return object, nil
		}
	}
}

func (f *finder) validator(k *api.Kind, v *api.Version, root *schema.Node) (*kube.Validator, error) {
	version := *v
	version.Schema = root
	once, _ := f.validators.LoadOrStore(string(root.JSON()), sync.OnceValues(func() (*kube.Validator, error) { return kube.NewValidator(k, &version) }))
	compiled, err := once.(func() (*kube.Validator, error))()
	if err != nil {
		return nil, fmt.Errorf("the API server could not use its schema: %w", err)
	}
	return compiled.For(k, v), nil
}

// search returns an object that a schema admits, with a spec if it can have one.
func (f *finder) search(k *api.Kind, v *api.Version, root *schema.Node) (jsonval.Value, error) {
	validator, err := f.validator(k, v, root)
	if err != nil {
		return jsonval.Value{}, err
	}
	source := valuesearch.ForKind(validator.Values(), k.GVK(v))
	candidates := []any{source.Example(0)}
	if e := source.Edge(schema.Key("spec")); e != nil && !root.Requires("spec") {
		withSpec, _ := source.Repair(e.Put(candidates[0], e.Child.Example(0)), nil)
		candidates = slices.Insert(candidates, 0, withSpec)
	}
	var verdict kube.Verdict
	admits := func(object jsonval.Value) bool {
		verdict = validator.Create(object)
		return verdict.Admitted() && len(verdict.Unknown) == 0
	}
	for _, candidate := range candidates {
		// The search makes only JSON.
		object, _ := jsonval.Parse([]byte(valuesearch.Encode(candidate)))
		if admits(object) {
			polish(&object, v, admits)
			return object, nil
		}
	}
	problem := slices.Concat(verdict.Problems, verdict.Unknown)[0]
	return jsonval.Value{}, fmt.Errorf("no value was found for .%s", strings.Join(problem.Path, "."))
}

func yamlOf(v jsonval.Value) string {
	w := yamlout.NewWriter(nil)
	v.Write(w)
	return string(w.Bytes())
}
