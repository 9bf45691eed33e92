package diff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/analysis/compare"
	"github.com/crdwright/crdwright/internal/analysis/example"
	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/diag/report"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/parallel"
)

// An Effect is what the upgrade does to one value of a stored object.
type Effect struct {
	Name   string
	Object report.Object
	// Path is empty for the whole object.
	Path          schema.Path
	At            diag.Range
	Message, Hint string
	// Ratchet and BlocksStatus are as in a Finding.
	Ratchet      string
	BlocksStatus bool
	IsAccepted   bool
}

// ObjectCounts says how many stored objects were checked, and how many of those the upgrade touches.
type ObjectCounts struct {
	Checked int `json:"checked"`
	Touched int `json:"touched"`
	// Others are of kinds that the old release does not have.
	Others int `json:"others"`
}

// A storedVersion holds the objects of one version of a kind.
type storedVersion struct {
	kind      *kindPair
	name      string
	documents []*manifest.Document
}

// checkObjects adds to a report what the upgrade does to each stored object. It fails if one cannot be checked, or if there is none.
func (c *comparison) checkObjects(pairs []*kindPair, r *Report) (problems []diag.Diagnostic) {
	r.Objects = &ObjectCounts{}
	var versions []*storedVersion
	for _, d := range c.Objects {
		group, name, _ := strings.Cut(d.Text("apiVersion"), "/")
		i := slices.IndexFunc(pairs, func(p *kindPair) bool {
			return p.old != nil && p.old.Group == group && p.old.Names.Kind == d.Text("kind")
		})
		if i < 0 {
			r.Objects.Others++
			continue
		}
		if v := pairs[i].old.Version(name); v == nil || v.Schema == nil {
			problems = append(problems, diag.Errorf(d.At("apiVersion"), "source", "the old release has no version %s of %s", name, d.Text("kind")).
				WithHint("name the CRDs of the cluster that stores the objects, as kubectl get crd -o yaml prints them"))
			continue
		}
		j := slices.IndexFunc(versions, func(v *storedVersion) bool { return v.kind == pairs[i] && v.name == name })
		if j < 0 {
			j, versions = len(versions), append(versions, &storedVersion{kind: pairs[i], name: name})
		}
		versions[j].documents = append(versions[j].documents, d)
	}
	if versions == nil && problems == nil {
		return []diag.Diagnostic{diag.Errorf(diag.Range{}, "source", "no object of --objects has a kind of the old release").
			WithHint("give the stored objects themselves, as kubectl get KIND --all-namespaces -o yaml prints them")}
	}
	for _, v := range versions {
		effects, failures := v.check()
		problems = append(problems, failures...)
		for _, ofOne := range effects {
			r.Objects.Checked++
			r.Objects.Touched += min(len(ofOne), 1)
			r.Effects = append(r.Effects, ofOne...)
		}
	}
	return problems
}

// check returns the effects on each object.
func (v *storedVersion) check() (effects [][]Effect, problems []diag.Diagnostic) {
	p := v.kind
	if gone := v.whyGone(); gone != "" {
		for _, d := range v.documents {
			effects = append(effects, []Effect{v.effect(d, nameObjectUnserved, []string{"apiVersion"}, gone)})
		}
		return effects, nil
	}
	old, oldProblems := p.newStore(p.old, v.name)
	updated, newProblems := p.newStore(p.new, v.name)
	problems = append(oldProblems, newProblems...)
	if kube.ParsesQuantities(p.old.Version(v.name).Schema) || kube.ParsesQuantities(p.new.Version(v.name).Schema) {
		for _, d := range v.documents {
			if kube.HoldsHugeQuantity(kube.Unstructured(d.Value)) {
				problem := diag.Errorf(d.At("kind"), manifest.NameLimit, "the object holds a quantity so large that a rule would stall on it")
				problems = append(problems, problem.WithHint("correct the quantity, or leave the object out"))
			}
		}
	}
	if problems != nil {
		return nil, problems
	}
	return parallel.Map(v.documents, func(d *manifest.Document) []Effect { return v.effectsOn(d, old, updated) }), nil
}

// whyGone says why the objects can no longer be read as they are, or is "".
func (v *storedVersion) whyGone() string {
	p := v.kind
	switch {
	case p.new == nil:
		return "its kind is gone, and deleting the CRD deletes the object"
	case p.new.Names.Plural != p.old.Names.Plural || p.new.Names.Kind != p.old.Names.Kind:
		return "its kind has another name, and the new CRD does not hold the object"
	case p.new.Version(v.name) == nil || !p.new.Version(v.name).Served:
		return "the version " + v.name + " is no longer served, so the object is not checked; fetch it in a version that both releases serve"
	}
	return ""
}

// A store is the way of an object through the server in one release.
type store struct {
	*kube.Validator
	// steps prune and default an object by its own version, and without a webhook by the storage version and its own again.
	steps []*kube.ValueValidator
}

func (c *comparison) newStore(k *api.Kind, name string) (s store, problems []diag.Diagnostic) {
	versions := []*api.Version{k.Version(name)}
	if storage := k.StorageVersion(); storage != nil && storage.Name != name && !c.hasWebhook(k) {
		versions = append(versions, storage)
	}
	for _, v := range versions {
		validator, err := c.Kubernetes.Validator(k, v)
		if err != nil {
			return s, []diag.Diagnostic{unusableSchema(k, v, err)}
		}
		s.Validator, s.steps = cmp.Or(s.Validator, validator), append(s.steps, validator.Values())
	}
	if len(s.steps) > 1 {
		s.steps = append(s.steps, s.steps[0])
	}
	return s, nil
}

func (s store) read(value any) object {
	for _, step := range s.steps {
		value = step.Store(value)
	}
	// A document with a kind is an object.
	return value.(object)
}

