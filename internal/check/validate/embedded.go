package validate

// This file finds built-in types inside custom resources. The server stores such a value unchecked, and refuses it
// only when a controller makes a pod or a Service from it. A CRD does not name its Go types, so they are known by their fields.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/kube/builtin"
)

const nameEmbedded = "embedded"

// embeddable lists the types to look for. Their marks are fields that tell them apart, without reading the built-in schemas.
var embeddable = []struct {
	name  string
	marks []string
}{
	{"api.apps.v1.DeploymentSpec", []string{"progressDeadlineSeconds", "template", "strategy"}},
	{"api.apps.v1.StatefulSetSpec", []string{"podManagementPolicy", "template", "serviceName"}},
	{"api.batch.v1.CronJobSpec", []string{"jobTemplate", "schedule"}},
	{"api.batch.v1.JobSpec", []string{"manualSelector", "template"}},
	{"api.core.v1.PodSpec", []string{"containers", "dnsPolicy", "restartPolicy"}},
	{"api.core.v1.Container", []string{"terminationMessagePolicy", "image", "stdinOnce"}},
	{"api.core.v1.Volume", []string{"emptyDir", "name", "awsElasticBlockStore"}},
	{"api.core.v1.VolumeMount", []string{"subPathExpr", "mountPath"}},
	{"api.core.v1.EnvVar", []string{"valueFrom", "name", "value"}},
	{"api.core.v1.EnvFromSource", []string{"configMapRef", "secretRef", "prefix"}},
	{"api.core.v1.Probe", []string{"httpGet", "tcpSocket", "failureThreshold"}},
	{"api.core.v1.ResourceRequirements", []string{"limits", "requests", "claims"}},
	{"api.core.v1.SecurityContext", []string{"allowPrivilegeEscalation", "procMount"}},
	{"api.core.v1.PodSecurityContext", []string{"fsGroupChangePolicy", "sysctls"}},
	{"api.core.v1.Affinity", []string{"nodeAffinity", "podAffinity", "podAntiAffinity"}},
	{"api.core.v1.Toleration", []string{"tolerationSeconds", "operator"}},
	{"api.core.v1.TopologySpreadConstraint", []string{"maxSkew", "whenUnsatisfiable"}},
	{"api.core.v1.PersistentVolumeClaimSpec", []string{"accessModes", "dataSource", "volumeMode"}},
	{"api.core.v1.ServiceSpec", []string{"clusterIP", "externalName", "sessionAffinity"}},
	{"apimachinery.pkg.apis.meta.v1.LabelSelector", []string{"matchExpressions", "matchLabels"}},
}

// takenWhole are the types that controllers use as they stand, and do not complete.
var takenWhole = []string{"Affinity", "EnvFromSource", "EnvVar", "LabelSelector", "Toleration"}

// embeddedType returns the built-in type that a schema was made from, or nil.
func (c *Catalog) embeddedType(n *schema.Node) *api.Type {
	if spec := n.Property("spec"); spec != nil && len(n.Properties) == 2 && n.Property("metadata") != nil {
		if t := c.embeddedType(spec); t != nil && strings.HasSuffix(t.Name, ".PodSpec") {
			return builtin.Of(c.server).Type("io.k8s.api.core.v1.PodTemplateSpec")
		}
	}
	for _, candidate := range embeddable {
		if slices.ContainsFunc(candidate.marks, func(mark string) bool { return n.Property(mark) == nil }) {
			continue
		}
		if schemas := builtin.Of(c.server); resembles(schemas, n, schemas.Type("io.k8s."+candidate.name).Schema, 2) {
			return schemas.Type("io.k8s." + candidate.name)
		}
	}
	return nil
}

// resembles reports whether a schema has nearly the fields of a built-in one, to some depth. It may come from an older or a newer release.
func resembles(schemas *builtin.Schemas, n, original *schema.Node, depth int) bool {
	if t := schemas.Resolve(original); t != nil {
		original = t.Schema
	}
	if depth == 0 || len(n.Properties) == 0 || len(original.Properties) == 0 {
		return true
	}
	shared := 0
	for _, p := range n.Properties {
		if other := original.Property(p.Name); other != nil && resembles(schemas, p.Schema, other, depth-1) {
			shared++
		}
	}
	return shared*4 >= len(n.Properties)*3 && shared*2 >= len(original.Properties)
}

// checkEmbedded warns of the values in a custom resource that break the rules of their built-in types.
func (r *objectCheck) checkEmbedded() {
	w := publishedWalk{objectCheck: r, isBuiltin: true, isEmbedded: true, path: make([]string, 0, 16)}
	for _, m := range r.value.Members {
		if m.Key != "metadata" && m.Key != "status" {
			w.seek(m.Key, m.Value, r.schema.Property(m.Key), r.value)
		}
	}
}

// seek looks for built-in types in a member or an item of parent.
func (w *publishedWalk) seek(key string, v jsonval.Value, n *schema.Node, parent jsonval.Value) {
	if n == nil || len(v.Members)+len(v.Items) == 0 {
		return
	}
	w.path = append(w.path, key)
	defer func() { w.path = w.path[:len(w.path)-1] }()
	known, ok := w.Catalog.embedded.Load(n)
	if !ok {
		known, _ = w.Catalog.embedded.LoadOrStore(n, w.Catalog.embeddedType(n))
	}
	if t := known.(*api.Type); t != nil {
		w.schemas, w.partial = builtin.Of(w.Catalog.server), true
		w.visit(v, t.Schema, t.Name)
		// Claims beside a template become volumes.
		_, addsVolumes := parent.Get("volumeClaimTemplates")
		w.partial = !slices.Contains(takenWhole, t.Name[strings.LastIndexByte(t.Name, '.')+1:]) && (addsVolumes || !isWholePod(v))
		w.checkRules(t, v)
		return
	}
	for i, item := range v.Items {
		w.seek(strconv.Itoa(i), item, n.Items, v)
	}
	for _, m := range v.Members {
		if child := n.Property(m.Key); child != nil {
			w.seek(m.Key, m.Value, child, v)
		} else {
			w.seek(m.Key, m.Value, n.AdditionalProperties, v)
		}
	}
}

// isWholePod reports whether a value has a pod whose containers all name their image. Controllers merge any other into one of their own.
func isWholePod(v jsonval.Value) bool {
	for _, key := range []string{"jobTemplate", "spec", "template", "spec"} {
		if inner, ok := v.Get(key); ok {
			v = inner
		}
	}
	containers := v.Lookup("containers").Items
	return len(containers) > 0 && !slices.ContainsFunc(containers, func(c jsonval.Value) bool { return c.Lookup("image").Text == "" })
}

// isTemplated reports whether a text has a parameter that a controller replaces, as those of Argo and Tekton do.
func isTemplated(text string) bool {
	return strings.Contains(text, "{{") || strings.Contains(text, "$(")
}
