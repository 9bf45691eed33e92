package kube

import (
	"maps"
	"slices"
	"strings"
)

// builtinResources lists the resources of each group that Kubernetes itself serves.
var builtinResources = map[string]string{
	"": `bindings componentstatuses configmaps endpoints events limitranges namespaces nodes persistentvolumeclaims
		persistentvolumes pods podtemplates replicationcontrollers resourcequotas secrets serviceaccounts services`,
	"admissionregistration.k8s.io": `mutatingadmissionpolicies mutatingadmissionpolicybindings mutatingwebhookconfigurations
		validatingadmissionpolicies validatingadmissionpolicybindings validatingwebhookconfigurations`,
	"apiextensions.k8s.io":         "customresourcedefinitions",
	"apiregistration.k8s.io":       "apiservices",
	"apps":                         "controllerrevisions daemonsets deployments replicasets statefulsets",
	"authentication.k8s.io":        "selfsubjectreviews tokenreviews",
	"authorization.k8s.io":         "localsubjectaccessreviews selfsubjectaccessreviews selfsubjectrulesreviews subjectaccessreviews",
	"autoscaling":                  "horizontalpodautoscalers",
	"batch":                        "cronjobs jobs",
	"certificates.k8s.io":          "certificatesigningrequests clustertrustbundles",
	"coordination.k8s.io":          "leasecandidates leases",
	"discovery.k8s.io":             "endpointslices",
	"events.k8s.io":                "events",
	"flowcontrol.apiserver.k8s.io": "flowschemas prioritylevelconfigurations",
	"networking.k8s.io":            "ingressclasses ingresses ipaddresses networkpolicies servicecidrs",
	"node.k8s.io":                  "runtimeclasses",
	"policy":                       "poddisruptionbudgets",
	"rbac.authorization.k8s.io":    "clusterrolebindings clusterroles rolebindings roles",
	"resource.k8s.io":              "deviceclasses resourceclaims resourceclaimtemplates resourceslices",
	"scheduling.k8s.io":            "priorityclasses",
	"storage.k8s.io":               "csidrivers csinodes csistoragecapacities storageclasses volumeattachments volumeattributesclasses",
}

// MisplacedResource returns the group of a built-in resource, if a rule names the resource only in groups that
// cannot have it. A custom resource may share its name, so any group that a CRD could have counts as right.
func MisplacedResource(groups []string, resource string) (home string, misplaced bool) {
	resource, _, _ = strings.Cut(resource, "/")
	has := func(group string) bool { return slices.Contains(strings.Fields(builtinResources[group]), resource) }
	for _, group := range groups {
		// The group of a CRD has a dot.
		if _, builtin := builtinResources[group]; group == "*" || has(group) || !builtin && strings.Contains(group, ".") {
			return "", false
		}
	}
	all := slices.Sorted(maps.Keys(builtinResources))
	if i := slices.IndexFunc(all, has); i >= 0 && len(groups) > 0 {
		return all[i], true
	}
	return "", false
}
