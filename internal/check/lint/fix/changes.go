package fix

import (
	"fmt"
	"slices"

	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// Changes says for people how a later snapshot differs.
type Changes struct{ Go, CRDs []Change }

// A Change is what has become of one type or field, in the package of a folder.
type Change struct{ Dir, Name, What string }

// Changes returns those from s to a later snapshot, in the order of the source.
func (s *Snapshot) Changes(later *Snapshot) (c Changes) {
	for _, at := range s.subjects {
		before, after := s.facts[at], s.successor(at, later)
		if after == nil {
			c.Go, c.CRDs = append(c.Go, Change{at.Dir, before.name, "is removed"}), append(c.CRDs, Change{at.Dir, before.name, "is removed"})
			continue
		}
		note := func(list *[]Change, changed bool, format string, args ...any) {
			if changed {
				*list = append(*list, Change{at.Dir, before.name, fmt.Sprintf(format, args...)})
			}
		}
		note(&c.Go, before.name != after.name, "is now %s", after.name)
		note(&c.Go, before.goType != after.goType, "the type %s is now %s", before.goType, after.goType)
		note(&c.Go, before.tag != after.tag, "the tag `%s` is now `%s`", before.tag, after.tag)
		note(&c.Go, before.generated != after.generated, "the markers for generators %s are now %s", before.generated, after.generated)
		note(&c.CRDs, before.key != after.key, "the JSON name %s is now %s", before.key, after.key)
		note(&c.CRDs, !before.required[0] && after.required[0], "is now required")
		note(&c.CRDs, before.required[0] && !after.required[0], "is now optional")
		for _, pair := range [][2]string{{before.schema[0], after.schema[0]}, {before.crd[0], after.crd[0]}} {
			if pair[0] != pair[1] {
				// Both were written as JSON, or are "" for null.
				old, _ := jsonval.Parse([]byte(pair[0]))
				now, _ := jsonval.Parse([]byte(pair[1]))
				for _, text := range differences("", old, now) {
					note(&c.CRDs, true, "%s", text)
				}
			}
		}
	}
	return c
}

// successor returns the later facts of a subject, or nil. In a type that has lost a field, it goes by name.
func (s *Snapshot) successor(at Subject, later *Snapshot) *facts {
	last := at
	for s.facts[Subject{at.Dir, at.Type, last.Field + 1}] != nil {
		last.Field++
	}
	if at.Field == 0 || later.facts[last] != nil {
		return later.facts[at]
	}
	for ; last.Field > 0; last.Field-- {
		if f := later.facts[last]; f != nil && f.name == s.facts[at].name {
			return f
		}
	}
	return nil
}

// differences words how two JSON values differ, each at the deepest key that both have.
func differences(path string, old, now jsonval.Value) (texts []string) {
	switch {
	case old.Equal(now):
		return nil
	case old.Kind == jsonval.Null:
		return []string{fmt.Sprintf("gains %s: %s", path, now)}
	case now.Kind == jsonval.Null:
		return []string{fmt.Sprintf("loses %s: %s", path, old)}
	case len(old.Items) == 1 && len(now.Items) == 1:
		return differences(path, old.Items[0], now.Items[0])
	case old.Kind != jsonval.Object || now.Kind != jsonval.Object:
		return []string{fmt.Sprintf("%s: %s is now %s", path, old, now)}
	}
	var keys []string
	for _, m := range slices.Concat(old.Members, now.Members) {
		keys = append(keys, m.Key)
	}
	if path != "" {
		path += "."
	}
	for _, key := range slices.Compact(slices.Sorted(slices.Values(keys))) {
		texts = append(texts, differences(path+key, old.Lookup(key), now.Lookup(key))...)
	}
	return texts
}
