package diff

import (
	"cmp"
	"github.com/crdwright/crdwright/internal/analysis/compare"
	"github.com/crdwright/crdwright/internal/analysis/example"
	"github.com/crdwright/crdwright/internal/analysis/prove"
	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/kube"
	"iter"
	"slices"
	"unicode/utf8"
)

// An exampleQuery says what kind of value would show a change. With none of its first four fields set, any value would.
type exampleQuery struct {
	// constraint asks for a value that breaks it, and that decoder reads. The prover's answer is the first guess.
	constraint *prove.Constraint
	// pruned asks for an object with a member at this step.
	pruned *schema.Step
	// duplicate asks for a list with two items that the new list type takes for one.
	duplicate bool
	// values are to be tried as they are.
	values []any

	answer  prove.Answer
	decoder string
}

// A witness is an example of a break: a whole object, and for a transition rule the stored one that it replaces.
type witness struct{ object, stored object }

// The limits of one search for an example.
const (
	maxCandidates = 1500
	// maxPartners bounds the values that are paired for a transition rule.
	maxPartners = 40
	// maxEmbeddings bounds the values for which a whole object is sought.
	maxEmbeddings = 6
	// maxShrunkBytes bounds the sum of the smaller objects that are tried.
	maxShrunkBytes = 100_000
)

// A searcher looks for examples in one version of a kind.
type searcher struct {
	old, new *kube.Validator
	root     *example.Source
	// parsesQuantities is set if a rule might stall on a value.
	parsesQuantities bool
	// required remembers the results of requiredOf.
	required map[*example.Source]object
}

func (s *searcher) stallsOn(value any) bool {
	return s.parsesQuantities && kube.HoldsHugeQuantity(value)
}

// search returns the version's searcher. It is nil if the API server could not use one of the schemas, or would stall on it.
func (v *versionPair) search() *searcher {
	if v.searcher == nil && v.problems == nil && !v.mayStall {
		v.mayStall = kube.MayStall(v.old.Schema) || kube.MayStall(v.new.Schema)
		if !v.mayStall {
			v.searcher = v.newSearcher(compare.Pair{Old: v.validatedSchema(v.old), New: v.validatedSchema(v.new)})
		}
	}
	return v.searcher
}

// newSearcher returns a searcher for the version under a pair of root schemas, or notes why the API server could not use them.
func (v *versionPair) newSearcher(roots compare.Pair) *searcher {
	compile := func(k *api.Kind, version api.Version, root *schema.Node) *kube.Validator {
		// Without the status subresource, one update stands for a write of the object and one of its status.
		version.Schema = root
		version.Subresources = &api.Subresources{Scale: scaleOf(&version)}
		validator, err := kube.NewValidator(k, &version)
		if err != nil {
			v.problems = append(v.problems, unusableSchema(k, &version, err))
		}
		return validator
	}
	// A kind that has another name is refused for that alone.
	renamed := *v.kind.new
	renamed.Names = v.kind.old.Names
	s := &searcher{old: compile(v.kind.old, *v.old, roots.Old), new: compile(&renamed, *v.new, roots.New)}
	if v.problems != nil {
		return nil
	}
	s.root = example.ForKind(s.old.Values(), v.kind.old.GVK(v.old))
	s.required = map[*example.Source]object{}
	s.parsesQuantities = kube.ParsesQuantities(roots.Old) || kube.ParsesQuantities(roots.New)
	return s
}

func unusableSchema(k *api.Kind, v *api.Version, err error) diag.Diagnostic {
	return diag.Errorf(v.At, "crd", "the API server would reject the schema of %s: %v", k.GVK(v), err).
		WithHint("correct the schema; only two that can be installed can be compared")
}

// An attempt is the search for one query at one trail.
type attempt struct {
	*searcher
	*exampleQuery
	trail compare.Trail
	// edges follow the trail, and source is at their end. It is nil if the old schema ends before.
	edges  example.Route
	source *example.Source
	// isolated makes the query's constraint and no other.
	isolated   *kube.ValueValidator
	embeddings int
}

