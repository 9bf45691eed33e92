package diff

import (
	"slices"

	"github.com/crdwright/crdwright/internal/analysis/compare"
	"github.com/crdwright/crdwright/internal/analysis/example"
	"github.com/crdwright/crdwright/internal/analysis/prove"
	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/kube"
)

func defaultOf(n *schema.Node) string {
	if n == nil || n.Default == nil {
		return ""
	}
	return prove.Canonical(*n.Default)
}

// sameDefault reports whether a missing field gets the same value under two schemas, once the defaults within it have been applied.
// Either schema may be nil. A default within the value that has changed is a change of its own, and does not count here.
func sameDefault(old, updated *schema.Node) bool {
	if defaultOf(old) == defaultOf(updated) {
		return true
	}
	if defaultOf(old) == "" || defaultOf(updated) == "" || old.Default.Kind < jsonval.Array {
		return false
	}
	before, oldErr := kube.NewValueValidator(old)
	after, newErr := kube.NewValueValidator(updated)
	if oldErr != nil || newErr != nil {
		return false
	}
	was, is := after.Store(before.Store(kube.Unstructured(*old.Default))), after.Store(kube.Unstructured(*updated.Default))
	return example.Encode(was) == example.Encode(is)
}

// compareDefaults returns the change from the default of one schema to that of another, at the end of a trail, or nil.
func compareDefaults(r compare.Trail, n compare.Pair) *change {
	old, updated := defaultOf(n.Old), defaultOf(n.New)
	from, to := differing(old, updated)
	var c *change
	switch {
	case sameDefault(n.Old, n.New):
		return nil
	case old == "" && r.WasRequired():
		c = safe(nameDefault, nil, "has the new default %s, but was required, so every object has a value of its own", to)
	case old == "":
		c = breaking(nameDefault, []Party{Stored, Writers, Readers}, "has the new default %s, which stored objects without the field now show too", to)
	case updated == "":
		c = breaking(nameDefault, []Party{Writers, Readers}, "the default %s is gone, so a manifest without the field gives another object", from)
	default:
		c = breaking(nameDefault, []Party{Writers, Readers}, "the default goes from %s to %s, so a manifest without the field gives another object", from, to)
	}
	return c.at("default", 0)
}

// validatedSchema returns a version's schema without the default of a status subresource.
// The server drops the status of a new object after it has defaulted it, so validation cannot count on that default.
func (v *versionPair) validatedSchema(of *api.Version) *schema.Node {
	if !v.hasStatus() || defaultOf(of.Schema.Property("status")) == "" {
		return of.Schema
	}
	root, status := *of.Schema, *of.Schema.Property("status")
	root.Properties, status.Default = slices.Clone(root.Properties), nil
	root.Properties[slices.Index(root.PropertyNames(), "status")].Schema = &status
	return &root
}

func (v *versionPair) hasStatus() bool { return v.old.HasStatus() && v.new.HasStatus() }

// compareStatusDefaults makes up for the default that validatedSchema leaves out.
func (v *versionPair) compareStatusDefaults(root compare.Trail) {
	r := root.Child(schema.Key("status"))
	if r.Old == nil || r.New == nil || !v.hasStatus() {
		return
	}
	n := compare.Pair{Old: v.old.Schema.Property("status"), New: v.new.Schema.Property("status")}
	c := compareDefaults(r, n)
	if c == nil {
		return
	}
	if from, to := differing(defaultOf(n.Old), defaultOf(n.New)); from != "" && to != "" {
		c = safe(nameDefault, []Party{Readers},
			"the default goes from %s to %s, but only stands in until the controller first writes the status", from, to)
		if v.validatesDefaultStatus(r) {
			c = breaking(nameDefault, []Party{Writers}, "the default goes from %s to %s, and an update is validated against it", from, to).unproven()
			c.hint = hintUndecided
		}
	}
	v.add(r, c.at("default", 0))
}

// validatesDefaultStatus reports whether the default of the status, at the end of a trail, may decide an update
// before the first write of the status.
func (v *versionPair) validatesDefaultStatus(r compare.Trail) (found bool) {
	root := r.Parent().New
	r.New.Walk(func(_ schema.Path, n *schema.Node) bool {
		found = found || slices.ContainsFunc(prove.Constraints(n), prove.Constraint.IsTransition)
		return !found
	})
	return found || len(root.Junctors()) > 0 || v.scaleRefusesDefault(r.Path, v.new.Schema.Property("status")) ||
		slices.ContainsFunc(root.Rules, func(rule schema.Rule) bool { return prove.Reads(root, rule.Rule, r.Path) })
}

