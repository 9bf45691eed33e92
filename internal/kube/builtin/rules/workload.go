package rules

import "slices"

func workloadRules() table {
	// A controller keeps its pods running.
	running := []rule{
		enum("template.spec.restartPolicy", "", "Always"),
		each("template.spec", func(n *node) { n.forbid("in a pod that is kept running", "activeDeadlineSeconds") }),
	}
	selecting := append(slices.Clip(running),
		each("selector", func(n *node) {
			if len(n.get("matchLabels").entries()) == 0 && n.get("matchExpressions").isEmpty() {
				n.lacks("needs matchLabels or matchExpressions")
			}
		}),
		check(checkSelects),
	)
	rolling := []rule{each("maxUnavailable", checkShare), each("maxSurge", checkPercent)}
	return table{
		"apps.v1.DeploymentSpec":     selecting,
		"apps.v1.ReplicaSetSpec":     selecting,
		"apps.v1.DaemonSetSpec":      selecting,
		"apps.v1.DeploymentStrategy": {is("type", "Recreate").forbid("rollingUpdate")},
		"apps.v1.RollingUpdateDeployment": append(slices.Clip(rolling), each("maxUnavailable", func(n *node) {
			if surge := n.parent.get("maxSurge"); n.amount() == 0 && surge.isSet() && surge.amount() == 0 {
				n.refuse("may not be 0 when maxSurge is 0")
			}
		})),
		"apps.v1.RollingUpdateDaemonSet": {
			each("maxUnavailable maxSurge", checkShare),
			check(func(n *node) {
				unavailable := n.get("maxUnavailable")
				if mayStop := !unavailable.isSet() || unavailable.amount() != 0; mayStop == (n.get("maxSurge").amount() != 0) {
					n.refuse("exactly one of maxSurge and maxUnavailable must be 0; their defaults are 0 and 1")
				}
			}),
		},
		"apps.v1.StatefulSet": {text("metadata.name", dnsLabel)},
		"apps.v1.StatefulSetSpec": append(slices.Clip(selecting),
			text("serviceName", dnsLabel).from(33),
			each("volumeClaimTemplates[]", func(n *node) { n.get("metadata").require("name") }),
			text("volumeClaimTemplates[].metadata.name", dnsLabel),
		),
		"apps.v1.StatefulSetUpdateStrategy": {is("type", "OnDelete").forbid("rollingUpdate")},
		"apps.v1.StatefulSetPersistentVolumeClaimRetentionPolicy": {
			enum("whenDeleted whenScaled", "", "Retain", "Delete"),
		},
		"core.v1.ReplicationControllerSpec": append(slices.Clip(running), check(func(n *node) {
			labels := n.get("template", "metadata", "labels")
			if entries := labels.byKey(); len(entries) == 0 || !hasLabels(n.get("selector"), entries) {
				labels.lacks(unselected)
			}
		})),
		"apps.v1.ControllerRevision": {text("metadata.name", dnsName)},
		"policy.v1.PodDisruptionBudgetSpec": {
			atMostOne("minAvailable", "maxUnavailable"),
			each("minAvailable maxUnavailable", checkShare),
		},
	}
}
