package conventions

import (
	"flag"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

var wholeCorpus = flag.Bool("corpus", false, "run on every API of the corpus, for which the peer compiles for minutes")

func corpus() []harness.API {
	return slices.DeleteFunc(harness.Corpus(), func(a harness.API) bool { return !*wholeCorpus && a.Name != "gateway" })
}

func allRules(t *testing.T) string {
	t.Helper()
	text, err := os.ReadFile("testdata/all.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// A difference is a kind of finding that only one tool makes. docs/reference/kube-api-linter.md explains each.
type difference struct{ rules, code, why string }

// falseFindings are the peer's.
var falseFindings = []difference{
	{"arrayofstruct minlength", `\[\](\w*BackendRef|LocalPolicyTargetReferenceWithSectionName|TopologySpreadConstraint|EnvVar) |^BackendRef |^Status \w+RouteStatus |^ControlPlane ControlPlaneClass `, "an inlined struct has required fields"},
	{"maxlength minlength", `^ParseMode string`, "it has an enum, written as //+"},
	{"minlength nonpointerstructs requiredfields", ` \*?(BootstrapTokenString|Duration) `, "its marshaler writes a string"},
	{"requiredfields", ` (clusterv1.(ContractVersionedObjectReference|Cluster|Machine|MachineSet)|metav1.Time|apiextensionsv1.JSON|runtime.RawExtension) .*omitzero`, "the imported type's zero value is not valid"},
}

// moreFindings are ours.
var moreFindings = []difference{
	{"arrayofstruct maxlength minlength nomaps nonpointerstructs ssatags statussubresource", `^(type )?(\w+ )?[][*]*[a-z]\w*\.[A-Z]`, "the type is imported"},
	{"maxlength", `^Mounts \[\]MountPoints `, "the items are lists"},
	{"optionalorrequired", `^Scopes \[\]string `, "+optional. with a full stop is no marker"},
	{"nonpointerstructs", `^Status \w+RouteStatus |^ControlPlane ControlPlaneClass `, "an inlined struct has required fields"},
}

func explain(differences []difference, rule, code string) string {
	for _, d := range differences {
		if slices.Contains(strings.Fields(d.rules), rule) && regexp.MustCompile(d.code).MatchString(code) {
			return d.why
		}
	}
	return ""
}

func TestCorpus(t *testing.T) {
	for _, api := range corpus() {
		for _, set := range []struct{ name, settings string }{{"default", "linters: {}"}, {"all", allRules(t)}} {
			t.Run(api.Name+"/"+set.name, func(t *testing.T) {
				peer, ours := lintWithBoth(t, harness.NewLinters(t, api.Dir(t), set.settings, api.Packages(t)))
				missed, more := peer.without(ours), ours.without(peer)
				reasons := map[string]int{}
				for _, p := range missed {
					why := explain(falseFindings, p.Rule, p.code(t))
					if why == "" && p.inUntaggedStruct(t) {
						why = "the struct is no API type"
					}
					if reasons[why]++; why == "" {
						t.Errorf("only the peer finds %s\n\t%s\n\t%s", p, p.code(t), peer[p])
					}
				}
				for _, p := range more {
					if explain(moreFindings, p.Rule, p.code(t)) == "" {
						t.Errorf("only crdwright finds %s\n\t%s\n\t%s", p, p.code(t), ours[p])
					}
				}
				t.Logf("of the peer's %d findings crdwright makes %d, and %d more; false: %v", len(peer), len(peer)-len(missed), len(more), reasons)
			})
		}
	}
}
