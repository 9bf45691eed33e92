package verify

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdwright/crdwright/e2e/harness"
)

const poisonTypes = "api/v1/types.go"

// peerFailsOn holds the poison fields for which controller-gen writes no schema.
var peerFailsOn = []string{"intMap", "goTime", "ip", "rawMessage"}

// onlyNearIntegers holds the fields whose only poison is a near-integer, which verify does not report.
var onlyNearIntegers = []string{"i", "i64"}

func poisonedFields(r report) (fields []string) {
	for _, f := range r.Findings {
		for _, e := range f.Examples {
			if f.isPoison() {
				fields = append(fields, strings.FieldsFunc(e.Path, func(r rune) bool { return r == '.' || r == '[' })[1])
			}
		}
	}
	slices.Sort(fields)
	return slices.Compact(fields)
}

func TestPoisonUnderControllerGen(t *testing.T) {
	dir := harness.CopyDir(t, harness.PoisonDir(t))
	lines := strings.Split(harness.ReadFiles(t, dir)[poisonTypes], "\n")
	for i := range lines {
		for _, field := range peerFailsOn {
			lines[i] = strings.Replace(lines[i], `json:"`+field+",omitempty", `json:"-`, 1)
			lines[i] = strings.Replace(lines[i], `json:"`+field+",omitzero", `json:"-`, 1)
		}
	}
	harness.Files{poisonTypes: strings.Join(lines, "\n")}.Write(t, dir)
	crd, r := underControllerGen(t, dir, "./api/v1")

	var want []string
	for _, v := range harness.PoisonValues(t) {
		if v.PeerAdmits && !v.Decodes && !slices.Contains(peerFailsOn, v.Field) && !slices.Contains(onlyNearIntegers, v.Field) {
			want = append(want, v.Field)
		}
	}
	slices.Sort(want)
	if diff := cmp.Diff(slices.Compact(want), poisonedFields(r)); diff != "" {
		t.Errorf("fields with a hole (-want +got):\n%s", diff)
	}
	hang := slices.IndexFunc(r.Findings, func(f finding) bool { return f.Name == "hang" && f.Cause == "resource.Quantity" })
	if hang < 0 {
		t.Fatal("no quantity was found that hangs the decoder")
	}
	for _, e := range r.Findings[hang].Examples {
		if !strings.HasSuffix(string(e.Value), `999999999"`) {
			t.Errorf("%s: %s may decode on a faster machine", e.Path, e.Value)
		}
	}
	t.Run("replay", func(t *testing.T) { replay(t, crd, r) })

	t.Run("markers close the holes", func(t *testing.T) {
		var marked []string
		for _, f := range r.Findings {
			if e := f.Examples[0]; f.Name == "undecodable" && len(f.Markers) > 0 {
				lines[e.Line-1] = "// " + strings.Join(f.Markers, "\n// ") + "\n" + lines[e.Line-1]
				marked = append(marked, strings.TrimPrefix(e.Path, ".spec."))
			}
		}
		if len(marked) < 10 {
			t.Errorf("only %v have markers", marked)
		}
		harness.Files{poisonTypes: strings.Join(lines, "\n")}.Write(t, dir)
		_, after := underControllerGen(t, dir, "./api/v1")
		for _, field := range poisonedFields(after) {
			if slices.Contains(marked, field) {
				t.Errorf("%s still has a hole", field)
			}
		}
	})
}

func TestOwnUnmarshalersUnderControllerGen(t *testing.T) {
	crd, r := underControllerGen(t, harness.Root(t, "e2e"), "./verify/testdata/choosy/v1")
	want := []string{"undecodable Address", "panic Address", "undecodable Version", "undecodable Phase", "undecodable Window"}
	if diff := cmp.Diff(want, causes(r)); diff != "" {
		t.Fatalf("findings (-want +got):\n%s", diff)
	}
	replay(t, crd, r)
}
