package rbac

import (
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/kube"
)

// standardVerbs are those that Kubernetes itself asks about: for resources, for special checks, and for URLs.
var standardVerbs = []string{
	"get", "list", "watch", "create", "update", "patch", "delete", "deletecollection",
	"use", "bind", "escalate", "impersonate", "approve", "sign", "attest", "proxy",
	"post", "put", "head", "options",
}

// check returns the reasons why a marker does not grant what it seems to.
// None comes with an edit: to grant a permission is the user's decision.
func check(m *marker.Marker) []diag.Diagnostic {
	var ds []diag.Diagnostic
	for p := range parts {
		for _, entry := range m.Arg(arguments[p]).Strings() {
			if d, ok := checkEntry(m.At, p, entry); ok {
				ds = append(ds, d)
			}
		}
	}
	if len(ds) == 0 {
		ds = checkGroups(m)
	}
	has := func(p ruleField) bool { return len(m.Arg(arguments[p]).Items) > 0 }
	refuse := func(what, hint string) {
		ds = append(ds, diag.Warnf(m.At, "rbac", "the API server rejects a role with %s", what).WithHint("%s", hint))
	}
	switch {
	case !has(verbs):
		refuse("a rule that has no verbs", "name them, as in verbs=get;list")
	case has(urls) && m.Arg("namespace").Text != "":
		refuse("both URLs and a namespace", "remove namespace=, so that the rule goes to the ClusterRole")
	case has(urls) && (has(groups) || has(resources) || has(names)):
		refuse("a rule for both URLs and resources", "write one marker with urls=, and another with groups= and resources=")
	case has(urls):
	case !has(groups):
		refuse("a rule that has no groups", `add groups=; the core group is groups=""`)
	case !has(resources):
		refuse("a rule that has no resources", "add resources=")
	}
	return ds
}

// checkGroups reports the built-in resources that are in none of a marker's groups.
func checkGroups(m *marker.Marker) (ds []diag.Diagnostic) {
	for _, r := range rulesOf(m) {
		for _, resource := range r.lists[resources] {
			if home, misplaced := kube.MisplacedResource(r.lists[groups], resource); misplaced {
				ds = append(ds, diag.Warnf(m.At, "rbac", "this grants nothing on %s, whose group is %q", resource, home).
					WithHint("name it in a marker with groups=%q", home))
			}
		}
	}
	return ds
}

func checkEntry(at diag.Range, p ruleField, entry string) (diag.Diagnostic, bool) {
	warn := func(why, meant string) (diag.Diagnostic, bool) {
		return diag.Warnf(at, "rbac", "%q in %s= %s", entry, arguments[p], why).WithHint("did you mean %s?", meant), true
	}
	words := strings.FieldsFunc(entry, func(c rune) bool { return c == ',' || c == ';' || c == ' ' })
	switch {
	// The name of an object may hold any of these.
	case p == names:
	case len(words) > 1:
		return warn("is one entry, not a list", arguments[p]+"="+strings.Join(words, ";")+", without quotes")
	case p == verbs && entry == "all":
		return warn("is no wildcard", "*")
	case p == verbs && !slices.Contains(standardVerbs, entry):
		// Controllers may ask about verbs of their own, so only a near miss is an error.
		if near, _ := diag.Nearest(entry, standardVerbs, min(1+len(entry)/8, 2)); near != "" {
			return warn("is not a standard verb, and grants nothing", near)
		}
	case p == groups && strings.Contains(entry, "/"):
		group, _, _ := strings.Cut(entry, "/")
		return warn("matches nothing, because a group has no version", group)
	case p == groups && entry == "v1":
		return warn("is a version, not a group", `groups=""`)
	case p == resources && entry != strings.ToLower(entry):
		return warn("matches nothing, because resources are named in lower case", strings.ToLower(entry))
	}
	return diag.Diagnostic{}, false
}