// find returns a minimal example, or nil. whole may be a partial object to try first.
func (s *searcher) find(r compare.Trail, t *exampleQuery, whole *prove.PartialValue) *witness {
	if s == nil {
		return nil
	}
	a := &attempt{searcher: s, exampleQuery: t, trail: r, source: s.root}
	for i, step := range r.Path {
		e := a.source.Edge(step)
		if e == nil {
			e = &example.Edge{Step: step}
		}
		if step.Kind == schema.ValuesStep {
			if key := unusedKey(r.Above[i].Old, r.Above[i].New); key != e.Name {
				e = &example.Edge{Step: schema.Step{Kind: step.Kind, Name: key}, Child: e.Child}
			}
		}
		a.edges, a.source = append(a.edges, e), e.Child
	}
	if t.constraint != nil {
		var err error
		if a.isolated, err = kube.NewValueValidator(t.constraint.Isolate(r.New)); err != nil {
			return nil
		}
	}
	e := a.run(whole)
	if e != nil {
		a.shrink(e)
	}
	return e
}

// shrink drops members and items from an example for as long as it shows the change.
func (a *attempt) shrink(e *witness) {
	// An example may have ten thousand items, so the budget is in bytes.
	tries := maxShrunkBytes / len(example.Encode(e.object))
	shows := func(smaller witness) bool {
		tries--
		return tries >= 0 && a.shows(&smaller)
	}
	shrinkObject := func() {
		e.object = example.Shrink(e.object, func(o object) bool { return shows(witness{o, e.stored}) })
	}
	shrinkObject()
	if e.stored != nil {
		e.stored = example.Shrink(e.stored, func(o object) bool { return shows(witness{e.object, o}) })
		shrinkObject()
	}
}

// unusedKey returns a key that is no property of the schemas.
func unusedKey(old, updated *schema.Node) string {
	key := "a"
	for old.Property(key) != nil || updated.Property(key) != nil {
		key += "a"
	}
	return key
}

func (a *attempt) run(whole *prove.PartialValue) *witness {
	if whole != nil {
		if o, _ := realize(a.root, whole, nil).(object); a.shows(&witness{object: o}) {
			return &witness{object: o}
		}
	}
	if partial := a.answer.Candidate; partial != nil && partial.Size > maxEditedSize && a.source != nil {
		// A long list is slow to validate, so it takes the place of a short one in an object that is repaired already.
		o, _ := a.edges.Put(a.embed(a.source.Example(0)), realize(a.source, partial, nil)).(object)
		if a.shows(&witness{object: o}) {
			return &witness{object: o}
		}
	}
	isTransition := a.constraint != nil && a.constraint.IsTransition()
	var partners []any
	for value := range limited(a.candidates(), maxCandidates) {
		if a.embeddings >= maxEmbeddings {
			break
		}
		if source := a.source; a.stallsOn(value) || source != nil && value != nil && !source.Validate(value).Admitted() || !a.decodes(value) {
			continue
		}
		if e := a.try(value, nil); e != nil {
			return e
		}
		if !isTransition || len(partners) >= maxPartners && a.constraint.AppliesOnCreate() {
			continue
		}
		// Once there are enough partners, further values meet only the first few.
		others := partners[:min(len(partners), 4)]
		if len(partners) < maxPartners {
			partners = append(partners, value)
			others = partners
		}
		for _, other := range others {
			if e := cmp.Or(a.try(value, other), a.try(other, value)); e != nil {
				return e
			}
		}
	}
	return nil
}

func limited(values iter.Seq[any], most int) iter.Seq[any] {
	return func(yield func(any) bool) {
		values(func(value any) bool {
			most--
			return most >= 0 && yield(value)
		})
	}
}

func (a *attempt) decodes(value any) bool {
	return a.decoder == "" || prove.Decodes(a.decoder, a.trail.Old, toJSON(value))
}

