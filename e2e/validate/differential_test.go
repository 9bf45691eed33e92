package validate

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/version"
	"sigs.k8s.io/yaml"

	"github.com/crdwright/crdwright/e2e/harness"
)

var seed = flag.Uint64("seed", 1, "the seed of the manifests")

const strictDryRun = "?dryRun=All&fieldValidation=Strict"

// A trial is a manifest, and the server's refusal of it if there was one.
type trial struct {
	manifest string
	refusal  error
}

func TestCreationsAgreeWithServer(t *testing.T) {
	files := harness.ReadFiles(t, "testdata")
	poison, _ := harness.Crdwright(t).In(harness.PoisonDir(t), "crd:allowDangerousTypes=true", "paths=./api/v1").Generate(t)
	for _, c := range []struct {
		name, crd string
		count     int
	}{
		{"gadget", files["gadget.crd.yaml"], 900},
		{"poison", poison["poison.corpus.test_poisons.yaml"], 400},
		{"httproute", httpRouteCRD(t), 400},
	} {
		t.Run(c.name, func(t *testing.T) {
			server := harness.SharedServer(t)
			collection := server.InstallCRD(t, c.crd)
			r, sample := rand.New(rand.NewPCG(*seed, 0)), parse(files[c.name+".yaml"])
			trials := make([]trial, c.count)
			for i := range trials {
				manifest := string(must(yaml.Marshal(mutant(r, sample, min(i, 1+r.IntN(2)), "metadata", "spec", "status"))))
				_, refusal := server.Do(http.MethodPost, collection+strictDryRun, manifest)
				trials[i] = trial{manifest, refusal}
			}
			if trials[0].refusal != nil {
				t.Fatalf("the sample is not valid: %v", trials[0].refusal)
			}
			compare(t, harness.Files{"crd.yaml": c.crd}, trials)
		})
	}
}

// The old objects are stored under a schema that admits anything, so that there is something to ratchet.
func TestUpdatesAgreeWithServer(t *testing.T) {
	const count = 500
	server, files := harness.SharedServer(t), harness.ReadFiles(t, "testdata")
	strict := harness.ParseCRD(t, files["gadget.crd.yaml"])
	loose := strict.DeepCopy()
	loose.Spec.Versions[0].Subresources = nil
	loose.Spec.Versions[0].Schema.OpenAPIV3Schema = &apiextensionsv1.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)}
	collection := server.InstallCRD(t, string(must(json.Marshal(loose))))
	r, sample := rand.New(rand.NewPCG(*seed, 1)), parse(files["gadget.yaml"])
	for i := range count / 5 {
		old := unstructured.Unstructured{Object: mutant(r, sample, r.IntN(3), "spec", "status")}
		old.SetName(fmt.Sprint("old-", i))
		old.SetFinalizers(nil)
		// The server cannot read back an embedded object without a valid kind.
		unstructured.RemoveNestedField(old.Object, "spec", "template")
		must(server.Do(http.MethodPost, collection, string(must(json.Marshal(old.Object)))))
	}
	patch := must(json.Marshal([]any{strict.Spec.Versions[0]}))
	must(server.Do(http.MethodPatch, harness.CRDs+"/"+strict.Name, fmt.Sprintf(`{"spec":{"versions":%s}}`, patch)))
	const invalid = `{"apiVersion":"validate.example.test/v1","kind":"Gadget","metadata":{"name":"a"},"spec":1}`
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		if _, err := server.Do(http.MethodPost, collection+strictDryRun, invalid); apierrors.IsInvalid(err) {
			break
		} else if time.Now().After(deadline) {
			t.Fatalf("the strict schema does not take effect: %v", err)
		}
	}

	stored := must(server.Do(http.MethodGet, collection, ""))
	olds := parse(stored)["items"].([]any)
	trials := make([]trial, count)
	for i := range trials {
		next := unstructured.Unstructured{Object: mutant(r, olds[i%len(olds)].(object), 1, "spec", "status")}
		next.SetManagedFields(nil)
		manifest := string(must(yaml.Marshal(next.Object)))
		_, refusal := server.Do(http.MethodPut, collection+"/"+next.GetName()+strictDryRun, manifest)
		trials[i] = trial{manifest, refusal}
	}
	if got := compare(t, harness.Files{"crd.yaml": files["gadget.crd.yaml"], "old.json": stored}, trials, "--old=old.json"); got.Summary.Updates != count {
		t.Errorf("%d of %d were judged as updates", got.Summary.Updates, count)
	}
}

