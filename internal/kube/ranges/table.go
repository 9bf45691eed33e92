// Package ranges knows which values the integer fields of the built-in Kubernetes APIs can hold.
package ranges

import (
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/crdwright/crdwright/internal/api/knowntype"
)

// A Range holds inclusive bounds. A nil bound is that of the field's type.
type Range struct{ Min, Max *int64 }

// String returns the range as "MIN..MAX", without the bounds that it lacks.
func (r Range) String() string {
	text := func(bound *int64) string {
		if bound == nil {
			return ""
		}
		return strconv.FormatInt(*bound, 10)
	}
	return text(r.Min) + ".." + text(r.Max)
}

// Status says what is known of a field.
type Status string

// The statuses. Only a restricted field has bounds.
const (
	// Restricted fields refuse the values outside their range, in every kind that holds them.
	Restricted Status = "restricted"
	// Unrestricted fields keep both extremes of their type, in some kind.
	Unrestricted Status = "unrestricted"
	// Unproven fields could be shown to do neither.
	Unproven Status = "unproven"
)

// An Entry is one integer field. For a list it is about the items, and for an int-or-string about the integers.
type Entry struct {
	// Definition is the type's name in OpenAPI, such as "io.k8s.api.core.v1.ContainerPort". Field is the JSON name.
	Definition, Field string
	Status            Status
	Range
}

//go:embed builtin.tsv
var builtin string

var table = sync.OnceValue(func() []Entry {
	entries, err := parseTable(builtin)
	if err != nil {
		panic(err)
	}
	return entries
})

// Entries returns the table, sorted by definition and field.
func Entries() []Entry { return slices.Clone(table()) }

// Lookup returns the entry for a field of an OpenAPI definition.
func Lookup(definition, field string) (Entry, bool) {
	i, ok := slices.BinarySearchFunc(table(), Entry{Definition: definition, Field: field}, compareEntries)
	if !ok {
		return Entry{}, false
	}
	return table()[i], true
}

// LookupGo returns the entry for a field, by its JSON name, of a Go type.
func LookupGo(packagePath, typeName, field string) (Entry, bool) {
	return Lookup(DefinitionName(packagePath, typeName), field)
}

// DefinitionName returns the name that Kubernetes gives a Go type in OpenAPI: the host reversed, and dots for slashes.
func DefinitionName(packagePath, typeName string) string {
	parts := strings.Split(knowntype.Canonical(packagePath), "/")
	host := strings.Split(parts[0], ".")
	slices.Reverse(host)
	return strings.Join(slices.Concat(host, parts[1:], []string{typeName}), ".")
}

func compareEntries(a, b Entry) int {
	if order := strings.Compare(a.Definition, b.Definition); order != 0 {
		return order
	}
	return strings.Compare(a.Field, b.Field)
}

func parseTable(text string) ([]Entry, error) {
	var entries []Entry
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		e, ok := parseEntry(strings.Split(line, "\t"))
		if !ok {
			return nil, fmt.Errorf("builtin.tsv: malformed row %q", line)
		}
		entries = append(entries, e)
	}
	slices.SortFunc(entries, compareEntries)
	return entries, nil
}

func parseEntry(columns []string) (Entry, bool) {
	dot := strings.LastIndexByte(columns[0], '.')
	if dot < 0 || len(columns) < 2 {
		return Entry{}, false
	}
	e := Entry{Definition: columns[0][:dot], Field: columns[0][dot+1:], Status: Status(columns[1])}
	if e.Status == Unrestricted || e.Status == Unproven {
		return e, true
	}
	bound := func(text string) *int64 {
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			return &n
		}
		return nil
	}
	least, most, _ := strings.Cut(columns[1], "..")
	e.Status, e.Range = Restricted, Range{bound(least), bound(most)}
	return e, e.Range != Range{} && e.String() == columns[1]
}
