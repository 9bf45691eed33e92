package validate

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"

	"github.com/crdwright/crdwright/e2e/harness"
)

// A policyServer is a server of the test's own, since policies would change the answers that other tests get.
type policyServer struct {
	*harness.Server
	client  *http.Client
	version string
	// resources holds the answers of discovery, by path. warnings are those of the last request.
	resources map[string][]metav1.APIResource
	warnings  []string
}

func TestPolicies(t *testing.T) {
	files := harness.ReadFiles(t, "testdata")
	for _, program := range harness.APIServers(t) {
		t.Run(filepath.Base(filepath.Dir(filepath.Dir(string(program)))), func(t *testing.T) {
			t.Parallel()
			s := &policyServer{Server: harness.StartServerOf(t, program)}
			s.InstallCRD(t, files["gadget.crd.yaml"])
			s.client, s.resources = must(rest.HTTPClientFor(s.Config)), map[string][]metav1.APIResource{}
			s.version = fmt.Sprint("--kubernetes-version=1.", parse(must(s.Do(http.MethodGet, "/version", "")))["minor"])
			data := parse(files["policies.yaml"])
			for _, o := range slices.Concat(objectsAt(data, "stored"), objectsAt(data, "old")) {
				must(s.send(o, false, false))
			}
			t.Run("Compile", func(t *testing.T) { s.compareRefusals(t, objectsAt(data, "compiled")) })
			t.Run("Defaults", func(t *testing.T) {
				samples := slices.Concat(objectsAt(parse(files["builtin.yaml"]), "items"), objectsAt(data, "objects"))
				s.compareDefaults(t, samples, files["gadget.crd.yaml"])
			})
			t.Run("Verdicts", func(t *testing.T) { s.compareVerdicts(t, data, files["gadget.crd.yaml"]) })
		})
	}
}

func objectsAt(data object, key string) (objects []object) {
	for _, item := range data[key].([]any) {
		objects = append(objects, runtime.DeepCopyJSON(item.(object)))
	}
	return objects
}

func jsonLines(objects ...object) string {
	var text strings.Builder
	for _, o := range objects {
		fmt.Fprintf(&text, "%s\n", must(json.Marshal(o)))
	}
	return text.String()
}

// collectionOf returns the path for new objects like one, or "" if the server has no such kind.
func (s *policyServer) collectionOf(u *unstructured.Unstructured) string {
	path := "/apis/" + u.GetAPIVersion()
	if u.GetAPIVersion() == "v1" {
		path = "/api/v1"
	}
	if s.resources[path] == nil {
		var list metav1.APIResourceList
		if answer, err := s.Do(http.MethodGet, path, ""); err == nil && json.Unmarshal([]byte(answer), &list) == nil {
			s.resources[path] = list.APIResources
		}
	}
	for _, r := range s.resources[path] {
		switch {
		case r.Kind != u.GetKind() || strings.Contains(r.Name, "/"):
		case r.Namespaced:
			return path + "/namespaces/" + cmp.Or(u.GetNamespace(), "default") + "/" + r.Name
		default:
			return path + "/" + r.Name
		}
	}
	return ""
}

// send creates or replaces an object, and returns it as it is stored.
func (s *policyServer) send(o object, isUpdate, isDryRun bool) (object, error) {
	u := &unstructured.Unstructured{Object: o}
	method, path := http.MethodPost, s.collectionOf(u)
	if path == "" {
		return nil, errors.New("the server has no " + kindOf(o))
	}
	if isUpdate {
		method, path = http.MethodPut, path+"/"+u.GetName()
	}
	if isDryRun {
		path += strictDryRun
	}
	request := must(http.NewRequest(method, s.Config.Host+path, strings.NewReader(jsonLines(o))))
	request.Header.Set("Content-Type", "application/json")
	response, err := s.client.Do(request)
	if err != nil {
		panic(err)
	}
	defer response.Body.Close()
	answer := parse(string(must(io.ReadAll(response.Body))))
	s.warnings = response.Header.Values("Warning")
	if response.StatusCode >= http.StatusMultipleChoices {
		return nil, fmt.Errorf("%v", answer["message"])
	}
	return answer, nil
}

