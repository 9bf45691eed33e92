package conventions

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// A tagChange gives one key of a struct tag a value, or removes the key if the value is "".
type tagChange struct{ key, value string }

// retag returns the edit that changes a field's tag and keeps its other keys, or none if the tag is malformed.
func (f field) retag(changes ...tagChange) []diag.Edit {
	var pairs []string
	for rest := strings.TrimSpace(f.Tag); rest != ""; {
		key, after, _ := strings.Cut(rest, ":")
		quoted, err := strconv.QuotedPrefix(after)
		if err != nil || quoted[0] != '"' || strings.ContainsAny(key, ` "`) {
			return nil
		}
		pairs, rest = append(pairs, key+":"+quoted), strings.TrimSpace(after[len(quoted):])
	}
	for _, c := range changes {
		i := slices.IndexFunc(pairs, func(pair string) bool { return strings.HasPrefix(pair, c.key+":") })
		switch pair := c.key + ":" + strconv.Quote(c.value); {
		case i >= 0 && c.value == "":
			pairs = slices.Delete(pairs, i, i+1)
		case i >= 0:
			pairs[i] = pair
		case c.value != "":
			pairs = append(pairs, pair)
		}
	}
	tag := strings.Join(pairs, " ")
	literal := "`" + tag + "`"
	if !strconv.CanBackquote(tag) {
		literal = strconv.Quote(tag)
	}
	if f.TagAt.IsValid() {
		return []diag.Edit{rule.Replace(f.TagAt, literal)}
	}
	end := f.Type().At
	end.Start = end.End
	return []diag.Edit{rule.Replace(end, " "+literal)}
}

func (f field) tag(key string) string { return reflect.StructTag(f.Tag).Get(key) }

// withOption returns the edit that adds one option to the json tag and drops another. Either may be "".
func (f field) withOption(add, drop string) []diag.Edit {
	if !f.JSON.Present {
		return nil
	}
	parts := strings.Split(f.tag("json"), ",")
	options := slices.DeleteFunc(parts[1:], func(o string) bool { return o == add || o == drop || o == "" })
	if add != "" {
		options = append(options, add)
	}
	return f.retag(tagChange{"json", strings.Join(slices.Concat(parts[:1], options), ",")})
}

// withKey returns the edit that changes the name in the json tag.
func (f field) withKey(key string) []diag.Edit {
	return f.retag(tagChange{"json", key + strings.TrimPrefix(f.tag("json"), f.JSON.Name)})
}

// hasKey reports whether another field of the struct has a JSON name.
func (f field) hasKey(key string) bool {
	return slices.ContainsFunc(f.parent.Members(), func(m model.Member) bool { return m.Key == key && m.Field != f.Field })
}

// sharesDeclaration reports whether the field is one of several, as in "A, B int".
func (f field) sharesDeclaration() bool {
	all := f.parent.Fields
	i, _ := slices.BinarySearchFunc(all, f.At.Start, func(o *model.Field, start int) int { return o.At.Start - start })
	neighbours := all[max(i-1, 0):min(i+2, len(all))]
	return slices.ContainsFunc(neighbours, func(o *model.Field) bool { return o != f.Field && o.Type().At == f.Type().At })
}
