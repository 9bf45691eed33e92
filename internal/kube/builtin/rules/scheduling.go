package rules

import "strings"

func schedulingRules() table {
	isRequired := condition{holds: func(n *node) bool { return n.key != "preference" }}
	return table{
		"core.v1.Toleration": {
			text("key", labelKey),
			without("key").then(check(func(n *node) {
				if n.textOf("operator") != "Exists" {
					n.get("operator").refuse("must be Exists in a toleration without a key")
				}
			})),
			is("operator", "Exists").forbid("value"),
			is("operator", "Equal", "").then(text("value", labelValue)),
			unless("effect", "NoExecute").forbid("tolerationSeconds"),
		},
		"core.v1.NodeSelectorRequirement": {
			text("key", labelKey),
			is("operator", "In", "NotIn", "Gt", "Lt").require("values"),
			is("operator", "Exists", "DoesNotExist").forbid("values"),
			is("operator", "Gt", "Lt").then(maxItems("values", 1)),
		},
		"core.v1.NodeSelectorTerm": {
			isRequired.then(exact("matchExpressions[].values[]", labelValue)).from(33),
			enum("matchFields[].key", "metadata.name"),
			enum("matchFields[].operator", "In", "NotIn"),
			maxItems("matchFields[].values", 1),
			exact("matchFields[].values[]", dnsName),
		},
		"core.v1.PodAffinityTerm": {
			text("topologyKey", labelKey),
			exact("namespaces[]", dnsLabel),
			exact("matchLabelKeys[] mismatchLabelKeys[]", labelKey).from(31),
			without("labelSelector").forbid("matchLabelKeys", "mismatchLabelKeys").from(31),
			each("mismatchLabelKeys", func(n *node) {
				matched := n.parent.names("matchLabelKeys[]")
				for _, key := range n.items() {
					if matched[key.text()] {
						key.refuseValue("is also among the matchLabelKeys")
					}
				}
			}),
		},
		"core.v1.TopologySpreadConstraint": {
			unless("whenUnsatisfiable", "DoNotSchedule").forbid("minDomains"),
			exact("matchLabelKeys[]", labelKey),
			without("labelSelector").forbid("matchLabelKeys"),
			each("matchLabelKeys", func(n *node) {
				selector := n.parent.get("labelSelector")
				equal, named := selector.get("matchLabels").byKey(), selector.names("matchExpressions[].key")
				for _, key := range n.items() {
					if equal[key.text()] != nil || named[key.text()] {
						key.refuseValue("is also a key of labelSelector")
					}
				}
			}).before(34),
		},
		"scheduling.v1.PriorityClass": {
			each("metadata.name", func(n *node) {
				if name := n.text(); strings.HasPrefix(name, "system-") && name != "system-node-critical" &&
					name != "system-cluster-critical" {
					n.refuseValue("starts with system-, which is reserved")
				}
			}),
		},
		"node.v1.RuntimeClass": {text("handler", dnsLabel)},
		"node.v1.Scheduling": {
			each("nodeSelector", checkLabels),
			each("tolerations", func(n *node) { distinct(n.items(), "fields", func(item *node) string { return item.value.String() }) }),
		},
		"node.v1.Overhead": {each("podFixed", checkContainerResources)},
	}
}
