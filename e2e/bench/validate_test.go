package bench

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

const widgetCRD = "config/crd/bases/widgets.example.com_widgets.yaml"

const kubeconfig = `apiVersion: v1
kind: Config
clusters: [{name: c, cluster: {server: %q}}]
contexts: [{name: c, context: {cluster: c}}]
current-context: c
`

// widgets returns a folder with the example's CRD in crds/, and valid objects in widgets.yaml.
func widgets(b *testing.B, count int, asList bool) string {
	var text strings.Builder
	if asList {
		text.WriteString("apiVersion: v1\nkind: List\nitems:\n")
	}
	for i := range count {
		object := fmt.Sprintf(`apiVersion: widgets.example.com/v1
kind: Widget
metadata:
  name: shop-%[1]d
  namespace: default
  labels:
    app.kubernetes.io/name: shop
spec:
  image: example.com/shop:1.%[1]d
  port: 8443
  memory: 256Mi
  timeout: 1m30s
  maxReplicas: 5`, i)
		if asList {
			text.WriteString("- " + strings.ReplaceAll(object, "\n", "\n  ") + "\n")
		} else {
			text.WriteString("---\n" + object + "\n")
		}
	}
	dir := b.TempDir()
	crd := harness.ReadFiles(b, harness.Root(b, "examples", "widget"))[widgetCRD]
	harness.Files{"crds/widgets.yaml": crd, "widgets.yaml": text.String()}.Write(b, dir)
	return dir
}

func validateIn(b *testing.B, dir string) func() harness.Result {
	return func() harness.Result {
		return harness.Crdwright(b).In(dir, "validate", "--crds", "crds", "widgets.yaml").MustRun(b)
	}
}

// BenchmarkValidate has each peer as its baseline, for one object and for many.
func BenchmarkValidate(b *testing.B) {
	for _, count := range []int{1, 1000} {
		dir := widgets(b, count, false)
		b.Run(fmt.Sprint("kubectl-validate/", count), func(b *testing.B) {
			peer := harness.Build(b, "KUBECTL_VALIDATE_BIN", harness.Root(b, "e2e", "testdata", "kubectl-validate"), "sigs.k8s.io/kubectl-validate")
			// It always asks a cluster first. One that knows nothing leaves it with the schemas that it has built in.
			empty := httptest.NewServer(http.NotFoundHandler())
			defer empty.Close()
			harness.Files{"kubeconfig": fmt.Sprintf(kubeconfig, empty.URL)}.Write(b, dir)
			command := peer.In(dir, "--version", "1.30", "--local-crds", "crds", "widgets.yaml")
			command.Env = []string{"KUBECONFIG=" + dir + "/kubeconfig"}
			harness.Compare(b, func() harness.Result { return command.MustRun(b) }, validateIn(b, dir))
		})
		b.Run(fmt.Sprint("dry-run/", count), func(b *testing.B) {
			server := harness.StartServer(b)
			server.InstallCRD(b, harness.ReadFiles(b, dir)["crds/widgets.yaml"])
			command := server.Kubectl(b, "apply", "--dry-run=server", "-f", dir+"/widgets.yaml")
			harness.Compare(b, func() harness.Result { return command.MustRun(b) }, validateIn(b, dir))
		})
	}
}

// BenchmarkValidateScaling has 10,000 objects as the baseline of 1,000: an x-faster up to 10 is linear, and an x-memory of 1 is flat.
func BenchmarkValidateScaling(b *testing.B) {
	for _, form := range []string{"documents", "List"} {
		b.Run(form, func(b *testing.B) {
			harness.Compare(b, validateIn(b, widgets(b, 10000, form == "List")), validateIn(b, widgets(b, 1000, form == "List")))
		})
	}
}
