package validate

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"

	"github.com/crdwright/crdwright/e2e/harness"
)

// apply sends a server-side apply, and returns the server's refusal or "".
func apply(server *harness.Server, path, query string, o object) string {
	request := must(http.NewRequest(http.MethodPatch, server.Config.Host+path+"?force=true&fieldValidation=Strict&"+query, strings.NewReader(string(must(json.Marshal(o))))))
	request.Header.Set("Content-Type", "application/apply-patch+yaml")
	response, err := must(rest.HTTPClientFor(server.Config)).Do(request)
	if err != nil {
		panic(err)
	}
	defer response.Body.Close()
	if answer := must(io.ReadAll(response.Body)); response.StatusCode >= http.StatusMultipleChoices {
		return string(answer)
	}
	return ""
}

// The manifest's manager owns all of one old object, shares another, and owns nothing of a third.
func TestAppliesAgreeWithServer(t *testing.T) {
	const count = 300
	server, files := harness.SharedServer(t), harness.ReadFiles(t, "testdata")
	collection, sample := server.InstallCRD(t, files["gadget.crd.yaml"]), parse(files["gadget.yaml"])
	unstructured.RemoveNestedField(sample, "metadata")
	named := func(o object, i int) (string, object) {
		name := fmt.Sprint("applied-", i%3)
		o["metadata"] = object{"name": name}
		return collection + "/" + name, o
	}
	for i, managers := range [][]string{{"kubectl"}, {"kubectl", "other"}, {"other"}} {
		for _, manager := range managers {
			path, o := named(sample, i)
			if refusal := apply(server, path, "fieldManager="+manager, o); refusal != "" {
				t.Fatal(refusal)
			}
		}
	}
	dir := t.TempDir()
	harness.Files{"crd.yaml": files["gadget.crd.yaml"], "old.json": must(server.Do(http.MethodGet, collection, ""))}.Write(t, dir)

	r := rand.New(rand.NewPCG(*seed, 3))
	var manifests, refusals []string
	for i := range count {
		path, o := named(mutant(r, sample, 1, "spec"), i)
		if spec, ok := o["spec"].(object); ok && i%2 == 0 {
			// A partial manifest is where a merge differs from a replacement.
			for _, s := range slotsOf(slot{value: spec})[1:] {
				if _, isList := s.value.([]any); !isList && r.IntN(25) == 0 {
					s.remove()
				}
			}
		}
		manifests, refusals = append(manifests, string(must(json.Marshal(o)))), append(refusals, apply(server, path, "dryRun=All&fieldManager=kubectl", o))
	}
	disagreements := func(args ...string) (lines []string) {
		ours := make([]string, count)
		for _, f := range validate(t, dir, strings.Join(manifests, "\n"), append(args, "--crds=crd.yaml", "--old=old.json", versionFlag(t))...).Findings {
			if f.Severity == "error" {
				ours[f.Line-1] = f.Field + ": " + f.Message
			}
		}
		for i := range count {
			if (ours[i] == "") != (refusals[i] == "") {
				lines = append(lines, fmt.Sprintf("we say %q, and the server %q\n%s", ours[i], refusals[i], manifests[i]))
			}
		}
		return lines
	}
	for _, line := range disagreements("--apply") {
		t.Error(line)
	}
	if n := len(disagreements()); n < 5 {
		t.Errorf("a replacement gives another verdict for only %d manifests", n)
	}
}
