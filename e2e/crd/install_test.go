package crd

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/crdwright/crdwright/e2e/harness"
)

const approval = "api-approved.kubernetes.io"

func TestCorpusInstallsAndRefusalsAreForetold(t *testing.T) {
	for _, api := range harness.Corpus() {
		t.Run(api.Name, func(t *testing.T) {
			files, run := api.Command(t, harness.Crdwright(t), api.CRD()).Generate(t)
			peer := controllerGenCRDs(t, api, api.CRD())
			if !slices.Equal(files.Names(), peer.Names()) {
				t.Fatalf("wrote %v, but controller-gen wrote %v", files.Names(), peer.Names())
			}
			warnings := refusalWarnings(t, api.Dir(t), run.Stderr)
			checkInstall(t, files, peer, warnings, run.Stderr)

			// Projects in a protected group patch the approval in. The other warnings must then still hold.
			if strings.Contains(run.Stderr, approval) {
				t.Run("approved", func(t *testing.T) {
					rest := slices.DeleteFunc(warnings, func(w warning) bool { return strings.Contains(w.text, approval) })
					checkInstall(t, approve(files), approve(peer), rest, run.Stderr)
				})
			}
		})
	}
}

func TestCELCostIsForetold(t *testing.T) {
	const source = `// +groupName=cost.example.test
package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

type Roster struct {
	metav1.TypeMeta   'json:",inline"'
	metav1.ObjectMeta 'json:"metadata,omitempty"'

	BOUNDS
	// +kubebuilder:validation:XValidation:rule="self.all(a, self.exists_one(b, a == b))"
	Names []string 'json:"names"'
}
`
	for _, tc := range []struct {
		name, bounds string
		refused      bool
	}{
		{"unbounded", "", true},
		{"bounded too loosely", "// +kubebuilder:validation:MaxItems=1000\n// +kubebuilder:validation:items:MaxLength=253", true},
		{"bounded", "// +kubebuilder:validation:MaxItems=100\n// +kubebuilder:validation:items:MaxLength=253", false},
	} {
		t.Run(tc.name, func(t *testing.T) {
			dir := harness.TempModule(t, harness.Files{"v1/types.go": strings.NewReplacer("'", "`", "BOUNDS", tc.bounds).Replace(source)})
			files, run := harness.Crdwright(t).In(dir, "crd", "paths=./...").Generate(t)
			_, refusal := harness.SharedServer(t).DryRun(t, harness.CRDs, files["cost.example.test_rosters.yaml"])
			if refused := refusal != nil && strings.Contains(refusal.Error(), "cost"); refused != tc.refused || refused != (refusal != nil) {
				t.Errorf("the server said %v, want a refusal for cost: %t", refusal, tc.refused)
			}
			if warned := strings.Contains(run.Stderr, "[celcost]"); warned != tc.refused {
				t.Errorf("warned: %t, want %t\n%s", warned, tc.refused, run.Stderr)
			}
		})
	}
}

// checkInstall checks that the server takes each CRD whose peer it takes,
// that each cause of a refusal has a warning, and that each warning has a cause.
func checkInstall(t *testing.T, files, peer harness.Files, warnings []warning, stderr string) {
	t.Helper()
	confirmed, refused := map[warning]bool{}, 0
	for _, name := range files.Names() {
		refusal := install(t, files[name])
		if refusal == nil {
			continue
		}
		refused++
		if install(t, peer[name]) == nil {
			t.Errorf("%s: controller-gen's installs, but ours is rejected: %v", name, refusal)
		}
		crd := harness.ParseCRD(t, files[name])
		if strings.Contains(refusal.Error(), "too large") {
			if !regexp.MustCompile(`warning: .* ` + regexp.QuoteMeta(crd.Name) + ` .*\[crdstorage\]`).MatchString(stderr) {
				t.Errorf("%s: no warning foretold %v", name, refusal)
			}
			continue
		}
		status, _ := errors.AsType[*apierrors.StatusError](refusal)
		if status.ErrStatus.Details == nil || len(status.ErrStatus.Details.Causes) == 0 {
			t.Errorf("%s: rejected without a cause: %v", name, refusal)
			continue
		}
		for _, cause := range status.ErrStatus.Details.Causes {
			foretold := false
			for _, w := range warnings {
				if (w.kind == crd.Spec.Names.Kind || strings.Contains(cause.Field, "properties["+w.property+"]")) && strings.Contains(cause.Message, w.detail) {
					foretold, confirmed[w] = true, true
				}
			}
			if !foretold {
				t.Errorf("%s: no warning foretold %s: %s", name, cause.Field, cause.Message)
			}
		}
	}
	for _, w := range warnings {
		if !confirmed[w] {
			t.Errorf("the server does not confirm: %s", w.text)
		}
	}
	t.Logf("%d CRDs, %d rejected, %d warnings", len(files), refused, len(warnings))
}

// install returns the server's refusal of a CRD. A dry run is far quicker, and says the same unless etcd's limit is in reach.
func install(t *testing.T, manifest string) error {
	t.Helper()
	const etcdLimit = 3 << 19
	if len(manifest) > etcdLimit {
		return harness.SharedServer(t).TryCRD(t, manifest)
	}
	_, refusal := harness.SharedServer(t).DryRun(t, harness.CRDs, manifest)
	return refusal
}

func approve(files harness.Files) harness.Files {
	const annotations = "\nmetadata:\n  annotations:\n"
	approved := harness.Files{}
	for name, text := range files {
		approved[name] = strings.Replace(text, annotations, annotations+"    "+approval+": unapproved, for a test\n", 1)
	}
	return approved
}

// A warning foretells a refusal.
type warning struct {
	// text is the whole line, and detail its end, which is in the server's words.
	text, detail string
	// kind or property names the declaration at which it points.
	kind, property string
}

var (
	warningLine = regexp.MustCompile(`(?m)^(.+?):(\d+):\d+: warning: .*: (.+) \[(?:serverrefusal|celcost)\]$`)
	declaration = regexp.MustCompile(`(?m)^type (\w+)|json:"(\w+)`)
)

func refusalWarnings(t *testing.T, dir, stderr string) []warning {
	t.Helper()
	var warnings []warning
	for _, m := range warningLine.FindAllStringSubmatch(stderr, -1) {
		path := m[1]
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		source, readErr := os.ReadFile(path)
		line, lineErr := strconv.Atoi(m[2])
		if err := errors.Join(readErr, lineErr); err != nil {
			t.Fatal(err)
		}
		next := declaration.FindStringSubmatch(strings.SplitN(string(source), "\n", line)[line-1])
		if next == nil {
			t.Fatalf("points at no declaration: %s", m[0])
		}
		warnings = append(warnings, warning{text: m[0], detail: m[3], kind: next[1], property: next[2]})
	}
	if n := strings.Count(stderr, "[serverrefusal]") + strings.Count(stderr, "[celcost]"); n != len(warnings) {
		t.Fatalf("read %d of %d warnings in:\n%s", len(warnings), n, stderr)
	}
	return warnings
}
