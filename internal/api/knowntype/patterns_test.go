package knowntype

import (
	"errors"
	"math"
	"math/rand/v2"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/crdwright/crdwright/internal/analysis/prove/automaton"
)

func TestPatternsOnlyWiden(t *testing.T) {
	pairs := [][2]string{{formerDurationPattern, durationPattern}}
	for _, goType := range []string{Duration, IP, Addr, Prefix} {
		pairs = append(pairs, [2]string{Pattern(goType), Brief(Pattern(goType))})
	}
	for _, pair := range pairs {
		text, err := automaton.Find(automaton.Query{Match: pair[:1], Avoid: pair[1:], MaxLength: -1})
		if !errors.Is(err, automaton.ErrNone) {
			t.Errorf("%s rejects %q, which the narrower pattern admits (%v)", pair[1], text, err)
		}
	}
}

func TestDurationOfOneTerm(t *testing.T) {
	r, pattern := rand.New(rand.NewPCG(1, 2)), regexp.MustCompile(Pattern(Duration))
	units := map[string]time.Duration{"h": time.Hour, "m": time.Minute, "s": time.Second, "ms": time.Millisecond, "us": time.Microsecond, "ns": 1}
	for name, unit := range units {
		most := uint64(math.MaxInt64 / unit)
		for range 3000 {
			offset := r.Uint64N(most) >> r.IntN(64)
			for _, n := range []uint64{offset, most - offset, most + offset} {
				text := strconv.FormatUint(n, 10) + name
				d, err := time.ParseDuration(text)
				inLastSecond := err == nil && n != most && d > math.MaxInt64-time.Second
				if admitted := pattern.MatchString(text); admitted != (err == nil) && !inLastSecond {
					t.Fatalf("%s is admitted: %v, and Go says: %v", text, admitted, err)
				}
			}
		}
	}
}
