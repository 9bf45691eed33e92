package marker

import "strings"

// Is reports whether the marker has a name, which need not be in any registry. Without a definition,
// "+a:b=c" may be the marker "a:b" with a value or the marker "a" with an argument, so it has both names.
func (m *Marker) Is(name string) bool {
	if m.Def != nil {
		return m.Name == name
	}
	rest, ok := strings.CutPrefix(m.Text, name)
	if !ok || rest == "" || strings.ContainsRune("=( ", rune(rest[0])) {
		return ok
	}
	arg, _, hasValue := strings.Cut(rest, "=")
	return hasValue && strings.LastIndexByte(arg, ':') == 0
}

// Attributes returns the arguments that follow a name for which Is holds, as text without its quotes.
// A value that has no name is under "". It needs no definition, and stops at what it cannot read.
func (m *Marker) Attributes(name string) map[string]string {
	attributes := map[string]string{}
	rest := strings.TrimPrefix(strings.TrimPrefix(m.Text, name), ":")
	if value, unnamed := strings.CutPrefix(rest, "="); unnamed {
		attributes[""], _ = (&scanner{text: strings.TrimSpace(value)}).str("")
		return attributes
	}
	s := &scanner{text: rest}
	for s.take('('); ; {
		key := s.word()
		if !s.take('=') && !s.take(':') {
			return attributes
		}
		value, err := s.str(",)")
		if err != nil {
			return attributes
		}
		attributes[key] = value
		if !s.take(',') {
			return attributes
		}
	}
}
