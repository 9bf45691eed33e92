package reference

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/analysis/example"
	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/encoding/yamlout"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/parallel"
)

// addExamples gives each served kind a minimal object that the API server admits. It reports those for which it finds none.
func addExamples(kinds []*Kind, diags *diag.List) {
	var byCRD [][]*Kind
	for i, k := range kinds {
		if i == 0 || kinds[i-1].CRD != k.CRD {
			byCRD = append(byCRD, nil)
		}
		if k.Version.Served {
			byCRD[len(byCRD)-1] = append(byCRD[len(byCRD)-1], k)
		}
	}
	parallel.Each(byCRD, func(versions []*Kind) {
		var earlier []sample
		for _, k := range versions {
			found, err := findExample(k.CRD, k.Version, earlier)
			if err != nil {
				d := diag.Warnf(k.Version.At, NameNoExample, "%s gets no example: %v", k.CRD.GVK(k.Version), err).
					WithHint("give the fields that are hard to guess, or their object, a valid example, as with +kubebuilder:example")
				if errors.Is(err, errTooLarge) {
					d.Hint = "lower the minItems and minProperties of its required fields, or accept " + NameNoExample
				}
				d.About = diag.About{Group: k.CRD.Group, Version: k.Version.Name, Kind: k.CRD.Names.Kind}
				diags.Add(d)
				continue
			}
			k.Example, earlier = yamlOf(found.object), append(earlier, found)
		}
	})
}

// A sample is an object that a version admits.
type sample struct {
	object  jsonval.Value
	version *api.Version
}

// findExample compiles only the part of the schema that its candidates reach, since CEL takes longer than all else.
// It takes over the example of another version if that part is the same in both.
func findExample(k *api.Kind, v *api.Version, others []sample) (sample, error) {
	if max(example.LeastSize(v.Schema), example.LeastSize(v.Schema.Property("spec"))) > maxExampleSize {
		return sample{}, errTooLarge
	}
	if i := slices.IndexFunc(others, func(e sample) bool { return isSameFor(e.object, v, e.version) }); i >= 0 {
		object := jsonval.Obj(slices.Clone(others[i].object.Members)...)
		object.Set("apiVersion", jsonval.Str(k.GVK(v).GroupVersion.String()))
		return sample{object, v}, nil
	}
	samples := []jsonval.Value{jsonval.Obj(
		jsonval.Member{Key: "spec", Value: jsonval.Obj()},
		jsonval.Member{Key: "metadata", Value: jsonval.Obj(jsonval.Member{Key: "name"})},
	)}
	// Each round adds a rule, so the last has at most those of the whole schema.
	for {
		narrowed, rules := kube.Narrow(v.Schema, samples...)
		object, err := search(k, v, narrowed)
		if err != nil {
			object, err = search(k, v, v.Schema)
			return sample{object, v}, err
		}
		samples = append(samples, object)
		if _, needed := kube.Narrow(v.Schema, samples...); needed == rules {
			return sample{object, v}, nil
		}
	}
}

// maxExampleSize is the most values that an example may need. Nested lists multiply their minItems.
const maxExampleSize = 2000

var errTooLarge = errors.New("its least object has more than " + strconv.Itoa(maxExampleSize) + " values")

// isSameFor reports whether two versions give one verdict on an object, whatever its apiVersion.
func isSameFor(object jsonval.Value, a, b *api.Version) bool {
	x, _ := kube.Narrow(a.Schema, object)
	y, _ := kube.Narrow(b.Schema, object)
	text := string(x.JSON())
	hasScale := func(v *api.Version) bool { return v.Subresources != nil && v.Subresources.Scale != nil }
	return text == string(y.JSON()) && a.HasStatus() == b.HasStatus() && !hasScale(a) && !hasScale(b) &&
		!slices.ContainsFunc(x.Rules, func(r schema.Rule) bool { return strings.Contains(r.Rule, "apiVersion") }) &&
		(x.Property("apiVersion") == nil || string(x.Property("apiVersion").JSON()) == `{"type":"string"}`)
}

// search returns an object that a schema admits, with a spec if it can have one.
func search(k *api.Kind, v *api.Version, root *schema.Node) (jsonval.Value, error) {
	version := *v
	version.Schema = root
	validator, err := kube.NewValidator(k, &version)
	if err != nil {
		return jsonval.Value{}, fmt.Errorf("the API server could not use its schema: %w", err)
	}
	var t *model.Type
	if v.Decl != nil {
		t = v.Decl.Named()
	}
	source := example.ForKind(validator.Values(), k.GVK(v))
	var problems []kube.Problem
	for _, candidate := range []func() any{
		func() any { return plausible(source, "", t) },
		func() any { return source.Example(0) },
	} {
		// The search makes only JSON.
		object, _ := jsonval.Parse([]byte(example.Encode(candidate())))
		verdict := validator.Create(object)
		problems = slices.Concat(verdict.Problems, verdict.Unknown)
		if len(problems) == 0 {
			slices.SortStableFunc(object.Members, func(a, b jsonval.Member) int { return compareRootKeys(a.Key, b.Key) })
			return object, nil
		}
	}
	return jsonval.Value{}, fmt.Errorf("no value was found for .%s", strings.Join(problems[0].Path, "."))
}

// compareRootKeys puts first the fields with which an object opens.
func compareRootKeys(a, b string) int {
	lastFirst := []string{"metadata", "kind", "apiVersion"}
	return slices.Index(lastFirst, b) - slices.Index(lastFirst, a)
}

func yamlOf(v jsonval.Value) string {
	w := yamlout.NewWriter(nil)
	w.QuotesMergeKey = true
	v.Write(w)
	return string(w.Bytes())
}