func (v *storedVersion) effectsOn(d *manifest.Document, old, updated store) (effects []Effect) {
	before := old.read(kube.Unstructured(d.Value))
	after := updated.read(before)
	compareStored(nil, before, after, func(keys []string, name, message string) {
		effects = append(effects, v.effect(d, name, keys, message))
	})
	// What the old CRD refuses too is not the upgrade's doing.
	key := func(p kube.Problem) string { return fmt.Sprintf("%q %d %s", p.Path, p.Reason, p.Detail) }
	seen := map[string]bool{}
	for _, p := range relabel(old.Validator, before).Problems {
		seen[key(p)] = true
	}
	for _, p := range relabel(updated.Validator, after).Problems {
		if !seen[key(p)] {
			seen[key(p)] = true
			e := v.effect(d, nameObjectBlocked, p.Path, "can no longer be updated, not even in its labels: "+describeProblem(p))
			effects = append(effects, e)
		}
	}
	for _, p := range old.Whole(toJSON(before)).Problems {
		seen[key(p)] = true
	}
	verdict := updated.Whole(toJSON(after))
	first := len(effects)
	for _, p := range verdict.Problems {
		if seen[key(p)] {
			continue
		}
		e := v.effect(d, nameObjectInvalid, p.Path, "is no longer valid: "+describeProblem(p))
		version := v.kind.new.Version(v.name)
		r := compare.Root(version.Schema, version.Schema)
		for i, step := range e.Path {
			if step.Kind == schema.IndexStep {
				step = schema.Step{Kind: schema.ItemsStep}
			}
			// A missing field is a fault of the object that lacks it.
			if r.New.Child(step) != nil && (p.Reason != kube.Required || i < len(e.Path)-1) {
				r = r.To(e.Path[i], compare.Pair{Old: r.New.Child(step), New: r.New.Child(step)})
			}
		}
		e.Ratchet, e.BlocksStatus = ratchetPath(r), v.kind.blocksStatus(version, e.Path, p.Reason == kube.BrokenRule)
		effects = append(effects, e)
	}
	if verdict.RulesSkipped && len(effects) > first {
		effects[first].Hint = "the CEL rules run only once this is corrected, and may reject more"
	}
	return effects
}

func (v *storedVersion) effect(d *manifest.Document, name string, keys []string, message string) Effect {
	e := Effect{Name: name, At: d.At(keys...), Message: message}
	e.Object = report.Object{
		APIVersion: d.Text("apiVersion"), Kind: d.Text("kind"), Namespace: d.Text("metadata", "namespace"), Name: d.Text("metadata", "name"),
	}
	if name != nameObjectUnserved {
		e.Path = schema.PathIn(&jsonval.Index{}, d.Value, keys)
	}
	about := diag.About{Group: v.kind.old.Group, Version: v.name, Kind: e.Object.Kind, Path: e.Path.String()}
	e.IsAccepted = v.kind.Accepts != nil && v.kind.Accepts(diag.Diagnostic{Range: e.At, Name: name, About: about})
	return e
}

// describeProblem returns the server's reason, without the field that it repeats.
func describeProblem(p kube.Problem) string {
	if p.Reason == kube.Required && p.Detail == "" {
		return "the field is required"
	}
	if _, demand, ok := strings.Cut(p.Detail, " in body "); ok {
		return "it " + brief(demand)
	}
	return p.Detail
}

// compareStored reports each value that an object loses or gains between two states.
func compareStored(keys []string, before, after any, add func(keys []string, name, message string)) {
	below := func(key string) []string { return append(slices.Clip(keys), key) }
	switch before := before.(type) {
	case object:
		after, _ := after.(object)
		all := maps.Clone(before)
		maps.Copy(all, after)
		for _, key := range sortedKeys(all) {
			was, had := before[key]
			if is, has := after[key]; !has {
				add(below(key), nameObjectPruned, "is pruned: no client sees it any more, and the next write drops it")
			} else if !had {
				add(below(key), nameObjectDefaulted, "gets the default "+brief(example.Encode(is)))
			} else {
				compareStored(below(key), was, is, add)
			}
		}
	case []any:
		after, _ := after.([]any)
		for i := range min(len(before), len(after)) {
			compareStored(below(strconv.Itoa(i)), before[i], after[i], add)
		}
	case nil:
		if after != nil {
			add(keys, nameObjectDefaulted, "gets the default "+brief(example.Encode(after))+" in place of its null")
		}
	}
}

func (r *Report) isErrorEffect(e Effect) bool {
	return !e.IsAccepted && (e.Name != nameObjectDefaulted || r.Strict)
}

type jsonEffect struct {
	Ratchet      string `json:"ratchet"`
	BlocksStatus bool   `json:"blocksStatus,omitempty"`
}

func (r *Report) effectForReport(e Effect) report.Finding {
	d := diag.Diagnostic{Range: e.At, Name: e.Name, Message: e.Message, Hint: e.Hint}
	if r.isErrorEffect(e) {
		d.Severity = diag.Error
	}
	f := report.Finding{Diagnostic: d, Object: e.Object, Field: strings.TrimPrefix(e.Path.String(), ".")}
	if e.Ratchet != "" {
		f.Details, f.Data = ratcheting(e.Ratchet, e.BlocksStatus), jsonEffect{e.Ratchet, e.BlocksStatus}
	}
	return f
}

// objectTotal returns the counts for the last line of a report on stored objects.
func (r *Report) objectTotal() string {
	total := fmt.Sprintf("the upgrade touches %d of %s", r.Objects.Touched, diag.Count(r.Objects.Checked, "object"))
	if n := r.Count(Breaking); n > 0 {
		total += ", and is blocked by " + diag.Count(n, "change")
	}
	return total
}
