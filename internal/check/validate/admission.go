package validate

// This file judges an object by the admission policies among the manifests.

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/kube"
)

// An admission is the check of one object against the policies.
type admission struct {
	*objectCheck
	request *kube.PolicyRequest
	// namespace is the object's Namespace, or nil if that is not among the files.
	namespace *manifestObject
}

// checkPolicies must come after the object's other checks: the server asks the policies only about an object that is otherwise valid.
func (r *objectCheck) checkPolicies() {
	if r.policies == nil || r.outcome != checked || r.hasError() {
		return
	}
	if isPolicyOrBinding(r.item.document) {
		r.listUnpaired()
	}
	a := admission{objectCheck: r, request: r.policyRequest()}
	for _, all := range r.policies.bindings {
		bindings := all.nearest(r.source)
		for _, b := range bindings {
			if b.binding == nil {
				continue
			}
			policies := r.policies.policies[b.binding.PolicyName()].nearest(r.source)
			for _, p := range policies {
				if p.policy != nil {
					a.judgeBy(p, b, cmp.Or(policies.doubt(), bindings.doubt(), p.doubt, b.doubt))
				}
			}
		}
	}
}

// doubt returns what the choice among the nearest definitions depends on, or "" if there is just one.
func (all definitions) doubt() string {
	if len(all) < 2 {
		return ""
	}
	return fmt.Sprintf("which of the %d different %ss named %s is meant", len(all), all[0].gvk.Kind, all[0].writtenName())
}

// writtenName returns the object's name with no variable's value in it.
func (r *objectCheck) writtenName() string { return r.item.document.Text("metadata", "name") }

// judgeBy runs one binding of a policy. doubt is what it depends on whether they hold for the object, or "".
func (a *admission) judgeBy(p, b *manifestObject, doubt string) {
	if a.request == nil {
		if p.policy.NamesGroup(a.gvk.Group) {
			a.leaveUnchecked(reasonPolicy, p, "the CRD of "+a.gvk.Kind, "")
		}
		return
	}
	if !p.policy.Covers(b.binding, a.request) {
		return
	}
	a.loadObjects()
	applies, matchDoubt := p.policy.Applies(b.binding, a.request)
	if !applies {
		return
	}
	for _, param := range a.paramsOf(p, b) {
		objections := param.objections
		if objections == nil {
			objections = p.policy.Judge(b.binding, a.request, param.seen)
		}
		for _, o := range objections {
			switch cause := cmp.Or(doubt, matchDoubt, param.doubt, o.Unknown); {
			case param.isMissing:
				a.leaveUnchecked(reasonParameters, p, cmp.Or(param.doubt, o.Unknown), "name a file that has them, such as the output of kubectl get -o yaml")
			case cause != "":
				a.leaveUnchecked(reasonPolicy, p, cause, "")
			default:
				a.report(o, p, b, param.object)
			}
		}
	}
}

// A parameter is that of one run of a policy. It is zero for a policy that has none.
type parameter struct {
	object *manifestObject
	seen   *kube.Partial
	doubt  string
	// isMissing is set if the files do not have it.
	isMissing bool
	// objections stand in for the run, if the binding cannot have a parameter.
	objections []kube.Objection
}

func (a *admission) paramsOf(p, b *manifestObject) (params []parameter) {
	kind, ref := p.paramKind(), b.binding.ParamRef()
	if kind.kind == "" || ref == nil {
		return []parameter{{}}
	}
	apiVersion, _ := p.policy.ParamKind()
	resource, _ := a.Catalog.resourceOf(gvkOf(identify(p.value.Lookup("spec", "paramKind"))), a.source)
	scope := resource.Scope
	misconfigured := func(message string) []parameter {
		if !p.policy.FailsClosed() {
			return nil
		}
		return []parameter{{objections: []kube.Objection{{Denies: true, Message: message, Plain: message}}}}
	}
	switch {
	case scope == api.Cluster && ref.Namespace != "":
		return misconfigured("the binding gives a namespace for a parameter whose kind has none")
	case scope == api.Namespaced && ref.Namespace == "" && !a.request.IsInNamespace():
		return misconfigured("the binding takes its parameter from the object's namespace, and the object has none")
	}
	// A manifest without a namespace is taken to be applied to the default one.
	namespace := cmp.Or(ref.Namespace, a.request.Namespace, "default")
	for _, all := range a.policies.params[kind] {
		found := all.nearest(a.source)
		for _, o := range found {
			isNear := scope == api.Cluster || cmp.Or(o.object.Namespace, "default") == namespace || scope == "" && o.object.Namespace == ""
			if isNear && ref.Selects(o.value) && o.object.APIVersion == apiVersion {
				params = append(params, parameter{object: o, seen: o.seen, doubt: found.doubt()})
			}
		}
	}
	if params != nil {
		return params
	}
	missing := "the parameters of the binding " + b.writtenName() + ", which are not among the files"
	if ref.IsRequired && p.policy.FailsClosed() {
		return []parameter{{isMissing: true, objections: []kube.Objection{{Unknown: missing + ", and without which it denies the object"}}}}
	}
	return []parameter{{seen: &kube.Partial{Unknown: missing}, doubt: missing, isMissing: true}}
}

func (a *admission) leaveUnchecked(why reason, p *manifestObject, cause, hint string) {
	what := "the policy " + p.writtenName() + ", where it depends on " + cause
	if !slices.ContainsFunc(a.omissions, func(o omission) bool { return o.what == what }) {
		a.omit(why, what, hint)
	}
}