// compare validates all manifests in one run. Each must get the server's verdict, and each field that the server names.
func compare(t *testing.T, files harness.Files, trials []trial, args ...string) report {
	t.Helper()
	dir := t.TempDir()
	files.Write(t, dir)
	var input strings.Builder
	var trialAt []int
	for i, trial := range trials {
		input.WriteString(trial.manifest + "---\n")
		trialAt = append(trialAt, slices.Repeat([]int{i}, strings.Count(trial.manifest, "\n")+1)...)
	}
	got := validate(t, dir, input.String(), append(args, "--crds=crd.yaml", versionFlag(t))...)
	errors := make([][]finding, len(trials))
	for _, f := range got.Findings {
		if f.Severity == "error" {
			errors[trialAt[f.Line-1]] = append(errors[trialAt[f.Line-1]], f)
		}
	}
	admitted := 0
	for i, trial := range trials {
		switch {
		case trial.refusal != nil && !apierrors.IsInvalid(trial.refusal) && !apierrors.IsBadRequest(trial.refusal):
			t.Errorf("the server gives no verdict: %v\n%s", trial.refusal, trial.manifest)
		case trial.refusal != nil && errors[i] == nil:
			t.Errorf("only the server rejects: %v\n%s", trial.refusal, trial.manifest)
		case trial.refusal != nil:
			if field := unreported(trial.refusal, errors[i]); field != "" {
				t.Errorf("only the server names %s: %v\nwe say %+v", field, trial.refusal, errors[i])
			}
		case errors[i] == nil:
			admitted++
		default:
			t.Errorf("only validate rejects: %+v\n%s", errors[i], trial.manifest)
		}
	}
	t.Logf("%d manifests: both admit %d", len(trials), admitted)
	if n := len(trials); admitted < n/10 || admitted > n*9/10 || got.Summary.Valid != admitted || got.Summary.Invalid != n-admitted {
		t.Errorf("want a mix of verdicts, but the server admits %d of %d, and the summary is %+v", admitted, n, got.Summary)
	}
	return got
}

// unreported returns a field of the server's refusal that no finding is at, above or below.
func unreported(refusal error, findings []finding) string {
	plain := strings.NewReplacer(`["`, ".", `"]`, "", "[", ".", "]", "").Replace
	status, ok := errors.AsType[*apierrors.StatusError](refusal)
	if !ok {
		return refusal.Error()
	}
	details := status.ErrStatus.Details
	if details == nil {
		return ""
	}
	for _, cause := range details.Causes {
		theirs := strings.TrimPrefix(plain(cause.Field), ".")
		near := func(f finding) bool {
			return strings.HasPrefix(plain(f.Field), theirs) || strings.HasPrefix(theirs, plain(f.Field))
		}
		if theirs != "<nil>" && !slices.ContainsFunc(findings, near) {
			return cause.Field
		}
	}
	return ""
}

func parse(manifest string) (o object) {
	if err := kubejson.Unmarshal(must(yaml.YAMLToJSON([]byte(manifest))), &o); err != nil {
		panic(err)
	}
	return o
}

func serverVersion(t *testing.T) *version.Version { return versionOf(harness.SharedServer(t)) }

func versionOf(server *harness.Server) *version.Version {
	info := parse(must(server.Do(http.MethodGet, "/version", "")))
	return must(version.ParseGeneric(fmt.Sprint(info["major"], ".", info["minor"])))
}

// httpRouteCRD returns the real CRD that has the most CEL.
func httpRouteCRD(t *testing.T) string {
	corpus := harness.Corpus()
	api := corpus[slices.IndexFunc(corpus, func(a harness.API) bool { return a.Name == "gateway" })]
	files, _ := api.Command(t, harness.Crdwright(t), api.CRD("maxDescLen=0")).Generate(t)
	crd := harness.ParseCRD(t, files["gateway.networking.k8s.io_httproutes.yaml"])
	crd.Annotations["api-approved.kubernetes.io"] = "unapproved, a test"
	return string(must(json.Marshal(crd)))
}
