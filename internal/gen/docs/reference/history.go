package reference

import (
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/analysis/compare"
	"github.com/crdwright/crdwright/internal/analysis/prove"
	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// A Release is an earlier state of the API. It has one API for each source that was named for it.
type Release struct {
	Name string
	APIs []*api.API
}

// kind returns a kind that has a schema for a version, or nil.
func (r Release) kind(group, name, version string) *api.Kind {
	for _, a := range r.APIs {
		if k := a.Kind(group, name); k != nil && k.Version(version) != nil && k.Version(version).Schema != nil {
			return k
		}
	}
	return nil
}

// ReleaseNotes list what one release changed.
type ReleaseNotes struct {
	// Title is such as "v1.2.0", or "After v1.1.0" if the present release has no name.
	Title   string
	Entries []Entry
}

// An Entry is one change in the notes of a release. The entries of a kind follow each other.
type Entry struct {
	api.GroupVersionKind
	// Target is the field or the kind as it is today, or nil if it has gone. Owner is its kind, or nil if that has gone.
	Target *Field
	Owner  *Kind
	// Path is that of the field, and empty for the kind itself.
	Path []string
	Verb Verb
	// Detail says what has changed, or is "".
	Detail string
}

// A Verb is the sort of an Entry.
type Verb string

// The verbs.
const (
	Added   Verb = "Added"
	Changed Verb = "Changed"
	Removed Verb = "Removed"
)

// addHistory compares each release with the one before it, and notes the changes on the present fields.
func (s *settings) addHistory(present *api.API, kinds []*Kind, options Options, diags *diag.List) (history []ReleaseNotes) {
	if len(options.Earlier) == 0 {
		return nil
	}
	// Releases are compared by their schemas alone, so that one from Go and one from files can be equal.
	b := newBuilder(&settings{})
	trees := func(r Release) (roots []*Field) {
		for _, k := range kinds {
			var root *Field
			if crd := r.kind(k.CRD.Group, k.Name, k.Version.Name); crd != nil {
				v := *crd.Version(k.Version.Name)
				v.Decl = nil
				root = b.root(crd, &v)
			}
			roots = append(roots, root)
		}
		return roots
	}
	later := Release{options.Release, []*api.API{present}}
	newer := trees(later)
	for step, release := range options.Earlier {
		if !release.SharesKindWith(present) {
			diags.Add(diag.Errorf(diag.Range{}, diagName, "the release %s has no kind in common with this API", release.Name).
				WithHint("name an earlier release of the same API, or leave this one out"))
		}
		c := &comparison{settings: s, step: step, when: "in " + later.Name, ReleaseNotes: ReleaseNotes{Title: later.Name}}
		if later.Name == "" {
			c.when, c.Title = "after "+release.Name, "After "+release.Name
		}
		older := trees(release)
		for i, k := range kinds {
			c.kind = k
			c.note(k.Field, newer[i], older[i])
		}
		c.noteRemovedKinds(later, release)
		history = append(history, c.ReleaseNotes)
		later, newer = release, older
	}
	return history
}

// SharesKindWith reports whether the release has any version of a kind of an API.
func (r Release) SharesKindWith(other *api.API) bool {
	return slices.ContainsFunc(r.APIs, func(a *api.API) bool {
		return slices.ContainsFunc(a.Kinds, func(k *api.Kind) bool { return other.Kind(k.Group, k.Names.Kind) != nil })
	})
}

// A comparison is that of two releases in a row.
type comparison struct {
	*settings
	ReleaseNotes
	step int
	when string
	// kind is the one that is being compared.
	kind *Kind
}

func (c *comparison) list(verb Verb, target *Field, path []string, detail string) {
	c.Entries = append(c.Entries, Entry{c.kind.CRD.GVK(c.kind.Version), target, c.kind, path, verb, detail})
}

// note records on f how it differs between the releases. The fields of a new field get no note of their own.
func (c *comparison) note(f, newer, older *Field) {
	switch {
	case newer == nil:
		return
	case older == nil:
		f.Changes = append(f.Changes, Change{c.step, true, "Added " + c.when})
		c.list(Added, f, f.Path(), "")
		return
	}
	change := Change{Step: c.step}
	if what := strings.Join(differences(newer, older), "; "); what != "" {
		change.Text = "Changed " + c.when + ": " + what
		c.list(Changed, f, f.Path(), what)
	}
	f.Changes = append(f.Changes, change)
	for _, child := range f.Fields {
		c.note(child, newer.child(child.Name), older.child(child.Name))
	}
	for _, child := range older.Fields {
		if newer.child(child.Name) == nil && !c.matchAny(c.HideFields, c.kind.Name+"."+strings.Join(child.Path(), ".")) {
			c.list(Removed, nil, child.Path(), "")
		}
	}
}

func (c *comparison) noteRemovedKinds(newer, older Release) {
	listed := map[api.GroupVersionKind]bool{}
	for _, a := range older.APIs {
		for _, k := range a.Kinds {
			for _, v := range k.Versions {
				gvk := k.GVK(v)
				if v.Schema != nil && !listed[gvk] && newer.kind(k.Group, k.Names.Kind, v.Name) == nil && !c.hidesKind(k, v) {
					c.Entries, listed[gvk] = append(c.Entries, Entry{GroupVersionKind: gvk, Verb: Removed}), true
				}
			}
		}
	}
}

func (f *Field) child(name string) *Field {
	if i := slices.IndexFunc(f.Fields, func(c *Field) bool { return c.Name == name }); i >= 0 {
		return f.Fields[i]
	}
	return nil
}

// differences says what the server does otherwise with a field. Descriptions and messages do not count.
func differences(newer, older *Field) (what []string) {
	addIf := func(condition bool, text string) {
		if condition {
			what = append(what, text)
		}
	}
	// A guard may reveal the form of what was always a duration or a quantity.
	wireType := func(f *Field) string {
		switch f.JSONType {
		case "duration", "time", "bytes":
			return f.Prefix() + "string"
		case "quantity":
			return f.Prefix() + "integer or string"
		}
		return f.Prefix() + f.JSONType
	}
	addIf(wireType(newer) != wireType(older), "the type was "+older.Prefix()+older.JSONType)
	addIf(newer.Required != older.Required, choose(newer.Required, "now required", "now optional"))
	// A release whose descriptions were dropped does not tell.
	addIf(newer.Deprecated && !older.Deprecated && older.description != "", "now deprecated")
	what = append(what, factDifferences(newer.Facts, older.Facts)...)

	var gained, lost int
	for i := range min(len(newer.levels), len(older.levels)) {
		pair := compare.Pair{Old: older.levels[i], New: newer.levels[i]}
		changed := pair.Constraints()
		gained, lost = gained+countRules(changed.Gained()), lost+countRules(changed.Lost())
		was, now := pair.Old.Flattened().Enum, pair.New.Flattened().Enum
		added, removed := literals(prove.Missing(now, was)), literals(prove.Missing(was, now))
		addIf(added != "", choose(was == nil, "now allows only ", "now allows ")+added)
		addIf(removed != "", choose(now == nil, "no longer limited to ", "no longer allows ")+removed)
	}
	if newer.Immutable != older.Immutable {
		what = append(what, choose(newer.Immutable, "now immutable", "no longer immutable"))
		// That names the one rule that has come or gone.
		if gained+lost == 1 {
			return what
		}
	}
	addIf(gained > 0 && lost > 0, "different rules")
	addIf(gained > 0 && lost == 0, choose(gained == 1, "a new rule", "new rules"))
	addIf(gained == 0 && lost > 0, "fewer rules")
	return what
}

func factDifferences(newer, older []Fact) (what []string) {
	textOf := func(facts []Fact, label string) string {
		var texts []string
		for _, f := range facts {
			if f.Label() == label && constrains(f) {
				texts = append(texts, f.Text.String())
			}
		}
		return strings.Join(texts, " and ")
	}
	seen := map[string]bool{}
	for _, f := range slices.Concat(newer, older) {
		now, was := textOf(newer, f.Label()), textOf(older, f.Label())
		// A form that only one release names is a guard's doing. It starts with words, whereas a schema's own format is code.
		isForm := f.Name == factFormat && !f.Text[0].Code && (now == "" || was == "")
		subject := strings.ToLower(f.Label())
		if strings.HasSuffix(f.Name, " of") || f.Name == "Not" {
			subject = `"` + subject + `"`
		}
		switch {
		case seen[subject] || now == was || isForm:
		case was == "":
			what = append(what, subject+" added")
		case len(was) > maxQuoted:
			what = append(what, subject+choose(now == "", " removed", " changed"))
		default:
			what = append(what, subject+" was "+was)
		}
		seen[subject] = true
	}
	return what
}

// maxQuoted is the length of the longest earlier value that a note repeats.
const maxQuoted = 60

// constrains reports whether the server would act otherwise without a fact. A list is atomic by default.
func constrains(f Fact) bool {
	return !slices.Contains([]string{factExample, factTitle, factMoreInfo}, f.Name) && (f.Name != factListType || f.Text.String() != atomic)
}

func countRules(constraints []prove.Constraint) int {
	return len(slices.DeleteFunc(constraints, func(c prove.Constraint) bool { return c.Keyword != prove.KeywordRules }))
}

func literals(values []jsonval.Value) string {
	var texts []string
	for _, v := range values {
		texts = append(texts, literal(v))
	}
	return strings.Join(texts, ", ")
}
