package validate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/diag/report"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
	"github.com/crdwright/crdwright/internal/project/kustomize"
)

const (
	// maxRequest is the API server's limit on the body of a request.
	maxRequest = 3 << 20
	// maxFindings bounds the findings of one object.
	maxFindings = 100
)

func identify(v jsonval.Value) report.Object {
	text := func(keys ...string) string {
		if v := v.Lookup(keys...); v.Kind == jsonval.String {
			return v.Text
		}
		return ""
	}
	return report.Object{APIVersion: text("apiVersion"), Kind: text("kind"), Namespace: text("metadata", "namespace"), Name: text("metadata", "name")}
}

func gvkOf(id report.Object) api.GroupVersionKind {
	group, version, hasGroup := strings.Cut(id.APIVersion, "/")
	if !hasGroup && !strings.Contains(group, ".") {
		group, version = "", group
	}
	return api.GroupVersionKind{GroupVersion: api.GroupVersion{Group: group, Version: version}, Kind: id.Kind}
}

// An objectCheck is the check of one object.
type objectCheck struct {
	*Validator
	result
	item      item
	variables *variables
	// unsubstituted are the strings of the document that keep their variables.
	unsubstituted []unsubstituted
	gvk           api.GroupVersionKind
	// value is what the server judges: the document with its variables substituted, and merged into the old object under Apply.
	value jsonval.Value
	index jsonval.Index
	// schema is nil for a kind from OpenAPI.
	schema *schema.Node
	notes  []note
}

// A note is a finding that has no position yet.
type note struct {
	path []string
	// atKey is set if the key is at fault, and not its value.
	atKey         bool
	severity      diag.Severity
	name          string
	message, hint string
	// placeholder is one elsewhere in the object on which the finding depends.
	placeholder string
	// showsNoValue is set if the message may be shown even for a Secret.
	showsNoValue bool
}

func (v *Validator) newCheck(it item) *objectCheck {
	r := &objectCheck{Validator: v, item: it, variables: v.variablesOf(it)}
	r.value, r.unsubstituted = r.variables.substitute(it.document.Value)
	r.source, r.object = it.source, identify(r.value)
	r.gvk = gvkOf(r.object)
	return r
}

func (v *Validator) check(it item) result {
	r := v.newCheck(it)
	for _, w := range it.document.Warnings {
		w.About = diag.About{Group: r.gvk.Group, Version: r.gvk.Version, Kind: r.gvk.Kind}
		r.findings = append(r.findings, report.Finding{Diagnostic: w, Object: r.object})
	}
	r.at = func() diag.Range { return r.position(note{}) }
	r.judge()
	r.checkPolicyExpressions()
	r.dropUnjudged()
	r.checkPolicies()
	r.locate()
	r.hideVariables()
	return r.result
}

func (r *objectCheck) judge() {
	c := r.Catalog
	switch {
	case r.object.APIVersion == "" || r.object.Kind == "":
		r.checkTypeKeys()
		return
	case r.Skip.match(r.gvk):
		r.outcome = skipped
		return
	case r.gvk.Group == kustomize.Group:
		r.outcome = absent
		r.omit(reasonBuild, "kustomizations that are not built", "name the directory of each")
		return
	}
	if k := c.custom(groupKind{r.gvk.Group, r.gvk.Kind}, r.item.source); k != nil {
		r.checkCustom(k)
	} else if t, schemas := c.published(r.gvk); t != nil {
		r.checkPublished(t, schemas)
	} else if k := c.fromJSONSchema(r.gvk); k != nil {
		r.checkJSONSchema(k)
	} else {
		r.checkUnknownKind()
	}
}

func (r *objectCheck) refuse(name, message, hint string, path ...string) {
	r.notes = append(r.notes, note{path: path, severity: diag.Error, name: name, message: message, hint: hint})
}

// omit notes that the object, or its part at a path, goes unchecked.
func (r *objectCheck) omit(why reason, what, hint string, path ...string) {
	r.omissions = append(r.omissions, omission{why, what, hint, func() diag.Range { return r.position(note{path: path}) }})
}

