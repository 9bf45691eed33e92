package reference

import (
	"slices"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/gen/docs/prose"
	"github.com/crdwright/crdwright/internal/parallel"
)

// A Chapter is a page as Markdown and templates have it: a section for each kind, and then one for each type that those use.
type Chapter struct {
	*Page
	Kinds, Types []*Type
	// TypesHeading stands above the Types.
	TypesHeading string
}

// Chapter returns the page's chapter, for a file of its own.
func (p *Page) Chapter() *Chapter {
	kinds, others := p.types()
	return &Chapter{p, kinds, others, typesHeading}
}

// A Book is all chapters in one file.
type Book struct {
	Chapters []*Chapter
	sections map[*Kind]*Type
}

// Book returns the reference for one file, in which no two headings have the same anchor.
// The most stable version of a kind keeps its plain name.
func (r *Reference) Book() Book {
	b := Book{parallel.Map(r.Pages, (*Page).Chapter), map[*Kind]*Type{}}
	taken := map[string]bool{Anchor(r.Title): true}
	claim := func(name string, p *Page) string {
		candidates := []string{name, name + " (" + p.Version + ")", name + " (" + p.String() + ")"}
		for i := 0; ; i++ {
			if i == len(candidates) {
				candidates = append(candidates, candidates[2]+" "+strconv.Itoa(i-1))
			}
			if anchor := Anchor(candidates[i]); !taken[anchor] {
				taken[anchor] = true
				return candidates[i]
			}
		}
	}
	for _, c := range b.Chapters {
		taken[Anchor(c.String())] = true
		for _, t := range c.Kinds {
			t.Heading, b.sections[t.Kind] = claim(t.Name, c.Page), t
		}
	}
	for _, c := range b.Chapters {
		for _, t := range c.Types {
			t.Heading = claim(t.Name, c.Page)
		}
		if len(c.Types) > 0 {
			c.TypesHeading = claim(typesHeading, c.Page)
		}
	}
	return b
}

// Address returns that of a kind's section.
func (b Book) Address(k *Kind) string { return b.sections[k].Address() }

// Anchor returns the anchor that GitHub, MkDocs and Docusaurus derive from a heading of ours.
func Anchor(heading string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r == '-' || r == '_':
			return r
		}
		return -1
	}, strings.ToLower(heading))
}

// Address returns that of the type's section, within its file.
func (t *Type) Address() string { return "#" + Anchor(t.Heading) }

// Link returns the type's name, as a link to its section.
func (t *Type) Link() prose.Line { return prose.Link(t.Name, t.Address()) }

// Origin says where an imported type is documented, or is nil.
func (t *Type) Origin() prose.Line {
	named := t.Paths[0].Named
	if t.Kind != nil || named == nil || named.URL == "" {
		return nil
	}
	return prose.Join(prose.Plain("This is "), prose.Link(named.Name, named.URL), prose.Plain(", with the constraints of this API."))
}

// Uses returns a link to each field of the type.
func (t *Type) Uses() prose.Line {
	return commaList(t.UsedIn, func(row *Row) prose.Line { return prose.Link(row.Owner.Name+"."+row.Name, row.Owner.Address()) })
}

// RuleLines returns the rules of the type.
func (t *Type) RuleLines() (lines []prose.Line) {
	for _, r := range t.Rules {
		lines = append(lines, prose.Join(prose.Plain(choose(r.OnUpdate, "On update: ", "")), r.Line()))
	}
	return lines
}

// Details returns all that is listed of a kind, but for its rules and changes. address leads to another version of it.
func (k *Kind) Details(address func(*Kind) string) []Fact {
	facts := slices.Concat(k.About, k.Facts)
	if others := slices.DeleteFunc(slices.Clone(k.Versions), func(v *Kind) bool { return v == k }); len(others) > 0 {
		links := commaList(others, func(v *Kind) prose.Line { return prose.Link(v.Page.Version, address(v)) })
		facts = append(facts, Fact{Name: "Other versions", Text: links})
	}
	return facts
}

// Notes returns the changes of the kind as a whole.
func (k *Kind) Notes() (texts []string) {
	for _, c := range k.Changes {
		if c.Text != "" {
			texts = append(texts, c.Text)
		}
	}
	return texts
}

// TypeLine returns the field's type, with a link to where it is described.
func (row *Row) TypeLine() prose.Line {
	prefix := prose.Plain(row.Prefix())
	switch {
	case row.Type != nil && len(row.Fields) == 0:
		return prose.Join(prefix, row.Type.Link(), prose.Plain(" ("+row.JSONType+")"))
	case row.Type != nil:
		return prose.Join(prefix, row.Type.Link())
	case row.Named != nil && row.Named.URL != "":
		return prose.Join(prefix, prose.Link(row.Named.Name, row.Named.URL))
	}
	return prose.Plain(row.Prefix() + row.JSONType)
}

// Descriptions returns that of the field, and that of its items unless their type has it. Either may be empty.
func (row *Row) Descriptions() (own, ofItems prose.Text) {
	if row.Type == nil && row.Named == nil {
		return row.Doc, row.ItemDoc
	}
	return row.Doc, nil
}

// Details returns each thing that the server enforces on the field.
func (row *Row) Details() (facts []Fact) {
	if len(row.Members) > 0 {
		facts = append(facts, Fact{Name: "One of", Text: commaList(row.Members, Member.Line)})
	}
	facts = append(facts, row.Facts...)
	for _, r := range row.Rules {
		facts = append(facts, Fact{Name: "Rule", Scope: row.Scope(r), Text: r.Line()})
	}
	return facts
}

// Line returns the value with its flags.
func (m Member) Line() prose.Line {
	l := prose.Code(m.Value)
	for _, flag := range m.Flags() {
		l = append(l, prose.Span{Text: " (" + flag.Text + ")"})
	}
	return l
}

func commaList[T any](items []T, line func(T) prose.Line) (l prose.Line) {
	for i, item := range items {
		if i > 0 {
			l = append(l, prose.Span{Text: ", "})
		}
		l = append(l, line(item)...)
	}
	return l
}
