package reference

import (
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/analysis/compare"
	"github.com/crdwright/crdwright/internal/analysis/prove"
	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// A Release is an earlier state of the API.
type Release struct {
	Name string
	API  *api.API
}

// addHistory compares each release with the one before it, and notes the changes on the present fields.
func addHistory(kinds []*Kind, options Options) {
	if len(options.Earlier) == 0 {
		return
	}
	// Releases are compared by their schemas alone, so that one from Go and one from files can be equal.
	b := newBuilder(&settings{})
	tree := func(crd *api.Kind, version string) *Field {
		if crd == nil || crd.Version(version) == nil || crd.Version(version).Schema == nil {
			return nil
		}
		v := *crd.Version(version)
		v.Decl = nil
		return b.root(crd, &v)
	}
	for _, k := range kinds {
		newer, when := tree(k.CRD, k.Version.Name), "in "+options.Release
		if options.Release == "" {
			when = "after " + options.Earlier[0].Name
		}
		for step, release := range options.Earlier {
			older := tree(release.API.Kind(k.CRD.Group, k.Name), k.Version.Name)
			comparison{step, when}.note(k.Field, newer, older)
			newer, when = older, "in "+release.Name
		}
	}
}

// A comparison is that of two releases in a row.
type comparison struct {
	step int
	when string
}

// note records on f how it differs between the releases. The fields of a new field get no note of their own.
func (c comparison) note(f, newer, older *Field) {
	switch {
	case newer == nil:
		return
	case older == nil:
		f.Changes = append(f.Changes, Change{c.step, true, "Added " + c.when})
		return
	}
	change := Change{Step: c.step}
	if what := differences(newer, older); len(what) > 0 {
		change.Text = "Changed " + c.when + ": " + strings.Join(what, "; ")
	}
	f.Changes = append(f.Changes, change)
	for _, child := range f.Fields {
		c.note(child, newer.child(child.Name), older.child(child.Name))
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
