package validate

import (
	"fmt"
	"io"
	"math"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/fromfile"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/diag/report"
	"github.com/crdwright/crdwright/internal/kube"
)

func catalog(t *testing.T) *Catalog {
	t.Helper()
	kinds := fromfile.CRDsIn([]byte(`{"apiVersion":"apiextensions.k8s.io/v1","kind":"CustomResourceDefinition","spec":{"group":"example.com","names":{"kind":"Thing"},"versions":[{"name":"v1","served":true,"schema":{"openAPIV3Schema":
		{"type":"object","properties":{"description":{"type":"string"},"sizes":{"type":"array","items":{"type":"integer","maximum":5}}}}}}]}}`))
	c := NewCatalog(0, nil)
	c.Add(&api.API{Kinds: kinds}, "crd.yaml")
	return c
}

func thing(name int, description, sizes string) string {
	return fmt.Sprintf(`{"apiVersion":"example.com/v1","kind":"Thing","metadata":{"name":"n%d"},"description":%q,"sizes":[%s]}`, name, description, sizes)
}

type reporterFunc func(report.Finding)

func (add reporterFunc) Add(f report.Finding) { add(f) }
func (reporterFunc) EndCase(report.Case)      {}

// runOn checks a pipe, which is read twice.
func runOn(v Validator, pipe io.Reader, add reporterFunc) Summary {
	tree := Gather(Inputs{Paths: []string{"-"}, Stdin: pipe})
	defer tree.Close()
	v.Catalog.AddManifests(tree)
	return v.Run(tree, add)
}

func run(v Validator, text string) (findings []report.Finding, s Summary) {
	s = runOn(v, strings.NewReader(text), func(f report.Finding) { findings = append(findings, f) })
	return findings, s
}

// liveHeap returns the least of several readings, since a collection keeps all that the workers allocate while it runs.
func liveHeap() int64 {
	least := int64(math.MaxInt64)
	for range 5 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		least = min(least, int64(stats.HeapAlloc))
	}
	return least
}

func TestRunKeepsOrderInFlatMemory(t *testing.T) {
	const early, total, slack = 1000, 10000, 2 << 20
	// Keeping even the text of the objects would take twice the slack.
	padding := strings.Repeat("x", 500)
	for _, form := range []struct{ name, head, before, between, tail string }{
		{"documents", "", "", "\n---\n", ""},
		{"YAML List", "apiVersion: v1\nitems:\n", "- ", "\n", "\nkind: List\n"},
		{"JSON List", `{"items":[`, "", ",\n", "]}"},
	} {
		from, to := io.Pipe()
		go func() {
			for i, separator := 0, form.head; i < total; i, separator = i+1, form.between {
				fmt.Fprint(to, separator, form.before, thing(i, padding, "6"))
			}
			fmt.Fprint(to, form.tail)
			to.CloseWithError(nil)
		}()
		var seen int
		var growth int64
		summary := runOn(Validator{Catalog: catalog(t)}, from, func(f report.Finding) {
			if f.Object.Name != fmt.Sprint("n", seen) {
				t.Fatalf("%s: finding %d is %v", form.name, seen, f)
			}
			seen++
			if seen == early || seen == total-100 {
				growth = liveHeap() - growth
			}
		})
		if summary.Invalid != total || growth > slack {
			t.Errorf("%s: %v, and the heap grew by %d bytes", form.name, summary, growth)
		}
	}
}

func TestLimitsOfOneObject(t *testing.T) {
	v := Validator{Catalog: catalog(t)}
	if got, _ := run(v, thing(0, "", strings.Repeat("6,", 149)+"6")); len(got) != maxFindings+1 || got[0].Message != "50 more problems are not shown" {
		t.Errorf("150 faults give %d findings", len(got))
	}
	if got, s := run(v, thing(0, strings.Repeat("x", maxRequest), "")); s.Invalid != 1 || !strings.Contains(got[0].Message, "3 MiB") {
		t.Errorf("an object over the limit of a request gives: %v", s)
	}

	release := make(chan struct{})
	defer close(release)
	v.Timeout = time.Millisecond
	v.Catalog.custom(groupKind{"example.com", "Thing"}, "").versions["v1"].validators[kube.Newest] = func() (*kube.Validator, *diag.Diagnostic) {
		<-release
		return nil, &diag.Diagnostic{}
	}
	if got, s := run(v, strings.Repeat(thing(0, "", ""), 20)); len(got) != 20 || !s.Incomplete {
		t.Errorf("20 objects that stall give %d findings, and %+v", len(got), s)
	}
}
