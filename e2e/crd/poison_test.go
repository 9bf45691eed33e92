package crd

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	poisonv1 "corpus.test/poison/api/v1"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/crdwright/crdwright/e2e/harness"
)

// These are admitted only if nested metadata is pruned. It is kept by default, so they must be refused then.
const (
	badLabel = `{"metadata":{"labels":{"a":1}}}`
	badName  = `{"metadata":{"name":5}}`
)

func TestPoisonValues(t *testing.T) {
	server := harness.SharedServer(t)
	strictIntegers := serverVersion(t, server).AtLeast(version.MajorMinor(1, 36))
	for _, tc := range []struct {
		name, option string
		keepsLabels  bool
	}{
		{"default", "crd:allowDangerousTypes=true", true},
		{"no nested metadata", "crd:allowDangerousTypes=true,generateEmbeddedObjectMeta=false", false},
	} {
		t.Run(tc.name, func(t *testing.T) {
			poisons := installPoison(t, tc.option)
			for _, v := range harness.PoisonValues(t) {
				want := v.Want
				if (v.JSON == badLabel || v.JSON == badName) && tc.keepsLabels || want == harness.RefuseFrom136 && strictIntegers {
					want = harness.Refuse
				}
				stored, refusal := server.DryRun(t, poisons, v.Object())
				switch {
				case refusal != nil && (want == harness.Admit || want == harness.RefuseFrom136):
					t.Errorf("%s %s: want %s, but it was rejected: %v", v.Field, v.JSON, want, refusal)
				case refusal == nil && want == harness.Refuse:
					t.Errorf("%s %s: want it rejected, but it was admitted", v.Field, v.JSON)
				case refusal == nil && want != harness.RefuseFrom136:
					if _, err := decode(stored); err != nil {
						t.Errorf("%s %s: admitted, but Go cannot decode it: %v", v.Field, v.JSON, err)
					}
				}
			}

			stored, refusal := server.DryRun(t, poisons, harness.PoisonValue{Field: "template", JSON: `{"metadata":{"labels":{"a":"b"}}}`}.Object())
			p, err := decode(stored)
			if err := errors.Join(refusal, err); err != nil {
				t.Fatal(err)
			}
			if kept := p.Spec.Template.Labels["a"] == "b"; kept != tc.keepsLabels {
				t.Errorf("nested label kept: %t, want %t", kept, tc.keepsLabels)
			}
		})
	}
}

// One object under controller-gen's schema is enough to fail a typed list: the harm that the default schemas prevent.
func TestCompatSchemaStoresPoison(t *testing.T) {
	server := harness.SharedServer(t)
	poisons := installPoison(t, "--compat", "crd:allowDangerousTypes=true")
	if _, err := server.Do(http.MethodPost, poisons, harness.PoisonValue{Field: "duration", JSON: `"1d"`}.Object()); err != nil {
		t.Fatal(err)
	}
	answer, err := server.Do(http.MethodGet, poisons, "")
	if err != nil {
		t.Fatal(err)
	}
	var list struct {
		Items []poisonv1.Poison `json:"items"`
	}
	if err := json.Unmarshal([]byte(answer), &list); err == nil || !strings.Contains(err.Error(), `"1d"`) {
		t.Errorf("decoding the list: got %v, want an error about the duration", err)
	}
}

func installPoison(t *testing.T, args ...string) (collection string) {
	t.Helper()
	files, _ := harness.Crdwright(t).In(harness.PoisonDir(t), args...).With("paths=./api/v1").Generate(t)
	return harness.SharedServer(t).InstallCRD(t, files["poison.corpus.test_poisons.yaml"])
}

// decode decodes as a client does, under a time limit, since some quantities hang their decoder.
func decode(object string) (*poisonv1.Poison, error) {
	p, done := new(poisonv1.Poison), make(chan error, 1)
	go func() { done <- json.Unmarshal([]byte(object), p) }()
	select {
	case err := <-done:
		return p, err
	case <-time.After(20 * time.Second):
		return nil, errors.New("the decoder hangs")
	}
}

func serverVersion(t *testing.T, server *harness.Server) *version.Version {
	t.Helper()
	answer, err := server.Do(http.MethodGet, "/version", "")
	var info struct {
		Major string `json:"major"`
		Minor string `json:"minor"`
	}
	if err := errors.Join(err, json.Unmarshal([]byte(answer), &info)); err != nil {
		t.Fatal(err)
	}
	v, err := version.ParseGeneric(info.Major + "." + info.Minor)
	if err != nil {
		t.Fatal(err)
	}
	return v
}
