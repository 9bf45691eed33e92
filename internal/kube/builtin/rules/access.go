package rules

func accessRules() table {
	const group = "rbac.authorization.k8s.io"
	isAccount := is("kind", "ServiceAccount")
	return table{
		"rbac.v1.Role": {
			each("rules[]", func(n *node) { n.forbid("in a Role; use a ClusterRole", "nonResourceURLs") }),
		},
		"rbac.v1.ClusterRole": {
			each("aggregationRule", func(n *node) { n.require("clusterRoleSelectors") }),
		},
		"rbac.v1.PolicyRule": {
			with("nonResourceURLs").forbid("apiGroups", "resources", "resourceNames"),
			without("nonResourceURLs").require("apiGroups", "resources"),
		},
		"rbac.v1.RoleBinding": {enum("roleRef.kind", "", "Role", "ClusterRole")},
		"rbac.v1.ClusterRoleBinding": {
			enum("roleRef.kind", "", "ClusterRole"),
			each("subjects[]", isAccount.require("namespace").check),
		},
		"rbac.v1.RoleRef": {enum("apiGroup", "", group), text("name", pathSegment)},
		"rbac.v1.Subject": {
			enum("kind", "", "ServiceAccount", "User", "Group"),
			isAccount.then(text("name", dnsName)),
			isAccount.forbid("apiGroup"),
			is("kind", "User", "Group").only("apiGroup", group),
		},
	}
}