// addField notes the new field at the end of a trail.
func (v *versionPair) addField(r compare.Trail) {
	n := r.New
	if n.Default == nil {
		v.add(r, safe(nameFieldAdded, nil, "is a new field"))
		return
	}
	// The server checks a default when the CRD is written, but without the defaults of the fields within it.
	if n.Default.Kind == jsonval.Object || n.Default.Kind == jsonval.Array {
		if validator, err := kube.NewValueValidator(n); err == nil && !validator.Validate(kube.Unstructured(*n.Default)).Admitted() {
			c := breaking(nameDefault, narrowing, "is a new field, whose own schema rejects what its default %s becomes", brief(defaultOf(n)))
			c.field = r.Path[len(r.Path)-1].Name
			v.add(r.Parent(), c.at("default", 0).with(&exampleQuery{}))
			return
		}
	}
	if v.scaleRefusesDefault(r.Path, n) {
		c := breaking(nameSubresource, narrowing, "is a new field, whose default %s the scale subresource rejects", brief(defaultOf(n)))
		c.field = r.Path[len(r.Path)-1].Name
		v.add(r.Parent(), c.at("default", 0).with(&exampleQuery{}))
		return
	}
	if name := v.storedWithoutDefault(r); name != "" && isComparedWithStored(r) {
		c := breaking(nameDefault, []Party{Writers}, "is a new field with a default, which objects that are stored in %s do not get, "+
			"so a rule that compares them with their updates sees a change", name)
		v.add(r, c.at("default", 0).withHint("give it the same default in %s", name).unproven())
		return
	}
	v.add(r, safe(nameFieldAdded, nil, "is a new field, with the default %s", brief(defaultOf(n))))
}

// compareNulls returns what has changed for a null at the end of a trail, or nil.
// Unless a schema is nullable, the server gives a null the default, or else drops it from an object and refuses it in a list.
func (v *versionPair) compareNulls(r compare.Trail) *change {
	null := &exampleQuery{values: []any{nil}}
	var c *change
	switch old, updated := r.Old, r.New; {
	case len(r.Path) == 0 || keepsNull(old) == keepsNull(updated):
		return nil
	case keepsNull(old) && len(old.Enum) > 0:
		c = safe(nameImplied, nil, "can no longer be null, which its enum rejected anyway")
	case keepsNull(old):
		c = breaking(nameNullable, narrowing, "can no longer be null: the server drops a null or gives it the default, and rejects it if a value is needed").with(null)
	case old.Default != nil:
		c = breaking(nameNullable, []Party{Writers, Readers}, "may now be null, so a null that a client sends no longer gets the default").with(null)
	case r.Path[len(r.Path)-1].Kind != schema.ItemsStep && !r.WasRequired() && (mayRefuseNull(r) || v.isScaleField(r.Path)):
		c = breaking(nameNullable, []Party{Writers}, "may now be null, so a null that a client sends is validated, and no longer dropped").with(null).unproven()
	default:
		c = safe(nameWidened, []Party{Readers}, "may now be null; %s", widening)
	}
	return c.at("nullable", 0)
}

func keepsNull(n *schema.Node) bool { return n.Nullable || n.IsImplied() }

// mayRefuseNull reports whether a new constraint on the trail could tell a null at its end from a missing value.
// A rule cannot for a property, unless it takes a whole object that holds it.
func mayRefuseNull(r compare.Trail) bool {
	parent := r.Parent().New
	if len(r.New.Enum) > 0 || parent.MaxProperties != nil {
		return true
	}
	inMap := parent.Property(r.Path[len(r.Path)-1].Name) == nil
	for i, pair := range r.Above {
		n := pair.New
		tells := func(c prove.Constraint) bool {
			return c.Keyword == prove.KeywordRules && (inMap || prove.ReadsAround(n, c.Value, r.Path[i:]))
		}
		if len(n.Enum)+len(n.Junctors()) > 0 || slices.ContainsFunc(prove.Constraints(n), tells) {
			return true
		}
	}
	return false
}
