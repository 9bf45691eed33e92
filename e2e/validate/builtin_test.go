package validate

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/crdwright/crdwright/e2e/harness"
)

// A definition is the part of a schema in the server's OpenAPI document that names fields.
type definition struct {
	Type       string
	Ref        string `json:"$ref"`
	Properties map[string]*definition
	Items      *definition
	Kinds      []struct{ Group, Version, Kind string } `json:"x-kubernetes-group-version-kind"`
}

// A cluster is a server, with what it says of its kinds.
type cluster struct {
	*harness.Server
	openAPI     string
	definitions map[string]*definition
	// types and collections hold the name of each kind's definition and the path for its new objects, by "apiVersion kind".
	types, collections map[string]string
}

func newCluster(t *testing.T) *cluster {
	c := &cluster{Server: harness.SharedServer(t), types: map[string]string{}, collections: map[string]string{}}
	c.openAPI = must(c.Do(http.MethodGet, "/openapi/v2", ""))
	var document struct {
		Definitions map[string]*definition
		Paths       map[string]struct {
			Post *struct {
				GVK struct{ Group, Version, Kind string } `json:"x-kubernetes-group-version-kind"`
			}
		}
	}
	if err := json.Unmarshal([]byte(c.openAPI), &document); err != nil {
		t.Fatal(err)
	}
	name := func(gvk struct{ Group, Version, Kind string }) string {
		return strings.TrimPrefix(gvk.Group+"/"+gvk.Version, "/") + " " + gvk.Kind
	}
	c.definitions = document.Definitions
	for typeName, d := range c.definitions {
		for _, gvk := range d.Kinds {
			c.types[name(gvk)] = typeName
		}
	}
	for path, item := range document.Paths {
		if item.Post != nil && !strings.Contains(path, "{name}") {
			c.collections[name(item.Post.GVK)] = strings.Replace(path, "{namespace}", "default", 1)
		}
	}
	return c
}

func kindOf(o object) string { return fmt.Sprint(o["apiVersion"], " ", o["kind"]) }

// try returns the server's refusal of a new object, or nil.
func (c *cluster) try(o object) error {
	collection, manifest := c.collections[kindOf(o)], string(must(json.Marshal(o)))
	if o["kind"] != "Service" {
		_, err := c.Do(http.MethodPost, collection+strictDryRun, manifest)
		return err
	}
	// A dry run does not check a node port.
	answer, err := c.Do(http.MethodPost, collection+"?fieldValidation=Strict", manifest)
	if err == nil {
		created := collection + "/" + (&unstructured.Unstructured{Object: parse(answer)}).GetName()
		must(c.Do(http.MethodPatch, created, `{"metadata":{"finalizers":null}}`))
		must(c.Do(http.MethodDelete, created, ""))
	}
	return err
}

// A structure is a value of a named type inside an object.
type structure struct {
	typeName string
	value    object
}

func (c *cluster) structures(o object) (all []structure) {
	var visit func(v any, d *definition)
	visit = func(v any, d *definition) {
		if items, ok := v.([]any); ok && d.Items != nil {
			for _, item := range items {
				visit(item, d.Items)
			}
		}
		name := strings.TrimPrefix(d.Ref, "#/definitions/")
		if value, ok := v.(object); ok && name != "" && c.definitions[name].Properties != nil {
			all = append(all, structure{name, value})
			for _, key := range slices.Sorted(maps.Keys(value)) {
				visit(value[key], c.definitions[name].Properties[key])
			}
		}
	}
	visit(o, &definition{Ref: c.types[kindOf(o)]})
	return all
}

// An edit is a sample with one change.
type edit struct {
	object  object
	change  string
	refusal error
	// isInteger is set if an integer took the place of one that the server admits.
	isInteger bool
}

var someIntegers = []any{
	int64(-1 << 63), int64(-1<<31 - 1), int64(-1 << 31), int64(-1), int64(0), int64(1), int64(2), int64(31), int64(101), int64(256), int64(512), int64(599),
	int64(3601), int64(65535), int64(65536), int64(86401), int64(1e9 + 1), int64(1<<31 - 1), int64(1 << 31), int64(1<<32 + 1), int64(1<<63 - 1),
}

// edits returns each sample, each without one of its fields, each with every one of someIntegers in each integer, and some with random changes.
func (c *cluster) edits(samples []any, random int) (edits []edit) {
	add := func(sample object, index int, key string, value any, isInteger bool) {
		o := runtime.DeepCopyJSON(sample)
		s := c.structures(o)[index]
		if s.value[key] = value; value == removed {
			delete(s.value, key)
		}
		if kindOf(o) == kindOf(sample) && (key != "namespace" || !strings.HasSuffix(s.typeName, "ObjectMeta")) {
			edits = append(edits, edit{object: o, change: fmt.Sprintf("%s.%s=%.40v", s.typeName, key, fmt.Sprint(value)), isInteger: isInteger})
		}
	}
	for _, sample := range samples {
		sample := sample.(object)
		edits = append(edits, edit{object: sample})
		for i, s := range c.structures(sample) {
			for _, key := range slices.Sorted(maps.Keys(s.value)) {
				add(sample, i, key, removed, false)
				for _, n := range someIntegers {
					if _, ok := s.value[key].(int64); ok {
						add(sample, i, key, n, true)
					}
				}
			}
		}
	}
	r := rand.New(rand.NewPCG(*seed, 2))
	for range random {
		// The first sample has most of the types.
		sample := pick(r, []any{samples[0], pick(r, samples), pick(r, samples)}).(object)
		structures := c.structures(sample)
		i := r.IntN(len(structures))
		key := pick(r, slices.Sorted(maps.Keys(c.definitions[structures[i].typeName].Properties)))
		key = pick(r, []string{key, key, key, key, key, key, key + "s", strings.ToUpper(key[:1]) + key[1:]})
		add(sample, i, key, pick(r, pick(r, [][]any{someStrings, someNumbers, someIntegers, someOthers, {object{"a": 1.5}, object{"a": nil}, []any{int64(-1)}}})), false)
	}
	return edits
}

