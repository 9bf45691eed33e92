package conventions

import (
	"cmp"
	"slices"

	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// reportParts reports each API type and field that is, or holds in its lists and maps, a type for which
// isBad holds. It leaves the fields of structs to their own findings.
func reportParts(p *rule.Pass, isBad func(*model.Type) bool, hint string) {
	report := func(at diag.Range, name string, t *model.Type) {
		if bad := findPart(t, isBad, map[*model.Decl]bool{}); bad != nil {
			p.Report(rule.Finding(at, "%s uses %s", name, bad).WithHint("%s", hint))
		}
	}
	for _, d := range p.Types {
		if !d.IsStruct {
			report(d.At, "type "+d.Name, d.Named())
		}
	}
	for f := range fields(p, model.Keyed, model.Promoted) {
		report(f.At, "field "+f.String(), f.Type())
	}
}

func findPart(t *model.Type, isBad func(*model.Type) bool, seen map[*model.Decl]bool) *model.Type {
	switch {
	case t == nil:
		return nil
	case isBad(t):
		return t
	case t.Kind == model.Named:
		// What a marshaler writes need not resemble the declaration.
		if seen[t.Decl] || t.Decl.IsStruct || !t.Decl.Alias && t.Codec().Any() != nil {
			return nil
		}
		seen[t.Decl] = true
		return findPart(t.RHS(), isBad, seen)
	case t.IsBytes():
		return nil
	}
	return cmp.Or(findPart(t.Key, isBad, seen), findPart(t.Elem, isBad, seen))
}

func isBasic(names ...string) func(*model.Type) bool {
	return func(t *model.Type) bool { return t.Kind == model.Basic && slices.Contains(names, t.BasicName()) }
}
