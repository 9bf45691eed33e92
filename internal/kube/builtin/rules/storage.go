package rules

import "slices"

func storageRules() table {
	source := []rule{
		text("apiGroup", dnsName),
		without("apiGroup").only("kind", "PersistentVolumeClaim"),
	}
	return table{
		"core.v1.PersistentVolumeClaimSpec": {
			each("accessModes", checkAccessModes),
			check(func(n *node) { n.get("resources", "requests").require("storage") }),
			each("resources.requests.storage", checkPositive),
			text("storageClassName volumeAttributesClassName", dnsName),
			// A claim drops a dataSource that it does not understand, but a template does not.
			condition{holds: func(n *node) bool { return n.kind() != "PersistentVolumeClaim" }}.then(each("dataSource", func(n *node) {
				n.require("kind", "name")
				for _, r := range source {
					r.check(n)
				}
			})),
			with("dataSourceRef").then(each("dataSource", func(n *node) {
				ref := n.parent.get("dataSourceRef")
				if slices.ContainsFunc([]string{"apiGroup", "kind", "name"}, func(f string) bool { return n.textOf(f) != ref.textOf(f) }) {
					n.refuse("must equal dataSourceRef")
				}
			})),
		},
		"core.v1.TypedObjectReference": source,
		"core.v1.PersistentVolumeSpec": {
			each("accessModes", checkAccessModes),
			check(func(n *node) { n.get("capacity").require("storage") }),
			each("capacity", func(n *node) {
				for _, r := range n.entries() {
					form{func(s string) bool { return s == "storage" }, "storage"}.checkKey(r)
					checkPositive(r)
				}
			}),
			text("storageClassName", dnsName),
			exact("volumeAttributesClassName", dnsName),
			without("csi").forbid("volumeAttributesClassName"),
			check(func(n *node) {
				if n.choice(n.objectFields("capacity", "claimRef", "nodeAffinity")) == 0 {
					n.lacks("needs a source, such as csi, nfs or local")
				}
			}),
			with("local").require("nodeAffinity"),
		},
		"core.v1.LocalVolumeSource": {text("path", forwardPath)},
		"core.v1.CSIPersistentVolumeSource": {
			text("driver", caselessName),
			maxLength("driver", 63),
			each("controllerPublishSecretRef controllerExpandSecretRef nodePublishSecretRef nodeExpandSecretRef", func(n *node) {
				n.require("name", "namespace")
				text("name", dnsName).check(n)
				text("namespace", dnsLabel).check(n)
			}),
		},
		"storage.v1.StorageClass": {
			text("provisioner", caselessKey),
			enum("reclaimPolicy", "", "Delete", "Retain"),
			each("parameters", func(n *node) {
				for _, p := range n.entries() {
					form{func(s string) bool { return s != "" }, "a name"}.checkKey(p)
				}
			}),
			each("allowedTopologies", func(n *node) {
				distinct(n.items(), "expressions", func(term *node) string { return term.value.String() })
			}),
		},
		"core.v1.TopologySelectorTerm":             {unique("matchLabelExpressions[].key", "key")},
		"core.v1.TopologySelectorLabelRequirement": {text("key", labelKey), unique("values[]", "value")},
	}
}

func checkAccessModes(n *node) {
	modes := n.texts()
	if slices.Contains(modes, "ReadWriteOncePod") && slices.ContainsFunc(modes,
		func(mode string) bool { return mode != "ReadWriteOncePod" }) {
		n.refuse("ReadWriteOncePod may not stand beside another mode")
	}
}