// fitsRequest refuses an object that is too large for the server to read.
func (r *objectCheck) fitsRequest() bool {
	var size jsonval.Counter
	r.value.Write(&size)
	if size.Bytes > maxRequest {
		r.refuse(nameInvalid, fmt.Sprintf("its JSON has %d bytes, and the API server takes at most 3 MiB", size.Bytes), "")
	}
	return size.Bytes <= maxRequest
}

// isStored reports whether an object was read from a server, which alone gives out uids.
func isStored(object jsonval.Value) bool {
	uid := object.Lookup("metadata", "uid")
	return uid.Kind == jsonval.String && uid.Text != ""
}

func (r *objectCheck) isStored() bool { return isStored(r.item.document.Value) }

// locate turns the notes into findings, in the order of the text.
func (r *objectCheck) locate() {
	if len(r.notes) > maxFindings {
		// What breaks clients must not be among the ones that are left out.
		rank := func(m note) int { return slices.Index([]string{nameUndecodable}, m.name) }
		slices.SortStableFunc(r.notes, func(a, b note) int { return rank(b) - rank(a) })
		rest := r.notes[maxFindings:]
		worst := slices.MaxFunc(rest, func(a, b note) int { return cmp.Compare(a.severity, b.severity) })
		r.notes = append(r.notes[:maxFindings], note{severity: worst.severity, name: worst.name, message: fmt.Sprintf("%d more problems are not shown", len(rest))})
	}
	for _, m := range r.notes {
		at := r.position(m)
		m = r.withoutSecrets(m, at)
		d := diag.Diagnostic{Range: at, Severity: m.severity, Name: m.name, Message: m.message, Hint: m.hint}
		d.About = diag.About{Group: r.gvk.Group, Version: r.gvk.Version, Kind: r.gvk.Kind, Path: r.pathOf(m.path).String()}
		if r.item.isUnused {
			d.Hint = addLine(d.Hint, "the kustomization beside this file does not use it; if it is a patch, leave it out with --exclude")
		}
		r.findings = append(r.findings, report.Finding{Diagnostic: d, Object: r.object, Field: r.fieldName(m.path)})
	}
	slices.SortStableFunc(r.findings, func(a, b report.Finding) int {
		lineA, columnA := a.Range.Position()
		lineB, columnB := b.Range.Position()
		return cmp.Or(strings.Compare(a.Range.Path(), b.Range.Path()), lineA-lineB, columnA-columnB)
	})
	if last := len(r.findings) - 1; r.rulesSkipped && last >= 0 && r.findings[last].Severity == diag.Error {
		r.findings[last].Hint = addLine(r.findings[last].Hint, "the CEL rules run only once this object's other errors are corrected")
	}
}

func addLine(text, line string) string { return strings.TrimSpace(text + "\n" + line) }

// position returns where the user wrote what a note is about.
func (r *objectCheck) position(m note) diag.Range {
	d, keys := r.item.document, m.path
	if r.update && r.Apply != "" {
		keys, _, _ = manifest.Follow(r.value, d.Value, keys)
	}
	if r.item.origin != nil {
		if source, path := r.item.origin.Find(keys); source != nil {
			d, keys = source, path
		}
	}
	at := d.At(keys...)
	if r.item.template != nil {
		at = r.item.template.At(d, keys)
	} else if m.atKey {
		at = d.KeyAt(keys...)
	}
	if r.isSecret() {
		// This may be a patch, which does not show what it is for.
		at.Source.Hidden = len(at.Source.Text)
	}
	return at
}

func (r *objectCheck) pathOf(keys []string) schema.Path {
	return schema.PathIn(&r.index, r.value, keys)
}

// fieldName returns a path as findings show it.
func (r *objectCheck) fieldName(keys []string) string {
	return strings.TrimPrefix(r.pathOf(keys).String(), ".")
}

// schemaAt returns the schema of the value at a path, or an empty one.
func (r *objectCheck) schemaAt(keys []string) *schema.Node {
	return cmp.Or(r.schema.Lookup(r.pathOf(keys)), &schema.Node{})
}
