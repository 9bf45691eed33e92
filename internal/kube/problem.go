package kube

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/crdwright/crdwright/internal/jsonval"
)

// A Reason is the kind of a Problem.
type Reason uint8

// The reasons. Invalid stands for all that have no other, such as bounds and patterns.
const (
	Invalid Reason = iota
	Required
	// WrongType also covers a string that is not of its format.
	WrongType
	NotInEnum
	TooLong
	TooMany
	Duplicate
	// BrokenRule is any failure of a CEL rule.
	BrokenRule
	UnknownField
	// Malformed is metadata that does not decode.
	Malformed
)

const originRule = "x-kubernetes-validations"

// A Problem is one reason why the server refuses an object.
type Problem struct {
	// Field is the place as the server spells it, as in "spec.ports[0].name". It is empty for the
	// whole object, and where Detail names the place, as for a failed anyOf or a number outside its format.
	Field string
	// Path is that place as keys and decimal indices.
	Path   []string
	Reason Reason
	// Detail is the server's text, without the field and the value.
	Detail string
	// Text is the refused value, if that is a string.
	Text string
}

func (p Problem) String() string {
	return strings.TrimPrefix(p.Field+": "+cmp.Or(p.Detail, "unknown field"), ": ")
}

func problemOf(err *field.Error, content any) Problem {
	p := Problem{Field: strings.TrimPrefix(err.Field, "."), Detail: cmp.Or(err.Detail, err.Type.String())}
	if p.Field == "<nil>" {
		p.Field = ""
	}
	p.Text, _ = err.BadValue.(string)
	name := p.Field
	if quoted, err := strconv.QuotedPrefix(p.Detail); err == nil && name == "" {
		name, _ = strconv.Unquote(quoted)
	} else if name == "" && strings.Contains(p.Detail, " value must be of type ") {
		_, name, _ = strings.Cut(p.Detail, " in ")
	}
	p.Path = resolve(name, content)
	switch err.Type {
	case field.ErrorTypeRequired:
		p.Reason = Required
	case field.ErrorTypeTypeInvalid:
		p.Reason = WrongType
	case field.ErrorTypeNotSupported:
		p.Reason = NotInEnum
	case field.ErrorTypeTooLong:
		p.Reason = TooLong
	case field.ErrorTypeTooMany:
		p.Reason = TooMany
	case field.ErrorTypeDuplicate:
		p.Reason = Duplicate
	}
	if err.Origin == originRule {
		p.Reason = BrokenRule
	}
	return p
}

func malformed(object jsonval.Value, err error) Problem {
	p := Problem{Detail: err.Error()}
	if refusal, ok := errors.AsType[*field.Error](err); ok {
		p = problemOf(refusal, unstructuredOf(object))
	}
	p.Reason = Malformed
	return p
}

// inOrder sorts problems and drops repeats: the server walks maps, so its order varies.
func inOrder(problems []Problem) []Problem {
	compare := func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.Field, b.Field), cmp.Compare(a.Detail, b.Detail), cmp.Compare(a.Text, b.Text))
	}
	slices.SortFunc(problems, compare)
	return slices.CompactFunc(problems, func(a, b Problem) bool { return compare(a, b) == 0 })
}

// resolve splits the server's name for a field into steps. The server does not
// quote keys that hold dots or brackets, so the object has to tell where one ends.
func resolve(name string, in any) []string {
	if name == "" {
		return nil
	}
	rest, closer := strings.TrimPrefix(name, "."), ""
	if name[0] == '[' {
		rest, closer = name[1:], "]"
	}
	for end := len(rest); end >= 0; end-- {
		tail, closed := strings.CutPrefix(rest[end:], closer)
		if !closed || tail != "" && tail[0] != '.' && tail[0] != '[' {
			continue
		}
		if child, ok := childOf(in, rest[:end]); ok {
			return append([]string{rest[:end]}, resolve(tail, child)...)
		}
	}
	return []string{strings.TrimSuffix(rest, closer)}
}

func childOf(in any, step string) (child any, ok bool) {
	switch in := in.(type) {
	case map[string]any:
		child, ok = in[step]
	case []any:
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(in) {
			return in[i], true
		}
	}
	return child, ok
}

// unstructuredOf returns a value as the server decodes it: a number is an int64 if it is spelt as one.
func unstructuredOf(v jsonval.Value) any {
	switch v.Kind {
	case jsonval.Bool:
		return v.IsTrue()
	case jsonval.String:
		return v.Text
	case jsonval.Number:
		if n, err := strconv.ParseInt(v.Text, 10, 64); err == nil {
			return n
		}
		return v.Float64()
	case jsonval.Array:
		items := make([]any, len(v.Items))
		for i, item := range v.Items {
			items[i] = unstructuredOf(item)
		}
		return items
	case jsonval.Object:
		members := make(map[string]any, len(v.Members))
		for _, m := range v.Members {
			members[m.Key] = unstructuredOf(m.Value)
		}
		return members
	}
	return nil
}
