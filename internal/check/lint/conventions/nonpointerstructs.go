package conventions

import (
	"github.com/crdwright/crdwright/internal/check/lint/rule"
)

type nonPointerStructsOptions struct {
	PreferredRequiredMarker markerName `json:"preferredRequiredMarker" enum:"required,kubebuilder:validation:Required,k8s:required" help:"The marker that a fix writes for a required field."`
	PreferredOptionalMarker markerName `json:"preferredOptionalMarker" enum:"optional,kubebuilder:validation:Optional,k8s:optional" help:"The marker that a fix writes for an optional field."`
}

func nonPointerStructs() *rule.Rule {
	return &rule.Rule{
		Name: "nonpointerstructs", Default: true,
		Summary: "A struct field that is no pointer is required if the struct has required fields or a `MinProperties`, and optional otherwise.",
		Reason: "Validation in Go sees only the decoded struct, so it can tell that the field is missing only by the fields in it. " +
			"A CRD is validated as JSON, and can do without this rule.",
		Fix: "Marks the field required or optional, unless it is marked the other way.",
		Check: rule.With(nonPointerStructsOptions{required, optional}, func(p *rule.Pass, o *nonPointerStructsOptions) {
			for f := range keyedFields(p) {
				if v := f.value(); v.kind == structKind && !isPointer(f.Type()) && !v.isMetadata() {
					o.check(p, f, v)
				}
			}
		}),
	}
}

func (o *nonPointerStructsOptions) check(p *rule.Pass, f field, v value) {
	switch ms, needed := f.marks(), v.hasRequired() || v.atLeast(0, v.Flattened().MinProperties) == refused; {
	case needed && len(ms.required()) == 0:
		d := f.finding("is a struct that must have fields, so it should be marked required, or be a pointer")
		// Nobody could create an object with a required status, and statusoptional would undo a fix within one.
		if f.Key() != "status" && !statusFields(p)[f.Field] {
			d.Edits = f.mark(o.PreferredRequiredMarker.String(), ms.optional())
		}
		p.Report(d)
	case !needed && len(ms.optional()) == 0:
		p.Report(rule.Fixed(f.finding("is a struct that may be empty, so it should be marked optional, or be a pointer"),
			f.mark(o.PreferredOptionalMarker.String(), ms.required())...))
	}
}
