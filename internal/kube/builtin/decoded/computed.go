package decoded

import (
	"cmp"
	"encoding/base64"
	"strings"

	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/kube"
)

// computed holds the defaults that follow from other fields, and that policies often read.
var computed = map[string]func(*kube.Partial){
	"core.v1.Container":   defaultPullPolicy,
	"core.v1.Namespace":   labelWithName,
	"core.v1.Pod":         completeContainers,
	"core.v1.PodSpec":     aliasServiceAccount,
	"core.v1.Secret":      encodeStringData,
	"core.v1.ServiceSpec": dropUnusedAffinity,
	"core.v1.Volume":      defaultToEmptyDir,
}

func defaultPullPolicy(container *kube.Partial) {
	image := container.Lookup("image")
	if image == nil || image.Unknown != "" {
		return
	}
	name, _, hasDigest := strings.Cut(image.Text, "@")
	_, tag, hasTag := strings.Cut(name[strings.LastIndex(name, "/")+1:], ":")
	policy := `"IfNotPresent"`
	if tag == "latest" || !hasTag && !hasDigest {
		policy = `"Always"`
	}
	fill(container, []string{"imagePullPolicy"}, policy)
}

func labelWithName(namespace *kube.Partial) {
	if name := namespace.Lookup("metadata", "name"); name != nil {
		ensureObject(namespace.Lookup("metadata"), "labels").Set(kube.NamespaceNameLabel, name)
	}
}

// completeContainers does what the server does for a Pod, and not for a template of one.
func completeContainers(pod *kube.Partial) {
	hostNetwork := pod.Lookup("spec", "hostNetwork")
	for _, key := range []string{"containers", "initContainers"} {
		for _, container := range cmp.Or(pod.Lookup("spec", key), &kube.Partial{}).Items {
			requestLimits(container.Lookup("resources"))
			mirrorAppArmor(pod, container)
			if hostNetwork != nil && hostNetwork.Text != "false" {
				fill(container, []string{"ports", "*", "hostPort"}, unknownIfAbsent)
			}
		}
	}
}

// mirrorAppArmor marks the field and the annotation for an AppArmor profile, of which some servers make the one from the other.
func mirrorAppArmor(pod, container *kube.Partial) {
	const field, prefix = "appArmorProfile", "container.apparmor.security.beta.kubernetes.io/"
	name, annotations := container.Lookup("name"), pod.Lookup("metadata", "annotations")
	if cmp.Or(container.Lookup("securityContext", field), pod.Lookup("spec", "securityContext", field)) != nil {
		fill(pod, []string{"metadata", "annotations"}, mayGrow)
	} else if annotations != nil && name != nil && annotations.Members[prefix+name.Text] != nil {
		fill(container, []string{"securityContext"}, unknownIfAbsent)
		fill(container, []string{"securityContext", field}, unknownIfAbsent)
	}
}

// requestLimits requests each resource that has only a limit.
func requestLimits(resources *kube.Partial) {
	for name, limit := range cmp.Or(resources.Lookup("limits"), &kube.Partial{}).Members {
		if requests := ensureObject(resources, "requests"); requests.Lookup(name) == nil {
			requests.Set(name, limit)
		}
	}
}

func aliasServiceAccount(spec *kube.Partial) {
	if name := cmp.Or(spec.Members["serviceAccountName"], spec.Members["serviceAccount"]); name != nil {
		spec.Members["serviceAccountName"], spec.Members["serviceAccount"] = name, name
	}
}

func dropUnusedAffinity(spec *kube.Partial) {
	if affinity := spec.Lookup("sessionAffinity"); affinity == nil || affinity.Text == "None" {
		delete(spec.Members, "sessionAffinityConfig")
	}
}

func defaultToEmptyDir(volume *kube.Partial) {
	if len(volume.Members) == 1 && volume.Members["name"] != nil {
		ensureObject(volume, "emptyDir")
	}
}

func encodeStringData(secret *kube.Partial) {
	plain := secret.Members["stringData"]
	if plain == nil {
		return
	}
	delete(secret.Members, "stringData")
	data := ensureObject(secret, "data")
	data.More = max(data.More, plain.More, plain.Unknown)
	for key, value := range plain.Members {
		value.Text = base64.StdEncoding.EncodeToString([]byte(value.Text))
		data.Set(key, value)
	}
}

// ensureObject returns a member, after it has put an empty object in the place of a missing one.
func ensureObject(p *kube.Partial, key string) *kube.Partial {
	member := p.Lookup(key)
	if member == nil || member.Kind == jsonval.Null && member.Unknown == "" {
		member = kube.PartialOf(jsonval.Obj())
		p.Set(key, member)
	}
	return member
}
