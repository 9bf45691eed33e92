package marker

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// A bare value ends at one of these.
const (
	valueStops = ",;}"
	keyStops   = ",;}:"
)

type reader func() (jsonval.Value, error)

func (s *scanner) argument(a Arg) (jsonval.Value, error) {
	switch a.Type {
	case IntArg, TagIntArg:
		return s.integer()
	case NumberArg, TagNumberArg:
		return s.number()
	case BoolArg:
		return s.boolean()
	case StringsArg:
		return s.list(s.stringValue)
	case AnysArg:
		return s.list(s.anyValue)
	case AnyArg:
		return s.anyOrList()
	}
	v, err := s.stringValue()
	if err == nil && a.OneOf != nil && !slices.Contains(a.OneOf, v.Text) {
		err = fmt.Errorf("%q is not one of %s", v.Text, strings.Join(a.OneOf, ", "))
	}
	return v, err
}

func (s *scanner) stringValue() (jsonval.Value, error) {
	text, err := s.str(valueStops)
	return jsonval.Str(text), err
}

// literal reads a bare number or boolean.
func (s *scanner) literal() string {
	text, _ := s.bare(valueStops)
	text = strings.TrimSpace(text)
	if digits, negative := strings.CutPrefix(text, "-"); negative {
		return "-" + strings.TrimSpace(digits)
	}
	return text
}

func (s *scanner) integer() (jsonval.Value, error) {
	text := s.literal()
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return jsonval.Value{}, fmt.Errorf("%q is not a 64-bit integer", text)
	}
	return jsonval.Int(n), nil
}

func (s *scanner) number() (jsonval.Value, error) { return parseFloat(s.literal()) }

func parseFloat(text string) (jsonval.Value, error) {
	f, err := strconv.ParseFloat(text, 64)
	if v := jsonval.Float(f); err == nil && v.Kind == jsonval.Number {
		return v, nil
	}
	return jsonval.Value{}, fmt.Errorf("%q is not a finite number", text)
}

func (s *scanner) boolean() (jsonval.Value, error) {
	text := s.literal()
	if text != "true" && text != "false" {
		return jsonval.Value{}, fmt.Errorf("%q is neither true nor false", text)
	}
	return jsonval.Boolean(text == "true"), nil
}

// list reads "{a,b}" or "a;b".
func (s *scanner) list(item reader) (jsonval.Value, error) {
	list := jsonval.List()
	add := func() error {
		v, err := item()
		list.Items = append(list.Items, v)
		return err
	}
	if s.peek() == '{' {
		err := s.braces(add)
		return list, err
	}
	for more := true; more && s.peek() != end && s.peek() != ','; more = s.take(';') {
		if err := add(); err != nil {
			return list, err
		}
	}
	return list, nil
}

// braces calls entry for each entry of "{entry,entry}".
func (s *scanner) braces(entry func() error) error {
	s.depth++
	if s.depth > maxNesting {
		return fmt.Errorf("its braces nest more than %d levels deep", maxNesting)
	}
	defer func() { s.depth-- }()
	s.take('{')
	for !s.take('}') {
		if s.peek() == end {
			return fmt.Errorf(`expected "}", found %s`, s.found())
		}
		if err := entry(); err != nil {
			return err
		}
		if !s.take(',') && s.peek() != '}' {
			return fmt.Errorf(`expected "," or "}", found %s`, s.found())
		}
	}
	return nil
}

// anyOrList reads a value, or "a;b" as a list.
func (s *scanner) anyOrList() (jsonval.Value, error) {
	ahead := *s
	if _, err := ahead.str(valueStops); err == nil && s.peek() != '{' && ahead.peek() == ';' {
		return s.list(s.likeFirst())
	}
	return s.anyValue()
}

func (s *scanner) anyValue() (jsonval.Value, error) { return s.guess()() }

// likeFirst returns a reader of items that all take the kind of the first, so that {a,1} is two strings.
func (s *scanner) likeFirst() reader {
	var read reader
	return func() (jsonval.Value, error) {
		if read == nil {
			read = s.guess()
		}
		return read()
	}
}

var floatSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^-?((\d+\.\d*|\.\d+)([eE][+-]?\d+)?|\d+[eE][+-]?\d+)$`)
})

// guess returns the reader for the value that comes next.
func (s *scanner) guess() reader {
	if s.peek() == '{' {
		return s.collection
	}
	ahead := *s
	text := ahead.literal()
	digits := strings.TrimPrefix(text, "-")
	switch {
	case text == "true" || text == "false":
		return s.boolean
	case digits == "" || !strings.ContainsRune("0123456789.", rune(digits[0])):
		return s.stringValue
	case strings.Trim(digits, "0123456789") == "":
		// To Go, 09 is a broken octal number, so controller-gen keeps it as text.
		if digits[0] == '0' && strings.ContainsAny(digits, "89") {
			return s.stringValue
		}
		return s.integer
	case floatSyntax().MatchString(text):
		return s.number
	}
	return s.stringValue
}

// collection reads "{a,b}" or "{key: value}". "{}" is an object.
func (s *scanner) collection() (jsonval.Value, error) {
	ahead := *s
	if !ahead.take('{') {
		return jsonval.Value{}, fmt.Errorf(`expected "{", found %s`, s.found())
	}
	isObject := ahead.peek() == '}'
	if !isObject && ahead.peek() != '{' {
		_, err := ahead.str(keyStops)
		isObject = err == nil && ahead.peek() == ':'
	}
	if !isObject {
		return s.list(s.likeFirst())
	}
	object := jsonval.Obj()
	err := s.braces(func() error {
		key, err := s.str(keyStops)
		if err != nil {
			return err
		}
		if !s.take(':') {
			return fmt.Errorf(`expected ":" after the key %q, found %s`, key, s.found())
		}
		v, err := s.anyValue()
		object.Set(key, v)
		return err
	})
	return object, err
}
