package rules

import (
	"encoding/base64"
	"math"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

func configRules() table {
	const podSecurity = "pod-security.kubernetes.io/"
	keys := func(n *node) {
		for _, entry := range n.entries() {
			n.placeholder = ""
			configKey.checkKey(entry)
		}
	}
	return table{
		"core.v1.ConfigMap": {
			each("data binaryData", keys),
			each("binaryData", func(n *node) {
				texts := n.parent.get("data").byKey()
				for _, entry := range n.entries() {
					if texts[entry.key] != nil {
						entry.report(Violation{AtKey: true, Message: "data has the same key"})
					}
				}
			}),
			check(func(n *node) { checkSize(n, "data", "binaryData") }),
		},
		"core.v1.Secret": {
			each("data stringData", keys),
			check(func(n *node) { checkSize(n, "stringData", "data") }),
			is("type", "kubernetes.io/tls").then(check(func(n *node) { secretEntry(n, "tls.crt"); secretEntry(n, "tls.key") })),
			is("type", "kubernetes.io/ssh-auth").then(check(func(n *node) {
				if entry := secretEntry(n, "ssh-privatekey"); entry.isSet() && entry.isEmpty() {
					entry.refuse("may not be empty")
				}
			})),
			is("type", "kubernetes.io/basic-auth").then(check(func(n *node) {
				if !hasEntry(n, "username") && !hasEntry(n, "password") {
					n.get("data").lacks("a Secret of this type needs the key username or password")
				}
			})),
			is("type", "kubernetes.io/dockerconfigjson").then(check(func(n *node) { checkJSON(secretEntry(n, ".dockerconfigjson")) })),
			is("type", "kubernetes.io/dockercfg").then(check(func(n *node) { checkJSON(secretEntry(n, ".dockercfg")) })),
			is("type", "kubernetes.io/service-account-token").then(check(func(n *node) {
				n.get("metadata", "annotations").requireFor("in a Secret of this type", "kubernetes.io/service-account.name")
			})),
		},
		"core.v1.Namespace": {
			each("spec.finalizers[]", checkFinalizer),
			// The admission plugin PodSecurity, which is on by default, checks these.
			each("metadata.labels", func(n *node) {
				for _, label := range n.entries() {
					if mode, ok := strings.CutPrefix(label.key, podSecurity); ok &&
						slices.Contains([]string{"enforce", "audit", "warn"}, mode) {
						label.among("privileged", "baseline", "restricted")
					}
				}
			}),
		},
		"core.v1.ResourceQuotaSpec": {
			each("hard", checkQuotas),
			each("scopes[] scopeSelector.matchExpressions[].scopeName", checkScope),
			each("scopes", func(n *node) {
				scopes := n.texts()
				for _, scope := range n.items() {
					if slices.Contains(scopes[:min(len(scopes), 16)], "Not"+scope.text()) {
						scope.refuseValue("may not stand beside its opposite")
					}
				}
			}),
		},
		"core.v1.ScopedResourceSelectorRequirement": {
			is("operator", "In", "NotIn").require("values"),
			is("operator", "Exists", "DoesNotExist").forbid("values"),
			unless("scopeName", "PriorityClass", "VolumeAttributesClass").only("operator", "Exists"),
		},
		"core.v1.LimitRangeSpec": {unique("limits[].type", "type")},
		"core.v1.LimitRangeItem": {
			each("type", func(n *node) {
				if !strings.Contains(n.text(), "/") || !labelKey.admits(n.text()) {
					n.among("", "Pod", "Container", "PersistentVolumeClaim")
				}
			}),
			is("type", "Pod").then(each("default defaultRequest", func(n *node) {
				if len(n.entries()) > 0 {
					n.parent.forbid("when type is Pod", n.key)
				}
			})),
			is("type", "Pod", "Container").then(each("min max default defaultRequest maxLimitRequestRatio", func(n *node) {
				for _, r := range n.entries() {
					containerResource.checkKey(r)
				}
			})),
			is("type", "PersistentVolumeClaim").then(check(func(n *node) {
				if len(n.all("min.storage max.storage")) == 0 {
					n.lacks("needs min.storage or max.storage")
				}
			})),
			is("type", "PersistentVolumeClaim").then(each("min max default defaultRequest maxLimitRequestRatio", func(n *node) {
				for _, r := range n.entries() {
					quotaResource.checkKey(r)
				}
			})),
			check(checkLimitsRise),
			each("maxLimitRequestRatio", func(n *node) {
				least, most := n.parent.get("min").byKey(), n.parent.get("max").byKey()
				for _, ratio := range n.entries() {
					if ratio.millis() < 1000 {
						ratio.refuseValue("is less than 1")
					} else if least[ratio.key] != nil && most[ratio.key] != nil &&
						ratio.millis()/1000 > most[ratio.key].millis()/least[ratio.key].millis() {
						ratio.refuseValue("is more than max divided by min")
					}
				}
			}),
		},
	}
}

// checkSize wants at most 1 MiB in a map of texts and one of base64. A text replaces the bytes of the same key.
func checkSize(n *node, plain, encoded string) {
	sizes, total := map[string]int{}, 0
	for _, m := range n.member(encoded).Members {
		sizes[m.Key] = base64.RawStdEncoding.DecodedLen(len(strings.TrimRight(m.Value.Text, "=\r\n")) - strings.Count(m.Value.Text, "\n"))
	}
	for _, m := range n.member(plain).Members {
		sizes[m.Key] = len(m.Value.Text)
	}
	for _, size := range sizes {
		total += size
	}
	if total > 1<<20 {
		n.refuse("its values have more than 1 MiB together")
	}
}

func hasEntry(secret *node, key string) bool {
	return secret.get("stringData").byKey()[key] != nil || secret.get("data").byKey()[key] != nil
}

// secretEntry returns the entry that the type of a Secret requires, which is null if it is missing.
func secretEntry(secret *node, key string) *node {
	if entry := secret.get("stringData").byKey()[key]; entry != nil {
		return entry
	}
	if !hasEntry(secret, key) {
		secret.get("type").lacks("a Secret of this type needs the key " + key + " in data or stringData")
	}
	return secret.get("data", key)
}

func checkJSON(entry *node) {
	content := []byte(entry.text())
	if entry.parent.key == "data" {
		var err error
		if content, err = base64.StdEncoding.DecodeString(entry.text()); err != nil {
			return
		}
	}
	if v, err := jsonval.Parse(content); entry.isSet() && (err != nil || v.Kind != jsonval.Object && v.Kind != jsonval.Null) {
		entry.refuse("does not hold a JSON object")
	}
}

var (
	countedResources = []string{
		"pods", "services", "services.nodeports", "services.loadbalancers", "replicationcontrollers", "resourcequotas", "secrets",
		"configmaps",
		"persistentvolumeclaims",
	}
	measuredResources = []string{"cpu", "memory", "ephemeral-storage", "storage"}
)

var quotaResource = form{func(s string) bool {
	plain := strings.TrimPrefix(strings.TrimPrefix(s, "requests."), "limits.")
	return labelKey.admits(s) &&
		(strings.Contains(s, "/") || strings.HasPrefix(plain, hugePages) || slices.Contains(countedResources, s) ||
			slices.Contains(measuredResources, plain))
}, "a resource of a quota, such as requests.cpu, pods or count/jobs.batch"}

func checkQuotas(hard *node) {
	for _, r := range hard.entries() {
		quotaResource.checkKey(r)
		checkNotNegative(r)
		isCounted := slices.Contains(countedResources, r.key) || isExtended(r.key) && !strings.HasPrefix(r.key, "requests.")
		if isCounted && math.Mod(r.millis(), 1000) != 0 {
			r.refuseValue("is not a whole number")
		}
	}
}

// checkScope refuses a scope that cannot count one of the quota's standard resources.
func checkScope(scope *node) {
	spec := scope.up(2)
	if scope.key == "scopeName" {
		spec = scope.up(4)
	}
	counted := []string{"pods", "cpu", "memory", "requests.cpu", "requests.memory", "limits.cpu", "limits.memory"}
	switch scope.text() {
	case "BestEffort":
		counted = counted[:1]
	case "VolumeAttributesClass":
		counted = []string{"persistentvolumeclaims", "requests.storage"}
	}
	for _, r := range spec.get("hard").entries() {
		if !strings.Contains(r.key, "/") && quotaResource.admits(r.key) && !slices.Contains(counted, r.key) {
			scope.refuseValue("applies only to " + strings.Join(counted, ", ") + " and resources with a domain")
			return
		}
	}
}

func checkLimitsRise(item *node) {
	lower := map[string]*node{}
	for _, list := range item.all("min defaultRequest default max") {
		for _, r := range list.entries() {
			if below := lower[r.key]; below != nil && below.millis() > r.millis() {
				below.refuseValue("is more than the value in " + list.key)
			}
			lower[r.key] = r
		}
	}
}
