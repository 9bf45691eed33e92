package marker

// Rule is the marker of the rbac generator.
var Rule = &Def{
	Name: "kubebuilder:rbac", Scope: OnPackage, Repeats: true, Generator: RBAC, Category: "RBAC",
	Help: "A permission that the controller needs. A blank line must set it apart from any declaration.",
	Args: []Arg{
		{Name: "groups", Type: StringsArg, Optional: true, Help: `The API groups; "" or core is the core group.`},
		{Name: "resources", Type: StringsArg, Optional: true, Help: "The resources, by plural name."},
		{Name: "resourceNames", Type: StringsArg, Optional: true, Help: "Limits the rule to the objects with these names."},
		{Name: "verbs", Type: StringsArg, Help: "What is allowed, such as get;list;watch."},
		{Name: "urls", Type: StringsArg, Optional: true, Help: "Paths that are not resources, such as /metrics."},
		{Name: "namespace", Optional: true, Help: "Puts the rule in a Role of this namespace, not in the ClusterRole."},
		{Name: "roleName", Optional: true, Help: "The name of the role, in place of the generator's."},
	},
}

var rbacDefs = []*Def{Rule}
