package webhook

import (
	"net/url"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/kube"
)

// errors returns the errors of a webhook, which are those on which controller-gen fails too.
func (h hook) errors() []diag.Diagnostic {
	m := h.marker
	var ds []diag.Diagnostic
	check := func(ok bool, message, hint string) {
		if !ok {
			ds = append(ds, diag.Errorf(m.At, "webhook", "%s", message).WithHint("%s", hint))
		}
	}
	check((m.Arg("path").Text == "") != (m.Arg("url").Text == ""), "a webhook needs either a path or a url", "give path= for a service in the cluster, or else url=")
	check(!slices.ContainsFunc(m.Arg("webhookVersions").Strings(), func(v string) bool { return v != "v1" }),
		"webhookVersions names a version that no supported Kubernetes serves", "use v1, or leave the argument out")
	_, known := canonical(m.Arg("matchPolicy").Text, matchPolicies)
	check(known || m.Arg("matchPolicy").Text == "", "matchPolicy is neither Exact nor Equivalent", "use one of them, or leave the argument out")
	effects := h.field("sideEffects")
	check(effects.Kind != jsonval.Null && effects.Text != "Some" && effects.Text != "Unknown",
		"a webhook needs sideEffects=None or sideEffects=NoneOnDryRun", "use NoneOnDryRun if it has side effects, and skips them on a dry run")
	timeout := h.field("timeoutSeconds")
	check(timeout.Kind == jsonval.Null || timeout.Int64() >= 1 && timeout.Int64() <= 30, "timeoutSeconds is "+timeout.Text, "give a number from 1 to 30")
	check(len(h.field("admissionReviewVersions").Items) > 0, "admissionReviewVersions is empty", "use admissionReviewVersions=v1")
	return ds
}

func (h hook) refusal(format string, args ...any) diag.Diagnostic {
	return diag.Warnf(h.marker.At, "serverrefusal", "the API server would reject this webhook: "+format, args...)
}

// check returns the warnings of a webhook.
func (h hook) check() []diag.Diagnostic {
	ds := slices.Concat(h.ignoredArguments(), h.checkClient())
	if name := h.field("name").Text; !kube.IsWebhookName(name) {
		ds = append(ds, h.refusal("%q is not a domain name of three or more parts", name).WithHint("use one such as vwidget.example.com"))
	}
	if policy := h.field("failurePolicy"); policy.Kind != jsonval.Null && !slices.Contains(failurePolicies, policy.Text) {
		ds = append(ds, h.refusal("%q is no failurePolicy", policy.Text).WithHint("use fail or ignore"))
	}
	if versions := h.field("admissionReviewVersions").Strings(); !slices.Contains(versions, "v1") && !slices.Contains(versions, "v1beta1") {
		ds = append(ds, h.refusal("it knows none of the admissionReviewVersions").WithHint("add v1"))
	}
	for _, rule := range h.field("rules").Items {
		ds = append(ds, h.checkRule(rule)...)
	}
	return ds
}

func (h hook) checkRule(rule jsonval.Value) []diag.Diagnostic {
	var ds []diag.Diagnostic
	for _, list := range []struct{ field, argument string }{{"apiGroups", "groups"}, {"apiVersions", "versions"}, {"operations", "verbs"}, {"resources", "resources"}} {
		v, _ := rule.Get(list.field)
		entries := v.Strings()
		// The wildcard among resources leaves out subresources, which may therefore stand beside it.
		covered := func(entry string) bool {
			return entry != "*" && (list.field != "resources" || !strings.Contains(entry, "/"))
		}
		if len(entries) == 0 {
			ds = append(ds, h.refusal("it has no %s", list.argument).WithHint("name them, or use *"))
		} else if slices.Contains(entries, "*") && slices.ContainsFunc(entries, covered) {
			ds = append(ds, h.refusal("%s has * beside other entries", list.argument).WithHint("keep either the * or the others"))
		}
		for _, entry := range entries {
			if list.field == "operations" && !slices.Contains(operations, entry) {
				ds = append(ds, h.refusal("%q is no operation", entry).WithHint("use create, update, delete, connect or *, with ; between them; a patch counts as an update"))
			} else if strings.ContainsAny(entry, ",;") {
				ds = append(ds, diag.Warnf(h.marker.At, "webhook", "%q in %s= is one entry, not a list, so it matches nothing", entry, list.argument).
					WithHint("did you mean %s=%s, without quotes?", list.argument, strings.ReplaceAll(entry, ",", ";")))
			}
		}
	}
	groups, _ := rule.Get("apiGroups")
	resources, _ := rule.Get("resources")
	for _, resource := range resources.Strings() {
		if home, misplaced := kube.MisplacedResource(groups.Strings(), resource); misplaced && len(ds) == 0 {
			ds = append(ds, diag.Warnf(h.marker.At, "webhook", "the webhook is never called for %s, whose group is %q", resource, home).WithHint("write groups=%q", home))
		}
	}
	return ds
}

func (h hook) checkClient() []diag.Diagnostic {
	var ds []diag.Diagnostic
	// Projects fill in a placeholder before they install the file.
	if address := h.field("clientConfig", "url").Text; address != "" && !strings.ContainsAny(address, "${") {
		if u, err := url.Parse(address); err != nil || u.Scheme != "https" || u.Host == "" || u.User != nil || u.RawQuery != "" || u.Fragment != "" {
			ds = append(ds, h.refusal("the url %q is not of the form https://host[:port][/path]", address).WithHint("use https, without a user, a query or a fragment"))
		}
	}
	if path := h.field("clientConfig", "service", "path").Text; path != "" && path[0] != '/' {
		ds = append(ds, h.refusal("its path does not start with a slash").WithHint("use path=/%s", path))
	}
	if port := h.field("clientConfig", "service", "port"); port.Kind != jsonval.Null && (port.Int64() < 1 || port.Int64() > 65535) {
		ds = append(ds, h.refusal("%s is no port", port.Text).WithHint("give a servicePort from 1 to 65535"))
	}
	return ds
}

func (h hook) ignoredArguments() []diag.Diagnostic {
	m := h.marker
	var ds []diag.Diagnostic
	ignored := func(argument, why, hint string) {
		ds = append(ds, diag.Warnf(m.At, "ignoredmarker", "%s has no effect, because %s", argument, why).WithHint("%s", hint))
	}
	switch policy, known := canonical(m.Arg("reinvocationPolicy").Text, reinvocationPolicies); {
	case policy != "" && !known:
		ignored("reinvocationPolicy", "it is neither Never nor IfNeeded", "use one of them")
	case policy == "IfNeeded" && !m.Arg("mutating").IsTrue():
		ignored("reinvocationPolicy", "only a mutating webhook is called again", "remove it")
	}
	for _, argument := range []string{"serviceName", "serviceNamespace", "servicePort"} {
		if m.Has(argument) && m.Arg("url").Text != "" {
			ignored(argument, "the webhook has a url", "remove it, or give path= in place of url=")
		}
	}
	return ds
}
