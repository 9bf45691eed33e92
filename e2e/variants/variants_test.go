// Package variants holds the CRDs of several variants against a real API server, and against those that Gateway API ships.
package variants

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

func TestGatedFieldOnTheServer(t *testing.T) {
	const route = `{"apiVersion":"example.com/v1","kind":"Route","metadata":{"name":"a"},"spec":` +
		`{"attempts":ATTEMPTS,"backend":"b","protocol":"HTTP","retry":{"backoff":"1s"}}}`
	for variant, c := range map[string]struct{ attempts, stored, refused string }{
		"standard":     {"1", `{"attempts":1,"backend":"b","protocol":"HTTP"}`, "2"},
		"experimental": {"2", `{"attempts":2,"backend":"b","protocol":"HTTP","retry":{"backoff":"1s"}}`, "11"},
	} {
		t.Run(variant, func(t *testing.T) {
			dir, server := harness.Module(t, harness.Root(t, "examples", "channels")), harness.SharedServer(t)
			crds, _ := harness.Crdwright(t).In(dir, "--strict", "crd:variant="+variant, "paths=./api/...").Generate(t)
			routes := server.InstallCRD(t, crds["example.com_routes.yaml"]) + "?dryRun=All&fieldValidation=Ignore"
			var stored struct{ Spec json.RawMessage }
			answer, err := server.Do(http.MethodPost, routes, strings.Replace(route, "ATTEMPTS", c.attempts, 1))
			if err == nil {
				err = json.Unmarshal([]byte(answer), &stored)
			}
			if err != nil || string(stored.Spec) != c.stored {
				t.Errorf("the server stores %s, with the error %v; want %s", stored.Spec, err, c.stored)
			}
			if _, err := server.Do(http.MethodPost, routes, strings.Replace(route, "ATTEMPTS", c.refused, 1)); err == nil {
				t.Errorf("the server admits %s attempts", c.refused)
			}
		})
	}
}

func TestVerifyPassesOverGatedFields(t *testing.T) {
	harness.Crdwright(t).In(harness.Module(t, harness.Root(t, "examples", "channels")), "check", "--verify").MustRun(t)
}
