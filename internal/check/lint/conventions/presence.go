package conventions

import (
	"slices"

	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// A presence holds fields to one principle: Go must be able to tell "not set" from every valid value.
// It is shared by optionalfields and requiredfields.
type presence struct {
	*rule.Pass
	alwaysPointer                 bool
	pointers, omitEmpty, omitZero policy
}

type omitEmptyOptions struct {
	Policy policy `json:"policy" enum:"SuggestFix,Warn,Ignore" help:"What to do about a missing omitempty."`
}

type omitZeroOptions struct {
	Policy policy `json:"policy" enum:"SuggestFix,Warn,Forbid" help:"What to do about a missing omitzero on a struct. Forbid is for Go before 1.24."`
}

// A form is how a field should be declared.
type form struct {
	// pointer and plain are the reasons to be a pointer and not to be one. If both are "", either will do.
	pointer, plain string
	// option is the option that the json tag needs, or "".
	option string
	// insisted is set if Go could not write a valid object without the option, whatever the policy.
	insisted bool
}

func (c presence) check(f field) {
	// An embedded pointer would make every promoted field and method a trap for nil.
	if f.Embedded {
		return
	}
	v := f.value()
	if v.under.Kind == model.Struct && c.omitZero == forbid && f.JSON.OmitZero && !c.alwaysPointer {
		c.Report(rule.Fixed(f.finding("has omitzero, which the policy forbids"), f.withOption("", "omitzero")...))
	}
	want := c.form(f, v)
	var pointerFault string
	var edits []diag.Edit
	switch t := f.Type(); {
	case want.pointer != "" && !isPointer(t):
		pointerFault, edits = "should be a pointer, "+want.pointer, []diag.Edit{rule.Before(t.At, "*")}
	case want.plain != "" && t.Kind == model.Pointer && !leadsTo(t, f.Owner, map[*model.Decl]bool{}):
		star := t.At
		star.End = star.Start + 1
		pointerFault, edits = "need not be a pointer, "+want.plain, []diag.Edit{rule.Replace(star, "")}
	}
	// Half of the change could drop a valid zero or write a refused one, so both findings carry all of it, or none.
	pol, lacks := c.lacks(f, want)
	option := f.withOption(want.option, "")
	if lacks && pol != ignore {
		edits = append(edits, option...)
	}
	if pointerFault != "" && c.pointers == warn || lacks && pol != ignore && (pol == warn || option == nil) {
		edits = nil
	}
	if lacks {
		pol.report(c.Pass, f.finding("should have %s in its json tag", want.option), edits...)
	}
	if pointerFault != "" {
		c.pointers.report(c.Pass, f.finding("%s", pointerFault), edits...)
	}
}

// lacks reports whether the json tag lacks the option of a form, and under which policy.
func (c presence) lacks(f field, want form) (policy, bool) {
	if want.option == "omitzero" {
		return c.omitZero, !f.JSON.OmitZero
	}
	pol := c.omitEmpty
	if want.insisted && pol == ignore {
		pol = suggestFix
	}
	return pol, want.option != "" && !f.JSON.OmitEmpty
}

func (c presence) form(f field, v value) form {
	want := form{option: "omitempty"}
	if v.kind == unknownKind && v.under.Kind != model.Param {
		return want
	}
	zero := v.zero(nil)
	canBeNil := v.under.Kind == model.Slice || v.under.Kind == model.Map
	isStruct := v.under.Kind == model.Struct
	switch {
	case canBeNil && zero == admitted:
		if c.alwaysPointer {
			want.pointer = "to tell the empty value, which its lower bound of 0 admits, from none"
		}
	case canBeNil:
		want.plain, want.insisted = "as nil already says that it is not set", zero == refused && !c.alwaysPointer
	case c.alwaysPointer:
		want.pointer = "as the options ask of every optional field"
	case zero != refused && c.omitEmpty == ignore && !f.JSON.OmitEmpty:
		want.plain = "as it is always written, and its zero value is valid"
	case zero == admitted:
		want.pointer = "to tell its zero value, which is valid, from none"
	case zero == unbounded:
		want.pointer = "or have a bound that rejects its zero value"
	// *metav1.Time and its like are as good as omitzero, and far more usual.
	case isStruct && (c.omitZero == forbid || v.writesNull() && isPointer(f.Type())):
		want.pointer, want.insisted = "as omitempty cannot leave out a struct, and its zero value is not valid", true
	case isStruct:
		want.plain, want.option = "as omitzero can leave out its zero value, which is not valid", "omitzero"
	default:
		want.plain, want.insisted = "as its zero value is not valid", true
	}
	return want
}

// leadsTo reports whether a type holds a declaration other than in a slice or map. Such a cycle needs its pointers.
func leadsTo(t *model.Type, d *model.Decl, seen map[*model.Decl]bool) bool {
	switch t.Kind {
	case model.Pointer, model.Array:
		return leadsTo(t.Elem, d, seen)
	case model.Named:
		if t.Decl == d || slices.ContainsFunc(t.Args, func(arg *model.Type) bool { return leadsTo(arg, d, seen) }) {
			return true
		}
		// Imports have no cycles, so no other package leads back.
		if seen[t.Decl] || t.Decl.Pkg != d.Pkg {
			return false
		}
		seen[t.Decl] = true
		return leadsTo(t.Decl.Type(), d, seen)
	}
	return slices.ContainsFunc(t.Fields, func(f *model.Field) bool { return leadsTo(f.Type(), d, seen) })
}