// try puts a value into a whole object, and returns that if it shows the change. stored is nil for a new object.
func (a *attempt) try(value, stored any) *witness {
	if a.embeddings >= maxEmbeddings || !a.isRefused(value, stored) {
		return nil
	}
	if source := a.source; stored != nil && source != nil && !source.RulesAdmitUpdate(source.Validate(value).Stored, source.Validate(stored).Stored) {
		return nil
	}
	a.embeddings++
	e := &witness{object: a.embed(value)}
	if e.object == nil {
		return nil
	}
	if stored != nil {
		e.stored, _ = a.edges.Put(e.object, stored).(object)
	}
	if !a.shows(e) {
		return nil
	}
	return e
}

// isRefused reports whether a value at the end of the trail is what the query asks for.
func (a *attempt) isRefused(value, stored any) bool {
	switch {
	case a.pruned != nil:
		o, _ := value.(object)
		_, has := o[a.prunedKey()]
		return has
	case a.duplicate:
		list, _ := value.([]any)
		return len(list) > 1
	case a.constraint == nil:
		return a.values == nil || slices.ContainsFunc(a.values, func(v any) bool { return example.Encode(v) == example.Encode(value) })
	case stored == nil:
		return !a.isolated.Validate(value).Admitted()
	}
	return !a.isolated.RulesAdmitUpdate(a.isolated.Validate(value).Stored, a.isolated.Validate(stored).Stored)
}

func (a *attempt) prunedKey() string {
	if a.pruned.Kind == schema.KeyStep {
		return a.pruned.Name
	}
	return unusedKey(a.trail.Old, a.trail.New)
}

// embed returns a whole object that the old schema admits, with a value at the end of the trail, or nil.
func (a *attempt) embed(value any) object {
	embedded, ok := a.root.Embed(a.edges, value)
	if whole, isObject := embedded.(object); ok && isObject {
		return whole
	}
	return nil
}

func (a *attempt) valueIn(whole object) (value any, ok bool) {
	if whole == nil {
		return nil, false
	}
	return a.edges.Get(whole)
}

// shows reports whether the server admits an example under the old CRD, and refuses it under the new one for the query's reason.
func (a *attempt) shows(e *witness) bool {
	value, ok := a.valueIn(e.object)
	stored, hasStored := a.valueIn(e.stored)
	if !ok || hasStored != (e.stored != nil) || a.stallsOn(e.object) || !a.isRefused(value, stored) || !a.decodes(value) {
		return false
	}
	isValid := func(v kube.Verdict) bool { return v.Admitted() && len(v.Unknown) == 0 }
	object := toJSON(e.object)
	if e.stored != nil {
		before := toJSON(e.stored)
		return isValid(a.old.Create(before)) && isValid(a.old.Update(object, before)) && !a.new.Update(object, before).Admitted()
	}
	if !isValid(a.old.Create(object)) {
		return false
	}
	verdict := a.new.Create(object)
	switch {
	case a.pruned != nil:
		return len(verdict.Unknown) > 0 || a.pruned.Kind == schema.ValuesStep && !verdict.Admitted()
	case a.duplicate:
		return slices.ContainsFunc(verdict.Problems, func(p kube.Problem) bool { return p.Reason == kube.Duplicate })
	}
	return !verdict.Admitted()
}

func toJSON(value any) jsonval.Value {
	switch value := value.(type) {
	case string:
		if utf8.ValidString(value) {
			return jsonval.Str(value)
		}
	case []any:
		items := make([]jsonval.Value, len(value))
		for i, item := range value {
			items[i] = toJSON(item)
		}
		return jsonval.List(items...)
	case object:
		members := make([]jsonval.Member, 0, len(value))
		for _, key := range sortedKeys(value) {
			members = append(members, jsonval.Member{Key: key, Value: toJSON(value[key])})
		}
		return jsonval.Obj(members...)
	}
	// What Encode writes is JSON.
	parsed, _ := jsonval.Parse([]byte(example.Encode(value)))
	return parsed
}