const removed = "(removed)"

var (
	// isRange matches the server's words for an integer that is out of range.
	isRange = regexp.MustCompile(`Invalid value: -?\d+: must be (between|greater than|less than|a number between|non-negative)`)
	// dependsOnMore matches the refusals of an integer that depend on another field, on the kind, or on the server's flags.
	dependsOnMore = regexp.MustCompile(`than terminationGracePeriodSeconds|when maxSurge is 0|range of valid ports is|named .exempt.|metadata.generation`)
)

func TestBuiltinKindsAgreeWithServer(t *testing.T) {
	c := newCluster(t)
	edits := c.edits(parse(harness.ReadFiles(t, "testdata")["builtin.yaml"])["items"].([]any), 2000)
	var input strings.Builder
	for i := range edits {
		edits[i].refusal = c.try(edits[i].object)
		fmt.Fprintf(&input, "%s\n", must(json.Marshal(edits[i].object)))
	}
	dir := t.TempDir()
	harness.Files{"openapi.json": c.openAPI}.Write(t, dir)
	for _, source := range []string{versionFlag(t), "--openapi=openapi.json"} {
		errors := make([][]finding, len(edits))
		for _, f := range validate(t, dir, input.String(), source).Findings {
			if f.Severity == "error" {
				errors[f.Line-1] = append(errors[f.Line-1], f)
			}
		}
		var admitted, undecodable, outOfRange, otherCaught, otherMissed int
		for i, e := range edits {
			mustCatch := true
			switch {
			case e.refusal == nil:
				if admitted++; errors[i] != nil {
					t.Errorf("%s: only validate refuses %s with %s: %+v", source, kindOf(e.object), e.change, errors[i])
				}
				continue
			case e.change == "":
				t.Fatalf("the sample of %s is not valid: %v", kindOf(e.object), e.refusal)
			case apierrors.IsBadRequest(e.refusal):
				undecodable++
			case (e.isInteger || isRange.MatchString(e.refusal.Error())) && !dependsOnMore.MatchString(e.refusal.Error()):
				outOfRange++
			case errors[i] != nil:
				otherCaught++
			default:
				otherMissed, mustCatch = otherMissed+1, false
			}
			if mustCatch && errors[i] == nil {
				t.Errorf("%s: only the server refuses %s with %s: %v", source, kindOf(e.object), e.change, e.refusal)
			}
		}
		t.Logf("%s: of %d objects the server admits %d; it refuses %d for a type or a field, %d for a range, and %d for other causes, of which we catch %d",
			source, len(edits), admitted, undecodable, outOfRange, otherCaught+otherMissed, otherCaught)
		if min(admitted, undecodable, outOfRange) < 500 {
			t.Error("want a mix of verdicts")
		}
	}
	checkRequiredFields(t, edits)
}

// checkRequiredFields wants evidence for each field in the product's table: the server's verdict on a sample without it.
func checkRequiredFields(t *testing.T, edits []edit) {
	table := must(os.ReadFile(harness.Root(t, "internal", "kube", "builtin", "required.txt")))
	for line := range strings.Lines(string(table)) {
		words := strings.Fields(line)
		for i := 1; i < len(words) && words[0] != "#"; i++ {
			name, optional := strings.CutSuffix(words[i], "?")
			if !slices.ContainsFunc(edits, func(e edit) bool { return e.change == words[0]+"."+name+"="+removed && optional == (e.refusal == nil) }) {
				t.Errorf("no sample shows that %s has %s", words[0], words[i])
			}
		}
	}
}

func TestObjectsOfFreshServerPass(t *testing.T) {
	server := harness.SharedServer(t)
	// Other tests' custom resources come and go.
	resources := slices.DeleteFunc(strings.Fields(server.Kubectl(t, "api-resources", "--verbs=list", "-o", "name").Run(t).Stdout), func(name string) bool {
		return strings.HasSuffix(name, ".test") || name == "componentstatuses"
	})
	for _, format := range []string{"yaml", "json"} {
		list := server.Kubectl(t, "get", strings.Join(resources, ","), "-A", "--show-managed-fields", "-o", format).MustRun(t).Stdout
		got := validate(t, t.TempDir(), list, "--strict", versionFlag(t))
		if t.Logf("%s: %+v", format, got.Summary); len(got.Findings) > 0 || got.Summary.Valid < 150 {
			t.Errorf("%s: %+v", format, got.Findings)
		}
	}
}

// versionFlag names the version of the shared server.
func versionFlag(t *testing.T) string { return "--kubernetes-version=" + serverVersion(t).String() }
