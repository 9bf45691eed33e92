// Package rules holds what the API server checks in built-in kinds beyond their types: enums, the forms of names, repeated
// items and rules between fields. The rules are listed by type, so those of a container hold wherever a container stands:
//
//	"core.v1.ContainerPort": {
//		text("name", portName),
//	},
//
// To add a rule, put it into the table of its file, and give it a row in testdata/cases.tsv. The tests of this package want a
// row for each rule, and those of e2e/validate send each row to real servers.
package rules

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/kube/builtin"
)

// A Violation is one reason why the server refuses a value. Its message holds no text of the user's.
type Violation struct {
	Path []string
	// AtKey is set if the key is at fault, and not its value.
	AtKey bool
	// Message is a sentence, or the rest of one that starts with the value if FollowsValue is set.
	Message      string
	FollowsValue bool
	// Allowed stands in place of a message for a value outside an enum.
	Allowed []string
	// Doubt says on which setting of the server the refusal depends, or is "".
	Doubt string
	// Placeholder is one that the rule has read, or "". The violation may go away once that is replaced.
	Placeholder string

	rule *rule
}

// A Checker applies the rules.
type Checker struct {
	// Server must not be zero.
	Server  kube.Version
	Schemas *builtin.Schemas
	// IsPartial is set for a value that something else completes, which may therefore lack fields.
	IsPartial bool
	// Exists is set for an object that is not being created.
	Exists bool
	// IsPlaceholder recognises text that is replaced before the server sees it. It may be nil.
	IsPlaceholder func(string) bool
}

// Check returns the violations in a value of a type. A rule that meets a value of the wrong JSON type reports nothing.
func (c Checker) Check(t *api.Type, v jsonval.Value) []Violation {
	nodes := spareNodes.Get().(*nodeBlock)
	defer spareNodes.Put(nodes)
	w := &walk{Checker: c, spare: nodes[:]}
	w.visitType(&node{walk: w, value: &v}, t)
	return w.found
}

// A nodeBlock has the nodes for an ordinary object, which would otherwise be most of what a check allocates.
type nodeBlock [512]node

var spareNodes = sync.Pool{New: func() any { return new(nodeBlock) }}

// A rule checks the values of one type.
type rule struct {
	// field is one without which the rule has nothing to check, or "".
	field string
	check func(*node)
	// since and until bound the versions that have the rule. Zero is no bound.
	since, until kube.Version
}

// A table holds rules by the short name of a type.
type table map[string][]rule

// shortName returns core.v1.Pod for io.k8s.api.core.v1.Pod, and meta.v1.ObjectMeta for a type of apimachinery.
func shortName(name string) string {
	return strings.TrimPrefix(strings.TrimPrefix(name, "io.k8s.api."), "io.k8s.apimachinery.pkg.apis.")
}

var written = sync.OnceValue(func() table {
	all := table{}
	for _, t := range []table{
		metaRules(), podRules(), containerRules(), securityRules(), schedulingRules(), volumeRules(), storageRules(), workloadRules(),
		jobRules(), serviceRules(), networkRules(), configRules(), autoscalingRules(), accessRules(), admissionRules(),
	} {
		maps.Copy(all, t)
	}
	return all
})

// compiled holds the []*rule of each type that has been met, by its full name.
var compiled sync.Map

// rulesOf returns the rules of a type: its required fields, then the written ones, then those of its tags.
func rulesOf(name string) []*rule {
	if known, ok := compiled.Load(name); ok {
		return known.([]*rule)
	}
	var all []*rule
	for _, field := range builtin.Required(name) {
		all = append(all, &rule{check: func(n *node) { n.require(field) }})
	}
	for _, rules := range [][]rule{written()[shortName(name)], tagRules(shortName(name))} {
		for i := range rules {
			all = append(all, &rules[i])
		}
	}
	compiled.Store(name, all)
	return all
}

