package config

import "strings"

// Docs configures the reference documentation.
type Docs struct {
	Title      string     `json:"title" help:"The title of the reference; by default, API reference."`
	HideTypes  []Text     `json:"hideTypes" help:"Kinds and Go types to leave out, with the fields of those types: Name, or import/path.Name. * stands for any text."`
	HideFields []Text     `json:"hideFields" help:"Fields to leave out: GoType.jsonName, or a path such as Widget.spec.debug. * stands for any text."`
	Links      []DocsLink `json:"links" help:"Imported types that are documented elsewhere. The first entry that matches counts."`
	// LinkedRelease is set by migrate alone.
	LinkedRelease Text `json:"-"`
}

// A DocsLink says where imported types are documented.
type DocsLink struct {
	Types Text `json:"types" required:"true" help:"The types, as import/path.Name. * stands for any text."`
	URL   Text `json:"url" required:"true" help:"Their address, in which {name}, {lowerName}, {package} and {version} stand for parts of the type's name."`
}

// Matches reports whether a name matches the text as a pattern, in which * stands for any text.
func (t Text) Matches(name string) bool {
	literal, pattern, more := strings.Cut(t.Value, "*")
	name, ok := strings.CutPrefix(name, literal)
	if !more {
		return ok && name == ""
	}
	for ok {
		literal, pattern, more = strings.Cut(pattern, "*")
		if !more {
			return strings.HasSuffix(name, literal)
		}
		_, name, ok = strings.Cut(name, literal)
	}
	return false
}
