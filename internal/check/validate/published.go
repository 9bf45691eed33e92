package validate

// This file judges the kinds of OpenAPI documents. The server does not validate a built-in kind against that schema:
// it decodes the object into a Go type, so a null is a zero value and a number is a quantity, and then runs code.

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/kube/builtin"
	"github.com/crdwright/crdwright/internal/kube/builtin/rules"
)

func (r *objectCheck) checkPublished(t *api.Type, schemas *builtin.Schemas) {
	if !r.fitsRequest() {
		return
	}
	isDefinition, isBuiltin := r.object.APIVersion == api.CRDAPIVersion && r.gvk.Kind == api.CRDKind, builtin.HasType(t.Name)
	hasOld := r.Old.find(r.object, t.Resource.Scope) != nil
	w := publishedWalk{objectCheck: r, schemas: schemas, isBuiltin: isBuiltin, partial: isDefinition || hasOld && r.Apply != "", path: make([]string, 0, 16)}
	w.visit(r.value, t.Schema, t.Name)
	if hasOld {
		r.update = true
		r.omit(reasonOld, "the rules for updates of "+r.object.APIVersion+" "+r.object.Kind, "")
	}
	switch {
	case !isBuiltin:
		r.omit(reasonRules, "all but the types and fields of "+r.object.APIVersion+" "+r.object.Kind, "name its CRD with --crds")
	case !isStable(r.gvk.Version):
		r.warnOfLifecycle(schemas != r.Catalog.cluster)
	}
	switch {
	case isDefinition && len(w.mistyped) == 0:
		r.checkCRD()
	case isDefinition || slices.Contains(w.mistyped, "metadata"):
	case r.object.Name != "" || builtin.NeedsName(r.gvk.Kind):
		r.explain(kube.Verdict{Problems: kube.CheckMetadata(r.value, t.Resource.Scope != api.Cluster, builtin.NameRuleOf(r.gvk.Kind))})
	}
	if isBuiltin && !isDefinition {
		w.checkRules(t, r.value)
		if !rules.Covers(t) {
			r.omit(reasonRules, "the server's rules for "+r.object.APIVersion+" "+r.object.Kind+" beyond types, enums and ranges", "")
		}
	}
}

type publishedWalk struct {
	*objectCheck
	schemas *builtin.Schemas
	path    []string
	// isBuiltin is unset for the kind of an extension, whose server has rules of its own even for a PodSpec.
	isBuiltin bool
	// isEmbedded is set inside a custom resource, whose own schema has judged the types and the fields.
	isEmbedded bool
	// partial is set if required fields are not this walk's to check.
	partial bool
	// mistyped holds the top-level fields that have a value of the wrong type.
	mistyped []string
	// field is the nearest field of an object on the path.
	field builtin.Integer
}

func (w *publishedWalk) note(severity diag.Severity, message, hint string, below ...string) {
	w.notes = append(w.notes, note{path: slices.Concat(w.path, below), severity: severity, name: nameInvalid, message: message, hint: hint})
}

func (w *publishedWalk) refuseType(message, hint string) {
	if w.isEmbedded {
		return
	}
	w.mistyped = append(w.mistyped, w.path[:min(len(w.path), 1)]...)
	w.note(diag.Error, message, hint)
}

// visit checks a value against a schema, which is part of the named type.
func (w *publishedWalk) visit(v jsonval.Value, n *schema.Node, typeName string) {
	if v.Kind == jsonval.Null {
		return
	}
	decoder := ""
	if t := w.schemas.Resolve(n); t != nil {
		n, typeName, decoder = t.Schema, t.Name, builtin.DecoderOf(t.Name)
	}
	if decoder == "" {
		decoder = publishedDecoder(n, builtin.HasType(typeName))
	}
	switch {
	case decoder != "":
		if err := kube.DecodeAs(decoder, false, v); err != nil {
			w.refuseType(whyUndecodable(decoder, false, v, err), typeHint(decoder, v))
		} else if v.Kind == jsonval.Number && decoder != knowntype.Quantity {
			w.checkRange(v.Int64())
		}
	case n.Type == schema.Array && v.Kind != jsonval.Array, n.Type == schema.Object && v.Kind != jsonval.Object:
		w.refuseType(wrongKind(kindOfType(n.Type), v), "")
	case n.Items != nil:
		field := w.field
		for i, item := range v.Items {
			// A null item is decoded as an empty one, which may lack a field.
			if t := w.schemas.Resolve(n.Items); item.Kind == jsonval.Null && t != nil && len(t.Schema.Properties) > 0 {
				item = jsonval.Obj()
			}
			w.field = field
			w.step(strconv.Itoa(i), item, n.Items, typeName)
		}
	case n.Type == schema.Object:
		w.members(v, n, typeName)
	}
}

