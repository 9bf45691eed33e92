package gowrite

import (
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// Imports are the packages that a file uses. They are named as controller-gen names them.
type Imports struct {
	// Taken reports names that no import may have. It may be nil.
	Taken func(name string) bool
	// Preferred holds the names that some import paths get, if those are free. It may be nil.
	Preferred map[string]string
	// Bare reports whether an import may leave its name unsaid. If it is nil, none does.
	Bare func(path, name string) bool
	// AlwaysBlock asks for "import ()" in a file without imports.
	AlwaysBlock bool

	name, path string
	names      map[string]string
	used       map[string]bool
}

// Qualify returns how the file writes a name of the package with an import path.
func (im *Imports) Qualify(path, name string) string {
	if path == im.path {
		return name
	}
	if im.names[path] == "" {
		if im.names == nil {
			im.names, im.used = map[string]string{}, map[string]bool{}
		}
		alias := im.choose(path)
		im.names[path], im.used[alias] = alias, true
	}
	return im.names[path] + "." + name
}

// choose joins elements of the path, from its end, until the name is free. The first element brings an x.
func (im *Imports) choose(path string) string {
	if name := im.Preferred[path]; im.isFree(name) {
		return name
	}
	elements, alias := strings.Split(path, "/"), ""
	for i := len(elements) - 1; ; i-- {
		if i <= 0 {
			alias += "x"
		}
		if i >= 0 {
			alias = identifier(elements[i]) + alias
		}
		if im.isFree(alias) {
			return alias
		}
	}
}

func (im *Imports) isFree(name string) bool {
	return token.IsIdentifier(name) && name != "_" && name != im.name && !im.used[name] && (im.Taken == nil || !im.Taken(name))
}

func identifier(element string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return '_'
	}, strings.TrimLeftFunc(element, unicode.IsDigit))
}

func (im *Imports) appendBlock(data []byte) []byte {
	if len(im.names) == 0 {
		if im.AlwaysBlock {
			data = append(data, "\nimport ()\n"...)
		}
		return data
	}
	data = append(data, "\nimport (\n"...)
	for _, path := range slices.Sorted(maps.Keys(im.names)) {
		if name := im.names[path]; im.Bare != nil && im.Bare(path, name) {
			data = fmt.Appendf(data, "\t%q\n", path)
		} else {
			data = fmt.Appendf(data, "\t%s %q\n", name, path)
		}
	}
	return append(data, ")\n"...)
}

// PackageName returns a name for the package in a folder.
func PackageName(folder string) string {
	if name := identifier(folder); token.IsIdentifier(name) && name != "_" {
		return name
	}
	return "x" + identifier(folder)
}

// IsPredeclared reports whether a name is one of Go's own, such as len or string.
func IsPredeclared(name string) bool { return types.Universe.Lookup(name) != nil }
