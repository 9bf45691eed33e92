package derive

import (
	"math/big"
	"math/rand/v2"
	"regexp"
	"strconv"
	"testing"
)

func TestIntegerPatternIsExact(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	number := func() int64 { return int64(r.Uint64()) >> (2 + r.IntN(62)) }
	for range 300 {
		least, most := number(), number()
		pattern := regexp.MustCompile(integerPattern(big.NewInt(least), big.NewInt(most)))
		probes := []int64{least - 1, least, least + 1, most - 1, most, most + 1, 0, -1, 9, 10, 99, 100}
		for range 50 {
			probes = append(probes, number())
		}
		for _, n := range probes {
			if got, want := pattern.MatchString(strconv.FormatInt(n, 10)), least <= n && n <= most; got != want {
				t.Fatalf("%s, for %d to %d: matches %d = %v", pattern, least, most, n, got)
			}
		}
	}
}
