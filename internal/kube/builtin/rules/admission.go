package rules

import (
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/kube"
)

func admissionRules() table {
	const in = "admissionregistration.v1."
	conditions := []rule{unique("matchConditions[].name", "name"), maxItems("matchConditions", 64)}
	webhook := append(slices.Clip(conditions),
		text("name", form{kube.FormFullyQualifiedName.Admits, "a DNS name of at least three parts, such as check.example.com"}),
		enum("sideEffects", "None", "NoneOnDryRun"),
		unique("admissionReviewVersions[]", "version"),
		exact("admissionReviewVersions[]", letterLabel),
		each("admissionReviewVersions", func(n *node) {
			if versions := n.texts(); len(versions) > 0 && !slices.Contains(versions, "v1") && !slices.Contains(versions, "v1beta1") {
				n.refuse("needs v1 or v1beta1")
			}
		}),
		each("matchConditions[].expression", checkCondition),
	)
	operations := []rule{
		each("apiGroups apiVersions operations", func(n *node) {
			if len(n.value.Items) > 1 && slices.Contains(n.texts(), "*") {
				n.refuse("* may not stand beside other items")
			}
		}),
		each("apiVersions[] resources[]", func(n *node) {
			if n.isEmpty() {
				n.refuse("may not be empty")
			}
		}),
		each("resources", checkWildcards),
	}
	servicePath := form{func(s string) bool {
		segments := strings.Split(strings.TrimSuffix(strings.TrimPrefix(s, "/"), "/"), "/")
		return s == "/" || absolutePath.admits(s) && !slices.ContainsFunc(segments, func(segment string) bool { return !dnsName.admits(segment) })
	}, "a path of lower-case DNS names, such as /validate-v1"}
	oneLine := form{func(s string) bool {
		return strings.TrimSpace(s) != "" && !strings.Contains(strings.TrimSpace(s), "\n")
	}, "one line of text"}
	return table{
		in + "MutatingWebhookConfiguration":   {unique("webhooks[].name", "name")},
		in + "ValidatingWebhookConfiguration": {unique("webhooks[].name", "name")},
		in + "MutatingWebhook":                webhook,
		in + "ValidatingWebhook":              webhook,
		in + "WebhookClientConfig": {
			exactlyOne("url", "service"),
			exact("url", form{kube.FormWebhookURL.Admits, "an https URL with a host, and without a user, a query or a fragment"}),
		},
		in + "ServiceReference":   {text("path", servicePath)},
		in + "MatchCondition":     {text("name", labelKey)},
		in + "RuleWithOperations": operations,
		in + "NamedRuleWithOperations": append(slices.Clip(operations),
			unique("resourceNames[]", "name"),
			exact("resourceNames[]", pathSegment),
		),
		in + "ValidatingAdmissionPolicySpec": append(slices.Clip(conditions),
			without("auditAnnotations").require("validations"),
			each("matchConstraints", func(n *node) { n.require("resourceRules") }),
			unique("auditAnnotations[].key", "key"),
		),
		in + "ParamKind": {
			text("apiVersion", form{isParamVersion, "an apiVersion, such as v1 or example.com/v1"}),
			text("kind", form{func(s string) bool { return letterLabel.admits(strings.ToLower(s)) }, "the name of a kind"}),
		},
		in + "Validation": {
			text("message", oneLine),
			enum("reason", "Unauthorized", "Forbidden", "Invalid", "RequestEntityTooLarge"),
		},
		in + "Variable":        {text("name", form{kube.FormIdentifier.Admits, "an identifier; use letters, digits and _"})},
		in + "AuditAnnotation": {text("key", form{func(s string) bool { return labelKey.admits("a/" + s) }, labelValue.noun})},
		in + "ValidatingAdmissionPolicyBindingSpec": {
			text("policyName", dnsName),
			unique("validationActions[]", "action"),
			each("validationActions", func(n *node) {
				if actions := n.texts(); slices.Contains(actions, "Deny") && slices.Contains(actions, "Warn") {
					n.refuse("Deny and Warn may not stand together")
				}
			}),
		},
		in + "ParamRef": {
			without("selector").require("name"),
			with("name").forbid("selector"),
			text("name", pathSegment),
			enum("parameterNotFoundAction", "Allow", "Deny"),
		},
	}
}

func isParamVersion(apiVersion string) bool {
	group, version, hasGroup := strings.Cut(apiVersion, "/")
	if !hasGroup {
		group, version = "", group
	}
	return (group == "" || dnsName.admits(group)) && letterLabel.admits(version)
}

// checkWildcards refuses a resource that a wildcard covers. The server sees one with a subresource only after its wildcard.
func checkWildcards(n *node) {
	items, seen := n.items(), map[string]bool{}
	lastPlain := ""
	for _, item := range items {
		resource, sub, hasSub := strings.Cut(item.text(), "/")
		if hasSub && (seen[resource+"/*"] || seen["*/"+sub]) || item.text() == "*/*" && len(items) > 1 {
			item.refuseValue("overlaps with another item, through a wildcard")
		}
		if seen[item.text()] = true; !hasSub {
			lastPlain = resource
		}
	}
	if seen["*"] && lastPlain != "*" {
		n.refuse("* may not stand beside other resources")
	}
}

func checkCondition(n *node) {
	if !n.isEmpty() && !n.Server.IsMatchCondition(n.text()) {
		n.refuse("is not a CEL expression on object, oldObject, request and authorizer that gives true or false")
	}
}
