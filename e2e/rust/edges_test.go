package rust

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
	"github.com/crdwright/crdwright/e2e/objects"
)

func rustPath(crate, group, version, kind string) string {
	return strings.Join([]string{crate, strings.NewReplacer(".", "_", "-", "_").Replace(group), version, kind}, "::")
}

// checkedInRust matches what "crdwright validate" says of a length, a count, an enum or a pattern.
var checkedInRust = regexp.MustCompile(`^(spec|status)\..*: (has \d+ (character|item|field|entr)|.* is not allowed; use|.* does not have the required form)`)

// TestEdges holds that what the server admits decodes and is valid, and that validate() finds what it promises to.
func TestEdges(t *testing.T) {
	w := open(t)
	probe := w.program(t, "probe").In(w.dir, "judge")
	expect := func(t *testing.T, crate, crds string) {
		all := slices.DeleteFunc(objects.Make(t, crds, 3000, objects.Edges), func(o objects.Object) bool { return !o.Stored })
		var lines []string
		for _, o := range all {
			lines = append(lines, rustPath(crate, o.Group, o.Version, o.Kind)+" "+o.JSON)
		}
		admitted, found, wrong := 0, 0, 0
		for i, verdict := range pipe(t, probe, lines) {
			o := all[i]
			mustFind := slices.ContainsFunc(o.Errors, checkedInRust.MatchString) && !strings.Contains(o.JSON, "null")
			if o.Errors == nil {
				admitted++
			} else if mustFind {
				found++
			}
			// The server drops a null from a map, and Rust reads one as Go does: as the zero value.
			if strings.Contains(o.JSON, `"k0":null`) && !strings.HasPrefix(verdict, "undecodable") {
				continue
			}
			if o.Errors == nil && verdict != "valid" || mustFind && verdict == "valid" {
				if wrong++; wrong <= 5 {
					t.Errorf("%.500s\nvalidate: %q\nRust: %.300s", o.JSON, o.Errors, verdict)
				}
			}
		}
		if t.Logf("%d objects, %d admitted, %d that validate() must reject, %d wrong", len(all), admitted, found, wrong); admitted < len(all)/5 {
			t.Error("too few are admitted")
		}
	}
	t.Run("corners", func(t *testing.T) { expect(t, "corners", cornersDir(t)) })
	for _, api := range harness.Corpus() {
		t.Run(api.Name+"-crd", func(t *testing.T) { expect(t, api.Name+"_crd", w.crds[api.Name]) })
		t.Run(api.Name+"-go", func(t *testing.T) {
			crds := t.TempDir()
			api.Command(t, harness.Crdwright(t), api.CRD("maxDescLen=0"), "output:dir="+crds).MustRun(t)
			expect(t, api.Name+"_go", crds)
		})
	}
}

func cornersDir(t testing.TB) string { return harness.Root(t, "e2e", "testdata", "corners") }

// patterns returns those of the kind Text in the crate corners.
func patterns() (patterns, texts []string) {
	patterns, texts = objects.Patterns(rand.New(rand.NewPCG(3, 4)), 400)
	return append(patterns, `(?m)^$`, `(?m)a$`), texts
}

func TestPatternsMeanTheSameInRust(t *testing.T) {
	patterns, texts := patterns()
	var lines []string
	for _, text := range texts {
		spec := map[string]string{}
		for i := range patterns {
			spec[fmt.Sprint("p", i)] = text
		}
		object, err := json.Marshal(map[string]any{"spec": spec})
		check(t, err)
		lines = append(lines, "corners::example_com::v1::Text "+string(object))
	}
	w := open(t)
	for j, verdict := range pipe(t, w.program(t, "probe").In(w.dir, "judge"), lines) {
		for i, pattern := range patterns {
			if got := !strings.Contains(verdict, fmt.Sprintf(`"spec.p%d: must match`, i)); got != regexp.MustCompile(pattern).MatchString(texts[j]) {
				t.Errorf("%s on %q: %t in Rust", pattern, texts[j], got)
			}
		}
	}
}
