package rules

import (
	"math"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/kube"
)

const (
	// restartRulesSince is the first version in which any container may have any restartPolicy.
	restartRulesSince kube.Version = 35
	// relaxedEnvNamesSince is the first in which a variable may have nearly any name.
	relaxedEnvNamesSince kube.Version = 32
)

func containerRules() table {
	isInit := condition{func(n *node) bool { return n.up(1).key == "initContainers" }, "in an init container"}
	isRegular := condition{func(n *node) bool { return n.up(1).key == "containers" }, "outside an init container"}
	runsOnce := condition{
		func(n *node) bool { return isInit.holds(n) && n.textOf("restartPolicy") != "Always" && !n.IsPartial },
		"in an init container, unless its restartPolicy is Always",
	}
	return table{
		"core.v1.Container": {
			text("name", dnsLabel),
			unique("ports[].name", "name"),
			unique("volumeMounts[].mountPath volumeDevices[].devicePath", "path"),
			unique("volumeDevices[].name", "name"),
			each("volumeDevices", func(n *node) {
				mounted := n.parent.names("volumeMounts[].name")
				for _, name := range n.parent.all("volumeDevices[].name") {
					if mounted[name.text()] {
						name.refuseValue("is also among the volumeMounts")
					}
				}
			}),
			unique("resizePolicy[].resourceName", "resourceName"),
			each("readinessProbe", func(n *node) { n.forbid("in a readiness probe", "terminationGracePeriodSeconds") }),
			// The version before restartRulesSince drops a restartPolicy that it does not know.
			isRegular.forbid("restartPolicy").before(restartRulesSince - 1),
			enum("restartPolicy", "Always").before(restartRulesSince - 1),
			enum("restartPolicy", "Always", "Never", "OnFailure").from(restartRulesSince),
			runsOnce.forbid("lifecycle", "livenessProbe", "readinessProbe", "startupProbe"),
			each("volumeMounts[].mountPropagation", func(n *node) {
				if n.text() == "Bidirectional" && !n.up(3).get("securityContext", "privileged").isTrue() {
					n.lacks("only a privileged container may use Bidirectional")
				}
			}),
			each("resizePolicy[].restartPolicy", func(n *node) {
				if n.text() == "RestartContainer" && n.up(5).textOf("restartPolicy") == "Never" {
					n.refuseValue("is not allowed when the pod's restartPolicy is Never")
				}
			}),
		},
		"core.v1.ContainerPort": {text("name", portName)},
		"core.v1.ContainerResizePolicy": {
			enum("resourceName", "", "cpu", "memory"),
			enum("restartPolicy", "", "NotRequired", "RestartContainer"),
		},
		"core.v1.Probe":            {exactlyOne("exec", "httpGet", "tcpSocket", "grpc")},
		"core.v1.LifecycleHandler": {exactlyOne("exec", "httpGet", "tcpSocket", "sleep")},
		"core.v1.HTTPGetAction":    {each("port", checkPort)},
		"core.v1.TCPSocketAction":  {each("port", checkPort)},
		"core.v1.HTTPHeader":       {text("name", form{kube.FormHeaderName.Admits, "the name of a header; use letters, digits and -"})},
		"core.v1.EnvVar": {
			each("name", checkEnvName),
			with("valueFrom").forbid("value"),
		},
		"core.v1.EnvVarSource": {
			check(func(n *node) {
				if n.choice(n.objectFields()) == 0 && !n.has("fileKeyRef") {
					n.lacks("needs a source, such as secretKeyRef, configMapKeyRef, fieldRef or resourceFieldRef")
				}
			}),
			each("fieldRef.fieldPath", fieldPathAmong(
				"metadata.name", "metadata.namespace", "metadata.uid", "spec.nodeName", "spec.serviceAccountName",
				"status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs",
			)),
		},
		"core.v1.EnvFromSource": {
			each("prefix", checkEnvName),
			exactlyOne("configMapRef", "secretRef"),
		},
		"core.v1.ConfigMapEnvSource":   {text("name", dnsNamePrefix)},
		"core.v1.SecretEnvSource":      {text("name", dnsNamePrefix)},
		"core.v1.ConfigMapKeySelector": {text("name", dnsName), text("key", configKey)},
		"core.v1.SecretKeySelector":    {text("name", dnsName), text("key", configKey)},
		"core.v1.ObjectFieldSelector":  {enum("apiVersion", "", "v1")},
		"core.v1.ResourceFieldSelector": {
			each("resource", func(n *node) {
				if !strings.HasPrefix(n.text(), "limits."+hugePages) && !strings.HasPrefix(n.text(), "requests."+hugePages) {
					n.among("", "limits.cpu", "limits.memory", "limits.ephemeral-storage", "requests.cpu", "requests.memory",
						"requests.ephemeral-storage")
				}
			}),
			each("divisor", checkDivisor),
		},
		"core.v1.ResourceRequirements": {
			each("limits requests", checkContainerResources),
			each("requests", checkRequests),
			check(checkHugePagesHaveCompany),
			each("claims", func(n *node) {
				distinct(n.items(), "name and request", func(c *node) string { return c.textOf("name") + "/" + c.textOf("request") })
			}),
		},
		"core.v1.VolumeMount": {
			text("subPath subPathExpr", relativePath),
			with("subPath").forbid("subPathExpr"),
			enum("recursiveReadOnly", "Disabled", "IfPossible", "Enabled"),
			each("recursiveReadOnly", func(n *node) {
				propagation := n.parent.textOf("mountPropagation")
				if n.text() != "Disabled" && (!n.parent.get("readOnly").isTrue() || propagation != "" && propagation != "None") {
					n.refuse("needs readOnly: true, and no mountPropagation")
				}
			}),
		},
		"core.v1.ResourceClaim": {text("request", dnsLabel)},
		"core.v1.VolumeDevice":  {text("devicePath", forwardPath)},
	}
}

