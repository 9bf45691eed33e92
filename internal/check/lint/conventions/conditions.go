package conventions

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

type conditionsOptions struct {
	IsFirstField     policy `json:"isFirstField" enum:"Warn,Ignore" help:"What to do if Conditions is not the first field."`
	UseProtobuf      policy `json:"useProtobuf" enum:"SuggestFix,Warn,Ignore,Forbid" help:"Whether the field has a protobuf tag. A CRD needs none."`
	UsePatchStrategy policy `json:"usePatchStrategy" enum:"SuggestFix,Warn,Ignore,Forbid" help:"Whether the field has the patchStrategy and patchMergeKey tags and markers. A CRD needs none."`
}

func conditions() *rule.Rule {
	return &rule.Rule{
		Name: "conditions", Default: true,
		Summary: "A field named Conditions comes first, and is an optional `[]metav1.Condition` that merges by `type`.",
		Reason:  "Tools such as `kubectl wait` know this one form, and controllers can own one condition each only if the list merges by its key.",
		Fix:     "Adds and removes markers and struct tags. It keeps a protobuf field number, and a marker that says otherwise.",
		Check: rule.With(conditionsOptions{warn, suggestFix, suggestFix}, func(p *rule.Pass, o *conditionsOptions) {
			for f := range keyedFields(p) {
				if f.Name != "Conditions" {
					continue
				}
				if f.parent.Fields[0] != f.Field {
					o.IsFirstField.report(p, f.finding("should be the first field of its struct"))
				}
				if t := f.Type().Underlying(); t.Kind != model.Slice || !t.Elem.Is(metaV1, "Condition") {
					p.Report(f.finding("should be a []metav1.Condition, not %s", f.Type()))
					continue
				}
				o.checkMarkers(p, f)
				o.checkTags(p, f)
			}
		}),
	}
}

func (o *conditionsOptions) checkMarkers(p *rule.Pass, f field) {
	ms := f.value().marks
	var missing []string
	var edits []diag.Edit
	need := func(pol policy, name, value string) {
		if pol != ignore && pol != forbid && len(ms.named(name).where(func(m *marker.Marker) bool { return m.Attributes(name)[""] == value })) == 0 {
			missing = append(missing, name+"="+value)
			edits = append(edits, pol.permit(f.mark(name+"="+value, f.marks().named(name)))...)
		}
	}
	need(suggestFix, "listType", "map")
	need(suggestFix, "listMapKey", "type")
	need(o.UsePatchStrategy, "patchStrategy", "merge")
	need(o.UsePatchStrategy, "patchMergeKey", "type")
	if len(ms.optional()) == 0 {
		missing, edits = append(missing, optional), append(edits, f.mark(optional, f.marks().required())...)
	}
	if len(missing) > 0 {
		// Half of these markers would make a list that the server refuses.
		if len(f.marks().named("listType", "listMapKey").where(isNot("listType=map", "listMapKey=type"))) > 0 {
			edits = nil
		}
		p.Report(rule.Fixed(f.finding("lacks %s", joinMarkers(missing, "and")), edits...))
	}
	if extra := f.marks().named("patchStrategy", "patchMergeKey"); o.UsePatchStrategy == forbid && len(extra) > 0 {
		p.Report(rule.Fixed(f.finding("has markers for a patch strategy, which the policy forbids"), extra.removal()...))
	}
}

func isNot(texts ...string) func(*marker.Marker) bool {
	return func(m *marker.Marker) bool { return !slices.Contains(texts, strings.Replace(m.Text, ":=", "=", 1)) }
}

func (o *conditionsOptions) checkTags(p *rule.Pass, f field) {
	var faults []string
	var changes []tagChange
	need := func(pol policy, key, value string) {
		fault := fmt.Sprintf("%s:%q", key, value)
		if pol == forbid {
			value, fault = "", "no "+key
		}
		if pol == ignore || f.tag(key) == value {
			return
		}
		faults = append(faults, fault)
		if pol != warn {
			changes = append(changes, tagChange{key, value})
		}
	}
	need(suggestFix, "json", "conditions,omitempty")
	need(o.UsePatchStrategy, "patchStrategy", "merge")
	need(o.UsePatchStrategy, "patchMergeKey", "type")
	need(o.UseProtobuf, "protobuf", fmt.Sprintf("bytes,%d,rep,name=conditions", f.protobufNumber()))
	if len(faults) == 0 {
		return
	}
	d := f.finding("should have in its struct tag %s", strings.Join(faults, " and "))
	if len(changes) > 0 {
		d.Edits = f.retag(changes...)
	}
	p.Report(d)
}

// protobufNumber returns the field's number, since another would break the wire format, or else a free one.
func (f field) protobufNumber() int {
	highest := 0
	for _, other := range f.parent.Fields {
		_, rest, _ := strings.Cut(field{Field: other}.tag("protobuf"), ",")
		digits, _, _ := strings.Cut(rest, ",")
		n, _ := strconv.Atoi(digits)
		if other == f.Field && n > 0 {
			return n
		}
		highest = max(highest, n)
	}
	return highest + 1
}
