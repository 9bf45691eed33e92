// Package kube runs the API server's own code. It is the only package that imports k8s.io.
package kube

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/parallel"
)

// A check is one run of the server's validation, whose result may serve several versions.
type check struct {
	version  apiextensionsv1.CustomResourceDefinitionVersion
	schema   *schema.Node
	users    [][2]int
	refusals []rawRefusal
}

// CheckCRDs returns the reasons why the API server, or a newer one, would not create each kind's CRD, whose versions must all have schemas.
// Schemas are checked in parallel, and equal ones once.
func (server Version) CheckCRDs(kinds []*api.Kind) [][]Refusal {
	return server.CheckCRDsWith(kinds, nil)
}

// CheckCRDsWith is CheckCRDs with a cache, which may be nil.
func (server Version) CheckCRDsWith(kinds []*api.Kind, cache *RuleCache) [][]Refusal {
	refusals := make([][]Refusal, len(kinds))
	var checks []*check
	byDigest := map[[sha256.Size]byte]*check{}
	digests := schema.NewDigests(schema.IgnoreDocs)
	var envelopes []envelope
	parallel.Do(func() { envelopes = parallel.Map(kinds, checkEnvelope) }, func() {
		for _, k := range kinds {
			for _, v := range k.Versions {
				digests.Of(v.Schema)
			}
		}
	})
	for i, k := range kinds {
		refusals[i] = envelopes[i].refusals
		for j, v := range envelopes[i].versions {
			// These two are all that the validation of a schema depends on besides the schema.
			version := apiextensionsv1.CustomResourceDefinitionVersion{Name: "v1", Served: true, Storage: true, SelectableFields: v.SelectableFields}
			if v.Subresources != nil && v.Subresources.Status != nil {
				version.Subresources = &apiextensionsv1.CustomResourceSubresources{Status: v.Subresources.Status}
			}
			key := sha256.Sum256(fmt.Append(nil, digests.Of(k.Versions[j].Schema), version.Subresources != nil, version.SelectableFields))
			if byDigest[key] == nil {
				byDigest[key] = &check{version: version, schema: k.Versions[j].Schema}
				checks = append(checks, byDigest[key])
			}
			byDigest[key].users = append(byDigest[key].users, [2]int{i, j})
		}
	}
	checkSchemas(checks, digests, cache)
	changed := slices.DeleteFunc(slices.Clone(checks), func(c *check) bool { return len(c.refusals) == 0 || !mayCostLess(c.schema, digests) })
	parallel.Each(changed, func(c *check) { c.refusals = withNewestCosts(c.refusals, c.schema) })
	if server.Before(Newest) {
		parallel.Each(checks, func(c *check) { c.refusals = withOlder(c.refusals, c.schema, server) })
	}
	for _, c := range checks {
		for _, user := range c.users {
			for _, r := range c.refusals {
				r.Version = user[1]
				refusals[user[0]] = append(refusals[user[0]], r.in(kinds[user[0]]))
			}
		}
	}
	return refusals
}

// checkSchemas runs the server's validation on a whole schema only if its abridged form or its rules may be refused.
func checkSchemas(checks []*check, digests *schema.Digests, cache *RuleCache) {
	parallel.Each(doubted(checks, digests, cache), func(c *check) {
		c.refusals = c.run(c.schema)
		if len(c.refusals) > 0 {
			c.refusals = c.withLater(c.refusals)
		}
	})
}

func doubted(checks []*check, digests *schema.Digests, cache *RuleCache) []*check {
	type job struct {
		*check
		abridged *schema.Node
		uses     []ruleUse
		isUsual  bool
	}
	short, rules := abridger{digests: digests, seen: map[schema.Digest]bool{}}, ruleIndex{digests: digests, byKey: map[ruleSetKey]*ruleSet{}}
	jobs := make([]job, len(checks))
	for i, c := range checks {
		jobs[i] = job{check: c, abridged: short.abridge(c.schema, needs{isRoot: true, whole: len(c.version.SelectableFields) > 0})}
		jobs[i].uses, jobs[i].isUsual = rules.usesIn(c.schema)
	}
	// What one schema leaves out, another has, so one refusal casts doubt on all.
	if slices.Contains(parallel.Map(jobs, func(j job) bool { return len(j.run(j.abridged)) > 0 }), true) {
		return checks
	}
	slices.SortStableFunc(rules.sets, func(a, b *ruleSet) int { return len(b.node.Rules) - len(a.node.Rules) })
	parallel.Each(rules.sets, cache.compile)
	var left []*check
	for _, j := range jobs {
		if !j.isUsual || !vouchFor(j.uses) {
			left = append(left, j.check)
		}
	}
	return left
}

