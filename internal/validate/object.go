package validate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/jsonval"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/manifest"
	"github.com/crdwright/crdwright/internal/report"
	"github.com/crdwright/crdwright/internal/schema"
)

const (
	// maxRequest is the API server's limit on the body of a request.
	maxRequest = 3 << 20
	// maxFindings bounds the findings of one object.
	maxFindings = 100
)

func identify(d *manifest.Document) report.Object {
	return report.Object{APIVersion: d.Text("apiVersion"), Kind: d.Text("kind"), Namespace: d.Text("metadata", "namespace"), Name: d.Text("metadata", "name")}
}

func groupKindOf(id report.Object) groupKind {
	group, _, _ := strings.Cut(id.APIVersion, "/")
	return groupKind{group, id.Kind}
}

// A objectCheck is the check of one object.
type objectCheck struct {
	result
	document *manifest.Document
	version  *api.Version
	remarks  []remark
	// rulesSkipped is set if the errors kept the CEL rules from running.
	rulesSkipped bool
}

// A remark is a finding that has no position yet.
type remark struct {
	path          []string
	severity      diag.Severity
	name          string
	message, hint string
}

func (v Validator) check(d *manifest.Document) result {
	r := objectCheck{document: d, result: result{object: identify(d)}}
	for _, w := range d.Warnings {
		r.findings = append(r.findings, report.Finding{Diagnostic: w, Object: r.object})
	}
	kind := v.Catalog.kinds[groupKindOf(r.object)]
	switch id := r.object; {
	case id.APIVersion == "" && id.Kind == "":
		r.outcome = notObject
	case id.APIVersion == "":
		r.refuse(nameKind, "this field is required", "", "apiVersion")
	case id.Kind == "":
		r.refuse(nameKind, "this field is required", "", "kind")
	case kind == nil:
		r.outcome = noSchema
		r.suggestKind(v.Catalog)
	case r.findVersion(kind):
		r.validate(v.Catalog, v.Old.find(id, kind))
	}
	r.locate()
	return r.result
}

func (r *objectCheck) refuse(name, message, hint string, path ...string) {
	r.remarks = append(r.remarks, remark{path, diag.Error, name, message, hint})
}

// suggestKind warns of a misspelt kind, which would otherwise only be counted.
func (r *objectCheck) suggestKind(c Catalog) {
	var kinds []string
	for key := range c.kinds {
		if key.group == groupKindOf(r.object).group {
			kinds = append(kinds, key.kind)
		}
	}
	slices.Sort(kinds)
	if kind, _ := diag.Nearest(r.object.Kind, kinds, 1); kind != "" {
		r.remarks = append(r.remarks, remark{[]string{"kind"}, diag.Warning, nameKind, "there is no schema for this kind", "did you mean " + kind + "?"})
	}
}

func (r *objectCheck) findVersion(kind *api.Kind) bool {
	group, name, _ := strings.Cut(r.object.APIVersion, "/")
	var served []string
	for _, v := range kind.Versions {
		if v.Served && v.Name == name {
			r.version = v
			return true
		} else if v.Served {
			served = append(served, group+"/"+v.Name)
		}
	}
	r.refuse(nameKind, fmt.Sprintf("%q is not served", r.object.APIVersion), "the CRD serves "+cmp.Or(enumerate(served, "and"), "no version"), "apiVersion")
	return false
}

func (r *objectCheck) validate(c Catalog, old *manifest.Document) {
	validator, problem := c.validators[r.version]()
	if problem != nil {
		r.outcome, r.findings = failed, append(r.findings, report.Finding{Diagnostic: *problem})
		return
	}
	if r.version.Deprecated {
		warning := cmp.Or(*cmp.Or(r.version.DeprecationWarning, new("")), r.object.APIVersion+" "+r.object.Kind+" is deprecated")
		r.remarks = append(r.remarks, remark{[]string{"apiVersion"}, diag.Warning, nameDeprecated, warning, ""})
	}
	object := r.document.Value
	var size jsonval.Counter
	if object.Write(&size); size.Bytes > maxRequest {
		r.refuse(nameInvalid, fmt.Sprintf("its JSON has %d bytes, and the API server takes at most 3 MiB", size.Bytes), "")
		return
	}
	// Only the server gives out uids.
	stored := old == nil && r.document.Text("metadata", "uid") != ""
	var verdict kube.Verdict
	switch {
	case stored:
		verdict = validator.Whole(object)
	case old == nil:
		verdict = validator.Create(object)
	case old.Text("apiVersion") != r.object.APIVersion:
		r.outcome = failed
		r.refuse(nameOld, fmt.Sprintf("the old object at %s is of %s, and cannot be converted here", old.At(), old.Text("apiVersion")),
			"get it in this version, with kubectl get RESOURCE.VERSION.GROUP", "apiVersion")
		return
	default:
		verdict, r.update = validator.Update(object, old.Value), true
	}
	r.explain(verdict)
	if r.version.Decl != nil {
		r.checkDecoding(stored, stored || !r.version.HasStatus())
	}
}

// locate turns the remarks into findings, in the order of the text.
func (r *objectCheck) locate() {
	if len(r.remarks) > maxFindings {
		// What breaks clients must not be among the ones that are left out.
		rank := func(m remark) int { return slices.Index([]string{nameUndecodable}, m.name) }
		slices.SortStableFunc(r.remarks, func(a, b remark) int { return rank(b) - rank(a) })
		rest := r.remarks[maxFindings:]
		worst := slices.MaxFunc(rest, func(a, b remark) int { return cmp.Compare(a.severity, b.severity) })
		r.remarks = append(r.remarks[:maxFindings], remark{severity: worst.severity, name: worst.name, message: fmt.Sprintf("%d more problems are not shown", len(rest))})
	}
	for _, m := range r.remarks {
		var at diag.Range
		if m.name == nameUnknown {
			at = r.document.KeyAt(m.path...)
		} else {
			at = r.document.At(m.path...)
		}
		d := diag.Diagnostic{Range: at, Severity: m.severity, Name: m.name, Message: m.message, Hint: m.hint}
		r.findings = append(r.findings, report.Finding{Diagnostic: d, Object: r.object, Field: strings.TrimPrefix(r.pathTo(m.path).String(), ".")})
	}
	slices.SortStableFunc(r.findings, func(a, b report.Finding) int {
		lineA, columnA := a.Range.Position()
		lineB, columnB := b.Range.Position()
		return cmp.Or(lineA-lineB, columnA-columnB)
	})
	if last := len(r.findings) - 1; r.rulesSkipped && last >= 0 {
		r.findings[last].Hint = strings.TrimSpace(r.findings[last].Hint + "\nthe CEL rules run only once this object's other errors are corrected")
	}
}

// pathTo returns the path that keys and indices take through the object.
func (r *objectCheck) pathTo(keys []string) schema.Path { return schema.PathIn(r.document.Value, keys) }

// schemaAt returns the schema of the value at a path, or an empty one.
func (r *objectCheck) schemaAt(keys []string) *schema.Node {
	return cmp.Or(r.version.Schema.Lookup(r.pathTo(keys)), &schema.Node{})
}
