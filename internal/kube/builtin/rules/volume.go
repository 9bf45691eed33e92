package rules

import "strings"

func volumeRules() table {
	iscsiName := form{func(s string) bool {
		return strings.HasPrefix(s, "iqn") || strings.HasPrefix(s, "eui") || strings.HasPrefix(s, "naa")
	}, "an iSCSI name; start it with iqn, eui or naa"}
	return table{
		"core.v1.Volume": {
			text("name", dnsLabel),
			// A volume without a source is an emptyDir.
			check(func(n *node) { n.choice(n.objectFields()) }),
		},
		"core.v1.EmptyDirVolumeSource": {each("sizeLimit", checkNotNegative)},
		"core.v1.HostPathVolumeSource": {text("path", forwardPath)},
		"core.v1.NFSVolumeSource":      {text("path", absolutePath)},
		"core.v1.ISCSIVolumeSource": {
			text("iqn initiatorName", iscsiName),
			each("chapAuthDiscovery chapAuthSession", func(n *node) {
				if n.isTrue() {
					n.parent.requireFor("for CHAP", "secretRef")
				}
			}),
		},
		"core.v1.FCVolumeSource": {
			without("wwids").require("targetWWNs"),
			with("targetWWNs").forbid("wwids"),
			with("targetWWNs").require("lun"),
		},
		"core.v1.CSIVolumeSource": {
			text("driver", caselessName),
			maxLength("driver", 63),
			each("nodePublishSecretRef", func(n *node) { n.require("name") }),
			text("nodePublishSecretRef.name", dnsName),
		},
		"core.v1.StorageOSVolumeSource": {text("volumeName volumeNamespace", dnsLabel)},
		"core.v1.QuobyteVolumeSource":   {text("registry", form{func(s string) bool { return strings.Contains(s, ":") }, "a host and a port"})},
		"core.v1.CinderVolumeSource":    {each("secretRef", func(n *node) { n.require("name") })},
		"core.v1.FlockerVolumeSource":   {without("datasetUUID").require("datasetName")},
		"core.v1.AzureDiskVolumeSource": {
			is("kind", "Managed").then(text("diskURI", prefixed("/subscriptions/"))),
			unless("kind", "Managed").then(text("diskURI", prefixed("https://"))),
		},
		"core.v1.KeyToPath": {text("path", volumePath)},
		"core.v1.DownwardAPIVolumeFile": {
			text("path", volumePath),
			exactlyOne("fieldRef", "resourceFieldRef"),
			each("fieldRef.fieldPath", fieldPathAmong("metadata.name", "metadata.namespace", "metadata.uid", "metadata.labels",
				"metadata.annotations")),
			each("resourceFieldRef", func(n *node) { n.requireFor("in a volume", "containerName") }),
		},
		"core.v1.ProjectedVolumeSource": {
			unique("sources[].secret.items[].path sources[].configMap.items[].path sources[].downwardAPI.items[].path", "path"),
		},
		"core.v1.VolumeProjection":              {atMostOne("secret", "configMap", "downwardAPI", "serviceAccountToken")},
		"core.v1.ServiceAccountTokenProjection": {text("path", volumePath)},
		"core.v1.PersistentVolumeClaimTemplate": {
			each("metadata.labels", checkLabels),
			each("metadata.annotations", checkAnnotations),
			each("metadata", func(n *node) {
				n.forbid("in the template of a claim", "name", "generateName", "namespace", "finalizers", "ownerReferences", "uid",
					"resourceVersion", "selfLink")
			}),
		},
	}
}
