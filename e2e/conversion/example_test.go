package conversion

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/client-go/util/cert"

	"github.com/crdwright/crdwright/e2e/harness"
)

const crdFile = "example.com_backups.yaml"

func TestMain(m *testing.M) { harness.Main(m) }

func example(t *testing.T) string {
	t.Helper()
	return harness.CopyDir(t, harness.Module(t, harness.Root(t, "examples", "conversion")))
}

// handWritten returns a copy of the example in which methods that a test can edit replace the generated ones.
func handWritten(t *testing.T) string {
	t.Helper()
	dir := example(t)
	for _, version := range []string{"v1", "v2"} {
		if err := os.Remove(filepath.Join(dir, "api", version, "zz_generated.conversion.go")); err != nil {
			t.Fatal(err)
		}
	}
	harness.ReadFiles(t, "testdata/handwritten").Write(t, dir)
	const types = "api/v1/backup_types.go"
	harness.Files{types: strings.Replace(harness.ReadFiles(t, dir)[types], "// +crdwright:hub=v2\n", "", 1)}.Write(t, dir)
	return dir
}

func TestVerifyFindsNothingInTheGeneratedConversion(t *testing.T) {
	if r, result := verify(t, example(t), "./api/..."); result.ExitCode != 0 || r.Summary.Conversions != 1 {
		t.Errorf("exit code %d after %d conversions, with %q", result.ExitCode, r.Summary.Conversions, r.lines())
	}
}

func TestExampleIsUpToDate(t *testing.T) {
	harness.Crdwright(t).In(example(t), "--strict", "--check", "crd", "object", "conversion", "paths=./api/...").MustRun(t)
}

// serve installs the CRD of a copy of the example, with its own webhook, and returns the collections of both versions.
func serve(t *testing.T, server *harness.Server, dir string) (v1, v2 string) {
	t.Helper()
	port := harness.FreePort(t)
	certificate, key, err := cert.GenerateSelfSignedCertKey("backup-webhook.default.svc", nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	harness.Files{
		"tls.crt": string(certificate), "tls.key": string(key),
		"crdwright.yaml": "version: 1\nconversion: [{service: backup-webhook, namespace: default, port: " + port + "}]\n",
	}.Write(t, dir)
	harness.Go.In(dir, "build", "-buildvcs=false", "-o", "serve", "./webhook").MustRun(t)
	harness.Tool(dir+"/serve").In(dir, "-address", "127.0.0.1:"+port).Start(t)

	// The server has no pods to send a request to, but it follows a Service's external name.
	const services = "/api/v1/namespaces/default/services"
	if _, err := server.Do(http.MethodPost, services, "metadata: {name: backup-webhook}\nspec: {type: ExternalName, externalName: 127.0.0.1}"); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if _, err := server.Do(http.MethodDelete, services+"/backup-webhook", ""); err != nil {
			t.Error(err)
		}
	})
	files, _ := harness.Crdwright(t).In(dir, "--strict", "crd", "paths=./api/...").Generate(t)
	// In a cluster, cert-manager injects this.
	bundle := fmt.Sprintf("      clientConfig:\n        caBundle: %s\n", base64.StdEncoding.EncodeToString(certificate))
	v2 = server.InstallCRD(t, strings.Replace(files[crdFile], "      clientConfig:\n", bundle, 1))
	return strings.Replace(v2, "/v2/", "/v1/", 1), v2
}

// TestExampleOnTheServer writes and reads one object through both versions, with the example's own webhook.
func TestExampleOnTheServer(t *testing.T) {
	dir, server := example(t), harness.SharedServer(t)
	v1, v2 := serve(t, server, dir)
	do := func(method, path, body string) (object struct{ Spec json.RawMessage }) {
		t.Helper()
		answer, err := server.Do(method, path, body)
		if err == nil {
			err = json.Unmarshal([]byte(answer), &object)
		}
		if err != nil {
			t.Fatalf("%s %s: %v", method, path, err)
		}
		return object
	}
	do(http.MethodPost, v2, harness.ReadFiles(t, dir)["config/samples/backup.yaml"])
	server.Await(t, v1+"/nightly")
	for _, step := range []struct{ method, path, body, want string }{
		{http.MethodGet, v1 + "/nightly", "", `{"cron":"0 3 * * *","keep":7}`},
		{http.MethodPatch, v1 + "/nightly", `{"spec":{"cron":"@daily"}}`, `{"cron":"@daily","keep":7}`},
		{http.MethodGet, v2 + "/nightly", "", `{"keep":7,"schedule":"@daily","timeZone":"Europe/Oslo"}`},
		{http.MethodPost, v1, `{"apiVersion":"example.com/v1","kind":"Backup","metadata":{"name":"old"},"spec":{"cron":"@hourly"}}`, `{"cron":"@hourly"}`},
		{http.MethodGet, v2 + "/old", "", `{"schedule":"@hourly"}`},
	} {
		if got := string(do(step.method, step.path, step.body).Spec); got != step.want {
			t.Errorf("%s %s: the spec is %s, want %s", step.method, step.path, got, step.want)
		}
	}
}