// policyPair returns a policy and its binding, for the objects that have its name in their label "case".
func policyPair(name string, policy, binding object) []object {
	if policy["matchConstraints"] == nil {
		all := []any{"*"}
		rule := object{"apiGroups": all, "apiVersions": all, "operations": all, "resources": all}
		policy["matchConstraints"] = object{"resourceRules": []any{rule}}
	}
	policy["matchConstraints"].(object)["objectSelector"] = object{"matchLabels": object{"case": name}}
	bound := object{"policyName": name, "validationActions": []any{"Deny"}}
	maps.Copy(bound, binding)
	of := func(kind string, spec object) object {
		return object{"apiVersion": "admissionregistration.k8s.io/v1", "kind": kind, "metadata": object{"name": name}, "spec": spec}
	}
	return []object{of("ValidatingAdmissionPolicy", policy), of("ValidatingAdmissionPolicyBinding", bound)}
}

func forCase(o object, name string) object {
	o = runtime.DeepCopyJSON(o)
	if err := unstructured.SetNestedField(o, name, "metadata", "labels", "case"); err != nil {
		panic(err)
	}
	return o
}

// A policyVerdict is what validate says of one object.
type policyVerdict struct {
	errors, warnings []string
	isUnchecked      bool
}

// verdicts validates some objects, in a file beside others.
func (s *policyServer) verdicts(t *testing.T, objects []object, others harness.Files, args ...string) []policyVerdict {
	dir := t.TempDir()
	others["objects.json"] = jsonLines(objects...)
	others.Write(t, dir)
	result := harness.Crdwright(t).In(dir, "validate", "--format=json", "--exclude=old.json", s.version, ".").With(args...).Run(t)
	var r struct {
		Findings []finding
		Summary  struct {
			Unchecked []struct {
				Reason string
				Places []string
			}
		}
	}
	if err := json.Unmarshal([]byte(result.Stdout), &r); err != nil {
		t.Fatalf("exit code %d, %v\n%.2000s%s", result.ExitCode, err, result.Stdout, result.Stderr)
	}
	verdicts := make([]policyVerdict, len(objects))
	for _, f := range r.Findings {
		switch {
		case f.Name == "unchecked":
		case f.File != "objects.json" && f.Severity == "error":
			t.Errorf("%+v", f)
		case f.Severity == "error":
			verdicts[f.Line-1].errors = append(verdicts[f.Line-1].errors, f.Field+": "+f.Message)
		case f.Name == "policy":
			verdicts[f.Line-1].warnings = append(verdicts[f.Line-1].warnings, f.Message)
		}
	}
	lacksParameters := false
	for _, u := range r.Summary.Unchecked {
		lacksParameters = lacksParameters || u.Reason == "parameters"
		for _, place := range u.Places {
			var line int
			if _, err := fmt.Sscanf(place, "objects.json:%d", &line); err == nil && (u.Reason == "policy" || u.Reason == "parameters") {
				verdicts[line-1].isUnchecked = true
			}
		}
	}
	if (result.ExitCode == 2) != lacksParameters {
		t.Errorf("exit code %d, with %+v unchecked", result.ExitCode, r.Summary.Unchecked)
	}
	return verdicts
}

func (s *policyServer) compareRefusals(t *testing.T, specs []object) {
	var policies []object
	for i, spec := range specs {
		policies = append(policies, policyPair(fmt.Sprint("p", i), spec, nil)[0])
	}
	for i, ours := range s.verdicts(t, policies, harness.Files{}) {
		_, refusal := s.send(policies[i], false, true)
		field, _, _ := strings.Cut(strings.Join(ours.errors, ""), ":")
		if (refusal == nil) != (ours.errors == nil) || refusal != nil && !strings.Contains(refusal.Error(), field) {
			t.Errorf("%s: we say %q, and the server %v", jsonLines(specs[i]), ours.errors, refusal)
		}
	}
}

// compareDefaults has a policy assert, field by field, that each sample is what the server makes of it.
func (s *policyServer) compareDefaults(t *testing.T, samples []object, crd string) {
	var objects, policies []object
	for i, sample := range samples {
		name := fmt.Sprint("sample-", i)
		sample = forCase(sample, name)
		stored, err := s.send(sample, false, true)
		if err != nil {
			// It is too new for this server, or is stored already.
			continue
		}
		validations := append(assertions("object", stored), object{"expression": "false", "message": "the policy has run"})
		objects, policies = append(objects, sample), append(policies, policyPair(name, object{"validations": validations}, nil)...)
	}
	ran := 0
	for i, ours := range s.verdicts(t, objects, harness.Files{"policies.json": jsonLines(policies...), "crd.yaml": crd}) {
		for _, message := range ours.errors {
			if strings.HasSuffix(message, "the policy has run") {
				ran++
			} else {
				t.Errorf("%s: %s", kindOf(objects[i]), message)
			}
		}
	}
	if t.Logf("%d objects", ran); ran < 40 {
		t.Errorf("the policies have run on only %d objects", ran)
	}
}

