package marker

// The markers of the webhook generator.
var (
	Hook = &Def{
		Name: "kubebuilder:webhook", Scope: OnPackage, Repeats: true, Generator: Webhook, Category: "Webhook",
		Help: "An admission webhook.",
		Args: []Arg{
			{Name: "name", Help: "A name of at least three segments, such as vwidget.example.com."},
			{Name: "mutating", Type: BoolArg, Help: "Whether it changes objects, or only validates them."},
			{Name: "groups", Type: StringsArg, Help: "The API groups that it sees; core is the core group."},
			{Name: "versions", Type: StringsArg, Help: "The API versions that it sees."},
			{Name: "resources", Type: StringsArg, Help: "The resources that it sees."},
			{Name: "verbs", Type: StringsArg, Help: "The operations that it sees: create, update, delete, connect or *."},
			{Name: "failurePolicy", Help: "fail or ignore: what happens to a request when the call fails."},
			{Name: "admissionReviewVersions", Type: StringsArg, Help: "The versions of AdmissionReview that it reads."},
			{Name: "sideEffects", Optional: true, Help: "None or NoneOnDryRun. Only a patch can stand in for it."},
			{Name: "path", Optional: true, Help: "The path on the service. Give either this or url."},
			{Name: "url", Optional: true, Help: "An https address to call in place of a service, in quotes."},
			{Name: "serviceName", Optional: true, Help: "The service's name; webhook-service by default."},
			{Name: "serviceNamespace", Optional: true, Help: "The service's namespace; system by default."},
			{Name: "servicePort", Type: IntArg, Optional: true, Help: "The service's port."},
			{Name: "matchPolicy", Optional: true, Help: "Exact, or Equivalent to see other versions of the resources too."},
			{Name: "reinvocationPolicy", Optional: true, Help: "Never, or IfNeeded to call a mutating webhook again after other mutations."},
			{Name: "timeoutSeconds", Type: IntArg, Optional: true, Help: "From 1 to 30."},
			{Name: "webhookVersions", Type: StringsArg, Optional: true, Help: "The versions of the configuration to write; only v1 exists."},
			{Name: "patch", Optional: true, Help: "A strategic merge patch, as JSON in backticks, for the fields that have no argument, such as objectSelector."},
		},
	}
	HookConfiguration = &Def{
		Name: "kubebuilder:webhookconfiguration", Scope: OnPackage, Repeats: true, Generator: Webhook, Category: "Webhook",
		Help: "Names the object that holds the webhooks.",
		Args: []Arg{
			{Name: "mutating", Type: BoolArg, Help: "Whether this is the mutating or the validating configuration."},
			{Name: "name", Optional: true, Help: "Its name."},
		},
	}

	webhookDefs = []*Def{Hook, HookConfiguration}
)
