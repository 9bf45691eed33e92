package builtin

import (
	"cmp"
	_ "embed"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/kube/ranges"
)

// DecoderOf returns the Go type behind a name in OpenAPI, if that has a decoder of its own.
func DecoderOf(name string) string {
	rest, _ := strings.CutPrefix(name, "io.k8s.apimachinery.pkg.")
	return decoders[rest]
}

var decoders = map[string]string{
	"api.resource.Quantity": knowntype.Quantity, "util.intstr.IntOrString": knowntype.IntOrString, "runtime.RawExtension": knowntype.RawExtension,
	"apis.meta.v1.Time": knowntype.Time, "apis.meta.v1.MicroTime": knowntype.MicroTime, "apis.meta.v1.FieldsV1": knowntype.FieldsV1,
}

//go:embed required.txt
var requiredText string

// fields holds, by the name of a type, the fields that the server does and does not require.
var fields = sync.OnceValues(func() (required, optional map[string][]string) {
	required, optional = map[string][]string{}, map[string][]string{}
	for line := range strings.Lines(requiredText) {
		words := strings.Fields(line)
		for i := 1; i < len(words) && words[0] != "#"; i++ {
			if name, isOptional := strings.CutSuffix(words[i], "?"); isOptional {
				optional[words[0]] = append(optional[words[0]], name)
			} else {
				required[words[0]] = append(required[words[0]], name)
			}
		}
	}
	return required, optional
})

// Required returns the fields of a type without which the server is known to refuse it.
// OpenAPI's own list cannot be relied on: the server fills in some of its fields, and overlooks others.
func Required(typeName string) []string {
	required, _ := fields()
	return required[typeName]
}

// IsOptional reports whether the server is known to do without a field that OpenAPI requires.
func IsOptional(typeName, field string) bool {
	_, optional := fields()
	return slices.Contains(optional[typeName], field)
}

// statefulSetTemplatesSince is the first version that validates the templates of a StatefulSet.
const statefulSetTemplatesSince kube.Version = 34

// IsValidatedLate reports whether a server validates the value at a path only once it makes another object from it.
func IsValidatedLate(server kube.Version, kind string, path []string) bool {
	if kind != "StatefulSet" || !server.Before(statefulSetTemplatesSince) || len(path) < 3 {
		return false
	}
	isPod := path[1] == "template" && path[2] == "spec"
	return path[1] == "volumeClaimTemplates" || isPod && (len(path) != 4 || path[3] != "restartPolicy" && path[3] != "activeDeadlineSeconds")
}

// NeedsName is false for a request such as a TokenReview, which is not stored, and for a LimitRange, which the server names.
func NeedsName(kind string) bool {
	return !strings.HasSuffix(kind, "Review") && kind != "TokenRequest" && kind != "LimitRange"
}

// NameRuleOf returns the rule for the names of a kind's objects.
func NameRuleOf(kind string) kube.NameRule {
	switch kind {
	case "Namespace", "Service":
		return kube.DNSLabel
	case "ConfigMap", "CronJob", "DaemonSet", "Deployment", "EndpointSlice", "Endpoints", "HorizontalPodAutoscaler", "Ingress", "IngressClass",
		"Job", "Lease", "LimitRange", "MutatingWebhookConfiguration", "NetworkPolicy", "Node", "PersistentVolume", "PersistentVolumeClaim", "Pod",
		"PodTemplate", "PriorityClass", "ReplicaSet", "ReplicationController", "ResourceQuota", "RuntimeClass", "Secret", "ServiceAccount",
		"StatefulSet", "StorageClass", "ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding", "ValidatingWebhookConfiguration":
		return kube.DNSSubdomain
	}
	return kube.PathSegment
}

// An Integer is an integer field at one place in an object.
type Integer struct {
	// Type is the name in OpenAPI of the type that has the field, and Parent is that type's value.
	Type, Field    string
	Object, Parent jsonval.Value
	Path           []string
}

// Range returns the values that the server takes. Package ranges has the union over all places;
// here the object is at hand, and can narrow that, or show that the field is not checked.
func (i Integer) Range() ranges.Range {
	between := func(least, most int64) ranges.Range { return ranges.Range{Min: &least, Max: &most} }
	sibling := func(name string, unset int64) int64 { return cmp.Or(max(i.Parent.Lookup(name).Int64(), 0), unset) }
	spec := i.Object.Lookup("spec")
	switch strings.TrimPrefix(i.Type, "io.k8s.api.") + "." + i.Field {
	case "core.v1.ServicePort.nodePort":
		if spec.Lookup("type").Text != "ExternalName" {
			return between(0, 65535)
		}
	case "core.v1.Probe.successThreshold":
		if slices.Contains(i.Path, "livenessProbe") || slices.Contains(i.Path, "startupProbe") {
			return between(0, 1)
		}
	case "core.v1.FCVolumeSource.lun":
		if len(i.Parent.Lookup("targetWWNs").Items) > 0 {
			return between(0, 255)
		}
	case "scheduling.v1.PriorityClass.value":
		if !strings.HasPrefix(i.Object.Lookup("metadata", "name").Text, "system-") {
			return ranges.Range{Max: new(int64(1e9))}
		}
	case "autoscaling.v1.HorizontalPodAutoscalerSpec.minReplicas", "autoscaling.v2.HorizontalPodAutoscalerSpec.minReplicas":
		if scalesFromZero(i.Object) {
			return between(0, sibling("maxReplicas", math.MaxInt32))
		}
		return between(1, sibling("maxReplicas", math.MaxInt32))
	case "apps.v1.DeploymentSpec.minReadySeconds":
		return between(0, sibling("progressDeadlineSeconds", 600)-1)
	case "networking.v1.ServiceBackendPort.number":
		if i.Parent.Lookup("name").Text != "" {
			return between(0, 0)
		}
	case "core.v1.ClientIPConfig.timeoutSeconds":
		if spec.Lookup("sessionAffinity").Text != "ClientIP" {
			return ranges.Range{}
		}
	case "apps.v1.RollingUpdateDaemonSet.maxSurge", "apps.v1.RollingUpdateDaemonSet.maxUnavailable":
		if spec.Lookup("updateStrategy", "type").Text == "OnDelete" {
			return ranges.Range{}
		}
	}
	entry, _ := ranges.Lookup(i.Type, i.Field)
	return entry.Range
}

// scalesFromZero reports whether an autoscaler may have a metric that exists without pods.
func scalesFromZero(autoscaler jsonval.Value) bool {
	return autoscaler.Lookup("metadata", "annotations", "autoscaling.alpha.kubernetes.io/metrics").Text != "" ||
		slices.ContainsFunc(autoscaler.Lookup("spec", "metrics").Items, func(metric jsonval.Value) bool {
			return slices.Contains([]string{"Object", "External"}, metric.Lookup("type").Text)
		})
}

// IsGated reports whether some supported server drops the field unchecked, because its feature gate is off.
func (i Integer) IsGated() bool {
	return slices.Contains([]string{
		"apps.v1.RollingUpdateStatefulSetStrategy.maxUnavailable", "core.v1.PodCertificateProjection.maxExpirationSeconds",
		"storage.v1.CSIDriverSpec.nodeAllocatableUpdatePeriodSeconds",
	}, strings.TrimPrefix(i.Type, "io.k8s.api.")+"."+i.Field)
}
