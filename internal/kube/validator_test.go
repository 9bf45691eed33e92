package kube

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdwright/crdwright/internal/api/fromfile"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

const thingCRD = `{"apiVersion":"apiextensions.k8s.io/v1","kind":"CustomResourceDefinition","spec":{"group":"example.com","scope":"Namespaced","names":{"kind":"Thing"},"versions":[{"name":"v1","subresources":{"status":{}},
"schema":{"openAPIV3Schema":{"type":"object","properties":{"status":{"type":"integer"},"spec":{"type":"object","properties":{
	"size":{"type":"integer","maximum":5,"default":1},
	"id":{"type":"string","x-kubernetes-validations":[{"rule":"self == oldSelf"}]},
	"set":{"type":"array","x-kubernetes-list-type":"set","items":{"type":"string"}},
	"map":{"type":"object","additionalProperties":{"type":"object","required":["x"],"properties":{"x":{"type":"string"}}}}}}}}}}]}}`

func TestValidator(t *testing.T) {
	k := fromfile.CRDsIn([]byte(thingCRD))[0]
	validator, err := NewValidator(k, k.Versions[0])
	if err != nil {
		t.Fatal(err)
	}
	thing := func(rest string) jsonval.Value {
		v, err := jsonval.Parse([]byte(`{"apiVersion":"example.com/v1","kind":"Thing","metadata":{"name":"a"},` + rest + `}`))
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
	for name, c := range map[string]struct {
		verdict Verdict
		want    map[string]Reason
	}{
		"bound":          {validator.Create(thing(`"spec":{"size":6}`)), map[string]Reason{"spec size": TooLarge}},
		"ratcheted":      {validator.Update(thing(`"spec":{"size":6,"id":"a"}`), thing(`"spec":{"size":6}`)), map[string]Reason{}},
		"transition":     {validator.Update(thing(`"spec":{"id":"a"}`), thing(`"spec":{"id":"b"}`)), map[string]Reason{"spec id": BrokenRule}},
		"set":            {validator.Create(thing(`"spec":{"set":["a","a"]}`)), map[string]Reason{"spec set 1": Duplicate}},
		"dotted key":     {validator.Create(thing(`"spec":{"map":{"a.b":{"y":1}}}`)), map[string]Reason{"spec map a.b x": Required, "spec map a.b y": UnknownField}},
		"dropped status": {validator.Create(thing(`"status":"x"`)), map[string]Reason{}},
		"kept status":    {validator.Whole(thing(`"status":"x"`)), map[string]Reason{"status": WrongType}},
		"name":           {validator.Create(thing(`"metadata":{"name":"A"}`)), map[string]Reason{"metadata name": Invalid}},
		"label":          {validator.Create(thing(`"metadata":{"labels":{"a":1}}`)), map[string]Reason{"metadata": Malformed}},
	} {
		got := map[string]Reason{}
		for _, p := range append(c.verdict.Problems, c.verdict.Unknown...) {
			got[strings.Join(p.Path, " ")] = p.Reason
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
	stored := string(validator.Create(thing(`"spec":{"id":null,"other":1},"status":1`)).Stored())
	if !strings.HasSuffix(stored, `"namespace":"default"},"spec":{"size":1}}`) {
		t.Errorf("stored as %s", stored)
	}
}
