package harness

import (
	"math"
	"slices"
	"testing"
	"time"
)

// A Ratio says how a command compares with a baseline, by the medians of their runs.
type Ratio struct {
	// Speedup is the baseline's wall time over the command's.
	Speedup float64
	// Memory is the command's peak resident size over the baseline's.
	Memory float64
}

// Compare is the body of a benchmark. It runs a baseline and a command in turn, so that both meet the same
// load, after one run of each to warm the caches. It reports the medians and their ratios as metrics.
func Compare(b *testing.B, baseline, command func() Result) Ratio {
	b.Helper()
	baseline()
	command()
	var base, ours []Result
	for b.Loop() {
		base, ours = append(base, baseline()), append(ours, command())
	}
	millis := func(r Result) float64 { return float64(r.Wall) / float64(time.Millisecond) }
	mebibytes := func(r Result) float64 { return float64(r.PeakRSS) / (1 << 20) }
	ratio := Ratio{Speedup: median(base, millis) / median(ours, millis), Memory: median(ours, mebibytes) / median(base, mebibytes)}
	b.ReportMetric(0, "ns/op") // Hides the sum of both commands.
	b.ReportMetric(median(base, millis), "base-ms")
	b.ReportMetric(median(ours, millis), "ms")
	b.ReportMetric(median(base, mebibytes), "base-MiB")
	b.ReportMetric(median(ours, mebibytes), "MiB")
	b.ReportMetric(ratio.Speedup, "x-faster")
	b.ReportMetric(ratio.Memory, "x-memory")
	return ratio
}

// Fresh returns a run of a generator command for Compare. Each run writes to an empty folder,
// so that a tool which leaves unchanged files alone gains nothing by it.
func (c Command) Fresh(b *testing.B) func() Result {
	return func() Result { return c.With("output:dir=" + b.TempDir()).MustRun(b) }
}

// ReportMean reports the geometric means of ratios, as the sub-benchmark "geomean".
func ReportMean(b *testing.B, ratios []Ratio) {
	if len(ratios) == 0 {
		return
	}
	b.Run("geomean", func(b *testing.B) {
		var speedup, memory float64
		for _, r := range ratios {
			speedup, memory = speedup+math.Log(r.Speedup), memory+math.Log(r.Memory)
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(math.Exp(speedup/float64(len(ratios))), "x-faster")
		b.ReportMetric(math.Exp(memory/float64(len(ratios))), "x-memory")
	})
}

func median(results []Result, measure func(Result) float64) float64 {
	values := make([]float64, len(results))
	for i, r := range results {
		values[i] = measure(r)
	}
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
