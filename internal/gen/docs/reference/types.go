package reference

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/gen/docs/prose"
)

// A Type is an object or a named scalar, which a page describes once however many fields have it.
type Type struct {
	// Name is unique on its page in any case, and holds only ASCII letters, digits, "-" and "_".
	Name string
	// Heading is the name, with its version if another chapter of the same file has that name too.
	Heading string
	// Kind is set for a whole object.
	Kind *Kind
	Doc  prose.Text
	// Rules are those that all its uses have.
	Rules   []Rule
	Rows    []*Row
	Members []Member
	// UsedIn holds the rows of this type.
	UsedIn []*Row
	// Paths are the fields of this type, the least deep first.
	Paths []*Field
}

// A Row is a field of a type.
type Row struct {
	// Field is the first of the paths that the row stands for.
	*Field
	Owner *Type
	// Type is nil if the page does not describe the field's type.
	Type *Type
	// Rules are those of the field that its type does not have.
	Rules []Rule
	// Notes are the changes at all its paths.
	Notes []string
}

// types returns the kinds of a page as types, and the other types that they use, by name.
func (p *Page) types() (kinds, others []*Type) {
	c := &typeCollector{byKey: map[string]*Type{}, of: map[*Field]*Type{}, numbers: map[*Type]int{}, values: map[*Value]int{}, texts: map[string]int{}}
	for _, k := range p.Kinds {
		t := &Type{Name: k.Heading(), Kind: k, Paths: []*Field{k.Field}, Doc: k.Doc, Rules: k.Rules}
		for _, f := range k.Fields {
			c.visit(f)
		}
		kinds = append(kinds, t)
	}
	for _, t := range c.all {
		slices.SortStableFunc(t.Paths, func(a, b *Field) int { return a.depth() - b.depth() })
		t.summarize()
	}
	nameTypes(kinds, c.all)
	slices.SortFunc(c.all, func(a, b *Type) int { return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	for _, t := range slices.Concat(kinds, c.all) {
		t.Heading = t.Name
		c.addRows(t)
	}
	return kinds, c.all
}

// Heading returns the name of the kind's Type.
func (k *Kind) Heading() string {
	if strings.EqualFold(k.Name, typesHeading) {
		return k.Name + "_kind"
	}
	return strings.ReplaceAll(k.Name, ".", "_")
}

// typesHeading is the heading above the types that are no kinds.
const typesHeading = "Types"

func (f *Field) depth() (n int) {
	for ; f.Parent != nil; f = f.Parent {
		n++
	}
	return n
}

// A typeCollector gives fields one type if they have the same Go type, or none, and their own fields read the same.
type typeCollector struct {
	all   []*Type
	byKey map[string]*Type
	of    map[*Field]*Type
	// numbers, values and texts give short keys.
	numbers map[*Type]int
	values  map[*Value]int
	texts   map[string]int
}

func (c *typeCollector) visit(f *Field) {
	if !hasSection(f) {
		return
	}
	var key strings.Builder
	if f.Named != nil {
		key.WriteString(f.Named.ID)
	}
	for _, child := range f.Fields {
		c.visit(child)
		fmt.Fprintf(&key, "|%q %d %d", child.Name, c.number(child.Value), c.numbers[c.of[child]])
		for _, flag := range child.Flags() {
			key.WriteString(flag.Text)
		}
	}
	t := c.byKey[key.String()]
	if t == nil {
		t = &Type{}
		c.byKey[key.String()], c.all = t, append(c.all, t)
		c.numbers[t] = len(c.all)
	}
	c.of[f], t.Paths = t, append(t.Paths, f)
}

// number returns the same for values that read the same.
func (c *typeCollector) number(v *Value) int {
	if c.values[v] == 0 {
		parts := []string{v.Prefix(), v.JSONType, v.description}
		for _, f := range v.Facts {
			parts = append(parts, f.Label(), f.Text.String())
		}
		for _, r := range v.Rules {
			parts = append(parts, strconv.Itoa(r.Depth), r.Expression, r.Message)
		}
		for _, m := range v.Members {
			parts = append(parts, m.Line().String())
		}
		key := strings.Join(parts, "\x00")
		if c.texts[key] == 0 {
			c.texts[key] = len(c.texts) + 1
		}
		c.values[v] = c.texts[key]
	}
	return c.values[v]
}

// hasSection reports whether a page describes a field's type. It links to one that is documented
// elsewhere, unless the schema says more than that documentation can.
func hasSection(f *Field) bool {
	switch {
	case f.Named != nil && f.Named.URL != "":
		isOwnMetadata := f.Parent.Parent == nil && f.Name == "metadata"
		return len(f.Fields) > 0 && (isOwnMetadata || slices.ContainsFunc(f.Fields, isRefined))
	case len(f.Fields) > 0:
		return true
	case f.Named == nil:
		return false
	}
	isImported := strings.HasPrefix(f.Named.Package, "k8s.io/") || !strings.Contains(f.Named.Package, ".")
	return len(f.Named.Doc) > 0 && !isImported || slices.ContainsFunc(f.Members, func(m Member) bool { return len(m.Doc) > 0 })
}

func isRefined(f *Field) bool {
	return f.Overridden || len(f.Rules) > 0 || slices.ContainsFunc(f.Fields, isRefined)
}

// summarize finds what holds for a type at all its paths.
func (t *Type) summarize() {
	first := t.Paths[0]
	t.Doc = first.ItemDoc
	if first.Named != nil && len(first.Named.Doc) > 0 {
		t.Doc = first.Named.Doc
	}
	listed := map[string]bool{}
	for _, f := range t.Paths {
		for _, m := range f.Members {
			if len(m.Doc) > 0 && !listed[m.Value] {
				t.Members, listed[m.Value] = append(t.Members, m), true
			}
		}
	}
	for _, r := range first.Rules {
		// A transition rule, such as immutability, belongs to a field.
		if r.Depth != len(first.Containers) || r.OnUpdate && first.Immutable || len(first.Fields) == 0 {
			continue
		}
		r.Depth = 0
		if !slices.ContainsFunc(t.Paths, func(f *Field) bool { return !slices.Contains(f.Rules, f.innermost(r)) }) {
			t.Rules = append(t.Rules, r)
		}
	}
}

// innermost returns a rule as it stands on the field's innermost value.
func (f *Field) innermost(r Rule) Rule {
	r.Depth = len(f.Containers)
	return r
}

func (c *typeCollector) addRows(t *Type) {
	for i, f := range t.Paths[0].Fields {
		row := &Row{Field: f, Owner: t, Type: c.of[f], Rules: f.Rules, Notes: notes(t.Paths, i)}
		if row.Type != nil {
			row.Type.UsedIn = append(row.Type.UsedIn, row)
			row.Rules = slices.DeleteFunc(slices.Clone(f.Rules), func(r Rule) bool {
				return slices.ContainsFunc(row.Type.Rules, func(own Rule) bool { return f.innermost(own) == r })
			})
		}
		t.Rows = append(t.Rows, row)
	}
}

// notes returns the changes of the ith field of some objects. One that not all of them had names a path.
func notes(objects []*Field, i int) (texts []string) {
	type occurrence struct {
		Change
		field *Field
	}
	var distinct []occurrence
	for _, o := range objects {
		for _, c := range o.Fields[i].Changes {
			if !slices.ContainsFunc(distinct, func(d occurrence) bool { return d.Change == c }) {
				distinct = append(distinct, occurrence{c, o.Fields[i]})
			}
		}
	}
	slices.SortStableFunc(distinct, func(a, b occurrence) int { return a.Step - b.Step })
	for _, d := range distinct {
		switch {
		case d.Text == "":
		case slices.ContainsFunc(distinct, func(other occurrence) bool { return other.Step == d.Step && other.Text != d.Text }):
			texts = append(texts, d.Text+" (at "+d.field.Root().Name+"."+strings.Join(d.field.Path(), ".")+")")
		default:
			texts = append(texts, d.Text)
		}
	}
	return texts
}

// nameTypes gives each type the first of its candidates that no other type wants as much.
func nameTypes(kinds, others []*Type) {
	taken := map[string]bool{strings.ToLower(typesHeading): true}
	claim := func(t *Type, name string) {
		t.Name = name
		for n := 2; taken[strings.ToLower(t.Name)]; n++ {
			t.Name = name + "-" + strconv.Itoa(n)
		}
		taken[strings.ToLower(t.Name)] = true
	}
	for _, k := range kinds {
		claim(k, k.Name)
	}
	candidates := map[*Type][]string{}
	for _, t := range others {
		candidates[t] = nameCandidates(t.Paths[0])
	}
	for round, open := 0, slices.Clone(others); len(open) > 0; round++ {
		wanted := func(t *Type) string { return candidates[t][min(round, len(candidates[t])-1)] }
		rivals := map[string]int{}
		for _, t := range open {
			rivals[strings.ToLower(wanted(t))]++
		}
		open = slices.DeleteFunc(open, func(t *Type) bool {
			name := strings.ToLower(wanted(t))
			if rivals[name] == 1 && !taken[name] || round >= len(candidates[t])-1 {
				claim(t, wanted(t))
			}
			return t.Name != ""
		})
	}
}