func checkEnvName(n *node) {
	f := form{kube.FormRelaxedEnvName.Admits, "the name of a variable; use printable ASCII characters other than ="}
	if n.Server < relaxedEnvNamesSince {
		f = form{kube.FormEnvName.Admits, "the name of a variable; use letters, digits, -, _ and ., and do not start with a digit"}
	}
	if !n.isEmpty() {
		f.check(n)
	}
}

// fieldPathAmong wants one of some fields of the pod, or one label or annotation.
func fieldPathAmong(allowed ...string) func(*node) {
	return func(n *node) {
		field, key, isEntry := strings.Cut(strings.TrimSuffix(n.text(), "']"), "['")
		isEntry = isEntry && strings.HasSuffix(n.text(), "']")
		switch {
		case isEntry && field == "metadata.labels" && labelKey.admits(key):
		case isEntry && field == "metadata.annotations" && caselessKey.admits(key):
		// The server reads spec.host as spec.nodeName.
		case n.text() == "spec.host" && slices.Contains(allowed, "spec.nodeName"), n.isEmpty():
		case !slices.Contains(allowed, n.text()):
			n.report(Violation{Allowed: append(slices.Clip(allowed), "metadata.labels['KEY']", "metadata.annotations['KEY']")})
		}
	}
}

func checkDivisor(n *node) {
	isPowerOf := func(base float64) bool {
		units := n.millis() / 1000
		return units >= 1 && math.Abs(math.Pow(base, math.Round(math.Log(units)/math.Log(base)))/units-1) < 1e-12
	}
	switch isCPU := strings.HasSuffix(n.parent.textOf("resource"), ".cpu"); {
	case n.millis() == 0:
	case isCPU && n.millis() != 1 && n.millis() != 1000:
		n.refuseValue("is not a divisor for cpu; use 1m or 1")
	case !isCPU && !isPowerOf(1000) && !isPowerOf(1024):
		n.refuseValue("is not a divisor for bytes; use 1 or one unit, such as 1k or 1Mi")
	}
}

const hugePages = "hugepages-"

// isExtended reports whether a resource is not one of Kubernetes' own.
func isExtended(resource string) bool {
	return strings.Contains(resource, "/") && !strings.Contains(resource, "kubernetes.io/")
}

var containerResource = form{func(s string) bool {
	if s == "cpu" || s == "memory" || s == "ephemeral-storage" {
		return true
	}
	return labelKey.admits(s) && (strings.HasPrefix(s, hugePages) || strings.Contains(s, "/") &&
		(!isExtended(s) || !strings.HasPrefix(s, "requests.")))
}, "a resource of a container; use cpu, memory, ephemeral-storage, hugepages-SIZE or a name with a domain"}

func checkContainerResources(list *node) {
	for _, r := range list.entries() {
		containerResource.checkKey(r)
		millis := r.millis()
		if millis < 0 {
			r.refuseValue("may not be negative")
		} else if isExtended(r.key) && math.Mod(millis, 1000) != 0 {
			r.refuseValue("is not a whole number, as an extended resource must be")
		}
		if size, ok := strings.CutPrefix(r.key, hugePages); ok {
			if page, ok := kube.Millis(jsonval.Str(size)); !ok || page <= 0 || math.Mod(math.Ceil(millis/1000)*1000, page) != 0 {
				r.refuseValue("is not a multiple of the size of a page")
			}
		}
	}
}

func checkRequests(requests *node) {
	limits := requests.parent.get("limits").byKey()
	for _, request := range requests.entries() {
		limit, isFixed := limits[request.key], isExtended(request.key) || strings.HasPrefix(request.key, hugePages)
		switch {
		case limit == nil && isFixed:
			request.lacks("needs an equal limit, since this resource cannot be overcommitted")
		case limit == nil:
		case isFixed && request.millis() != limit.millis():
			request.refuseValue("must equal the limit, since this resource cannot be overcommitted")
		case request.millis() > limit.millis():
			request.refuseValue("is more than the limit")
		}
	}
}

func checkHugePagesHaveCompany(n *node) {
	hasPages, hasOther := false, false
	for _, m := range slices.Concat(n.member("limits").Members, n.member("requests").Members) {
		hasPages, hasOther = hasPages || strings.HasPrefix(m.Key, hugePages), hasOther || m.Key == "cpu" || m.Key == "memory"
	}
	if hasPages && !hasOther {
		n.lacks("huge pages need cpu or memory beside them")
	}
}