// plainKinds have nothing to check but their metadata, their required fields and their ranges.
var plainKinds = []string{"core.v1.ServiceAccount", "core.v1.PodTemplate", "coordination.v1.Lease"}

// Covers reports whether the rules of a kind are known.
func Covers(kind *api.Type) bool {
	name := shortName(kind.Name)
	return written()[name] != nil || written()[name+"Spec"] != nil || slices.Contains(plainKinds, name)
}

type walk struct {
	Checker
	found []Violation
	spare []node
	// placeholder and isMistyped say what the running rule has read so far.
	placeholder string
	isMistyped  bool
}

func (w *walk) visitType(n *node, t *api.Type) {
	if len(t.Schema.Properties) == 0 || n.value.Kind != jsonval.Object && n.value.Kind != jsonval.Null {
		return
	}
	for _, r := range rulesOf(t.Name) {
		if w.Server >= r.since && (r.until == 0 || w.Server <= r.until) && (r.field == "" || n.member(r.field).Kind != jsonval.Null) {
			w.apply(r, n)
		}
	}
	for i := range n.value.Members {
		m := &n.value.Members[i]
		// The server drops the status of an object that is written.
		if (m.Value.Kind == jsonval.Object || m.Value.Kind == jsonval.Array) && m.Key != "status" && !isIgnored(n, m.Key) {
			w.visit(n.child(m.Key, &m.Value), t.Schema.Property(m.Key))
		}
	}
}

func (w *walk) visit(n *node, s *schema.Node) {
	if s == nil {
		return
	}
	if t := w.Schemas.Resolve(s); t != nil {
		w.visitType(n, t)
	} else if s.Items != nil && w.Schemas.Resolve(s.Items) != nil {
		var replaced map[string]bool
		if n.key == "volumes" {
			replaced = claimNames(n.parent)
		}
		// A null item is decoded as an empty one.
		for _, item := range n.items() {
			if !replaced[item.value.Lookup("name").Text] {
				w.visit(item, s.Items)
			}
		}
	}
}

func (w *walk) apply(r *rule, n *node) {
	before := len(w.found)
	w.placeholder, w.isMistyped = "", false
	r.check(n)
	if w.isMistyped {
		w.found = w.found[:before]
	}
	for i := before; i < len(w.found); i++ {
		w.found[i].rule = r
	}
}

// isIgnored reports whether the server does not look into a field.
func isIgnored(n *node, field string) bool {
	switch field {
	case "selector":
		// That of a metric.
		return n.key == "metric"
	case "rollingUpdate":
		return n.member("type").Text == "OnDelete"
	case "metadata":
		return n.parent != nil
	}
	return false
}

// GateDoubt is the doubt about a field that a server drops by default.
const GateDoubt = "the server rejects it if the field's feature gate is on, and else drops it"

// gates holds the fields that a server drops by default, with the first version that keeps each. A key is a field, or the last two.
var gates = map[string]kube.Version{
	"recursiveReadOnly": 31, "successPolicy": 31, "mismatchLabelKeys": 31, "trafficDistribution": 31, "managedBy": 32,
	"hostUsers": 33, "procMount": 33, "resizePolicy": 33, "supplementalGroupsPolicy": 33, "seLinuxChangePolicy": 33,
	"resourceClaims": 34, "claims": 34, "volumeAttributesClassName": 34,
	"fileKeyRef": 35, "restartPolicyRules": 35, "hostnameOverride": 35, "image.pullPolicy": 35, "image.reference": 35,
	"clusterTrustBundle": 37, "podCertificate": 37,
	"stopSignal": 38, "httpGet.protocol": 38, "grpc.mode": 38,
	"cgroupOptions": kube.Newest + 1, "podNetwork": kube.Newest + 1, "evictionResponders": kube.Newest + 1,
}

func isGated(server kube.Version, path []string) bool {
	for i, key := range path {
		if server < gates[key] || i > 0 && server < gates[path[i-1]+"."+key] {
			return true
		}
	}
	return false
}
