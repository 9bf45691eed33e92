package harness

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// PoisonDir returns the module whose ./api/v1 has a field for each Go type with a choosy decoder.
// Its CRD needs crd:allowDangerousTypes=true. Tests may import the type as corpus.test/poison/api/v1.
func PoisonDir(t testing.TB) string {
	t.Helper()
	return Module(t, Root(t, "e2e", "testdata", "poison"))
}

// A Verdict is what a sound schema does with a value.
type Verdict string

// The verdicts.
const (
	Admit  Verdict = "admit"
	Refuse Verdict = "refuse"
	Either Verdict = "either"
	// RefuseFrom136 marks the near-integers that only Kubernetes 1.36 and later can refuse without CEL.
	RefuseFrom136 Verdict = "refuse-from-1.36"
)

// A PoisonValue is a row of values.tsv: a value for one field of the Poison kind's spec.
type PoisonValue struct {
	Field, JSON string
	// PeerAdmits is set if Kubernetes 1.34 admits the value under controller-gen's schema.
	PeerAdmits bool
	Decodes    bool
	Want       Verdict
}

// Object returns a Poison that holds the value, spelt exactly as in the table.
func (v PoisonValue) Object() string {
	return `{"apiVersion":"poison.corpus.test/v1","kind":"Poison","metadata":{"name":"p"},"spec":{"` + v.Field + `":` + v.JSON + `}}`
}

// PoisonValues returns the rows of values.tsv.
func PoisonValues(t testing.TB) []PoisonValue {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(PoisonDir(t), "values.tsv"))
	must(t, err)
	var values []PoisonValue
	for i, line := range strings.Split(strings.TrimSpace(string(data)), "\n")[1:] {
		cells := strings.Split(strings.TrimSuffix(line, "\r"), "\t")
		if len(cells) != 5 {
			t.Fatalf("values.tsv:%d: %d columns, want 5", i+2, len(cells))
		}
		values = append(values, PoisonValue{Field: cells[0], JSON: cells[1], PeerAdmits: cells[2] == "y", Decodes: cells[3] == "y", Want: Verdict(cells[4])})
	}
	return values
}
