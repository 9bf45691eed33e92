package kube

// This file decides which requests a policy and its binding apply to.

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/predicates/rules"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// NamespaceNameLabel is the label in which the server repeats the name of a Namespace.
const NamespaceNameLabel = corev1.LabelMetadataName

// A PolicyBinding is a ValidatingAdmissionPolicyBinding.
type PolicyBinding struct {
	spec admissionv1.ValidatingAdmissionPolicyBindingSpec
}

// ReadPolicyBinding decodes a binding. It fails if a field is of the wrong type.
func ReadPolicyBinding(binding jsonval.Value) (*PolicyBinding, error) {
	b := &PolicyBinding{}
	return b, json.Unmarshal([]byte(binding.Lookup("spec").String()), &b.spec)
}

// PolicyName returns the name of the policy that is bound.
func (b *PolicyBinding) PolicyName() string { return b.spec.PolicyName }

// A ParamRef is how a binding names its parameters.
type ParamRef struct {
	// Name is "" if they are selected by labels, and Namespace if they are in that of the object.
	Name, Namespace string
	// IsRequired is set if the binding denies a request for which there are none.
	IsRequired bool
	selector   *metav1.LabelSelector
}

// ParamRef returns nil if the binding names no parameters.
func (b *PolicyBinding) ParamRef() *ParamRef {
	ref := b.spec.ParamRef
	if ref == nil {
		return nil
	}
	isRequired := ref.ParameterNotFoundAction != nil && *ref.ParameterNotFoundAction == admissionv1.DenyAction
	return &ParamRef{ref.Name, ref.Namespace, isRequired, ref.Selector}
}

// Selects reports whether an object has the name or the labels of a parameter.
func (ref *ParamRef) Selects(object jsonval.Value) bool {
	if ref.Name != "" {
		return object.Lookup("metadata", "name").Text == ref.Name
	}
	return matchLabels(ref.selector, PartialOf(object.Lookup("metadata", "labels"))).holds
}

// A PolicyRequest is a request to create or update an object, as far as manifests tell it.
type PolicyRequest struct {
	Kind     api.GroupVersionKind
	Resource api.Resource
	// OtherVersions are those in which the resource is served too.
	OtherVersions []string
	// Name and Namespace are "" if they are not known.
	Name, Namespace string
	IsUpdate        bool
	// Object, Old and NamespaceObject are needed only by Judge. Old is nil for a new object, and NamespaceObject for one in no namespace.
	Object, Old, NamespaceObject *Partial
}

func (r *PolicyRequest) isForNamespace() bool {
	return r.Kind.Group == "" && r.Kind.Kind == "Namespace"
}

// IsInNamespace reports whether the request has a namespace. That for a Namespace has its name.
func (r *PolicyRequest) IsInNamespace() bool {
	return r.Resource.Scope != api.Cluster || r.isForNamespace()
}

// isExempt reports whether the server keeps the request from all policies, so that none can lock its administrators out.
func (r *PolicyRequest) isExempt() bool {
	switch r.Kind.Group {
	case PolicyGroup:
		return strings.Contains(r.Kind.Kind, "AdmissionPolicy")
	case "authentication.k8s.io", "authorization.k8s.io":
		return strings.HasSuffix(r.Kind.Kind, "Review")
	}
	return false
}

func (r *PolicyRequest) operation() admission.Operation {
	if r.IsUpdate {
		return admission.Update
	}
	return admission.Create
}

func (r *PolicyRequest) attributes(version string) admission.Attributes {
	// The matcher asks only whether there is a namespace.
	namespace := ""
	if r.IsInNamespace() {
		namespace = metav1.NamespaceDefault
	}
	gv := runtimeschema.GroupVersion{Group: r.Kind.Group, Version: version}
	return admission.NewAttributesRecord(
		nil, nil, gv.WithKind(r.Kind.Kind), namespace, r.Name, gv.WithResource(r.Resource.Name), "", r.operation(), nil, false, nil)
}

// A policyMatch is a condition that fails, holds, or holds unless something unknown is against it.
type policyMatch struct {
	holds bool
	doubt string
}