func (w *publishedWalk) step(key string, v jsonval.Value, n *schema.Node, typeName string) {
	w.path = append(w.path, key)
	w.visit(v, n, typeName)
	w.path = w.path[:len(w.path)-1]
}

// publishedDecoder returns the Go type that reads a scalar, or "". In a custom resource, a format is no more than a hint.
func publishedDecoder(n *schema.Node, isBuiltin bool) string {
	switch {
	case n.Type == schema.String && n.Format == "byte" && isBuiltin:
		return knowntype.Bytes
	case n.Type == schema.String && n.Format != "int-or-string":
		return "string"
	case n.Type == schema.Integer && n.Format == "int32" && isBuiltin:
		return "int32"
	}
	return scalarDecoders[n.Type]
}

var scalarDecoders = map[string]string{schema.Integer: "int64", schema.Number: "float64", schema.Boolean: "bool"}

const suspectHint = "the server may reject the object, or fill it in"

func (w *publishedWalk) members(v jsonval.Value, n *schema.Node, typeName string) {
	// A custom resource's object that is published without fields takes any.
	open := w.isEmbedded || !builtin.HasType(typeName) && (n.PreserveUnknownFields || n.EmbeddedResource || len(n.Properties) == 0)
	for _, m := range v.Members {
		if child := cmp.Or(n.Property(m.Key), n.AdditionalProperties); child != nil {
			w.field = builtin.Integer{Type: typeName, Field: m.Key, Parent: v}
			w.step(m.Key, m.Value, child, typeName)
		} else if !open {
			w.notes = append(w.notes, unknownField(append(slices.Clone(w.path), m.Key), n.PropertyNames()))
		}
	}
	if w.partial || n.AdditionalProperties != nil || slices.Contains(w.path, "status") {
		return
	}
	// checkRules reports the fields that the server is known to require.
	var proven []string
	if w.isBuiltin {
		proven = builtin.Required(typeName)
	}
	for _, name := range n.Required {
		if _, given := v.Get(name); !given && !slices.Contains(proven, name) && !builtin.IsOptional(typeName, name) {
			w.note(diag.Warning, "OpenAPI marks this field as required", suspectHint, name)
		}
	}
}

func (w *publishedWalk) checkRange(n int64) {
	// The server drops the status of a new object before it validates.
	if !w.isBuiltin || slices.Contains(w.path, "status") && !w.isStored() {
		return
	}
	field := w.field
	field.Object, field.Path = w.value, w.path
	var message string
	switch allowed := field.Range(); {
	case allowed.Min != nil && n < *allowed.Min:
		message = fmt.Sprintf("%d is too small; the least is %d", n, *allowed.Min)
	case allowed.Max != nil && n > *allowed.Max:
		message = fmt.Sprintf("%d is too large; the most is %d", n, *allowed.Max)
	default:
		return
	}
	doubt := ""
	if field.IsGated() {
		doubt = rules.GateDoubt
	}
	w.notes = append(w.notes, w.refusal(message, doubt))
}

// refusal returns the note on what the server's validation refuses, after the object has been decoded.
func (w *publishedWalk) refusal(message, doubt string, below ...string) note {
	m := note{path: slices.Concat(w.path, below), severity: diag.Warning, name: nameInvalid, message: message}
	switch server := w.Catalog.server; {
	case w.isEmbedded:
		m.name, m.hint = nameEmbedded, "the server stores this "+w.object.Kind+", but rejects the value in what its controller makes"
	case doubt != "":
		m.hint = doubt
	case builtin.IsValidatedLate(server, w.gvk.Kind, m.path):
		m.hint = "Kubernetes " + server.String() + " stores it, and then fails to create the pods"
	default:
		m.severity = diag.Error
	}
	return m
}
