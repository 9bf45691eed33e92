package rules

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/crdwright/crdwright/internal/kube"
)

func podRules() table {
	return table{
		"core.v1.Pod": {
			each("metadata.annotations", checkPodAnnotations),
			exact("spec.containers[].image spec.initContainers[].image", trimmed),
			each("spec", func(n *node) {
				if !n.Exists && !n.get("schedulingGates").isEmpty() {
					n.forbid("while there are schedulingGates", "nodeName")
				}
			}),
		},
		"core.v1.PodTemplateSpec": {
			each("metadata.labels", checkLabels),
			each("metadata.annotations", checkAnnotations),
			each("metadata.annotations", checkPodAnnotations),
		},
		"core.v1.PodSpec": {
			unique("containers[].name initContainers[].name", "name"),
			each("volumes", func(n *node) {
				replaced := claimNames(n.parent)
				kept := slices.DeleteFunc(n.parent.all("volumes[].name"), func(name *node) bool { return replaced[name.text()] })
				distinct(kept, "name", (*node).text)
			}),
			unique("schedulingGates[].name", "name"),
			unique("resourceClaims[].name", "name"),
			check(checkMountedVolumes),
			check(checkClaimNames),
			check(checkHostPorts),
			each("hostNetwork", checkHostNetworkPorts),
			check(checkSleeps),
			each("ephemeralContainers", func(n *node) {
				if !n.Exists {
					n.parent.forbid("on a new pod; kubectl debug adds one", n.key)
				}
			}),
			text("serviceAccountName", dnsName),
			without("serviceAccountName").then(text("serviceAccount", dnsName)),
			text("nodeName priorityClassName", dnsName),
			exact("runtimeClassName", dnsName),
			// A StatefulSet replaces these two.
			condition{holds: func(n *node) bool { return n.kind() != "StatefulSet" }}.then(text("hostname subdomain", dnsLabel)),
			each("overhead", checkContainerResources),
			each("nodeSelector", checkLabels),
			is("dnsPolicy", "None").then(check(func(n *node) { n.get("dnsConfig").requireFor("when dnsPolicy is None", "nameservers") })),
			each("shareProcessNamespace", func(n *node) {
				if n.isTrue() && n.parent.get("hostPID").isTrue() {
					n.refuse("may not be true beside hostPID")
				}
			}),
			each("hostUsers", func(n *node) {
				for _, shared := range n.parent.all("hostNetwork hostPID hostIPC") {
					if n.isFalse() && shared.isTrue() {
						n.refuse("may not be false beside " + shared.key)
					}
				}
			}),
			check(checkProcMounts).from(33),
			each("hostUsers", func(n *node) {
				for _, c := range n.parent.all(containers) {
					if n.isFalse() {
						c.forbid("when hostUsers is false", "volumeDevices")
					}
				}
			}).from(34),
			each("os", checkFieldsOfOS),
			check(checkHostProcess),
			check(checkSysctlNamespaces),
			each("topologySpreadConstraints", func(n *node) {
				distinct(n.items(), "topologyKey and whenUnsatisfiable", func(c *node) string {
					return c.textOf("topologyKey") + " " + c.textOf("whenUnsatisfiable")
				})
			}),
			each("resources", checkPodResources).from(34),
		},
		"core.v1.PodOS":             {enum("name", "", "linux", "windows")},
		"core.v1.PodReadinessGate":  {text("conditionType", labelKey)},
		"core.v1.PodSchedulingGate": {text("name", labelKey)},
		"core.v1.PodResourceClaim": {
			text("name", dnsLabel),
			exactlyOne("resourceClaimName", "resourceClaimTemplateName").from(31),
			exact("resourceClaimName resourceClaimTemplateName", dnsName),
		},
		"core.v1.HostAlias": {
			each("ip", checkIP),
			exact("hostnames[]", dnsName),
		},
		"core.v1.PodDNSConfig": {
			maxItems("nameservers", 3),
			each("nameservers[]", checkIP),
			maxItems("searches", 32),
			each("searches[]", checkSearchDomain),
			each("options[]", func(n *node) { n.require("name") }),
		},
	}
}

const containers = "containers[] initContainers[]"

// inContainers returns a path below each container, for node.all.
func inContainers(path string) string { return "containers[]." + path + " initContainers[]." + path }

func checkSearchDomain(n *node) {
	const underscoresSince kube.Version = 33
	form{func(s string) bool {
		if n.Server < underscoresSince {
			return dnsName.admits(strings.TrimSuffix(s, "."))
		}
		return s == "." || kube.FormDNSNameWithUnderscore.Admits(strings.TrimSuffix(s, "."))
	}, dnsName.noun}.check(n)
}

