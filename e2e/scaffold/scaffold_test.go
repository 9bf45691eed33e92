// Package scaffold takes a new kubebuilder project through the migration guide.
package scaffold

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

const crdFile = "config/crd/bases/apps.example.com_widgets.yaml"

// The scaffold's webhook suite has no spec, and without one it does not even start its server.
const webhookSpec = `package v1

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	apiv1 "example.test/operator/api/v1"
)

var _ = It("admits a widget through both webhooks", func() {
	Expect(k8sClient.Get(ctx, client.ObjectKey{Name: "mutating-webhook-configuration"}, &admissionv1.MutatingWebhookConfiguration{})).To(Succeed())
	Expect(k8sClient.Get(ctx, client.ObjectKey{Name: "validating-webhook-configuration"}, &admissionv1.ValidatingWebhookConfiguration{})).To(Succeed())
	widget := &apiv1.Widget{}
	widget.Name, widget.Namespace, widget.Spec.Foo = "a", "default", new("foo")
	Expect(k8sClient.Create(ctx, widget)).To(Succeed())
})
`

func TestScaffoldPassesThePresetForCRDs(t *testing.T) {
	harness.Crdwright(t).In(harness.Scaffold(t), "lint", "--preset", "crd").MustRun(t)
}

func TestMigration(t *testing.T) {
	dir := harness.Scaffold(t)
	harness.Files{"internal/webhook/v1/admission_test.go": webhookSpec}.Write(t, dir)
	scaffolded := harness.ReadFiles(t, dir)
	bin := t.TempDir()
	if err := os.Symlink(string(harness.Crdwright(t)), filepath.Join(bin, "crdwright")); err != nil {
		t.Fatal(err)
	}
	// generate runs make with a Makefile, on the project as it was scaffolded, and returns the files that it changed.
	generate := func(t *testing.T, makefile string, args ...string) harness.Files {
		t.Helper()
		for _, name := range harness.ReadFiles(t, dir).Names() {
			if _, ok := scaffolded[name]; !ok {
				if err := os.Remove(filepath.Join(dir, name)); err != nil {
					t.Fatal(err)
				}
			}
		}
		scaffolded["Makefile"] = makefile
		scaffolded.Write(t, dir)
		// The harness sets the variable to nothing, which would win over the Makefile's ?=.
		command := harness.Tool("env").In(dir, "-u", "CRDWRIGHT_COMPAT", "make", "manifests", "generate").With(args...)
		command.Env = []string{"PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH")}
		if r := command.MustRun(t); r.Stderr != "" {
			t.Errorf("make warns:\n%s", r.Stderr)
		}
		changed := harness.ReadFiles(t, dir)
		for name, text := range scaffolded {
			if changed[name] == text {
				delete(changed, name)
			}
		}
		return changed
	}
	original := scaffolded["Makefile"]
	want := generate(t, original, "--assume-old=controller-gen", "CONTROLLER_GEN="+string(harness.ControllerGen(t)))
	if len(want) != 4 {
		t.Fatalf("controller-gen wrote %v; want a CRD, a role, webhooks and deep copies", want.Names())
	}
	compat := harness.FollowGuide(t, 0, original)

	t.Run("compat", func(t *testing.T) {
		if diff := harness.Diff(want, generate(t, compat)); diff != "" {
			t.Error(diff)
		}
		runSuites(t, dir)
	})
	t.Run("declared", func(t *testing.T) {
		generate(t, original, "--assume-old=controller-gen", "CONTROLLER_GEN="+string(harness.ControllerGen(t)))
		harness.Crdwright(t).In(dir, "init").MustRun(t)
		scaffolded["crdwright.yaml"] = harness.ReadFiles(t, dir)["crdwright.yaml"]
		defer delete(scaffolded, "crdwright.yaml")
		if diff := harness.Diff(want, generate(t, harness.FollowGuide(t, 2, original))); diff != "" {
			t.Error(diff)
		}
	})
	t.Run("default", func(t *testing.T) {
		got := generate(t, strings.Replace(compat, "export CRDWRIGHT_COMPAT ?= 1\n", "", 1))
		if !strings.Contains(got[crdFile], "version: crdwright/") {
			t.Errorf("the CRD is not that of the default mode:\n%s", got[crdFile])
		}
		got[crdFile] = want[crdFile]
		if diff := harness.Diff(want, got); diff != "" {
			t.Errorf("more than the CRD differs:\n%s", diff)
		}
		runSuites(t, dir)
	})
}

// runSuites does what "make test" does after it has downloaded a server. Each suite starts its own.
func runSuites(t *testing.T, dir string) {
	t.Helper()
	command := harness.Go.In(dir, "test", "-count=1", "-vet=off", "-ldflags=-s -w", "./internal/...")
	command.Env = []string{"KUBEBUILDER_ASSETS=" + harness.AssetsDir(t), "USE_EXISTING_CLUSTER=false", "KUBEBUILDER_CONTROLPLANE_START_TIMEOUT=5m"}
	if out := command.MustRun(t).Stdout; strings.Count(out, "ok  \t") != 2 {
		t.Errorf("want the suites of the controller and of the webhooks to pass:\n%s", out)
	}
}
