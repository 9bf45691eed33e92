package runtime

import (
	"encoding/json"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

// convertsLikeJSON holds a conversion against encoding/json: it must succeed just if the target type writes the same number.
func convertsLikeJSON[In, Out any](t *testing.T, in In) {
	t.Helper()
	number := func(v any) (text []byte, exact *big.Rat) {
		text, _ = json.Marshal(v)
		exact, _ = new(big.Rat).SetString(string(text))
		return text, exact
	}
	var got, want Out
	_, sent := number(in)
	// Without an exponent, a whole float is also an integer to encoding/json.
	text := sent.FloatString(400)
	if sent.IsInt() {
		text = sent.RatString()
	}
	fits := json.Unmarshal([]byte(text), &want) == nil
	if _, read := number(want); read.Cmp(sent) != 0 {
		fits = false
	}
	if err := convertNumberExactly(in, &got, "n"); (err == nil) != fits || fits && any(got) != any(want) {
		t.Errorf("%T %v to %T gives %v and the error %v", in, in, got, got, err)
	}
}

func TestNumbersConvertLikeJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	integers := []int64{0, -1, 255, 256, math.MaxInt32, math.MaxInt32 + 1, math.MinInt32, 1<<24 + 1, 1<<53 + 1, math.MaxInt64, math.MinInt64}
	floats := []float64{0.1, 0.75, math.Copysign(0, -1), 1e19, 1 << 63, 1e39, 1e-50}
	for range 500 {
		n := random.Int64() >> random.IntN(64) * int64(1-2*random.IntN(2))
		integers, floats = append(integers, n), append(floats, float64(n), float64(n)/8)
	}
	for _, n := range integers {
		convertsLikeJSON[int64, int32](t, n)
		convertsLikeJSON[int64, uint8](t, n)
		convertsLikeJSON[int64, uint64](t, n)
		convertsLikeJSON[uint64, int64](t, uint64(n))
		convertsLikeJSON[int64, float32](t, n)
		convertsLikeJSON[int64, float64](t, n)
	}
	for _, f := range floats {
		convertsLikeJSON[float64, int32](t, f)
		convertsLikeJSON[float64, int64](t, f)
		convertsLikeJSON[float64, uint64](t, f)
		convertsLikeJSON[float64, float32](t, f)
	}
	convertsLikeJSON[float32, float64](t, 0.1)
}
