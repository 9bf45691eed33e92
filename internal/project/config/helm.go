package config

// Helm configures the templates of the output rule helm.
type Helm struct {
	Service  HelmService   `json:"service" help:"The Service behind all conversion and admission webhooks that have no URL."`
	Objects  []HelmObjects `json:"objects" help:"What to add to the objects. Each entry that matches an object applies, in order."`
	Webhooks []HelmWebhook `json:"webhooks" help:"What to set in single admission webhooks."`
}

// A HelmService replaces the address of webhooks. Both parts may hold actions.
type HelmService struct {
	Name      Text `json:"name" help:"Its name, which may hold {{ actions }}."`
	Namespace Text `json:"namespace" help:"Its namespace, which may hold {{ actions }}."`
}

// HelmObjects selects objects, and says what their templates add.
type HelmObjects struct {
	Position
	For                 []Text      `json:"for" enum:"crd,rbac,webhook" help:"The generators whose objects match; by default, all."`
	Names               []Text      `json:"names" help:"Of those, only the objects with these names. A CRD also goes by its kind, and a Role by NAMESPACE/NAME. * stands for any text."`
	If                  Text        `json:"if" help:"The condition under which the object is rendered, such as .Values.crds.enabled."`
	LabelsFrom          Text        `json:"labelsFrom" help:"A named template that gives labels."`
	AnnotationsFrom     Text        `json:"annotationsFrom" help:"A named template that gives annotations."`
	Labels              []HelmEntry `json:"labels" help:"Labels to add."`
	Annotations         []HelmEntry `json:"annotations" help:"Annotations to add."`
	NamePrefix          Text        `json:"namePrefix" help:"What precedes the name of a role or a webhook configuration. It may hold {{ actions }}."`
	PrefixResourceNames []Text      `json:"prefixResourceNames" help:"The resourceNames in a role's rules that get its namePrefix too."`
	Namespace           Text        `json:"namespace" help:"The namespace of a Role. It may hold {{ actions }}."`
}

// A HelmEntry is a label or an annotation.
type HelmEntry struct {
	Key   Text `json:"key" required:"true" help:"The key."`
	Value Text `json:"value" required:"true" help:"The value, which may hold {{ actions }}."`
	If    Text `json:"if" help:"The condition under which it is set."`
}

// A HelmWebhook selects admission webhooks, and sets their fields.
type HelmWebhook struct {
	Names                 []Text `json:"names" help:"The names of the webhooks; by default, all. * stands for any text."`
	FailurePolicy         Text   `json:"failurePolicy" help:"Fail or Ignore, or {{ actions }} that give one."`
	ReinvocationPolicy    Text   `json:"reinvocationPolicy" help:"For a mutating webhook: Never or IfNeeded, or {{ actions }} that give one."`
	TimeoutSeconds        Text   `json:"timeoutSeconds" help:"An {{ action }} that gives a number from 1 to 30. If that is not set, the marker's timeout holds."`
	MatchConditionsFrom   Text   `json:"matchConditionsFrom" help:"A named template that gives a list of matchConditions, which follow those of the marker."`
	NamespaceSelectorFrom Text   `json:"namespaceSelectorFrom" help:"A named template that gives the namespaceSelector."`
	ObjectSelectorFrom    Text   `json:"objectSelectorFrom" help:"A named template that gives the objectSelector."`
}
