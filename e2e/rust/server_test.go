package rust

import (
	"net/http"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

// TestTour runs examples/rust, with its reconciler, on a fresh server that also holds the objects of testdata/edges.yaml.
func TestTour(t *testing.T) {
	tour := open(t).program(t, "tour")
	server := harness.StartServer(t)
	for doc := range strings.SplitSeq(read(t, "testdata/edges.yaml"), "\n---\n") {
		request, body, _ := strings.Cut(strings.TrimPrefix(doc, "# "), "\n")
		method, path, _ := strings.Cut(request, " ")
		if _, err := server.Do(method, path, body); err != nil {
			t.Fatalf("%s: %v", request, err)
		}
	}
	// A Widget from before its CRD had bounds.
	crd := read(t, harness.Root(t, "examples", "widget", "config", "crd", "bases", "widgets.example.com_widgets.yaml"))
	widgets := server.InstallCRD(t, strings.Replace(crd, "maximum: 65535", "maximum: 70000", 1))
	_, err := server.Do(http.MethodPost, widgets, `{"apiVersion":"widgets.example.com/v1","kind":"Widget","metadata":{"name":"old"},"spec":{"image":"x","port":70000}}`)
	check(t, err)

	got := tour.In(t.TempDir(), server.Kubeconfig).MustRun(t).Stdout
	t.Log(got)
	for want := range strings.Lines(`invalid: spec.defaultBackend.service.port.number: 0 is not between 1 and 65535
Ingress created: Some(80)
Ingress listed: Some(80)
Ingress patched: Some(65535)
Ingress watched: Some(65535)
Widget created: Some(8080)
Widget listed: Some(8080)
Widget patched: Some(443)
Widget watched: Some(443)
Deployment scaler owns: {"f:spec":{"f:replicas":{}}}
Widget scaler owns: {"f:spec":{"f:minReplicas":{}}}
Widget reconciled: generation 1, serving example.com/server
Widget reconciled: generation 2, serving example.com/other
decoded apiextensions.k8s.io/v1/CustomResourceDefinition: 1
decoded apps/v1/Deployment: 1
decoded apps/v1/StatefulSet: 1
decoded batch/v1/Job: 1
decoded discovery.k8s.io/v1/EndpointSlice:
decoded networking.k8s.io/v1/Ingress: 1
decoded rbac.authorization.k8s.io/v1/ClusterRole:
decoded v1/Node: 1
decoded v1/Pod: 1
Widget skipped: Some("old"):
70000`) {
		if want = strings.TrimSuffix(want, "\n"); !strings.Contains(got, want) {
			t.Errorf("the output lacks %q", want)
		}
	}
}
