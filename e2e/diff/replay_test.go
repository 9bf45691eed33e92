package diff

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/crdwright/crdwright/e2e/harness"
)

const dryRun = "?dryRun=All&fieldValidation=Strict"

// replay upgrades a real server from one folder of CRDs to another, and holds a report's examples and claims against it.
func replay(t *testing.T, r report, oldDir, newDir string) {
	t.Helper()
	byFile := map[string][]finding{}
	for _, f := range r.Findings {
		if f.Example != nil || f.Name == "storedversionremoved" {
			byFile[filepath.Base(f.File)] = append(byFile[filepath.Base(f.File)], f)
		} else if f.Verdict == "breaking" && slices.Contains([]string{"valuesnarrowed", "ruletightened", "fieldrequired"}, f.Name) {
			t.Errorf("%s %s has no example", f.Kind, f.Path)
		}
	}
	old, updated := harness.ReadFiles(t, oldDir), harness.ReadFiles(t, newDir)
	for file, findings := range byFile {
		t.Run(findings[0].Kind, func(t *testing.T) { replayKind(t, old[file], harness.ParseCRD(t, updated[file]), findings) })
	}
}

func replayKind(t *testing.T, old string, updated *apiextensionsv1.CustomResourceDefinition, findings []finding) {
	server := harness.SharedServer(t)
	_, resource, _ := strings.Cut(strings.TrimPrefix(server.InstallCRD(t, old), "/apis/"+updated.Spec.Group+"/"), "/")
	var examples []*example
	for i, f := range findings {
		if f.Example != nil {
			e := &example{finding: f, t: t, server: server, collection: "/apis/" + f.APIVersion + "/" + resource}
			e.prepare(fmt.Sprint("example", i))
			examples = append(examples, e)
		}
	}
	patch, _ := json.Marshal(struct {
		Spec apiextensionsv1.CustomResourceDefinitionSpec `json:"spec"`
	}{updated.Spec})
	_, err := server.Do(http.MethodPatch, harness.CRDs+"/"+updated.Name, string(patch))
	if isBlocked := len(examples) < len(findings); isBlocked != (err != nil) || isBlocked && !strings.Contains(err.Error(), "storedVersions") {
		t.Fatalf("the upgrade gives %v; want it rejected for a stored version: %v", err, isBlocked)
	} else if isBlocked {
		return
	}
	// The server takes up a new schema some time after it has stored it.
	for deadline := time.Now().Add(3 * time.Minute); examples[0].request() == nil && time.Now().Before(deadline); {
		time.Sleep(50 * time.Millisecond)
	}
	for _, e := range examples {
		e.checkRefused()
	}
}

// An example is that of a finding, on a server.
type example struct {
	finding
	t          *testing.T
	server     *harness.Server
	collection string
	// request is a dry run that the old CRD admits. stored is the path of a stored example.
	request func() error
	stored  string
}

func (e *example) object(data []byte, name string) *unstructured.Unstructured {
	o := &unstructured.Unstructured{}
	if err := o.UnmarshalJSON(data); err != nil {
		e.t.Fatal(err)
	}
	o.SetName(name)
	return o
}

// send writes an object, and gives it the resource version of the answer.
func (e *example) send(method, path string, o *unstructured.Unstructured) error {
	body, _ := o.MarshalJSON()
	answer, err := e.server.Do(method, path, string(body))
	if err == nil && !strings.HasSuffix(path, dryRun) {
		o.SetResourceVersion(e.object([]byte(answer), "").GetResourceVersion())
	}
	return err
}

// prepare stores what the example needs, under the old CRD.
func (e *example) prepare(name string) {
	must := func(err error) {
		if err != nil {
			e.t.Fatalf("%s: the old CRD rejects %s: %v", e.Path, e.Example, err)
		}
	}
	e.stored = e.collection + "/" + name + "-stored"
	stored := e.object(e.Example, name+"-stored")
	must(e.send(http.MethodPost, e.collection, stored))
	subresource := ""
	if strings.HasPrefix(e.Path, ".status") {
		subresource = "/status"
		must(e.send(http.MethodPut, e.stored+subresource, stored))
	}
	o := e.object(e.Example, name)
	e.request = func() error { return e.send(http.MethodPost, e.collection+dryRun, o) }
	if e.OldExample != nil || subresource != "" {
		before := e.object([]byte(cmp.Or(string(e.OldExample), string(e.Example))), name)
		must(e.send(http.MethodPost, e.collection, before))
		o.SetResourceVersion(before.GetResourceVersion())
		e.request = func() error { return e.send(http.MethodPut, e.collection+"/"+name+subresource+dryRun, o) }
	}
	must(e.request())
}

// checkRefused fails unless the new CRD refuses the example at the finding's path, and ratchets where the finding says so.
func (e *example) checkRefused() {
	field := strings.TrimPrefix(strings.ReplaceAll(e.Path, "[*]", "[0]"), ".")
	field, _, _ = strings.Cut(field, ".*")
	if err := e.request(); !apierrors.IsInvalid(err) && !apierrors.IsBadRequest(err) || !strings.Contains(err.Error(), field) {
		e.t.Errorf("%s: the new CRD answers %s with %v", e.Path, e.Example, err)
	}
	if e.Ratchet == "" {
		return
	}
	if _, err := e.server.Do(http.MethodPatch, e.stored+dryRun, `{"metadata":{"labels":{"a":"a"}}}`); err != nil && strings.Contains(err.Error(), field) {
		e.t.Errorf("%s: ratcheting does not spare %s: %v", e.Path, e.Example, err)
	}
}
