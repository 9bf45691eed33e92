package diff

import (
	"slices"

	"github.com/crdwright/crdwright/internal/analysis/compare"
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

// compareDefaults returns the change from one default to another at the end of a trail, or nil. "" stands for none.
func compareDefaults(r compare.Trail, old, updated string) *change {
	from, to := differing(old, updated)
	var c *change
	switch {
	case old == updated:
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
	old, updated := defaultOf(v.old.Schema.Property("status")), defaultOf(v.new.Schema.Property("status"))
	if from, to := differing(old, updated); old != "" && updated != "" && old != updated {
		v.add(r, safe(nameDefault, []Party{Readers}, "the default goes from %s to %s, but only stands in until the controller first writes the status", from, to).at("default", 0))
	} else if c := compareDefaults(r, old, updated); c != nil {
		v.add(r, c)
	}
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
			c := breaking(nameDefault, narrowing, "is a new field, whose own schema refuses what its default %s becomes", brief(defaultOf(n)))
			c.field = r.Path[len(r.Path)-1].Name
			v.add(r.Parent(), c.at("default", 0).with(&exampleQuery{}))
			return
		}
	}
	v.add(r, safe(nameFieldAdded, nil, "is a new field, with the default %s", brief(defaultOf(n))))
}

// compareNulls returns what has changed for a null at the end of a trail, or nil.
// Unless a schema is nullable, the server gives a null the default, or else drops it from an object and refuses it in a list.
func compareNulls(r compare.Trail) *change {
	keepsNull := func(n *schema.Node) bool { return n.Nullable || n.IsImplied() }
	null := &exampleQuery{values: []any{nil}}
	var c *change
	switch old, updated := r.Old, r.New; {
	case len(r.Path) == 0 || keepsNull(old) == keepsNull(updated):
		return nil
	case keepsNull(old) && len(old.Enum) > 0:
		c = safe(nameImplied, nil, "can no longer be null, which its enum refused anyway")
	case keepsNull(old):
		c = breaking(nameNullable, narrowing, "can no longer be null: the server drops a null or gives it the default, and refuses it if a value is needed").with(null)
	case old.Default != nil:
		c = breaking(nameNullable, []Party{Writers, Readers}, "may now be null, so a null that a client sends no longer gets the default").with(null)
	case r.Path[len(r.Path)-1].Kind != schema.ItemsStep && !r.WasRequired() && mayRefuseNull(r):
		c = breaking(nameNullable, []Party{Writers}, "may now be null, so a null that a client sends is validated, and no longer dropped").with(null).unproven()
	default:
		c = safe(nameWidened, []Party{Readers}, "may now be null; %s", widening)
	}
	return c.at("nullable", 0)
}

// mayRefuseNull reports whether a new constraint on the trail could tell a null at its end from a missing value.
// A rule cannot for a property, unless it compares whole objects, as one that reads oldSelf may.
func mayRefuseNull(r compare.Trail) bool {
	parent := r.Parent().New
	if len(r.New.Enum) > 0 || parent.MaxProperties != nil {
		return true
	}
	inMap := parent.Property(r.Path[len(r.Path)-1].Name) == nil
	return slices.ContainsFunc(r.Above, func(pair compare.Pair) bool {
		n := pair.New
		return len(n.Enum)+len(n.Junctors()) > 0 ||
			slices.ContainsFunc(prove.Constraints(n), func(c prove.Constraint) bool { return c.IsTransition() || inMap && c.Keyword == prove.KeywordRules })
	})
}