func (m policyMatch) and(other policyMatch) policyMatch {
	if !m.holds || !other.holds {
		return policyMatch{}
	}
	return policyMatch{true, cmp.Or(m.doubt, other.doubt)}
}

func (m policyMatch) not() policyMatch { return policyMatch{!m.holds || m.doubt != "", m.doubt} }

func (m policyMatch) or(other policyMatch) policyMatch { return m.not().and(other.not()).not() }

// Covers reports whether the resource rules of a policy and its binding may match a request.
func (p *Policy) Covers(b *PolicyBinding, r *PolicyRequest) bool {
	return !r.isExempt() && p.spec.MatchConstraints != nil &&
		matchResources(p.spec.MatchConstraints, r).holds && matchResources(b.spec.MatchResources, r).holds
}

// NamesGroup reports whether a resource rule of the policy is for an API group.
func (p *Policy) NamesGroup(group string) bool {
	constraints := p.spec.MatchConstraints
	return constraints != nil && slices.ContainsFunc(constraints.ResourceRules, func(rule admissionv1.NamedRuleWithOperations) bool {
		return slices.Contains(rule.APIGroups, group) || slices.Contains(rule.APIGroups, "*")
	})
}

func matchResources(m *admissionv1.MatchResources, r *PolicyRequest) policyMatch {
	if m == nil {
		return policyMatch{holds: true}
	}
	versions := []string{r.Kind.Version}
	if m.MatchPolicy == nil || *m.MatchPolicy != admissionv1.Exact {
		versions = append(versions, r.OtherVersions...)
	}
	included := policyMatch{holds: len(m.ResourceRules) == 0}.or(matchRules(m.ResourceRules, r, versions...))
	return included.and(matchRules(m.ExcludeResourceRules, r, versions...).not())
}

func matchRules(all []admissionv1.NamedRuleWithOperations, r *PolicyRequest, versions ...string) (m policyMatch) {
	for _, rule := range all {
		for _, version := range versions {
			switch matcher := (rules.Matcher{Rule: rule.RuleWithOperations, Attr: r.attributes(version)}); {
			case !matcher.Matches():
			case len(rule.ResourceNames) == 0 || slices.Contains(rule.ResourceNames, r.Name):
				return policyMatch{holds: true}
			case r.Name == "":
				m = policyMatch{true, "the name that the object gets"}
			}
		}
	}
	return m
}

func matchSelectors(m *admissionv1.MatchResources, r *PolicyRequest) policyMatch {
	if m == nil {
		return policyMatch{holds: true}
	}
	labelsOf := func(object *Partial) *Partial { return object.Lookup("metadata", "labels") }
	match := matchLabels(m.ObjectSelector, labelsOf(r.Object))
	if r.IsUpdate {
		match = match.or(matchLabels(m.ObjectSelector, labelsOf(r.Old)))
	}
	switch {
	case r.isForNamespace():
		return match.and(matchLabels(m.NamespaceSelector, labelsOf(r.Object)))
	case r.IsInNamespace():
		return match.and(matchLabels(m.NamespaceSelector, labelsOf(r.NamespaceObject)))
	}
	return match
}

// matchLabels takes a missing selector for an empty one, which is the server's default. One that is malformed matches nothing.
func matchLabels(selector *metav1.LabelSelector, have *Partial) policyMatch {
	parsed, err := metav1.LabelSelectorAsSelector(cmp.Or(selector, &metav1.LabelSelector{}))
	if err != nil {
		return policyMatch{}
	}
	match := policyMatch{holds: true}
	requirements, _ := parsed.Requirements()
	for _, requirement := range requirements {
		switch label := have.Lookup(requirement.Key()); {
		case label == nil:
			match = match.and(policyMatch{holds: requirement.Matches(labels.Set{})})
		case label.Unknown != "":
			match = match.and(policyMatch{true, label.Unknown})
		default:
			match = match.and(policyMatch{holds: requirement.Matches(labels.Set{requirement.Key(): label.Text})})
		}
	}
	return match
}