var deletionCost = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(0|-\d+|[1-9]\d*)$`) })

func checkPodAnnotations(n *node) {
	for _, a := range n.entries() {
		n.placeholder = ""
		if a.key == "controller.kubernetes.io/pod-deletion-cost" {
			if _, err := strconv.ParseInt(a.text(), 10, 32); err != nil || !deletionCost().MatchString(a.text()) {
				a.refuseValue("is not a whole number of 32 bits")
			}
		}
		if container, ok := strings.CutPrefix(a.key, "container.apparmor.security.beta.kubernetes.io/"); ok {
			if profile := a.text(); !strings.HasPrefix(profile, "localhost/") && profile != "" && profile != "runtime/default" &&
				profile != "unconfined" {
				a.refuseValue("is not an AppArmor profile; use runtime/default, unconfined or localhost/NAME")
			}
			if !n.up(2).get("spec").names(inContainers("name") + " ephemeralContainers[].name")[container] {
				a.lacks("the pod has no container of this name")
			}
		}
	}
}

// claimNames returns the volumes that a StatefulSet gives its pod. They replace any of the same name.
func claimNames(pod *node) map[string]bool {
	return pod.up(2).names("volumeClaimTemplates[].metadata.name")
}

func checkMountedVolumes(pod *node) {
	uses := pod.all(inContainers("volumeMounts[].name") + " " + inContainers("volumeDevices[].name"))
	if len(uses) == 0 {
		return
	}
	volumes := map[string]*node{}
	for _, v := range pod.all("volumes[]") {
		volumes[v.textOf("name")] = v
	}
	claims := claimNames(pod)
	inVolumes := pod.placeholder
	for _, use := range uses {
		pod.placeholder = inVolumes
		switch v := volumes[use.text()]; {
		case use.isEmpty() || claims[use.text()] || pod.IsPartial:
		case v == nil:
			use.refuseValue("is not the name of any of the pod's volumes")
		case use.up(2).key == "volumeDevices" && !v.has("persistentVolumeClaim") && !v.has("ephemeral"):
			use.refuseValue("is not the volume of a claim, so it cannot be a device")
		}
	}
}

func checkClaimNames(pod *node) {
	uses := pod.all(inContainers("resources.claims[].name"))
	if len(uses) == 0 || pod.IsPartial {
		return
	}
	claims := pod.names("resourceClaims[].name")
	for _, use := range uses {
		if !claims[use.text()] {
			use.refuseValue("is not the name of any of the pod's resourceClaims")
		}
	}
}

func checkHostPorts(pod *node) {
	// Only a Pod gets its container ports as host ports.
	isDefaulted := pod.member("hostNetwork").IsTrue() && pod.kind() == "Pod"
	key := func(port *node) string {
		number := port.get("hostPort").number()
		if number == 0 && isDefaulted {
			number = port.get("containerPort").number()
		}
		if number == 0 {
			return ""
		}
		return strconv.FormatInt(number, 10) + " " + cmp.Or(port.textOf("protocol"), "TCP") + " " + port.textOf("hostIP")
	}
	distinct(pod.all("containers[].ports[]"), "hostPort and protocol", key)
	for _, init := range pod.all("initContainers[]") {
		distinct(init.all("ports[]"), "hostPort and protocol", key)
	}
}

func checkHostNetworkPorts(hostNetwork *node) {
	for _, port := range hostNetwork.parent.all("containers[].ports[].hostPort") {
		if hostNetwork.isTrue() && port.number() != 0 && port.number() != port.parent.get("containerPort").number() {
			port.refuse("must equal containerPort when hostNetwork is true")
		}
	}
}

func checkSleeps(pod *node) {
	const zeroSince, defaultGrace = 33, 30
	for _, sleep := range pod.all(inContainers("lifecycle.preStop.sleep") + " " + inContainers("lifecycle.postStart.sleep")) {
		grace, seconds := int64(defaultGrace), sleep.get("seconds")
		if given := pod.get("terminationGracePeriodSeconds"); given.isSet() {
			grace = given.number()
		}
		// The server reads a negative period as 1.
		if grace < 0 {
			grace = 1
		}
		if seconds.number() > grace && (pod.has("terminationGracePeriodSeconds") || !pod.IsPartial) {
			seconds.refuseValue("is longer than the pod's terminationGracePeriodSeconds, which is 30 by default")
		} else if seconds.number() == 0 && pod.Server < zeroSince {
			seconds.refuse("must be greater than 0")
		}
	}
}

func checkPodResources(resources *node) {
	resources.forbid("for a whole pod", "claims")
	for _, list := range resources.all("requests limits") {
		for _, r := range list.entries() {
			if r.key != "cpu" && r.key != "memory" && !strings.HasPrefix(r.key, hugePages) {
				r.report(Violation{AtKey: true, Message: "a whole pod takes only cpu, memory and huge pages"})
			}
		}
	}
	requested, limits := map[string]float64{}, resources.get("limits").byKey()
	for _, c := range resources.parent.all("containers[].resources") {
		requests := c.get("requests").byKey()
		for name, r := range requests {
			requested[name] += r.millis()
		}
		for _, r := range c.get("limits").entries() {
			// In a Pod, a limit is the default of its request.
			if requests[r.key] == nil && resources.kind() == "Pod" {
				requested[r.key] += r.millis()
			}
			if limit := limits[r.key]; limit != nil && r.millis() > limit.millis() {
				r.refuseValue("is more than the limit of the whole pod")
			}
		}
	}
	for _, r := range resources.get("requests").entries() {
		if r.millis() < requested[r.key] {
			r.refuseValue("is less than the containers request together")
		}
	}
}
