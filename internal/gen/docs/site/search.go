package site

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/gen/docs/reference"
)

// searchIndex returns the script that lists all fields. It is no JSON file, since a page on disk cannot fetch one.
//
// An object is a list of [name, type, Go type, object], in which the last is the position of the field's own object, or -1.
// Equal objects stand once. A kind is [name, apiVersion, page, object, is preferred, its other names in kubectl].
func searchIndex(kinds []*reference.Kind) string {
	var objects, entries []string
	positions := map[string]int{}
	var add func(fields []*reference.Field) string
	add = func(fields []*reference.Field) string {
		if len(fields) == 0 {
			return "-1"
		}
		var rows []string
		for _, f := range fields {
			goType := ""
			if f.Named != nil {
				goType = f.Named.Name
			}
			rows = append(rows, list(quote(f.Name), quote(f.Prefix()+f.JSONType), quote(goType), add(f.Fields)))
		}
		text := list(rows...)
		if _, known := positions[text]; !known {
			positions[text], objects = len(objects), append(objects, text)
		}
		return strconv.Itoa(positions[text])
	}
	for _, k := range kinds {
		aliases := []string{quote(k.CRD.Names.Plural), quote(k.CRD.Names.Singular)}
		for _, name := range k.CRD.Names.ShortNames {
			aliases = append(aliases, quote(name))
		}
		isPreferred := strconv.FormatBool(k == preferred(k))
		entry := list(quote(k.Name), quote(k.Page.String()), quote(fileName(k)), add(k.Fields), isPreferred, list(aliases...))
		entries = append(entries, entry)
	}
	return "const apiFields = {kinds: [\n" + strings.Join(entries, ",\n") + "\n], objects: [\n" + strings.Join(objects, ",\n") + "\n]};\n"
}

func list(items ...string) string { return "[" + strings.Join(items, ",") + "]" }

func quote(text string) string {
	// A string always marshals.
	data, _ := json.Marshal(text)
	return string(data)
}
