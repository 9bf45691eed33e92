package conventions

import (
	"slices"

	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

type ssaTagsOptions struct {
	ListTypeSetUsage policy `json:"listTypeSetUsage" enum:"Warn,Ignore" help:"What to do about +listType=set on a list of objects or lists."`
}

func ssaTags() *rule.Rule {
	return &rule.Rule{
		Name: "ssatags", Default: true,
		Summary: "Every list has a `+listType` that fits its items.",
		Reason:  "Server-side apply otherwise replaces the list as a whole, so two managers overwrite each other's items.",
		Fix:     "Removes `+listType` from a `[]byte`.",
		Check: rule.With(ssaTagsOptions{warn}, func(p *rule.Pass, o *ssaTagsOptions) {
			for f := range keyedFields(p) {
				v := f.value()
				item, isList := v.item()
				switch {
				case v.kind == bytesKind && v.marks.has(marker.ListType.Name, marker.TagListType.Name):
					p.Report(rule.Fixed(f.finding("is a string in JSON, so it takes no +listType"),
						f.marks().named(marker.ListType.Name, marker.TagListType.Name).removal()...))
				case !isList:
				case v.ListType == "" && v.marks.has(marker.ListType.Name):
					m := v.marks.named(marker.ListType.Name)[0]
					p.Report(f.finding("has the list type %q, which is none of atomic, set and map", m.Attributes(m.Name)[""]))
				case v.ListType == "":
					p.Report(f.finding("has no +listType").WithHint("add +listType=atomic, +listType=set, or +listType=map with +listMapKey"))
				default:
					o.check(p, f, v, item)
				}
			}
		}),
	}
}

func (o *ssaTagsOptions) check(p *rule.Pass, f field, list, item value) {
	switch list.ListType {
	case "set":
		if item.kind >= listKind {
			o.ListTypeSetUsage.report(p, f.finding("is a set of %s, in which a changed item counts as a new one", list.under.Elem).
				WithHint("use +listType=map or +listType=atomic"))
		}
	case "map":
		checkListMap(p, f, list, item)
	}
}

func checkListMap(p *rule.Pass, f field, list, item value) {
	keys := list.ListMapKeys
	switch {
	case item.isScalar() || item.kind == listKind:
		p.Report(f.finding("has +listType=map, but its items are no objects").WithHint("use +listType=set or +listType=atomic"))
	case len(keys) == 0:
		p.Report(f.finding("has +listType=map, but no +listMapKey"))
	case item.kind == structKind:
		for _, key := range keys {
			if !slices.ContainsFunc(item.under.Members(), func(m model.Member) bool { return m.Key == key }) {
				p.Report(f.finding("has the list key %q, which is no field of %s", key, list.under.Elem))
			}
		}
	}
}
