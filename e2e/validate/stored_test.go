package validate

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/crdwright/crdwright/e2e/harness"
)

// Of all that a server stores under controller-gen's schema, --api names what Go cannot decode, and nothing else.
func TestStoredPoisonIsNamed(t *testing.T) {
	server, dir := harness.SharedServer(t), harness.PoisonDir(t)
	files, _ := harness.Crdwright(t).In(dir, "--compat", "crd:allowDangerousTypes=true", "paths=./api/v1").Generate(t)
	collection := server.InstallCRD(t, files["poison.corpus.test_poisons.yaml"])
	stored := map[string]harness.PoisonValue{}
	for i, v := range harness.PoisonValues(t) {
		name := fmt.Sprint("row-", i)
		object := fmt.Sprintf(`{"apiVersion":"poison.corpus.test/v1","kind":"Poison","metadata":{"name":%q},"spec":{%q:%s}}`, name, v.Field, v.JSON)
		if answer, err := server.Do(http.MethodPost, collection, object); err == nil && v.PeerAdmits {
			if _, kept, _ := unstructured.NestedFieldNoCopy(parse(answer), "spec", v.Field); kept {
				stored[name] = v
			}
		}
	}
	for _, format := range []string{"yaml", "json"} {
		list := server.Kubectl(t, "get", "poisons", "-A", "-o", format).MustRun(t).Stdout
		named := map[string]string{}
		for _, f := range validate(t, dir, list, "--api=./api/v1").Findings {
			if f.Name == "undecodable" {
				named[f.Object.Namespace+"/"+f.Object.Name] = f.Field
			}
		}
		poisons := 0
		for name, v := range stored {
			field, found := named["default/"+name]
			// These quantities decode, and then stall whatever compares them.
			stalls := v.Field == "quantity" && v.Want == harness.Either
			if !v.Decodes {
				poisons++
			}
			if !v.Decodes && !strings.HasPrefix(field, "spec."+v.Field) || v.Decodes && found && !stalls {
				t.Errorf("%s: %s %s decodes: %t, but the field named is %q", format, v.Field, v.JSON, v.Decodes, field)
			}
		}
		if t.Logf("%s: %d stored, %d of them poison", format, len(stored), poisons); poisons < 50 {
			t.Error("too few poison objects were stored")
		}
		checkCRDAlone(t, files["poison.corpus.test_poisons.yaml"], list, stored)
	}
}

// The CRD alone names much of the same, and never calls a decodable value undecodable or suspect.
func checkCRDAlone(t *testing.T, crd, list string, stored map[string]harness.PoisonValue) {
	dir := t.TempDir()
	harness.Files{"crd.yaml": crd}.Write(t, dir)
	found := map[string]int{}
	for _, f := range validate(t, dir, list, "--crds=crd.yaml", versionFlag(t)).Findings {
		v, ok := stored[f.Object.Name]
		switch {
		case !ok || f.Name != "undecodable" && f.Name != "suspect" && f.Severity != "error":
		case !v.Decodes:
			found[f.Name]++
		case v.Field != "quantity" || v.Want != harness.Either:
			t.Errorf("%s %s decodes, but is reported: %+v", v.Field, v.JSON, f)
		default:
			found["stalls"]++
		}
	}
	if t.Logf("from the CRD alone: %v", found); found["undecodable"] < 40 || found["suspect"] < 4 {
		t.Error("the CRD shows too little")
	}
}

func TestGoTypesOfRelease(t *testing.T) {
	const route = `{"apiVersion":"gateway.networking.k8s.io/v1","kind":"HTTPRoute","metadata":{"name":"a","uid":"1"},"spec":{"parentRefs":[{"name":"a","port":1.5}]}}`
	got := validate(t, t.TempDir(), route, "--api=sigs.k8s.io/gateway-api/apis/v1@v1.6.3")
	if len(got.Findings) != 1 || got.Findings[0].Name != "undecodable" || got.Findings[0].Field != "spec.parentRefs[0].port" {
		t.Errorf("got %+v", got.Findings)
	}
}