func (a *admission) report(o kube.Objection, p, b, param *manifestObject) {
	m := note{path: o.Field, name: namePolicy, severity: diag.Warning, message: o.Message}
	verb := "warns"
	if o.Denies {
		m.severity, verb = diag.Error, "denies it"
	}
	// A message or a key that is computed may hold any value that the policy reads, in any spelling.
	isConfidential := func(input *manifestObject) bool { return input != nil && input.isConfidential() }
	if a.isConfidential() || a.position(m).IsHidden() || slices.ContainsFunc([]*manifestObject{p, param, a.namespace}, isConfidential) {
		if _, found := a.index.Find(a.value, m.path...); !found {
			m.path = m.path[:len(m.path)-1]
		}
		m.message = o.Plain
		for _, name := range slices.Sorted(maps.Keys(a.Variables)) {
			m.message = replaceWord(m.message, a.Variables[name], "${"+name+"}")
		}
	}
	m.message = fmt.Sprintf("the policy %s %s: %s", p.writtenName(), verb, m.message)
	m.hint = "by the binding " + b.writtenName()
	if param != nil {
		m.hint += ", with the parameter " + param.writtenName()
	}
	if place := p.places[pathKey(o.Expression)]; place != "" {
		m.hint += "; the expression is at " + place
	}
	isRepeat := slices.ContainsFunc(a.notes, func(other note) bool { return other.message == m.message && slices.Equal(other.path, m.path) })
	if !isRepeat && !a.Ignore.match(a.gvk, a.pathOf(m.path)) {
		a.notes = append(a.notes, m)
	}
}

// isConfidential reports whether an object holds a value that no message may show.
func (r *objectCheck) isConfidential() bool {
	return r.isSecret() || len(r.Variables) > 0 && !r.value.Equal(r.item.document.Value)
}

// policyRequest returns the request without its objects, or nil if the name of the resource is not known.
func (r *objectCheck) policyRequest() *kube.PolicyRequest {
	request := &kube.PolicyRequest{Kind: r.gvk, IsUpdate: r.update}
	request.Resource, request.OtherVersions = r.Catalog.resourceOf(r.gvk, r.source)
	if request.Resource.Name == "" {
		return nil
	}
	if !variable.isIn(r.object.Name) {
		request.Name = r.object.Name
	}
	if request.Resource.Scope == api.Cluster {
		request.Namespace = request.Name
	} else if old := r.Old.find(r.object, api.Namespaced); old != nil {
		request.Namespace = old.Text("metadata", "namespace")
	} else if !variable.isIn(r.object.Namespace) {
		request.Namespace = r.object.Namespace
	}
	return request
}

// loadObjects gives the request its objects, once a policy covers it.
func (a *admission) loadObjects() {
	request := a.request
	if request.Object != nil {
		return
	}
	request.Object = a.asAdmitted(a.value)
	if old := a.Old.find(a.object, request.Resource.Scope); request.IsUpdate {
		request.Old = a.asAdmitted(old.Value)
		if old.Text("apiVersion") != a.object.APIVersion {
			request.Old = &kube.Partial{Unknown: "the old object's conversion to " + a.object.APIVersion}
		}
		if a.Apply != "" && a.schema == nil {
			request.Object = &kube.Partial{Unknown: "the merge of a built-in kind into the old object"}
		}
	}
	if request.Resource.Scope == api.Cluster {
		return
	}
	switch found := a.policies.namespaces[request.Namespace].nearest(a.source); {
	case request.Namespace == "":
		request.NamespaceObject = &kube.Partial{Unknown: unknownNamespace}
	case len(found) == 1:
		a.namespace, request.NamespaceObject = found[0], found[0].seen
	default:
		request.NamespaceObject = namespaceByName(request.Namespace, cmp.Or(found.doubt(), "a Namespace that is not among the files"))
	}
}

// namespaceByName returns a Namespace of which only the name is known, and the label that the server makes of that.
func namespaceByName(name, doubt string) *kube.Partial {
	object := func(members map[string]*kube.Partial) *kube.Partial {
		return &kube.Partial{Kind: jsonval.Object, Members: members, More: doubt}
	}
	text := kube.PartialOf(jsonval.Str(name))
	labels := object(map[string]*kube.Partial{kube.NamespaceNameLabel: text})
	return object(map[string]*kube.Partial{"metadata": object(map[string]*kube.Partial{"name": text, "labels": labels})})
}

// resourceOf returns the resource of a kind, which is zero if that is not known, and the other versions in which it is served.
func (c *Catalog) resourceOf(gvk api.GroupVersionKind, source string) (resource api.Resource, versions []string) {
	if k := c.custom(groupKind{gvk.Group, gvk.Kind}, source); k != nil {
		for _, v := range k.Versions {
			if v.Served && v.Name != gvk.Version {
				versions = append(versions, v.Name)
			}
		}
		return api.Resource{Name: k.Names.Plural, Scope: k.Scope}, versions
	}
	t, schemas := c.published(gvk)
	if t == nil {
		return api.Resource{}, nil
	}
	known, ok := c.otherVersions.Load(gvk)
	if !ok {
		for _, other := range schemas.Kinds() {
			// An alpha or a beta version is off by default.
			if other.Group == gvk.Group && other.Kind == gvk.Kind && other != gvk && isStable(other.Version) {
				versions = append(versions, other.Version)
			}
		}
		known, _ = c.otherVersions.LoadOrStore(gvk, versions)
	}
	return t.Resource, known.([]string)
}
