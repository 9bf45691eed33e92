package reference

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gobuffalo/flect"
)

// nameCandidates returns ever longer names for a field's type: its Go name, then that with more and
// more of its package; or, without one, the field's name after more and more of its path.
func nameCandidates(f *Field) (names []string) {
	if f.Named != nil {
		names = []string{identifier(f.Named.Name)}
		folders := strings.Split(f.Named.Package, "/")
		qualifier := ""
		for _, folder := range slices.Backward(folders[max(0, len(folders)-3):]) {
			qualifier = identifier(folder) + qualifier
			names = append(names, names[0]+"-"+qualifier)
		}
		// Overrides can give one Go type several schemas.
		return append(names, names[0]+"-"+f.Root().Name+exported(f.Name))
	}
	name := ""
	for at := f; at != nil; at = at.Parent {
		word := at.Name
		if len(at.Containers) > 0 {
			word = flect.Singularize(word)
		}
		// "Spec" or "Status" alone would say nothing.
		name = exported(word) + name
		if at.Parent == nil || name != "Spec" && name != "Status" {
			names = append(names, name)
		}
	}
	return names
}

// identifier keeps the characters of which GitHub and MkDocs make the same anchor.
func identifier(name string) string {
	return cmp.Or(strings.Trim(strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r == '_' {
			return r
		}
		return -1
	}, name), "_"), "Type")
}

func exported(name string) string {
	name = identifier(name)
	return strings.ToUpper(name[:1]) + name[1:]
}
