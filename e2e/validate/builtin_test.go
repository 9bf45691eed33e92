package validate

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/crdwright/crdwright/e2e/harness"
)

// A definition is the part of a schema in the server's OpenAPI document that names fields.
type definition struct {
	Type       string
	Ref        string `json:"$ref"`
	Properties map[string]*definition
	Items      *definition
	Enum       []any
	Kinds      []struct{ Group, Version, Kind string } `json:"x-kubernetes-group-version-kind"`
}

// A cluster is a server, with what it says of its kinds.
type cluster struct {
	*harness.Server
	version     *version.Version
	openAPI     string
	definitions map[string]*definition
	// types and collections hold the name of each kind's definition and the path for its new objects, by "apiVersion kind".
	types, collections map[string]string
}

func newCluster(t *testing.T, server *harness.Server) *cluster {
	c := &cluster{Server: server, types: map[string]string{}, collections: map[string]string{}}
	c.version = versionOf(server)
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

// samples returns the objects of a list that the server is new enough for.
func (c *cluster) samples(file string) (samples []object) {
	for _, item := range parse(string(must(os.ReadFile(file))))["items"].([]any) {
		since := (&unstructured.Unstructured{Object: item.(object)}).GetAnnotations()["since"]
		if since == "" || c.version.AtLeast(version.MustParseGeneric(since)) {
			samples = append(samples, item.(object))
		}
	}
	return samples
}

func rulesData(t *testing.T, file string) string {
	return harness.Root(t, "internal", "kube", "builtin", "rules", "testdata", file)
}

// judge has the server judge each edit.
func (c *cluster) judge(edits []edit) {
	for i := range edits {
		edits[i].refusal = c.try(edits[i].object)
	}
}

// errorsOf returns the errors that validate finds in each edit.
func errorsOf(t *testing.T, dir string, edits []edit, args ...string) [][]finding {
	var input strings.Builder
	for _, e := range edits {
		fmt.Fprintf(&input, "%s\n", must(json.Marshal(e.object)))
	}
	errors := make([][]finding, len(edits))
	for _, f := range validate(t, dir, input.String(), args...).Findings {
		if f.Severity == "error" {
			errors[f.Line-1] = append(errors[f.Line-1], f)
		}
	}
	return errors
}

var mutants = flag.Int("mutants", 400, "how many random changes of each class to make to built-in kinds")

func TestBuiltinKindsAgreeWithServer(t *testing.T) {
	programs := harness.APIServers(t)
	for i, program := range programs {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			// Real clusters allow privileged containers, and the shared server does not.
			c := newCluster(t, harness.StartServerOf(t, program, "--allow-privileged=true"))
			basic, special := c.samples("testdata/builtin.yaml"), c.samples(rulesData(t, "samples.yaml"))
			all := slices.Concat(basic, special)
			edits := slices.Concat(c.cases(special, rulesData(t, "cases.tsv")), c.exhaustiveEdits(all), c.randomEdits(all, *mutants))
			c.judge(edits)
			dir := t.TempDir()
			harness.Files{"openapi.json": c.openAPI}.Write(t, dir)
			for _, source := range []string{"--kubernetes-version=" + c.version.String(), "--openapi=openapi.json"} {
				t.Logf("%s, %s:", c.version, source)
				compareEdits(t, edits, errorsOf(t, dir, edits, source))
			}
			if i == len(programs)-1 {
				checkRequiredFields(t, edits)
			}
		})
	}
}

// A tally counts the verdicts on some edits.
type tally struct{ admitted, refused, caught int }

// compareEdits wants no error in what the server admits, and one in nearly all that it refuses.
func compareEdits(t *testing.T, edits []edit, errors [][]finding) {
	// Types and ranges are easy, and so many that they could hide a poor rate among the other causes.
	const all, other = "any cause", "neither type nor range"
	tallies := map[class]*tally{all: {}, other: {}}
	for i, e := range edits {
		switch isCaught := errors[i] != nil; {
		case e.refusal == nil && isCaught:
			t.Errorf("only validate rejects %s: %+v", e, errors[i])
		case e.refusal == nil && e.class == classCase:
			t.Errorf("the server admits the case %s", e)
		case e.refusal != nil && e.class == classSample:
			t.Errorf("the sample %s is not valid: %v", e, e.refusal)
		case e.refusal == nil || isCaught:
		case e.class == classCase && !dependsOnMore.MatchString(e.refusal.Error()):
			t.Errorf("only the server rejects the case %s: %v", e, e.refusal)
		case apierrors.IsBadRequest(e.refusal) || e.class == classInteger &&
			!dependsOnMore.MatchString(e.refusal.Error()):
			t.Errorf("only the server rejects %s: %v", e, e.refusal)
		case testing.Verbose():
			t.Logf("missed %s: %.300v", e, e.refusal)
		}
		// The cases were chosen because they are caught, so they do not count.
		if e.class == classCase || e.class == classSample {
			continue
		}
		classes := []class{all, e.class}
		if e.class != classInteger && !apierrors.IsBadRequest(e.refusal) {
			classes = append(classes, other)
		}
		for _, class := range classes {
			n := cmp.Or(tallies[class], &tally{})
			tallies[class] = n
			if e.refusal == nil {
				n.admitted++
				continue
			}
			n.refused++
			if errors[i] != nil {
				n.caught++
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(tallies)) {
		n := tallies[name]
		t.Logf("  %s: the server admits %d and rejects %d, of which we catch %d", name, n.admitted, n.refused, n.caught)
		least, hasTarget := map[class]int{all: 98, other: 97}[name]
		if hasTarget && (n.caught*100 < n.refused*least || min(n.admitted, n.refused) < 500) {
			t.Errorf("%s: want a mix of verdicts, and %d%% of the refusals", name, least)
		}
	}
}

// dependsOnMore matches the refusals that depend on the kind, or on the server's flags and gates.
var dependsOnMore = regexp.MustCompile(`range of valid ports is|minReplicas: Invalid value: 0|named .exempt.|metadata.generation`)

// cases returns the changes to samples that show each rule.
func (c *cluster) cases(samples []object, file string) (edits []edit) {
	byName := map[string]object{}
	for _, sample := range samples {
		byName[nameOf(sample)] = sample
	}
	for line := range strings.Lines(string(must(os.ReadFile(file)))) {
		row := strings.Split(strings.TrimSpace(line), "\t")
		if row[0] == c.version.String() {
			value := parse(`{"value":` + strings.Replace(row[3], "(1 MiB)", strings.Repeat("x", 1<<20), 1) + `}`)["value"]
			edits = append(edits, newEdit(classCase, byName[row[1]], strings.Split(row[2], "."), value))
		}
	}
	return edits
}

// checkRequiredFields wants evidence for each field in the product's table: the server's verdict on a sample without it.
func checkRequiredFields(t *testing.T, edits []edit) {
	table := must(os.ReadFile(harness.Root(t, "internal", "kube", "builtin", "required.txt")))
	for line := range strings.Lines(string(table)) {
		words := strings.Fields(line)
		for i := 1; i < len(words) && words[0] != "#"; i++ {
			name, optional := strings.CutSuffix(words[i], "?")
			if !slices.ContainsFunc(edits, func(e edit) bool {
				return e.class == classRemoval && e.field == words[0]+"."+name && optional == (e.refusal == nil)
			}) {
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
