package lint

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/diag/report"
	"github.com/crdwright/crdwright/internal/project/config"
)

// Explain returns all that is known about a rule, as Markdown that also reads well in a terminal.
func Explain(r *rule.Rule) string {
	var b strings.Builder
	state := "off"
	if r.Default {
		state = "on"
	}
	fmt.Fprintf(&b, "%s A %s rule, %s by default.\n\n%s\n", r.Summary, r.Category(), state, strings.TrimSpace(r.Reason))
	if r.Fix != "" {
		fmt.Fprintf(&b, "\nFix: %s\n", r.Fix)
	}
	if defaults := r.Check.Defaults(); defaults != nil {
		b.WriteString("\nOptions:\n\n")
		explainOptions(&b, reflect.ValueOf(defaults).Elem(), "")
	}
	return b.String()
}

// explainOptions lists the keys of a struct, with the values of v as their defaults.
func explainOptions(b *strings.Builder, v reflect.Value, indent string) {
	for _, f := range reflect.VisibleFields(v.Type()) {
		key, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		if key == "" || key == "-" {
			continue
		}
		value, t := v.FieldByIndex(f.Index), f.Type
		for t.Kind() == reflect.Slice || t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
		nested := t.Kind() == reflect.Struct && t != reflect.TypeFor[config.Text]() && t != reflect.TypeFor[config.Node]()
		var notes []string
		if f.Type.Kind() == reflect.Slice {
			notes = append(notes, "a list")
		}
		if f.Tag.Get("required") == "true" {
			notes = append(notes, "required")
		}
		if choices := f.Tag.Get("enum"); choices != "" {
			notes = append(notes, strings.ReplaceAll(choices, ",", ", "))
		}
		if !nested && !value.IsZero() {
			notes = append(notes, "default `"+valueText(value)+"`")
		}
		line := indent + "- `" + key + "`"
		if len(notes) > 0 {
			line += " (" + strings.Join(notes, "; ") + ")"
		}
		b.WriteString(strings.TrimSuffix(line+": "+f.Tag.Get("help"), ": ") + "\n")
		if nested && value.Type() != t {
			value = reflect.Zero(t)
		}
		if nested {
			explainOptions(b, value, indent+"  ")
		}
	}
}

func valueText(v reflect.Value) string {
	v = reflect.Indirect(v)
	if text, ok := v.Interface().(config.Text); ok {
		return text.Value
	} else if v.Kind() != reflect.Slice {
		return fmt.Sprint(v.Interface())
	}
	var items []string
	for _, item := range v.Seq2() {
		items = append(items, valueText(item))
	}
	return "[" + strings.Join(items, ", ") + "]"
}

// Described returns rules as a report describes them.
func Described(rules []*rule.Rule) (described []report.Rule) {
	for _, r := range rules {
		described = append(described, report.Rule{Name: r.Name, Summary: r.Summary, Reason: r.Reason, Category: r.Category()})
	}
	return described
}
