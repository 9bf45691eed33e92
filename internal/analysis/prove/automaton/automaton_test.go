package automaton

import (
	"errors"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestFind(t *testing.T) {
	for _, c := range []struct {
		match, avoid string
		least, most  int64
		want         string
		err          error
	}{
		{`^[a-z]+$`, `^[a-c]{1,2}$`, 0, -1, "d", nil},
		{`^[a-z]+$`, `^[a-z0-9]+$`, 0, -1, "", ErrNone},
		{`^[a-z]+(-[a-z]+)*$`, `^[a-z]+(-[a-z]+){0,3}$`, 0, -1, "a-a-a-a-a", nil},
		{`^[a-z]+(-[a-z]+)*$`, `^[a-z]+(-[a-z]+){0,3}$`, 0, 8, "", ErrNone},
		{`^(abc)+$`, `x`, 4, -1, "abcabc", nil},
		{`^(abc)+$`, `x`, 1000, 1001, "", ErrNone},
		{`^(abc)+$`, `x`, 1 << 40, -1, "", ErrTooLong},
		{`^a{3}$`, `x`, 1 << 40, -1, "", ErrNone},
		{`(?m)^a$`, `^a$`, 0, -1, "a\n", nil},
		{`(?i)^k$`, `^[kK]$`, 0, -1, "\u212a", nil},
		{`^[^a]$`, `^.$`, 0, -1, "\n", nil},
		{`^\pL$`, `^[\x00-\xff]$`, 0, -1, "Ā", nil},
		{`^[ab]*a[ab]{40}$`, `^[ab]*a[ab]{40}c?$`, 0, -1, "", ErrLimit},
	} {
		got, err := Find(Query{Match: []string{c.match}, Avoid: []string{c.avoid}, MinLength: c.least, MaxLength: c.most})
		if got != c.want || !errors.Is(err, c.err) {
			t.Errorf("%s but not %s, of %d to %d: got %q, %v; want %q, %v", c.match, c.avoid, c.least, c.most, got, err, c.want, c.err)
		}
	}
}

// shortTexts returns every string of up to four characters of a small alphabet, the shortest first.
func shortTexts() []string {
	texts := []string{""}
	for i := 0; utf8.RuneCountInString(texts[i]) < 4; i++ {
		for _, c := range "abB1-\né" {
			texts = append(texts, texts[i]+string(c))
		}
	}
	return texts
}

// checkAgainstRegexp fails if Find's string does not fit, or if regexp knows a shorter one, or one where Find has none.
func checkAgainstRegexp(t *testing.T, texts []string, match, avoid string, least, most int64) {
	wanted, err1 := regexp.Compile(match)
	avoided, err2 := regexp.Compile(avoid)
	if err1 != nil || err2 != nil {
		return
	}
	fits := func(text string) bool {
		n := int64(utf8.RuneCountInString(text))
		return n >= least && (most < 0 || n <= most) && wanted.MatchString(text) && !avoided.MatchString(text)
	}
	got, err := Find(Query{Match: []string{match}, Avoid: []string{avoid}, MinLength: least, MaxLength: most})
	if errors.Is(err, ErrLimit) {
		return
	}
	if err == nil && !fits(got) {
		t.Fatalf("%q but not %q, of %d to %d: %q does not fit", match, avoid, least, most, got)
	}
	for _, text := range texts {
		if (err != nil || utf8.RuneCountInString(text) < utf8.RuneCountInString(got)) && fits(text) {
			t.Fatalf("%q but not %q, of %d to %d: got %q, %v, but %q fits", match, avoid, least, most, got, err, text)
		}
	}
}

func randomPattern(r *rand.Rand, depth int) string {
	if depth == 0 {
		atoms := strings.Fields(`a b B 1 - é . \n \d \w \W [a-b] [^a] (?i:b) (?s:.) ^ $ \b \B (?m:^) (?m:$) \pL`)
		return atoms[r.IntN(len(atoms))]
	}
	a, b := randomPattern(r, r.IntN(depth)), randomPattern(r, depth-1)
	return []string{a + b, b + a, "(" + a + "|" + b + ")", "(" + b + ")*", "(" + b + ")?", "(" + b + "){1,2}", "^" + b + "$"}[r.IntN(7)]
}

func TestFindAgreesWithRegexp(t *testing.T) {
	r, texts := rand.New(rand.NewPCG(1, 0)), shortTexts()
	for range 1500 {
		checkAgainstRegexp(t, texts, randomPattern(r, 4), randomPattern(r, 4), r.Int64N(4), r.Int64N(8)-2)
	}
}

func FuzzFind(f *testing.F) {
	f.Add(`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`, `^[a-z]+$`, uint8(2), int8(-1))
	f.Add(`(?i)\bab$|é`, `(?m)^[^\d]{1,3}$`, uint8(0), int8(3))
	texts := shortTexts()
	f.Fuzz(func(t *testing.T, match, avoid string, least uint8, most int8) {
		checkAgainstRegexp(t, texts, match, avoid, int64(least), int64(most))
	})
}