// assertions returns validations that hold only for a value, one for each object in it.
func assertions(path string, value any) (validations []any) {
	literal := func(v any) string { return string(must(json.Marshal(v))) }
	var terms []string
	visit := func(path string, v any) {
		switch v := v.(type) {
		case nil:
		case object:
			validations = append(validations, assertions(path, v)...)
		case []any:
			terms, validations = append(terms, fmt.Sprintf("size(%s) == %d", path, len(v))), append(validations, assertions(path, v)...)
		default:
			terms = append(terms, path+" == "+literal(v))
		}
	}
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			visit(fmt.Sprintf("%s[%d]", path, i), item)
		}
	case object:
		keys := slices.Sorted(maps.Keys(value))
		// Not even an unknown key is in an empty list.
		terms = append(terms, path+".all(key, key in "+literal(append(keys, ""))+")")
		for _, key := range keys {
			if key != "managedFields" {
				visit(path+"["+literal(key)+"]", value[key])
			}
		}
	}
	if terms == nil {
		return validations
	}
	return append(validations, object{"expression": strings.Join(terms, " && ")})
}

func (s *policyServer) compareVerdicts(t *testing.T, data object, crd string) {
	var policies, objects []object
	var isLive []bool
	last := object{"name": "last", "policy": object{"validations": []any{object{"expression": "false"}}}}
	for _, c := range append(objectsAt(data, "cases"), last) {
		binding, _ := c["binding"].(object)
		policies = append(policies, policyPair(c["name"].(string), c["policy"].(object), binding)...)
		for _, o := range objectsAt(data, "objects") {
			objects, isLive = append(objects, forCase(o, c["name"].(string))), append(isLive, c["live"] == true)
		}
	}
	for _, o := range policies {
		must(s.send(o, false, false))
	}
	s.Until(t, func() error {
		if _, err := s.send(objects[len(objects)-1], false, true); err == nil {
			return errors.New("the policies are not in force yet")
		}
		return nil
	})
	old := objectsAt(data, "old")
	files := harness.Files{
		"policies.json": jsonLines(policies...), "stored.json": jsonLines(objectsAt(data, "stored")...),
		"crd.yaml": crd, "old.json": jsonLines(old...),
	}
	var denied, warned, unchecked int
	for i, ours := range s.verdicts(t, objects, files, "--old=old.json") {
		u := &unstructured.Unstructured{Object: objects[i]}
		isUpdate := slices.ContainsFunc(old, func(o object) bool { return o["metadata"].(object)["name"] == u.GetName() })
		_, refusal := s.send(u.Object, isUpdate, true)
		warnings := slices.DeleteFunc(s.warnings, func(w string) bool { return !strings.Contains(w, "ValidatingAdmissionPolicy") })
		agrees := (refusal == nil) == (ours.errors == nil) && len(warnings) == len(ours.warnings)
		switch {
		case refusal != nil && !strings.Contains(refusal.Error(), "ValidatingAdmissionPolicy"):
			t.Fatal(refusal)
		case ours.isUnchecked && ours.errors == nil:
			unchecked, agrees = unchecked+1, isLive[i]
		case agrees && refusal != nil:
			denied++
			agrees = slices.ContainsFunc(ours.errors, func(message string) bool { return hasSameCause(message, refusal.Error()) })
		case warnings != nil:
			warned += len(warnings)
		}
		if !agrees {
			t.Errorf("%s, %s %s: we say %+v, and the server %v %q", u.GetLabels()["case"], u.GetKind(), u.GetName(), ours, refusal, warnings)
		}
	}
	if t.Logf("%d requests: %d denied, %d warned of, %d unchecked", len(objects), denied, warned, unchecked); denied < 100 || warned < 5 {
		t.Error("too few requests met a policy")
	}
}

// hasSameCause compares our message with the server's. Those of errors are worded anew.
func hasSameCause(ours, theirs string) bool {
	_, ours, _ = strings.Cut(ours, "denies it: ")
	if strings.HasPrefix(ours, "an expression cannot be evaluated") {
		return strings.Contains(theirs, "resulted in error")
	}
	return strings.HasSuffix(theirs, ours) ||
		strings.HasPrefix(ours, "the binding ") && strings.Contains(theirs, "failed to configure binding")
}
