package manifests

import (
	"net/http"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

// A warning says that the server refuses a manifest exactly when the real one does.
func TestRefusalsAreTheServers(t *testing.T) {
	const hook = "webhook:name=v.example.com,mutating=false,groups=example.com,versions=v1,resources=widgets,verbs=create," +
		"failurePolicy=ignore,sideEffects=None,admissionReviewVersions=v1,path=/p"
	markers := []string{
		"rbac:groups=core,resources=pods,verbs=get", "rbac:groups=a,resources=as,verbs=lsit,namespace=default", "rbac:urls=/a,verbs=get",
		"rbac:resources=pods,verbs=get", "rbac:groups=a,verbs=get", "rbac:groups=a,resources=as,verbs={}",
		"rbac:urls=/a,verbs=get,namespace=default", "rbac:urls=/a,groups=a,verbs=get", "rbac:urls=/a,resourceNames=a,verbs=get", hook,
	}
	for _, edit := range [][2]string{
		{"v.example.com", "example.com"}, {"v.example.com", "V.example.com"}, {"ignore", "retry"}, {"create", "patch"}, {"create", "create;*"}, {"create", "*"},
		{"widgets", "*;widgets/status"}, {"widgets", "*;widgets"}, {"versions=v1", "versions={}"}, {"Versions=v1", "Versions=v2"}, {"Versions=v1", "Versions=v2;v1"},
		{"/p", "p"}, {"/p", "/p,servicePort=65536"}, {"path=/p", `url="http://webhook.invalid"`}, {"path=/p", `url="https://webhook.invalid/p"`},
		{"path=/p", `url="https://webhook.invalid?a=b"`}, {"/p", "/p\n// +kubebuilder:" + hook},
	} {
		markers = append(markers, strings.Replace(hook, edit[0], edit[1], 1))
	}
	server := harness.SharedServer(t)
	for _, marker := range markers {
		dir := t.TempDir()
		harness.Files{"go.mod": "module example.test/m\n\ngo 1.26\n", "a.go": "package a\n\n// +kubebuilder:" + marker + "\n"}.Write(t, dir)
		r := harness.Crdwright(t).In(dir, "rbac:roleName=m", "webhook", "output:stdout").MustRun(t)
		collection := "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations"
		if strings.Contains(r.Stdout, "kind: ClusterRole") {
			collection = "/apis/rbac.authorization.k8s.io/v1/clusterroles"
		} else if strings.Contains(r.Stdout, "kind: Role") {
			collection = "/apis/rbac.authorization.k8s.io/v1/namespaces/default/roles"
		}
		_, refusal := server.Do(http.MethodPost, collection+"?dryRun=All", r.Stdout)
		if (refusal != nil) != strings.Contains(r.Stderr, "the API server") {
			t.Errorf("%s\nthe server says: %v\ncrdwright says: %s", marker, refusal, r.Stderr)
		}
	}
}
