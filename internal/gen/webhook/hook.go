package webhook

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/kube"
)

// The values of the API's enumerations. A marker may write them in any case.
var (
	operations           = []string{"CREATE", "UPDATE", "DELETE", "CONNECT", "*"}
	failurePolicies      = []string{"Fail", "Ignore"}
	matchPolicies        = []string{"Exact", "Equivalent"}
	reinvocationPolicies = []string{"Never", "IfNeeded"}
	sideEffectClasses    = []string{"None", "NoneOnDryRun"}
)

// canonical returns the API's spelling of a value, or the value itself and false.
func canonical(value string, among []string) (string, bool) {
	if i := slices.IndexFunc(among, func(s string) bool { return strings.EqualFold(s, value) }); i >= 0 {
		return among[i], true
	}
	return value, false
}

// A hook is one webhook. It is held as JSON because a patch may set any field of the API's type.
type hook struct {
	marker *marker.Marker
	value  jsonval.Value
}

// field returns the value at a path, or null.
func (h hook) field(path ...string) jsonval.Value {
	v := h.value
	for _, key := range path {
		v, _ = v.Get(key)
	}
	return v
}

// newHook returns the webhook of a marker, or reports why there is none.
func newHook(m *marker.Marker, diags *diag.List) (hook, bool) {
	h := hook{m, fromArguments(m)}
	if patch := m.Arg("patch").Text; patch != "" {
		patched, err := kube.PatchWebhook([]byte(h.value.String()), []byte(patch), m.Arg("mutating").IsTrue())
		if err == nil {
			h.value, err = jsonval.Parse(patched)
		}
		if err != nil {
			diags.Add(diag.Errorf(m.At, "webhook", "the patch does not apply: %v", err).
				WithHint("give a JSON object of the webhook's fields, as in patch=`%s`", `{"objectSelector":{"matchLabels":{"a":"b"}}}`))
			return h, false
		}
	}
	errs := h.errors()
	diags.Add(errs...)
	return h, len(errs) == 0
}

func fromArguments(m *marker.Marker) jsonval.Value {
	v := jsonval.Obj()
	setList(&v, "admissionReviewVersions", m.Arg("admissionReviewVersions").Strings())
	v.Set("name", m.Arg("name"))
	v.Set("clientConfig", clientConfig(m))
	v.Set("rules", jsonval.List(rule(m)))
	policy, _ := canonical(m.Arg("failurePolicy").Text, failurePolicies)
	v.Set("failurePolicy", jsonval.Str(policy))
	setKnown := func(name string, among []string) {
		if value, ok := canonical(m.Arg(name).Text, among); ok {
			v.Set(name, jsonval.Str(value))
		}
	}
	setKnown("matchPolicy", matchPolicies)
	setKnown("sideEffects", sideEffectClasses)
	if m.Arg("mutating").IsTrue() {
		setKnown("reinvocationPolicy", reinvocationPolicies)
	}
	if m.Arg("timeoutSeconds").Int64() != 0 {
		v.Set("timeoutSeconds", int32Of(m.Arg("timeoutSeconds")))
	}
	return v
}

// int32Of wraps around as controller-gen does.
func int32Of(v jsonval.Value) jsonval.Value { return jsonval.Int(int64(int32(v.Int64()))) }

func setList(object *jsonval.Value, key string, list []string) {
	if len(list) > 0 {
		object.Set(key, jsonval.Strs(list))
	}
}

func clientConfig(m *marker.Marker) jsonval.Value {
	config, service := jsonval.Obj(), jsonval.Obj()
	if m.Arg("url").Text != "" {
		config.Set("url", m.Arg("url"))
		return config
	}
	service.Set("name", jsonval.Str(cmp.Or(m.Arg("serviceName").Text, "webhook-service")))
	service.Set("namespace", jsonval.Str(cmp.Or(m.Arg("serviceNamespace").Text, "system")))
	service.Set("path", m.Arg("path"))
	if m.Has("servicePort") {
		service.Set("port", int32Of(m.Arg("servicePort")))
	}
	config.Set("service", service)
	return config
}

func rule(m *marker.Marker) jsonval.Value {
	groups, verbs := m.Arg("groups").Strings(), m.Arg("verbs").Strings()
	for i := range groups {
		if groups[i] == "core" {
			groups[i] = ""
		}
	}
	for i := range verbs {
		verbs[i], _ = canonical(verbs[i], operations)
	}
	v := jsonval.Obj()
	setList(&v, "apiGroups", groups)
	setList(&v, "apiVersions", m.Arg("versions").Strings())
	setList(&v, "operations", verbs)
	setList(&v, "resources", m.Arg("resources").Strings())
	return v
}
