package diag

import (
	"bytes"
	"fmt"
	"sort"
	"sync"
)

// A Source is the text of one input file.
type Source struct {
	Path string
	Text []byte
	// Hidden is how many bytes at the start of Text may hold a secret, and are never quoted.
	Hidden int
	once   sync.Once
	starts []int
}

// Position returns the 1-based line and byte column of an offset.
func (s *Source) Position(offset int) (line, column int) {
	starts := s.lineStarts()
	line = sort.SearchInts(starts, offset+1)
	return line, offset - starts[line-1] + 1
}

// Offset is the inverse of Position. It clamps a position that lies outside the text.
func (s *Source) Offset(line, column int) int {
	starts := s.lineStarts()
	line = min(max(line, 1), len(starts))
	return min(starts[line-1]+max(column, 1)-1, len(s.Text))
}

// Line returns a 1-based line without its line end.
func (s *Source) Line(line int) []byte {
	text := s.Text[s.Offset(line, 1):]
	if line < len(s.lineStarts()) {
		text, _, _ = bytes.Cut(text, []byte("\n"))
	}
	return bytes.TrimSuffix(text, []byte("\r"))
}

func (s *Source) lineStarts() []int {
	s.once.Do(func() {
		s.starts = []int{0}
		for at := 0; ; {
			i := bytes.IndexByte(s.Text[at:], '\n')
			if i < 0 {
				return
			}
			at += i + 1
			s.starts = append(s.starts, at)
		}
	})
	return s.starts
}

// A Range is a span of bytes in a Source. The zero Range has no position.
type Range struct {
	Source     *Source
	Start, End int
}

// IsValid reports whether the range has a position.
func (r Range) IsValid() bool { return r.Source != nil }

// IsHidden reports whether the range is in text that must not be quoted.
func (r Range) IsHidden() bool {
	return r.Source != nil && r.Source.Hidden > min(r.Start, len(r.Source.Text)-1) && r.Source.Hidden > 0
}

// Path returns the path of the range's file, or "".
func (r Range) Path() string {
	if r.Source == nil {
		return ""
	}
	return r.Source.Path
}

// Position returns the line and column of the range's start, or zeros.
func (r Range) Position() (line, column int) {
	if r.Source == nil {
		return 0, 0
	}
	return r.Source.Position(r.Start)
}

// Text returns the source text that the range covers.
func (r Range) Text() string {
	if r.Source == nil {
		return ""
	}
	return string(r.Source.Text[r.Start:r.End])
}

func (r Range) String() string {
	line, column := r.Position()
	return fmt.Sprintf("%s:%d:%d", r.Path(), line, column)
}
