package yamlout

import (
	"strings"
	"sync"
	"unicode/utf8"

	"go.yaml.in/yaml/v2"
)

// traits are the facts about a string that decide how it can be written.
type traits uint16

const (
	newline   traits = 1 << iota // '\n'
	lineBreak                    // any of YAML's line breaks
	rareBreak                    // a line break other than '\n'
	wide                         // more than ASCII
	invalid                      // not UTF-8
	unprintable
	indicator // a character that is syntax where it stands
	edgeSpace // a space at either end
	endSpace
	spaceThenBreak
	breakThenSpace
)

func (t traits) has(some traits) bool { return t&some != 0 }

// dull marks the bytes that give a string no trait, except at its ends.
var dull = func() (table [256]bool) {
	for c := byte(' '); c < 0x7f; c++ {
		table[c] = c != ':' && c != '#'
	}
	return table
}()

func scan(s string) traits {
	t := edges(s)
	for i := 0; i < len(s); {
		if dull[s[i]] {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		spaceBefore := i > 0 && s[i-1] == ' '
		i += size
		spaceAfter := i < len(s) && s[i] == ' '
		switch {
		case r == ':' && (spaceAfter || i == len(s)), r == '#' && spaceBefore:
			t |= indicator
		case r == utf8.RuneError && size == 1:
			t |= invalid
		case isBreak(r):
			t |= breakTraits(r, spaceBefore, spaceAfter)
		}
		if size > 1 {
			t |= wide
		}
		if !isPrintable(r) {
			t |= unprintable
		}
	}
	return t
}

func breakTraits(r rune, spaceBefore, spaceAfter bool) traits {
	t := lineBreak | rareBreak
	if r == '\n' {
		t = lineBreak | newline
	}
	if spaceBefore {
		t |= spaceThenBreak
	}
	if spaceAfter {
		t |= breakThenSpace
	}
	return t
}

func edges(s string) (t traits) {
	if s == "" {
		return 0
	}
	switch s[0] {
	case '#', ',', '[', ']', '{', '}', '&', '*', '!', '|', '>', '\'', '"', '%', '@', '`':
		t = indicator
	case '-', '?', '.':
		alone := s[0] != '.' && (len(s) == 1 || s[1] == ' ')
		if alone || strings.HasPrefix(s, "---") || strings.HasPrefix(s, "...") {
			t = indicator
		}
	case ' ':
		t = edgeSpace
	}
	if s[len(s)-1] == ' ' {
		t |= edgeSpace | endSpace
	}
	return t
}

func isBreak(r rune) bool {
	return r == '\n' || r == '\r' || r == 0x85 || r == 0x2028 || r == 0x2029
}

func isPrintable(r rune) bool {
	return r == '\n' || r >= ' ' && r < 0x7f || r >= 0xa0 && r <= 0xfffd && r != 0xfeff
}

var verdicts sync.Map // string → bool

// readsAsOtherKind reports whether s, unquoted, is a number, a date, a boolean
// or null to YAML. The library checks the few strings that might be a number or a date.
func readsAsOtherKind(s string) bool {
	switch s {
	case "", "~", "null", "Null", "NULL", "y", "Y", "yes", "Yes", "YES", "n", "N", "no", "No", "NO",
		"true", "True", "TRUE", "false", "False", "FALSE", "on", "On", "ON", "off", "Off", "OFF":
		return true
	}
	if c := s[0]; c != '+' && c != '-' && c != '.' && (c < '0' || c > '9') {
		return false
	}
	if verdict, ok := verdicts.Load(s); ok {
		return verdict == true
	}
	out, err := yaml.Marshal(s)
	quoted := err != nil || out[0] == '"'
	verdicts.Store(s, quoted)
	return quoted
}
