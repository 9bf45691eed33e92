package lint_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

// riskyMarkers are right on some types, and wrong in some way on others.
var riskyMarkers = strings.Fields(`
	~MaxLength=5 ~MinLength=9 ~MaxItems=4 ~MinProperties=1 ~Minimum=3 ~Maximum=1 ~Pattern=^a ~Pattern=(?=a) ~Enum=a;b ~Enum=1;2
	~UniqueItems=true ~Format=date ~items:MaxLength=3 ~Type=string ~Type=object ~Schemaless ~EmbeddedResource ~XIntOrString ~Maxlength=1
	~XValidation:rule="size(self)>0" ~XValidation:rule="self==oldSelf" ~XValidation:rule="self.all(a,self.all(b,a==b))"
	listType=set listType=map listMapKey=a mapType=atomic structType=atomic nullable k8s:immutable k8s:maxLength=2
	default="a" default=1 default={} default=[] kubebuilder:pruning:PreserveUnknownFields kubebuilder:storageversion`)

// TestCleanLintMeansTheCRDInstalls removes the random APIs that have findings. The rest must generate and install.
func TestCleanLintMeansTheCRDInstalls(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	files := harness.Files{}
	for i := range 200 {
		source := kindFile(fmt.Sprintf("g%d.example.com", i)) + "// +optional\n"
		for range 1 + random.IntN(2) {
			source += "// +" + strings.Replace(riskyMarkers[random.IntN(len(riskyMarkers))], "~", "kubebuilder:validation:", 1) + "\n"
		}
		files[fmt.Sprintf("g%d/types.go", i)] = source + "Value " + goTypes[random.IntN(len(goTypes))] + " `json:\"value,omitempty\"`\n}\n"
	}
	dir := harness.TempModule(t, files)
	// The conventions could only hide a miss, by removing more.
	explained := harness.Crdwright(t).In(dir, "explain").MustRun(t).Stdout
	var rules []string
	for _, line := range strings.Split(explained, "\n")[1:] {
		if !strings.HasPrefix(line, " ") {
			break
		}
		rules = append(rules, strings.Fields(line)[0])
	}
	only := "--only=" + strings.Join(rules, ",")
	seen := map[string]bool{}
	for found := lint(t, dir, only); len(found) > 0; found = lint(t, dir, only) {
		for _, f := range found {
			seen[f.Rule] = true
			if _, ours := files[f.File]; !ours {
				t.Fatalf("a finding is outside the APIs: %v", f)
			}
			if err := os.RemoveAll(filepath.Join(dir, filepath.Dir(f.File))); err != nil {
				t.Fatal(err)
			}
		}
	}
	crds, _ := harness.Crdwright(t).In(dir, "--strict", "crd", "paths=./...").Generate(t)
	if len(crds) < 25 || !seen["serverrefusal"] || !seen["markerscope"] || !seen["unknownmarker"] {
		t.Fatalf("the inputs are too tame or too wild: %d are clean, and the rules that spoke are %v", len(crds), seen)
	}
	server := harness.SharedServer(t)
	for name, crd := range crds {
		if _, err := server.Do("POST", harness.CRDs+"?dryRun=All", crd); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	t.Logf("%d of %d APIs are clean", len(crds), len(files))
}
