package validate

// This file finds the admission policies among the manifests, with their bindings, parameters and Namespaces.

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/parallel"
)

const (
	namePolicy              = "policy"
	reasonPolicy     reason = "policy"
	reasonParameters reason = "parameters"
)

// A manifestObject is an object among the manifests that bears on the admission of others.
type manifestObject struct {
	// objectCheck has the object with its variables substituted.
	*objectCheck
	// policy and binding are set for an object of that kind which the server takes.
	policy  *kube.Policy
	binding *kube.PolicyBinding
	// doubt is what the text of a policy or a binding depends on, or "".
	doubt string
	// seen is a parameter or a Namespace as a policy sees it.
	seen *kube.Partial
	// places has the position of each expression of a policy, by its pathKey.
	places map[string]string
}

// definitions are the objects of one kind, namespace and name. Each overlay of a repository may have its own.
type definitions []*manifestObject

// A policySet holds what the policies among the manifests need.
type policySet struct {
	policies   map[string]definitions
	bindings   []definitions
	namespaces map[string]definitions
	// params holds the candidates for parameters, by their kind.
	params map[groupKind][]definitions
}

func isPolicyOrBinding(d *manifest.Document) bool {
	kind := d.Text("kind")
	return (kind == kube.PolicyKind || kind == kube.PolicyBindingKind) && strings.HasPrefix(d.Text("apiVersion"), kube.PolicyGroup+"/")
}

// readPolicies returns nil if the manifests have no policy and no binding. Only if they have both does it read them once more.
func (v *Validator) readPolicies(t *Tree) *policySet {
	if len(v.Catalog.policyItems) == 0 {
		return nil
	}
	s := &policySet{policies: map[string]definitions{}, namespaces: map[string]definitions{}, params: map[groupKind][]definitions{}}
	bindings := map[string]definitions{}
	for _, o := range parallel.Map(v.Catalog.policyItems, v.readPolicyObject) {
		if o.gvk.Kind == kube.PolicyKind {
			s.policies[o.object.Name] = append(s.policies[o.object.Name], o)
		} else {
			bindings[o.object.Name] = append(bindings[o.object.Name], o)
		}
	}
	s.bindings = sortedValues(bindings)
	if len(s.policies) > 0 && len(s.bindings) > 0 {
		s.readInputs(v, t)
	}
	return s
}

func sortedValues(byName map[string]definitions) (all []definitions) {
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		all = append(all, byName[name])
	}
	return all
}

// readPolicyObject compiles a policy or a binding, unless the server refuses it or the user has left it out.
func (v *Validator) readPolicyObject(it item) *manifestObject {
	o := &manifestObject{objectCheck: v.newCheck(it), places: map[string]string{}}
	if o.hasVariables() && holds(o.value.Lookup("spec"), variable.isIn) {
		o.doubt = unknownVariable
	}
	o.judge()
	o.checkPolicyExpressions()
	o.dropUnjudged()
	switch {
	case o.outcome != checked || o.hasError():
	case o.gvk.Kind == kube.PolicyBindingKind:
		if binding, err := kube.ReadPolicyBinding(o.value); err == nil {
			o.binding = binding
		}
	default:
		if policy, err := v.Catalog.policyCompiler.Compile(o.value); err == nil && policy.Refusals == nil {
			o.policy = policy
			for _, path := range policy.Paths() {
				o.places[pathKey(path)] = o.position(note{path: path}).String()
			}
		}
	}
	return o
}

