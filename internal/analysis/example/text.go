package example

import (
	"math/rand/v2"
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode"
	"unicode/utf8"
)

// OrdinaryTexts has a well-formed string of each format that the server knows, and of other common notations.
// They are starting points: those that break a decoder are found by changing them.
var OrdinaryTexts = []string{
	"a", "b", "1", "0", "A", "example", "true", "1s", "1.5", "v1", "1.2.3", "a/b", "/a", "a=b", "a:1", "1%", "YQ==", `"a"`,
	"2024-01-02T03:04:05Z", "2024-01-02T03:04:05.123456+01:00", "2024-01-02", "03:04", "1h2m3s", "3 days",
	"example.com", "https://example.com/a?b=c", "a@example.com", "192.0.2.1", "2001:db8::1", "192.0.2.0/24", "2001:db8::/32",
	"02:00:00:00:00:01", "#aabbcc", "rgb(1,2,3)", "0123456789abcdef01234567", "0321751043", "978-0321751041", "123-45-6789",
	"4111111111111111", "01234567-89ab-3def-8123-456789abcdef", "01234567-89ab-4def-8123-456789abcdef",
	"01234567-89ab-5def-8123-456789abcdef", "* * * * *", "1e-3", "",
}

// The numerals lie at the edges of calendars, octets and machine words.
var numerals = []string{
	"0", "00", "01", "13", "24", "25", "32", "60", "99", "256", "999", "65536", "2147483647", "-2147483647", "2147483648",
	"4294967296", "9223372036854775808", "99999999999999999999", "-1", "1.5",
}

const alphabet = "019aefzAETZ +-.,:/_%=@*\"\\\n\x00µ"

var digitRun = regexp.MustCompile(`[0-9]+`)

// mutate returns text with one small change.
func mutate(r *rand.Rand, text string) string {
	runes := []rune(text)
	letter := string(pick(r, []rune(alphabet)))
	if len(runes) == 0 {
		return letter
	}
	i := r.IntN(len(runes))
	j := i + 1 + r.IntN(len(runes)-i)
	splice := func(from, to int, with string) string { return string(runes[:from]) + with + string(runes[to:]) }
	switch r.IntN(10) {
	case 0:
		return splice(i, i, letter)
	case 1:
		return splice(i, i+1, letter)
	case 2:
		return splice(i, i+1, "")
	case 3:
		return splice(i, j, "")
	case 4:
		return splice(i, i, strings.Repeat(string(runes[i:j]), 1+r.IntN(3)))
	case 5:
		return splice(i, j, pick(r, []func(string) string{strings.ToLower, strings.ToUpper})(string(runes[i:j])))
	case 6:
		return text + letter
	}
	runs := digitRun.FindAllStringIndex(text, -1)
	if runs == nil {
		return letter + text
	}
	run := pick(r, runs)
	return text[:run[0]] + pick(r, numerals) + text[run[1]:]
}

// Magnify returns text with its last number set to the most nines that 32 bits hold, and whether that changes it.
func Magnify(text string) (string, bool) {
	runs := digitRun.FindAllStringIndex(text, -1)
	if runs == nil {
		return text, false
	}
	last := runs[len(runs)-1]
	magnified := text[:last[0]] + "999999999" + text[last[1]:]
	return magnified, magnified != text
}

func pick[T any](r *rand.Rand, among []T) T { return among[r.IntN(len(among))] }

// A drawing is a string on its way to matching a pattern.
type drawing struct {
	*rand.Rand
	text []byte
	// reach is how far a repetition may go beyond its least count.
	reach int
	// extreme makes repetitions go all the way, and classes give their last character.
	extreme bool
}

// maxDrawing ends the growth of nested repetitions.
const maxDrawing = 2048

// draw returns a string that matches a pattern, assertions such as \b aside. The strings of early rounds are short.
func draw(r *rand.Rand, pattern *syntax.Regexp, round int) string {
	d := drawing{Rand: r, reach: min(round/4, pick(r, []int{1, 1, 2, 3, 10, 24})), extreme: round%8 == 7}
	d.add(pattern)
	return string(d.text)
}

func (d *drawing) add(re *syntax.Regexp) {
	switch re.Op {
	case syntax.OpLiteral:
		for _, c := range re.Rune {
			if re.Flags&syntax.FoldCase != 0 && d.IntN(2) == 0 {
				c = unicode.SimpleFold(c)
			}
			d.text = utf8.AppendRune(d.text, c)
		}
	case syntax.OpCharClass:
		d.addOneOf(re.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		d.addOneOf([]rune{' ', '/', '0', '9', 'a', 'z', ':', '~'})
	case syntax.OpCapture, syntax.OpConcat:
		for _, sub := range re.Sub {
			d.add(sub)
		}
	case syntax.OpAlternate:
		d.add(pick(d.Rand, re.Sub))
	case syntax.OpQuest:
		if d.IntN(2) == 0 {
			d.add(re.Sub[0])
		}
	case syntax.OpStar:
		d.repeat(re.Sub[0], 0, -1)
	case syntax.OpPlus:
		d.repeat(re.Sub[0], 1, -1)
	case syntax.OpRepeat:
		d.repeat(re.Sub[0], re.Min, re.Max)
	}
}

func (d *drawing) repeat(re *syntax.Regexp, least, most int) {
	more := d.reach
	if most >= 0 {
		more = min(more, most-least)
	}
	if !d.extreme {
		more = d.IntN(more + 1)
	}
	for i := 0; i < least || i < least+more && len(d.text) < maxDrawing; i++ {
		d.add(re)
	}
}

// addOneOf adds a character from pairs of bounds, mostly a printable one.
func (d *drawing) addOneOf(ranges []rune) {
	if len(ranges) == 0 {
		return
	}
	i := 2 * d.IntN(len(ranges)/2)
	lo, hi := ranges[i], ranges[i+1]
	if lo <= '~' && hi >= '!' && (d.reach < 2 || d.IntN(16) > 0) {
		lo, hi = max(lo, '!'), min(hi, '~')
	}
	if !d.extreme {
		hi = lo + d.Int32N(hi-lo+1)
	}
	// No string holds a surrogate.
	for j := 0; !utf8.ValidRune(hi) && j < len(ranges); j++ {
		hi = ranges[(i+j)%len(ranges)]
	}
	d.text = utf8.AppendRune(d.text, hi)
}
