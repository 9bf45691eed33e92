package diff

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/crdwright/crdwright/e2e/harness"
)

type object = map[string]any

// A safePair is two releases of a CRD that diff's seeded test has drawn and called safe, with objects for the old one.
type safePair struct {
	Seed     int
	Old, New json.RawMessage
	// Field is "spec" or "status".
	Field   string
	Objects []object

	t          *testing.T
	server     *harness.Server
	collection string
	// admitted holds what the server did under the old CRD.
	admitted []write
}

// A write is a request that the server admitted, and the drawn field of its answer.
type write struct {
	method, path, body string
	answer             any
}

// objectsPerPair is how many objects are stored. Each is then updated to each other.
const objectsPerPair = 4

// The server admits under the new CRD each create and update that it admitted under the old one, and keeps all of the object.
func TestSafeVerdictsHoldOnAServer(t *testing.T) {
	file := filepath.Join(t.TempDir(), "sample.json")
	harness.Tool("go").In(harness.Root(t), "test", "./internal/check/diff", "-vet=off", "-run=NoSafe", "-seeds=200", "-sample="+file).MustRun(t)
	data, err := os.ReadFile(file)
	var pairs []*safePair
	if err != nil || json.Unmarshal(data, &pairs) != nil {
		t.Fatalf("the sample cannot be read: %v", err)
	}
	server, writes := harness.SharedServer(t), 0
	// This server may be older than the linked validator, and refuse a CRD that the newest takes.
	pairs = slices.DeleteFunc(pairs, func(p *safePair) bool {
		_, oldRefusal := server.DryRun(t, harness.CRDs, p.inGroup(p.Old))
		_, newRefusal := server.DryRun(t, harness.CRDs, p.inGroup(p.New))
		return oldRefusal != nil || newRefusal != nil
	})
	// The server is slow to take up a CRD, so all pairs go through each step together.
	for _, step := range []func(*safePair){(*safePair).install, (*safePair).record, (*safePair).upgrade, (*safePair).replay} {
		for _, p := range pairs {
			p.t, p.server = t, server
			step(p)
		}
	}
	for _, p := range pairs {
		writes += len(p.admitted)
	}
	t.Logf("%d writes bore out %d safe verdicts", writes, len(pairs))
	if len(pairs) < 30 || writes < 10*len(pairs) {
		t.Error("the sample is too small")
	}
}

// inGroup moves a CRD or an object into a group of the pair's own.
func (p *safePair) inGroup(text []byte) string {
	return strings.ReplaceAll(string(text), "example.com", fmt.Sprintf("seed%d.example.com", p.Seed))
}

func (p *safePair) must(answer string, err error) (o object) {
	if err != nil || json.Unmarshal([]byte(answer), &o) != nil {
		p.t.Fatalf("seed %d: %v", p.Seed, err)
	}
	return o
}

// install does not wait for the CRD to be served, as InstallCRD would. Its group is the pair's own, so it may stay on the server.
func (p *safePair) install() {
	p.must(p.server.Do(http.MethodPost, harness.CRDs, p.inGroup(p.Old)))
	p.collection = p.inGroup([]byte("/apis/example.com/v1/widgets"))
}

func (p *safePair) body(o, metadata object) string {
	o["metadata"] = metadata
	text, _ := json.Marshal(o)
	return p.inGroup(text)
}

func (p *safePair) record() {
	p.server.Await(p.t, p.collection)
	subresource := strings.TrimSuffix("/"+p.Field, "/spec")
	try := func(method, path, body string) {
		if answer, err := p.server.Do(method, path, body); err == nil {
			p.admitted = append(p.admitted, write{method, path, body, p.must(answer, nil)[p.Field]})
		}
	}
	objects := p.Objects[:min(len(p.Objects), objectsPerPair)]
	for i, o := range objects {
		name := fmt.Sprint("stored", i)
		try(http.MethodPost, p.collection+dryRun, p.body(o, object{"name": "new"}))
		answer, err := p.server.Do(http.MethodPost, p.collection, p.body(o, object{"name": name}))
		if err == nil && subresource != "" {
			answer, err = p.server.Do(http.MethodPut, p.collection+"/"+name+subresource, p.body(o, p.must(answer, nil)["metadata"].(object)))
		}
		if err != nil {
			continue
		}
		try(http.MethodGet, p.collection+"/"+name, "")
		metadata := object{"name": name, "resourceVersion": p.must(answer, nil)["metadata"].(object)["resourceVersion"]}
		for _, update := range objects {
			try(http.MethodPut, p.collection+"/"+name+subresource+dryRun, p.body(update, metadata))
		}
	}
}

// upgrade applies the new CRD with one more field, by which replay can tell that the server has taken it up.
func (p *safePair) upgrade() {
	crd := harness.ParseCRD(p.t, p.inGroup(p.New))
	crd.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["upgraded"] = apiextensionsv1.JSONSchemaProps{Type: "boolean"}
	patch, _ := json.Marshal(object{"spec": object{"versions": crd.Spec.Versions}})
	p.must(p.server.Do(http.MethodPatch, harness.CRDs+"/"+crd.Name, string(patch)))
}

func (p *safePair) replay() {
	p.server.Until(p.t, func() error {
		probe := p.inGroup([]byte(`{"apiVersion":"example.com/v1","kind":"Widget","metadata":{"name":"probe"},"upgraded":true}`))
		if _, err := p.server.Do(http.MethodPost, p.collection+dryRun, probe); err != nil && strings.Contains(err.Error(), "unknown field") {
			return err
		}
		return nil
	})
	for _, w := range p.admitted {
		answer, err := p.server.Do(w.method, w.path, w.body)
		if err != nil || !keeps(p.must(answer, nil)[p.Field], w.answer) {
			p.t.Errorf("seed %d is called safe, but %s %s gives %s %v\nold: %s\nnew: %s", p.Seed, w.method, w.body, answer, err, p.Old, p.New)
			return
		}
	}
}

// keeps reports whether a value has all that another has.
func keeps(value, part any) bool {
	switch part := part.(type) {
	case object:
		o, ok := value.(object)
		for key, member := range part {
			_, has := o[key]
			ok = ok && has && keeps(o[key], member)
		}
		return ok
	case []any:
		list, ok := value.([]any)
		return ok && slices.EqualFunc(list, part, keeps)
	}
	return reflect.DeepEqual(value, part)
}