// readInputs keeps the Namespaces, and the objects that a binding names as parameters.
func (s *policySet) readInputs(v *Validator, t *Tree) {
	texts, refs := []string{"Namespace"}, map[groupKind][]*kube.ParamRef{}
	for _, b := range slices.Concat(s.bindings...) {
		if b.binding == nil || b.binding.ParamRef() == nil {
			continue
		}
		for _, p := range s.policies[b.binding.PolicyName()] {
			if key := p.paramKind(); key.kind != "" {
				texts, refs[key] = append(texts, key.kind), append(refs[key], b.binding.ParamRef())
			}
		}
	}
	namespace := groupKind{"", "Namespace"}
	wanted := func(it item) bool {
		gvk := gvkOf(identify(it.document.Value))
		key := groupKind{gvk.Group, gvk.Kind}
		return key == namespace || slices.ContainsFunc(refs[key], func(ref *kube.ParamRef) bool { return ref.Selects(v.newCheck(it).value) })
	}
	params := map[groupKind]map[string]definitions{}
	for _, it := range t.find(slices.Compact(slices.Sorted(slices.Values(texts))), wanted) {
		o := &manifestObject{objectCheck: v.newCheck(it)}
		o.seen = o.asAdmitted(o.value)
		key, name := groupKind{o.gvk.Group, o.gvk.Kind}, o.object.Namespace+"/"+o.object.Name
		if key == namespace {
			s.namespaces[o.object.Name] = append(s.namespaces[o.object.Name], o)
		}
		if params[key] == nil {
			params[key] = map[string]definitions{}
		}
		params[key][name] = append(params[key][name], o)
	}
	for key := range refs {
		s.params[key] = sortedValues(params[key])
	}
}

// paramKind is zero for a policy that has no parameters, or cannot be run.
func (o *manifestObject) paramKind() groupKind {
	if o.policy == nil {
		return groupKind{}
	}
	apiVersion, kind := o.policy.ParamKind()
	group, _, _ := strings.Cut(apiVersion, "/")
	if group == apiVersion {
		group = ""
	}
	return groupKind{group, kind}
}

// nearest returns the definitions whose paths share the most names with a source, without repeats. Several are a tie.
func (all definitions) nearest(source string) (best definitions) {
	if len(all) < 2 {
		return all
	}
	names, most := strings.Split(filepath.ToSlash(source), "/"), 0
	for _, o := range all {
		shared := 0
		for name := range strings.SplitSeq(filepath.ToSlash(o.source), "/") {
			if slices.Contains(names, name) {
				shared++
			}
		}
		if shared > most {
			best, most = nil, shared
		}
		if shared == most && !slices.ContainsFunc(best, func(other *manifestObject) bool { return other.value.Equal(o.value) }) {
			best = append(best, o)
		}
	}
	return best
}

func (r *objectCheck) hasError() bool {
	return slices.ContainsFunc(r.notes, func(m note) bool { return m.severity == diag.Error })
}

// checkPolicyExpressions refuses the expressions of a policy that the server cannot compile.
func (r *objectCheck) checkPolicyExpressions() {
	if r.outcome != checked || r.gvk.Group != kube.PolicyGroup || r.gvk.Kind != kube.PolicyKind {
		return
	}
	policy, err := r.Catalog.policyCompiler.Compile(r.value)
	if err != nil {
		// The value of the wrong type has its own finding.
		return
	}
	for _, refusal := range policy.Refusals {
		if !slices.ContainsFunc(r.notes, func(m note) bool { return m.severity == diag.Error && slices.Equal(m.path, refusal.Path) }) {
			r.refuse(nameInvalid, refusal.Message, "", refusal.Path...)
		}
	}
}

// listUnpaired lists a policy without a binding, and a binding without its policy. The cluster may have the other half.
func (r *objectCheck) listUnpaired() {
	isBound := func(b *manifestObject) bool { return b.value.Lookup("spec", "policyName").Text == r.object.Name }
	switch name := r.value.Lookup("spec", "policyName").Text; {
	case r.gvk.Kind == kube.PolicyKind && !slices.ContainsFunc(slices.Concat(r.policies.bindings...), isBound):
		r.omit(reasonPolicy, "objects against the policy "+r.object.Name+", which has no binding among the files", "")
	case r.gvk.Kind == kube.PolicyBindingKind && r.policies.policies[name] == nil:
		r.omit(reasonPolicy, "objects against the policy "+name+", which is not among the files", "", "spec", "policyName")
	}
}
