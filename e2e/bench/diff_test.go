package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/crdwright/crdwright/e2e/harness"
)

const patternCRD = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com},
spec: {group: example.com, scope: Cluster, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true,
schema: {openAPIV3Schema: {type: object, properties: {code: {type: string, pattern: %q}}}}}]}}`

// BenchmarkDiff times diff from each real release to the next, on a pattern whose automaton has 2^40 states,
// and on an object whose fields are all narrowed. It has no peer.
func BenchmarkDiff(b *testing.B) {
	releases := harness.Releases()
	for i, updated := range releases[1:] {
		if old := releases[i]; old.Module == updated.Module {
			b.Run(old.Name()+"-"+updated.Version, func(b *testing.B) { timeDiff(b, b.TempDir(), "", "--against", old.CRDs(b), updated.CRDs(b)) })
		}
	}
	b.Run("automaton", func(b *testing.B) {
		dir := b.TempDir()
		harness.Files{"old.yaml": "---\n" + fmt.Sprintf(patternCRD, "^[ab]*a[ab]{40}$"), "new.yaml": "---\n" + fmt.Sprintf(patternCRD, "^[ab]*a[ab]{40}c?$")}.Write(b, dir)
		timeDiff(b, dir, "1 undecided", "--against", "old.yaml", "new.yaml")
	})
	for _, count := range []int{50, 500} {
		b.Run(fmt.Sprint("narrowed/", count), func(b *testing.B) {
			dir := b.TempDir()
			release := func(keywords string) string {
				spec := "properties: {" + repeat(count, "f#: {type: string"+keywords+"}, ") + "}, required: [" + repeat(count, "f#, ") + "]"
				return "---\n" + strings.Replace(patternCRD, "properties: {code: {type: string, pattern: %q}}", spec, 1)
			}
			harness.Files{"old.yaml": release(""), "new.yaml": release(", maxLength: 63")}.Write(b, dir)
			timeDiff(b, dir, fmt.Sprint(count, " breaking"), "--against", "old.yaml", "new.yaml")
		})
	}
	const unchanged = "0 breaking, 0 undecided, 0 safe, 0 additions"
	large, crds := harness.Large(), b.TempDir()
	large.Command(b, harness.Crdwright(b), large.CRD(), "output:dir="+crds).MustRun(b)
	b.Run("large/crds", func(b *testing.B) { timeDiff(b, crds, unchanged, "--against", ".", ".") })
	b.Run("large/go", func(b *testing.B) {
		timeDiff(b, large.Dir(b), unchanged, append(large.Packages(b), "--crd-args=allowDangerousTypes=true", "--against", crds)...)
	})
}

// timeDiff is the body of a benchmark of a run whose summary holds some text.
func timeDiff(b *testing.B, dir, summary string, args ...string) {
	command := harness.Crdwright(b).In(dir, "diff").With(args...)
	if r := command.Run(b); r.ExitCode > 1 || !strings.Contains(r.Stdout, summary) {
		b.Fatalf("want %q in\n%s%s", summary, r.Stdout, r.Stderr)
	}
	var cpu time.Duration
	for b.Loop() {
		cpu += command.Run(b).CPU
	}
	b.ReportMetric(float64(cpu.Milliseconds())/float64(b.N), "cpu-ms")
}
