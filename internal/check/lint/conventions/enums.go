package conventions

import (
	"regexp"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

type enumsOptions struct {
	AllowedValues []string `json:"allowedValues" help:"Values that need not be in PascalCase, such as the proper name systemd."`
}

func enums() *rule.Rule {
	return &rule.Rule{
		Name:    "enums",
		Summary: "A string type that has constants is an enum, and the values of an enum are in PascalCase.",
		Reason: "Constants do not reach the schema, so without a marker the API server admits any misspelling. A type is not reported " +
			"if no field uses it, or if each use has an enum, a pattern or a CEL rule. Nor is a `ConditionType`, since other " +
			"controllers add conditions. A new enum or another spelling can reject objects that work today, so the rule has no fix.",
		Check: rule.With(enumsOptions{}, func(p *rule.Pass, o *enumsOptions) {
			reportOpenTypes(p)
			reportEnumSpelling(p, o.AllowedValues)
		}),
	}
}

// reportOpenTypes reports each string type that has constants, and through which some field admits any string.
func reportOpenTypes(p *rule.Pass) {
	openIn := map[*model.Decl]field{}
	for f := range keyedFields(p) {
		whole := f.value()
		v := whole.innermost()
		if v.kind != stringKind || len(v.Flattened().Enum)+len(v.Patterns())+len(v.Rules)+len(whole.Rules) > 0 {
			continue
		}
		// The constants of an alias are those of the type that it stands for.
		if i := slices.IndexFunc(v.decls, func(d *model.Decl) bool { return !d.Alias }); i >= 0 && openIn[v.decls[i]].Field == nil {
			openIn[v.decls[i]] = f
		}
	}
	for _, d := range p.Types {
		if f, isOpen := openIn[d]; isOpen && len(d.Constants()) > 0 && !strings.HasSuffix(d.Name, "ConditionType") {
			p.Report(rule.Finding(d.At, "type %s has constants and no enum marker, so %s admits any string", d.Name, f.Field).
				WithHint("to admit only its constants, add +%s", marker.TagEnum.Name))
		}
	}
}

// reportEnumSpelling reports the values that are not in PascalCase, at the type or the field whose marker lists them.
func reportEnumSpelling(p *rule.Pass, allowed []string) {
	// A value such as "", "*" or "1.2" is no word, and so has no case.
	isConventional := regexp.MustCompile(`^([A-Z][A-Za-z0-9]*|\PL*)$`).MatchString
	check := func(s subject, v value) {
		if !s.own.has(marker.Enum.Name, marker.Builtin.ForItems(marker.Enum).Name, marker.TagEnum.Name) {
			return
		}
		var others []string
		for _, item := range v.innermost().Flattened().Enum {
			if item.Kind == jsonval.String && !isConventional(item.Text) && !slices.Contains(allowed, item.Text) {
				others = append(others, item.String())
			}
		}
		if len(others) > 0 {
			p.Report(s.finding("has enum values that are not in PascalCase: %s", strings.Join(others, ", ")).
				WithHint("write a value as in HighGloss, or list a proper name or a released value in the option allowedValues"))
		}
	}
	for _, d := range p.Types {
		check(typeSubject(p.Input, d), newValue(p.Input, p.Type(d).Schema, d.Named()))
	}
	for f := range keyedFields(p) {
		check(f.subject(), f.value())
	}
}
