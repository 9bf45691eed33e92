package marker

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// end is what peek returns when no text is left.
const end = -1

// A scanner reads the arguments of a marker.
type scanner struct {
	text    string
	at      int
	depth   int
	misread string
}

// peek skips spaces and returns the next byte.
func (s *scanner) peek() int {
	for ; s.at < len(s.text); s.at++ {
		if c := s.text[s.at]; c != ' ' && c != '\t' {
			return int(c)
		}
	}
	return end
}

func (s *scanner) take(c int) bool {
	if s.peek() != c {
		return false
	}
	s.at++
	return true
}

func (s *scanner) found() string {
	if s.peek() == end {
		return "the end of the line"
	}
	return strconv.Quote(s.text[s.at:])
}

func (s *scanner) leftover() error {
	if strings.ContainsRune(",;}", rune(s.peek())) {
		return fmt.Errorf("%s follows its value; separate the items of a list with semicolons, and quote a value that holds any of , ; }", s.found())
	}
	return fmt.Errorf("%s follows its value", s.found())
}

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func (s *scanner) word() string {
	s.peek()
	rest := s.text[s.at:]
	word := rest[:len(rest)-len(strings.TrimLeftFunc(rest, isWordRune))]
	s.at += len(word)
	return word
}

func (s *scanner) atQuote() bool { return s.peek() == '"' || s.peek() == '`' }

// quotedLen returns the length of the quoted string that text starts with, or 0 if it is not closed.
func quotedLen(text string) int {
	for i := 1; i < len(text); i++ {
		if text[i] == text[0] {
			return i + 1
		}
		if text[i] == '\\' && text[0] == '"' {
			i++
		}
	}
	return 0
}

var errUnclosed = errors.New("a quote is not closed")

func (s *scanner) quoted() (string, error) {
	n := quotedLen(s.text[s.at:])
	if n == 0 {
		return "", errUnclosed
	}
	literal := s.text[s.at : s.at+n]
	s.at += n
	text, err := strconv.Unquote(literal)
	if err != nil {
		return "", fmt.Errorf("%s has an escape that Go does not know; double each backslash, or use backquotes", literal)
	}
	return text, nil
}

// bare reads up to the next of the stop characters that is outside quotes.
func (s *scanner) bare(stops string) (string, error) {
	s.peek()
	start := s.at
	for s.at < len(s.text) && strings.IndexByte(stops, s.text[s.at]) < 0 {
		n := 1
		if c := s.text[s.at]; c == '"' || c == '`' {
			n = quotedLen(s.text[s.at:])
			if n == 0 {
				return "", errUnclosed
			}
		}
		s.at += n
	}
	return s.text[start:s.at], nil
}

// str reads a quoted or a bare string.
func (s *scanner) str(stops string) (string, error) {
	if s.atQuote() {
		return s.quoted()
	}
	text, err := s.bare(stops)
	meant := strings.TrimRight(text, " \t")
	if meant == text || s.at == len(s.text) {
		return meant, err
	}
	// controller-gen loses the last word of a bare string that a space follows. Stored objects may rely on the result.
	read := strings.TrimRightFunc(meant, isWordRune)
	if read == meant {
		read = string([]rune(meant)[:len([]rune(meant))-1])
	}
	s.misread = fmt.Sprintf("%q is read as %q, because a space follows it", meant, read)
	return read, err
}
