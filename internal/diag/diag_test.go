package diag

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func rangeOf(text, part string) Range {
	start := strings.Index(text, part)
	return Range{&Source{Path: "/w/a.go", Text: []byte(text)}, start, start + len(part)}
}

func TestRender(t *testing.T) {
	long := strings.Repeat("x", 200)
	for name, c := range map[string]struct {
		d    Diagnostic
		want string
	}{
		"no place": {Warnf(Range{}, "n", "m").WithHint("one\ntwo"), "crdwright: warning: m [n]\n      = one\n      = two\n"},
		"tab, CRLF and wide bytes": {
			Errorf(rangeOf("a\r\n\té bé c\r\n", "bé"), "n", "m"),
			"a.go:2:5: error: m [n]\n    2 |     é bé c\n      |       ^^\n",
		},
		"several lines":      {Errorf(rangeOf("ab\ncd", "b\nc"), "", "m"), "a.go:1:2: error: m\n    1 | ab\n      |  ^\n"},
		"control characters": {Errorf(Range{}, "", "a\nb\x1b[2J"), "crdwright: error: a b\uFFFD[2J\n"},
		"long line": {
			Errorf(rangeOf(long+"!"+long, "!"), "", "m"),
			"a.go:1:201: error: m\n    1 | ..." + long[:80] + "!" + long[:76] + "...\n      | " + strings.Repeat(" ", 83) + "^\n",
		},
	} {
		if diff := cmp.Diff(c.want, Printer{Dir: "/w"}.Render(c.d)); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
	if got := (Printer{Dir: "/w/below"}).Path("/w/a.go"); got != "/w/a.go" {
		t.Errorf("a path outside the directory became %s", got)
	}
}

func TestOffsetInvertsPosition(t *testing.T) {
	s := &Source{Text: []byte("\nab\r\n\né\n")}
	for offset := range len(s.Text) + 1 {
		if got := s.Offset(s.Position(offset)); got != offset {
			t.Errorf("offset %d came back as %d", offset, got)
		}
	}
}

func TestSortedSaysEachOnceInOrder(t *testing.T) {
	early, late := rangeOf("ab", "a"), rangeOf("ab", "b")
	var l List
	l.Add(Warnf(late, "n", "4"), Warnf(early, "n", "3"), Warnf(late, "n", "4"), Warnf(Range{}, "n", "1"))
	if l.HasErrors() {
		t.Error("warnings count as errors")
	}
	l.Add(Errorf(early, "n", "2"))
	got := ""
	for _, d := range l.Sorted() {
		got += d.Message
	}
	if got != "1234" || !l.HasErrors() {
		t.Errorf("the order is %s, and HasErrors is %v", got, l.HasErrors())
	}
}

func TestNearest(t *testing.T) {
	for _, c := range []struct {
		word, want string
		edits      int
	}{{"maxlength", "MaxLength", 0}, {"MaxLenght", "MaxLength", 1}, {"MinLengt", "MinLength", 1}, {"optnl", "", 3}, {"", "", 3}} {
		if got, edits := Nearest(c.word, []string{"MaxLength", "MinLength", "optional"}, 2); got != c.want || edits != c.edits {
			t.Errorf("Nearest(%q) = %q, %d; want %q, %d", c.word, got, edits, c.want, c.edits)
		}
	}
}
