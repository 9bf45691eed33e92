// Package view gives a reference to a Go template. Each text in it is already written in the template's format.
//
// Users' templates depend on the names here, which docs/guides/docs.md lists.
package view

import (
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/gen/docs/prose"
	"github.com/crdwright/crdwright/internal/gen/docs/reference"
	"github.com/crdwright/crdwright/internal/parallel"
)

// A Reference is the data of a template.
type Reference struct {
	// Title is "" if the user's header has one.
	Title    string
	Versions []Version
}

// A Version is one version of a group.
type Version struct {
	Group, Version, APIVersion, Anchor string
	Kinds, Types                       []Type
	TypesHeading, TypesAnchor          string
}

// A Type is a kind, or a type that a kind uses.
type Type struct {
	Name, Heading, Anchor, Link   string
	Summary, Description, Warning string
	Flags, Rules, Changes         []string
	Facts                         []Fact
	// Example is a block of YAML.
	Example string
	Fields  []Field
	Values  []Value
}

// A Field is one of a type.
type Field struct {
	// Code is the name as code, and Cell the description for a cell of a table.
	Name, Code, Type  string
	Description, Cell string
	Required          bool
	Flags, Changes    []string
	Facts             []Fact
}

// A Value is one of an enum.
type Value struct {
	Code, Description, Cell string
	Flags                   []string
}

// A Fact is such as "Length" and "at most 63 characters".
type Fact struct{ Name, Text string }

// Of returns the view of a reference in a format.
func Of(r *reference.Reference, syntax prose.Syntax) Reference {
	b := builder{syntax, r.Book()}
	return Reference{b.text(r.Title), parallel.Map(b.book.Chapters, b.version)}
}

type builder struct {
	prose.Syntax
	book reference.Book
}

func (b builder) text(text string) string { return b.Inline(prose.Plain(text)) }

func (b builder) version(c *reference.Chapter) Version {
	return Version{
		Group: b.text(c.Group), Version: b.text(c.Version), APIVersion: b.text(c.String()), Anchor: reference.Anchor(c.String()),
		Kinds: each(c.Kinds, b.section), Types: each(c.Types, b.section),
		TypesHeading: b.text(c.TypesHeading), TypesAnchor: reference.Anchor(c.TypesHeading),
	}
}

func (b builder) section(t *reference.Type) Type {
	doc := t.Doc
	if origin := t.Origin(); origin != nil {
		doc = slices.Concat(doc, prose.Text{{Line: origin}})
	}
	v := Type{
		Name: b.text(t.Name), Heading: b.text(t.Heading), Anchor: reference.Anchor(t.Heading), Link: b.Inline(t.Link()),
		Summary: b.Inline(t.Doc.Summary()), Description: b.Blocks(doc), Rules: each(t.RuleLines(), b.Inline),
		Fields: each(t.Rows, b.field), Values: each(t.Members, b.value),
	}
	k := t.Kind
	if k == nil {
		v.Facts = []Fact{b.fact(reference.Fact{Name: "Used in", Text: t.Uses()})}
		return v
	}
	v.Warning, v.Flags, v.Changes = b.Inline(k.Warning), each(k.Flags(), b.flag), each(k.Notes(), b.text)
	v.Facts = each(k.Details(b.book.Address), b.fact)
	if k.Example != "" {
		v.Example = b.Blocks(prose.Text{{Kind: prose.Preformatted, Code: strings.Split(strings.TrimSuffix(k.Example, "\n"), "\n")}})
	}
	return v
}

func (b builder) field(row *reference.Row) Field {
	own, ofItems := row.Descriptions()
	doc := slices.Concat(own, ofItems)
	if row.Constant != "" {
		doc = prose.Text{{Line: prose.Code(row.Constant)}}
	}
	return Field{
		Name: b.text(row.Name), Code: b.Inline(prose.Code(row.Name)), Type: b.Inline(row.TypeLine()),
		Description: b.Blocks(doc), Cell: b.Cell(doc), Required: row.Required,
		Flags: each(row.Flags(), b.flag), Changes: each(row.Notes, b.text), Facts: each(row.Details(), b.fact),
	}
}

func (b builder) value(m reference.Member) Value {
	return Value{Code: b.Inline(prose.Code(m.Value)), Description: b.Blocks(m.Doc), Cell: b.Cell(m.Doc), Flags: each(m.Flags(), b.flag)}
}

func (b builder) flag(f reference.Flag) string { return b.text(f.Text) }

func (b builder) fact(f reference.Fact) Fact { return Fact{b.text(f.Label()), b.Inline(f.Text)} }

func each[T, U any](items []T, convert func(T) U) (converted []U) {
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}