func (c *check) run(schema *schema.Node) []rawRefusal { return c.runOn(props(schema)) }

func (c *check) runOn(schema *apiextensions.JSONSchemaProps) []rawRefusal {
	crd := &apiextensionsv1.CustomResourceDefinition{
		ObjectMeta: metav1.ObjectMeta{Name: "things.example.com"},
		Spec: apiextensionsv1.CustomResourceDefinitionSpec{
			Group: "example.com", Scope: apiextensionsv1.NamespaceScoped,
			Names:    apiextensionsv1.CustomResourceDefinitionNames{Plural: "things", Kind: "Thing"},
			Versions: []apiextensionsv1.CustomResourceDefinitionVersion{*c.version.DeepCopy()},
		},
	}
	refusals := validate(crd, schema)
	// The total is refused at the root, and again at the rules that add most to it.
	if len(refusals) > 1 {
		refusals = slices.DeleteFunc(refusals, func(r rawRefusal) bool {
			return r.InSchema && r.Path == "" && strings.Contains(r.Detail, "cost total") || strings.Contains(r.Detail, "CEL validation was skipped")
		})
	}
	return refusals
}

// An envelope is a CRD without its schemas, and the server's refusals of that.
type envelope struct {
	versions []apiextensionsv1.CustomResourceDefinitionVersion
	refusals []Refusal
}

func checkEnvelope(k *api.Kind) (e envelope) {
	var crd apiextensionsv1.CustomResourceDefinition
	if err := json.Unmarshal(k.Envelope(), &crd); err != nil {
		return envelope{refusals: []Refusal{{Field: "spec", Detail: err.Error()}}}
	}
	e.versions = slices.Clone(crd.Spec.Versions)
	for i := range crd.Spec.Versions {
		crd.Spec.Versions[i].Schema, crd.Spec.Versions[i].SelectableFields = nil, nil
	}
	for _, r := range validate(&crd, &apiextensions.JSONSchemaProps{Type: schema.Object}) {
		e.refusals = append(e.refusals, r.in(k))
	}
	for _, v := range k.Versions {
		e.refusals = append(e.refusals, misplacedDocs(v)...)
	}
	return e
}

// validate takes a CRD through the steps of its creation, with one schema for all versions.
func validate(crd *apiextensionsv1.CustomResourceDefinition, schema *apiextensions.JSONSchemaProps) []rawRefusal {
	apiextensionsv1.SetObjectDefaults_CustomResourceDefinition(crd)
	var internal apiextensions.CustomResourceDefinition
	if err := apiextensionsv1.Convert_v1_CustomResourceDefinition_To_apiextensions_CustomResourceDefinition(crd, &internal, nil); err != nil {
		return []rawRefusal{{Version: -1, Path: "spec", Detail: err.Error()}}
	}
	internal.Spec.Validation = &apiextensions.CustomResourceValidation{OpenAPIV3Schema: schema}
	var refusals []rawRefusal
	for _, err := range validation.ValidateCustomResourceDefinition(context.Background(), &internal) {
		r := rawRefusal{Version: -1, Detail: detail(err)}
		r.Path, r.InSchema = strings.CutPrefix(err.Field, "spec.validation.openAPIV3Schema")
		if !r.InSchema {
			_, _ = fmt.Sscanf(r.Path, "spec.versions[%d]", &r.Version)
		}
		refusals = append(refusals, r)
	}
	// The server walks maps, so its order varies.
	slices.SortStableFunc(refusals, func(a, b rawRefusal) int { return strings.Compare(a.Path+" "+a.Detail, b.Path+" "+b.Detail) })
	return refusals
}

// detail is the error's text, without a bad value that is a whole structure.
func detail(err *field.Error) string {
	text := strings.TrimPrefix(strings.TrimSpace(err.Detail), "in body ")
	if value, ok := err.BadValue.(string); ok && value != "" && len(value) < 80 && !strings.Contains(text, value) {
		return strings.TrimSuffix(fmt.Sprintf("%q: %s", value, text), ": ") + missingCause(err)
	}
	return strings.TrimSpace(text + missingCause(err))
}

func missingCause(err *field.Error) string {
	if err.Detail != "" {
		return ""
	}
	return " (" + strings.ToLower(err.Type.String()) + ")"
}
