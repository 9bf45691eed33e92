package kube

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// A Reason is the kind of a Problem.
type Reason uint8

// The reasons. Invalid stands for all that have no other, such as a bad name.
const (
	Invalid Reason = iota
	Required
	// WrongType also covers a string that is not of its format.
	WrongType
	// OutsideFormat is a number that its format, such as int32, cannot hold.
	OutsideFormat
	NotInEnum
	NoMatch
	// TooLong is for strings, TooMany for lists and maps, and TooFew for all three.
	TooLong
	TooMany
	TooFew
	// TooLarge and TooSmall break an inclusive bound. OtherBound is an exclusive one, or multipleOf.
	TooLarge
	TooSmall
	OtherBound
	Duplicate
	// BrokenRule is any failure of a CEL rule.
	BrokenRule
	UnknownField
	// Malformed is metadata that does not decode.
	Malformed

	// The rest say only that a junctor failed.
	FailsAllOf
	FailsAnyOf
	FailsOneOf
	// Ambiguous fits several schemas of a oneOf, and Forbidden fits that of a not.
	Ambiguous
	Forbidden
)

// IsJunctor reports whether a problem only says that an allOf, anyOf, oneOf or not failed.
func (r Reason) IsJunctor() bool { return r >= FailsAllOf }

const originRule = KeywordRules

// A Problem is one reason why the server refuses an object.
type Problem struct {
	// Path holds the keys and decimal indices that lead to the value.
	Path   []string
	Reason Reason
	// Limit is what the schema asks for: the type or format, the pattern, or the bound. For OtherBound
	// it is a phrase, such as "be less than 5".
	Limit string
	// Detail is the server's explanation, without the field and the value, or "" if it only repeats the reason.
	Detail string
	// Text is the refused value, if that is a string.
	Text string

	// field is the path as the server writes it, by which problems are sorted.
	field string
}

var reasons = map[field.ErrorType]Reason{
	field.ErrorTypeRequired: Required, field.ErrorTypeTypeInvalid: WrongType, field.ErrorTypeNotSupported: NotInEnum,
	field.ErrorTypeTooLong: TooLong, field.ErrorTypeTooMany: TooMany, field.ErrorTypeDuplicate: Duplicate,
}

func problemOf(err *field.Error, content any) Problem {
	p := Problem{field: strings.TrimPrefix(err.Field, "."), Reason: reasons[err.Type], Detail: cmp.Or(err.Detail, err.Type.String())}
	if p.field == "<nil>" {
		p.field = ""
	}
	p.Text, _ = err.BadValue.(string)
	// For a failed junctor, or a number outside its format, only the text names the field.
	name := p.field
	if quoted, err := strconv.QuotedPrefix(p.Detail); err == nil && name == "" {
		name, _ = strconv.Unquote(quoted)
	} else if name == "" && strings.Contains(p.Detail, " value must be of type ") {
		_, name, _ = strings.Cut(p.Detail, " in ")
	}
	p.Path = resolve(name, content)
	switch {
	case err.Origin == originRule:
		p.Reason = BrokenRule
	case p.Reason == Required:
		p.Detail = err.Detail
	case p.Reason == WrongType:
		p.Detail = strings.Replace(p.Detail, twiceInteger, "integer", 1)
		_, wanted, _ := strings.Cut(p.Detail, " must be of type ")
		p.Limit, _, _ = strings.Cut(wanted, ":")
	case p.Reason == TooLong, p.Reason == TooMany:
		p.Limit = firstNumber(p.Detail)
	case p.Reason == Invalid:
		p.classify()
	}
	return p
}

// classify tells apart the problems that the server distinguishes only by their text.
func (p *Problem) classify() {
	_, demand, inBody := strings.Cut(p.Detail, " in body should ")
	last := demand[strings.LastIndex(demand, " ")+1:]
	switch pattern, isPattern := strings.CutPrefix(demand, "match '"); {
	case p.field == "" && strings.HasPrefix(p.Detail, `"`):
		p.Reason = junctorReason(p.Detail)
	case isPattern:
		p.Reason, p.Limit = NoMatch, strings.TrimSuffix(pattern, "'")
	case p.field == "" && strings.HasPrefix(p.Detail, "Checked value must be of type "):
		p.Reason = OutsideFormat
	case strings.Contains(demand, " at least "):
		p.Reason, p.Limit = TooFew, firstNumber(demand)
	case strings.HasPrefix(demand, "be less than or equal to "):
		p.Reason, p.Limit = TooLarge, plainNumber(last)
	case strings.HasPrefix(demand, "be greater than or equal to "):
		p.Reason, p.Limit = TooSmall, plainNumber(last)
	case inBody:
		p.Reason, p.Limit = OtherBound, strings.TrimSuffix(demand, last)+plainNumber(last)
	default:
		// The server ends what it says of names and labels with a regular expression.
		if before, _, ok := strings.Cut(p.Detail, "regex used for validation is '"); ok {
			p.Detail = strings.TrimRight(before, " ,(")
			if strings.Contains(p.Detail, "(e.g.") {
				p.Detail += ")"
			}
		}
	}
}

func junctorReason(detail string) Reason {
	switch {
	case strings.Contains(detail, "(not)"):
		return Forbidden
	case strings.Contains(detail, "(allOf)"):
		return FailsAllOf
	case !strings.Contains(detail, "(oneOf)"):
		return FailsAnyOf
	case strings.Contains(detail, "none valid"):
		return FailsOneOf
	}
	return Ambiguous
}

// plainNumber undoes the exponent with which the server prints a large bound.
func plainNumber(text string) string {
	if f, err := strconv.ParseFloat(text, 64); err == nil && strings.Contains(text, "e") {
		return jsonval.Float(f).Text
	}
	return text
}

func firstNumber(text string) string {
	for word := range strings.FieldsSeq(text) {
		if unicode.IsDigit(rune(word[0])) {
			return word
		}
	}
	return text
}

func malformed(object jsonval.Value, err error) Problem {
	p := Problem{Detail: err.Error()}
	if refusal, ok := errors.AsType[*field.Error](err); ok {
		p = problemOf(refusal, Unstructured(object))
	}
	p.Reason, p.Detail = Malformed, strings.TrimPrefix(p.Detail, "json: ")
	return p
}

// inOrder sorts problems and drops repeats: the server walks maps, so its order varies.
func inOrder(problems []Problem) []Problem {
	compare := func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.field, b.field), cmp.Compare(a.Detail, b.Detail), cmp.Compare(a.Text, b.Text))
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

// Unstructured returns a value as the server decodes it: a number is an int64 if it is written as one.
func Unstructured(v jsonval.Value) any {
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
			items[i] = Unstructured(item)
		}
		return items
	case jsonval.Object:
		members := make(map[string]any, len(v.Members))
		for _, m := range v.Members {
			members[m.Key] = Unstructured(m.Value)
		}
		return members
	}
	return nil
}
