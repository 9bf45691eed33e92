package ranges

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/crdwright/crdwright/e2e/harness"
)

type object = map[string]any

// fixtures is testdata/probes.yaml, which explains its keys.
type fixtures struct {
	Collections map[string]string `json:"collections"`
	Seeds       map[string]object `json:"seeds"`
	Requests    []request         `json:"requests"`
	Closed      []string          `json:"closed"`
}

// A request is one way to write the integer of a route.
type request struct {
	Routes string `json:"routes"`
	Method string `json:"method"`
	Path   string `json:"path"`
}

// A prober builds objects that are valid but for one integer.
type prober struct {
	api
	fixtures
	closed *regexp.Regexp
}

func newProber(t *testing.T, a api) *prober {
	t.Helper()
	text, err := os.ReadFile("testdata/probes.yaml")
	must(t, err)
	text, err = yaml.YAMLToJSONStrict(text)
	must(t, err)
	p := &prober{api: a}
	must(t, utiljson.Unmarshal(text, &p.fixtures))
	p.closed = regexp.MustCompile(strings.Join(p.Closed, "|"))
	return p
}

// suffixes returns the names by which the fixtures may call a definition, the shortest first.
func suffixes(definition string) (names []string) {
	words := strings.Split(definition, ".")
	for i := range slices.Backward(words) {
		names = append(names, strings.Join(words[i:], "."))
	}
	return names
}

// merge returns a copy of base under a JSON merge patch.
func merge(base, patch object) object {
	merged := object{}
	maps.Copy(merged, base)
	for key, value := range patch {
		if child, ok := value.(object); ok {
			old, _ := merged[key].(object)
			value = merge(old, child)
		}
		if merged[key] = value; value == nil {
			delete(merged, key)
		}
	}
	return merged
}

func (p *prober) seeded(v object, definition, path string) object {
	for _, name := range suffixes(definition) {
		v = merge(v, p.Seeds[strings.TrimSpace(name+" "+path)])
	}
	return v
}

// build returns the value of the route's first owner, with n at its end. given is what the owner's parent says of it.
func (p *prober) build(r route, given object, n int64) object {
	s := r[0]
	v := merge(p.seeded(nil, s.owner, ""), given)
	for i := range r {
		v = p.seeded(v, s.owner, r[:i+1].path())
	}
	var child any = n
	if len(r) > 1 {
		old, _ := first(v[s.field], s.schema).(object)
		child = p.build(r[1:], old, n)
	}
	switch {
	case s.schema.Items != nil:
		child = []any{child}
	case s.schema.AdditionalProperties != nil:
		child = object{"key": child}
	}
	v[s.field] = child
	return v
}

// first returns the one element that a probe puts in a list or a map, or else v.
func first(v any, schema *definition) any {
	if list, _ := v.([]any); len(list) > 0 {
		return list[0]
	}
	if m, _ := v.(object); schema.AdditionalProperties != nil {
		return m["key"]
	}
	return v
}

func (p *prober) collection(kind string) string {
	for _, name := range slices.Backward(suffixes(kind)) {
		if resource, ok := p.Collections[name]; ok {
			gvk := p.definitions[kind].Kinds[0]
			return strings.Replace("/apis/"+gvk.Group+"/"+gvk.Version+"/", "/apis//", "/api/", 1) + strings.Replace(resource, "~", "namespaces/default", 1)
		}
	}
	return ""
}

// store creates one object of each kind, for the requests to subresources.
func (p *prober) store(t *testing.T, server *harness.Server) {
	t.Helper()
	for _, kind := range slices.Sorted(maps.Keys(p.definitions)) {
		d := p.definitions[kind]
		if len(d.Kinds) == 0 || p.collection(kind) == "" || d.Properties["status"] == nil && !strings.HasSuffix(kind, ".ServiceAccount") {
			continue
		}
		body, err := json.Marshal(p.seeded(object{"metadata": object{"name": "stored"}}, kind, ""))
		must(t, err)
		if _, err = server.Do(http.MethodPost, p.collection(kind), string(body)); err != nil && !apierrors.IsAlreadyExists(err) {
			t.Fatalf("creating a %s: %v", kind, err)
		}
	}
}

// requests returns the ways to write a route. All but the first may drop the value.
func (p *prober) requests(r route) (all []request) {
	for _, q := range p.Requests {
		if regexp.MustCompile(q.Routes).MatchString(r.String()) {
			all = append(all, q)
		}
	}
	if collection := p.collection(r.kind()); collection != "" {
		if r[0].field == "status" {
			metadata, _ := p.seeded(nil, r.kind(), "")["metadata"].(object)
			name, _ := metadata["name"].(string)
			all = append(all, request{Method: http.MethodPatch, Path: collection + "/" + cmp.Or(name, "stored") + "/status"})
		}
		all = append(all, request{Method: http.MethodPost, Path: collection})
	}
	return all
}

// An outcome is what a server does with a value. A feature gate or a default can make it accept one and not keep it.
type outcome struct {
	refusal error
	kept    bool
}

func (o outcome) String() string {
	if o.refusal != nil {
		return "rejected: " + o.refusal.Error()
	}
	return fmt.Sprintf("accepted (kept: %t)", o.kept)
}

func (p *prober) try(t *testing.T, server *harness.Server, q request, r route, n int64) outcome {
	t.Helper()
	v := p.build(r, nil, n)
	if q.Method == http.MethodPatch {
		v = object{r[0].field: v[r[0].field]}
	} else {
		v = merge(object{"metadata": object{"name": "probe"}}, v)
	}
	body, err := json.Marshal(v)
	must(t, err)
	answer, err := server.Do(q.Method, q.Path+"?dryRun=All&fieldValidation=Strict", string(body))
	switch {
	case apierrors.IsAlreadyExists(err):
		// The object passed validation, under the only name that it can have.
		return outcome{}
	case apierrors.IsInvalid(err), apierrors.IsForbidden(err):
		return outcome{refusal: err}
	case err != nil:
		t.Fatalf("%s = %d: %v", r, n, err)
	}
	var got any
	must(t, utiljson.Unmarshal([]byte(answer), &got))
	for _, s := range r {
		owner, _ := got.(object)
		got = first(owner[s.field], s.schema)
	}
	return outcome{kept: got == any(n)}
}
