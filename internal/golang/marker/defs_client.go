package marker

// The markers of the client generator. They are client-gen's tags.
var (
	GenClient = clientTag("genclient", OnType, &Arg{Type: BoolArg, Optional: true},
		"The kind gets a client. If no type of a run has this tag, every kind gets one.")
	ClientNonNamespaced = clientTag("genclient:nonNamespaced", OnType, nil, "The kind is cluster-scoped. The CRD must say so too.")
	ClientNoStatus      = clientTag("genclient:noStatus", OnType, nil, "The client gets neither UpdateStatus nor ApplyStatus.")
	ClientNoVerbs       = clientTag("genclient:noVerbs", OnType, nil, "The client gets none of the standard methods.")
	ClientReadOnly      = clientTag("genclient:readonly", OnType, nil, "The client gets only Get, List and Watch.")
	ClientOnlyVerbs     = clientTag("genclient:onlyVerbs", OnType, &Arg{Type: RawArg}, "The client gets only these verbs, as in get,list.")
	ClientSkipVerbs     = clientTag("genclient:skipVerbs", OnType, &Arg{Type: RawArg}, "The client gets all verbs but these, as in watch,patch.")
	ClientMethod        = &Def{
		Name: "genclient:method", Scope: OnType, Value: &Arg{Type: RawArg}, Repeats: true, Generator: Client, Category: "client",
		Help: "Adds a method to the client, as in GetScale,verb=get,subresource=scale,result=k8s.io/api/autoscaling/v1.Scale.",
	}
	ResourceName = clientTag("resourceName", OnType, &Arg{}, "The resource that the client asks for. It must be the CRD's plural.")
	GroupGoName  = clientTag("groupGoName", OnPackage, &Arg{}, "The group's name in Go, as Shop in ShopV1(); by default its first label.")

	clientDefs = []*Def{
		GenClient, ClientNonNamespaced, ClientNoStatus, ClientNoVerbs, ClientReadOnly, ClientOnlyVerbs, ClientSkipVerbs, ClientMethod,
		ResourceName, GroupGoName,
	}
)

func clientTag(name string, scope Scope, value *Arg, help string) *Def {
	return &Def{Name: name, Scope: scope, Value: value, Generator: Client, Category: "client", Help: help}
}
