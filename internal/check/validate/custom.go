package validate

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/diag/report"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
	"github.com/crdwright/crdwright/internal/kube"
)

// checkCustom gives the server's verdict on a custom resource, and then that of its Go type.
func (r *objectCheck) checkCustom(k *customKind) {
	v := k.versions[r.gvk.Version]
	if v == nil || !v.Served {
		r.refuseVersion(k)
		return
	}
	validator, problem := v.validators[r.Catalog.server]()
	switch {
	case problem != nil && !k.isNamed:
		// The CRD has findings of its own.
		r.outcome = noSchema
		r.omit(reasonCRD, r.object.APIVersion+" "+r.object.Kind+", whose CRD the server rejects", problem.Message)
		return
	case problem != nil:
		r.outcome, r.findings = failed, append(r.findings, report.Finding{Diagnostic: *problem})
		return
	case !r.fitsRequest():
		return
	}
	if v.Deprecated {
		warning := cmp.Or(*cmp.Or(v.DeprecationWarning, new("")), r.object.APIVersion+" "+r.object.Kind+" is deprecated")
		r.notes = append(r.notes, note{path: []string{"apiVersion"}, name: nameDeprecated, message: warning})
	}
	r.schema = v.Schema
	old := r.Old.find(r.object, k.Scope)
	stored := old == nil && r.isStored()
	admit := func(validator *kube.Validator) kube.Verdict {
		switch {
		case stored:
			return validator.Whole(r.value)
		case old == nil:
			return validator.Create(r.value)
		case r.Apply != "":
			return validator.Applied(r.value, old.Value)
		}
		return validator.Update(r.value, old.Value)
	}
	if old != nil && !r.prepareUpdate(v, validator, old) {
		return
	}
	verdict := admit(validator)
	r.explain(verdict)
	if verdict.Admitted() {
		r.warnOfLaterServers(v, admit)
	}
	r.checkDecoding(v, stored)
	r.checkEmbedded()
}

// prepareUpdate reports whether the object can be judged as an update. Under Apply, it merges the two.
func (r *objectCheck) prepareUpdate(v *customVersion, validator *kube.Validator, old *manifest.Document) bool {
	if old.Text("apiVersion") != r.object.APIVersion {
		r.outcome = failed
		r.refuse(nameOld, fmt.Sprintf("the old object at %s is of %s, and cannot be converted here", old.At(), old.Text("apiVersion")),
			"get it in this version, with kubectl get RESOURCE.VERSION.GROUP", "apiVersion")
		return false
	}
	r.update = true
	if r.Apply == "" {
		return true
	}
	if len(old.Value.Lookup("metadata", "managedFields").Items) == 0 {
		r.omit(reasonOld, "the removal of fields, as the old object has no managedFields", "get it with kubectl get --show-managed-fields")
	}
	applier, err := v.applier()
	if err == nil {
		var merged jsonval.Value
		if merged, err = applier.Apply(r.value, old.Value, r.Apply); err == nil {
			r.value = merged
			return true
		}
	}
	// The merge fails on a wrong type, an unknown field or a repeated key, which validation puts into better words.
	verdict := validator.Create(r.value)
	verdict.RulesSkipped = true
	verdict.Problems = slices.DeleteFunc(verdict.Problems, func(p kube.Problem) bool {
		return !slices.Contains([]kube.Reason{kube.WrongType, kube.Duplicate, kube.Malformed}, p.Reason)
	})
	r.explain(verdict)
	if len(verdict.Problems)+len(verdict.Unknown) == 0 {
		r.refuse(nameInvalid, "it cannot be merged into the old object: "+err.Error(), "")
	}
	return false
}

// warnOfLaterServers warns of what the catalog's server admits, and an upgrade would refuse.
func (r *objectCheck) warnOfLaterServers(v *customVersion, admit func(*kube.Validator) kube.Verdict) {
	problemsOn := func(server kube.Version) []kube.Problem {
		if validator, _ := v.validators[server](); validator != nil {
			return admit(validator).Problems
		}
		return nil
	}
	if r.Catalog.server == kube.Newest || problemsOn(kube.Newest) == nil {
		return
	}
	first := r.Catalog.server + 1
	for problemsOn(first) == nil {
		first++
	}
	before := len(r.notes)
	r.explain(kube.Verdict{Problems: problemsOn(first)})
	for i := range r.notes[before:] {
		m := &r.notes[before+i]
		m.severity, m.hint = diag.Warning, addLine(m.hint, fmt.Sprintf("Kubernetes %s admits it, but %s rejects it", r.Catalog.server, first))
	}
}
