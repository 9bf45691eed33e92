package rules

import (
	"slices"
	"strings"
)

func metaRules() table {
	return table{
		// kube.CheckMetadata has what holds for every kind.
		"meta.v1.ObjectMeta": {
			each("finalizers[]", func(n *node) {
				if !slices.Contains(takeAnyFinalizer, n.kind()) {
					checkFinalizer(n)
				}
			}),
			each("ownerReferences", func(n *node) {
				if controllers := slices.DeleteFunc(n.parent.all("ownerReferences[].controller"), (*node).isFalse); len(controllers) > 1 {
					// The server drops an exact repeat.
					if !controllers[0].parent.value.Equal(*controllers[1].parent.value) {
						controllers[1].refuse("only one owner can be the controller")
					}
				}
			}),
		},
		"meta.v1.OwnerReference": {
			text("apiVersion", groupVersion),
		},
		"meta.v1.LabelSelector": {
			each("matchLabels", checkLabels),
		},
		"meta.v1.LabelSelectorRequirement": {
			text("key", labelKey),
			enum("operator", "", "In", "NotIn", "Exists", "DoesNotExist"),
			is("operator", "In", "NotIn").require("values"),
			is("operator", "Exists", "DoesNotExist").forbid("values"),
			exact("values[]", labelValue),
		},
	}
}

var groupVersion = form{func(s string) bool { return strings.Count(s, "/") <= 1 && !strings.HasSuffix(s, "/") },
	"an apiVersion, such as apps/v1"}

// takeAnyFinalizer are the kinds whose finalizers need no domain.
var takeAnyFinalizer = []string{
	"APIService", "CustomResourceDefinition", "Lease", "RuntimeClass", "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration",
	"MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding", "ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding",
}

func checkFinalizer(n *node) {
	labelKey.check(n)
	if name := n.text(); !strings.Contains(name, "/") && !slices.Contains([]string{"kubernetes", "orphan", "foregroundDeletion"}, name) {
		n.refuseValue("needs a domain, as in example.com/cleanup")
	}
}

func checkLabels(n *node) {
	for _, label := range n.entries() {
		n.placeholder = ""
		labelKey.checkKey(label)
		labelValue.check(label)
	}
}

func checkAnnotations(n *node) {
	const most = 256 << 10
	size := 0
	for _, annotation := range n.entries() {
		n.placeholder = ""
		caselessKey.checkKey(annotation)
		size += len(annotation.key) + len(annotation.value.Text)
	}
	if size > most {
		n.refuse("the annotations have more than 256 KiB")
	}
}

const unselected = "the labels of the template do not match the selector"

// checkSelects wants the labels of a workload's template to meet its selector.
func checkSelects(spec *node) {
	if labels := spec.get("template", "metadata", "labels"); spec.has("template") && !selects(spec.get("selector"), labels.byKey()) {
		labels.lacks(unselected)
	}
}

func hasLabels(wanted *node, labels map[string]*node) bool {
	return !slices.ContainsFunc(wanted.entries(), func(want *node) bool {
		value := want.text()
		return labels[want.key] == nil || labels[want.key].text() != value
	})
}

func selects(selector *node, labels map[string]*node) bool {
	return hasLabels(selector.get("matchLabels"), labels) && !slices.ContainsFunc(selector.all("matchExpressions[]"), func(e *node) bool {
		label := labels[e.textOf("key")]
		isIn := label != nil && slices.Contains(e.get("values").texts(), label.text())
		fails := map[string]bool{"In": !isIn, "NotIn": isIn, "Exists": label == nil, "DoesNotExist": label != nil}
		return fails[e.textOf("operator")]
	})
}
