package marker

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// maxNesting bounds braces within braces, and wrappers within wrappers.
const maxNesting = 64

// Parse reads the text of a marker, without its "+". It always returns a
// marker: Def is nil if it is unknown, and Err is set if it is malformed.
func (r *Registry) Parse(text string, at diag.Range) *Marker { return r.parse(text, at, 0) }

func (r *Registry) parse(text string, at diag.Range, depth int) *Marker {
	m := &Marker{Text: text, At: at}
	name, rest, hasValue := r.split(m)
	m.Name, m.Def = name, r.byName[name]
	firstArg := ""
	if i := strings.LastIndexByte(name, ':'); m.Def == nil && hasValue && i > 0 {
		m.Def, firstArg = r.byName[name[:i]], name[i+1:]
	}
	if m.Def == nil {
		return m
	}
	m.Name = m.Def.Name
	switch d := m.Def; {
	case d.Value != nil && d.Value.Type == TagArg:
		m.Err = r.parseInner(m, rest, depth)
	case d.Value != nil:
		m.Err = parseValue(m, rest)
	case len(d.Args) > 0:
		m.Err = parseArgs(m, firstArg, rest, hasValue)
	case rest != "":
		m.Err = errors.New("it takes no value")
	}
	if m.Err == nil && m.Def.Check != nil {
		m.Err = m.Def.Check(m)
	}
	return m
}

// split cuts a marker at its "=", and takes out the parameters of a "k8s:" tag.
func (r *Registry) split(m *Marker) (name, rest string, hasValue bool) {
	text := m.Text
	if open := strings.IndexAny(text, "(= "); open > 0 && strings.HasPrefix(text, "k8s:") {
		// Only tags that no generator reads may have parameters or a comment, as controller-gen knows neither.
		if d := r.byName[text[:open]]; d != nil && d.Generator == "" {
			name, text = text[:open], text[open:]
			if end := closingParen(text); end > 0 {
				m.Params, text = text[1:end], text[end+1:]
			}
			rest, hasValue = strings.CutPrefix(text, "=")
			if !hasValue {
				rest = withoutComment(text)
			}
			return name, rest, hasValue
		}
	}
	return strings.Cut(text, "=")
}

// closingParen returns the index of the ")" that closes a "(" at the start of text, or -1.
func closingParen(text string) int {
	if !strings.HasPrefix(text, "(") {
		return -1
	}
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case ')':
			return i
		case '"', '`':
			i += max(quotedLen(text[i:]), 1) - 1
		}
	}
	return -1
}

func withoutComment(text string) string {
	text, _, _ = strings.Cut(text, "#")
	text, _, _ = strings.Cut(text, " //")
	return strings.TrimSpace(text)
}

func (r *Registry) parseInner(m *Marker, rest string, depth int) error {
	inner, ok := strings.CutPrefix(strings.TrimSpace(rest), "+")
	if !ok {
		return errors.New(`it needs another marker as its value, with that marker's "+"`)
	}
	if depth == maxNesting {
		return fmt.Errorf("it nests more than %d levels deep", maxNesting)
	}
	// A wrapped tag is read by validation-gen alone, which allows a comment after any tag.
	if m.Def.Tag != nil && (!m.IsCondition() || strings.HasPrefix(inner, "k8s:")) && !strings.ContainsAny(inner, "\"`") {
		inner = withoutComment(inner)
	}
	m.Inner = r.parse(inner, m.At, depth+1)
	m.Inner.Outer = m
	return m.Inner.Err
}

func parseValue(m *Marker, text string) (err error) {
	arg := *m.Def.Value
	if strings.TrimSpace(text) == "" {
		if arg.Optional {
			return nil
		}
		return fmt.Errorf("it needs a value, as in +%s", m.Def.Syntax())
	}
	switch arg.Type {
	case RawArg:
		m.Value = jsonval.Str(text)
		return nil
	case JSONArg:
		return parseJSON(m, strings.TrimSpace(text))
	case TagNumberArg, TagIntArg:
		text = withoutComment(text)
	case TagStringArg:
		text = strings.TrimSpace(text)
		quoted := 0
		if text[0] == '"' || text[0] == '`' {
			quoted = max(quotedLen(text), 0)
		}
		text = text[:quoted] + withoutComment(text[quoted:])
	}
	s := &scanner{text: text}
	if m.Value, err = s.argument(arg); err != nil {
		return err
	}
	m.Misread = s.misread
	if s.peek() != end {
		return s.leftover()
	}
	return nil
}

func parseJSON(m *Marker, text string) error {
	if ref, ok := strings.CutPrefix(text, "ref("); ok && strings.HasSuffix(ref, ")") {
		m.Ref = strings.TrimSuffix(ref, ")")
		return nil
	}
	v, err := jsonval.Parse([]byte(text))
	if err != nil {
		return fmt.Errorf("its value is not JSON (a string needs double quotes): %w", err)
	}
	m.Value, err = throughFloats(v)
	return err
}

// throughFloats respells numbers as controller-gen does, which holds them all as float64.
func throughFloats(v jsonval.Value) (_ jsonval.Value, err error) {
	if v.Kind == jsonval.Number {
		return parseFloat(v.Text)
	}
	for i := 0; i < len(v.Items) && err == nil; i++ {
		v.Items[i], err = throughFloats(v.Items[i])
	}
	for i := 0; i < len(v.Members) && err == nil; i++ {
		v.Members[i].Value, err = throughFloats(v.Members[i].Value)
	}
	return v, err
}

func parseArgs(m *Marker, firstArg, rest string, hasValue bool) error {
	m.Value = jsonval.Obj()
	if hasValue && firstArg == "" {
		return fmt.Errorf("it takes named arguments, as in +%s", m.Def.Syntax())
	}
	if hasValue {
		s := &scanner{text: firstArg + "=" + rest}
		for more := true; more; more = s.take(',') {
			if err := parseArg(m, s); err != nil {
				return err
			}
		}
		m.Misread = s.misread
		if s.peek() != end {
			return s.leftover()
		}
	}
	for _, a := range m.Def.Args {
		if !a.Optional && !m.Has(a.Name) {
			return fmt.Errorf("it needs the argument %s", a.Name)
		}
	}
	return nil
}

func parseArg(m *Marker, s *scanner) error {
	name := s.word()
	if name == "" {
		return fmt.Errorf("expected an argument's name, found %s", s.found())
	}
	i := slices.IndexFunc(m.Def.Args, func(a Arg) bool { return a.Name == name })
	if i < 0 {
		return unknownArg(m.Def, name)
	}
	if !s.take('=') {
		return fmt.Errorf(`expected "=" after %s, found %s`, name, s.found())
	}
	v, err := s.argument(m.Def.Args[i])
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	m.Value.Set(name, v)
	return nil
}

func unknownArg(d *Def, name string) error {
	var known []string
	for _, a := range d.Args {
		known = append(known, a.Name)
	}
	if near, _ := diag.Nearest(name, known, 2); near != "" {
		return fmt.Errorf("it has no argument %s; did you mean %s?", name, near)
	}
	return fmt.Errorf("it has no argument %s, only %s", name, strings.Join(known, ", "))
}
