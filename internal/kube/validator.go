package kube

import (
	"errors"

	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// A Validator gives the API server's verdict on the objects of one version of a kind. It is safe for concurrent use.
//
// The server's request handler would bring in most of the server, so the validator calls the same libraries in the same order.
type Validator struct {
	compiled
	apiVersion, kind string
	namespaced       bool
	status           bool
	scale            *api.Scale
}

// compiled is a schema in each form that the server's libraries need.
type compiled struct {
	node      *schema.Node
	structure *structural.Structural
	openAPI   *spec.Schema
	rules     *cel.Validator
}

// NewValidator is Newest.Validator.
func NewValidator(k *api.Kind, v *api.Version) (*Validator, error) { return Newest.Validator(k, v) }

// Validator compiles one version of a kind. It fails if the API server could not use the schema.
func (server Version) Validator(k *api.Kind, v *api.Version) (*Validator, error) {
	if v.Schema == nil {
		return nil, errors.New("it has no schema")
	}
	c, err := server.compile(v.Schema, !k.IsJSONSchema)
	if err != nil {
		return nil, err
	}
	validator := &Validator{compiled: c, apiVersion: k.Group + "/" + v.Name, kind: k.Names.Kind, namespaced: k.Scope != api.Cluster, status: v.HasStatus()}
	if v.Subresources != nil {
		validator.scale = v.Subresources.Scale
	}
	return validator, nil
}

// compile prepares a schema. isRoot says that it is that of a whole custom resource.
func (server Version) compile(n *schema.Node, isRoot bool) (c compiled, err error) {
	c.node = n
	p := props(n)
	if c.structure, err = structural.NewStructural(p); err != nil {
		return c, err
	}
	if isRoot {
		if errs := structural.ValidateStructural(field.NewPath("openAPIV3Schema"), c.structure); len(errs) > 0 {
			return c, errs[0]
		}
		// Pruning changes the defaults, which the other forms share.
		c.structure = c.structure.DeepCopy()
		if err := defaulting.PruneDefaults(c.structure); err != nil {
			return c, err
		}
	}
	c.openAPI = &spec.Schema{}
	if err := validation.ConvertJSONSchemaPropsWithPostProcess(p, c.openAPI, server.dropNewerChecks); err != nil {
		return c, err
	}
	c.rules = cel.NewValidator(c.structure, isRoot, celconfig.PerCallLimit)
	return c, nil
}

// WarmUp builds what all validators share, CEL's environment and its parser's tables, for which the first few would otherwise wait.
func WarmUp() {
	s := &structural.Structural{Generic: structural.Generic{Type: schema.String}}
	s.XValidations = apiextensionsv1.ValidationRules{{Rule: "[self].all(s, s == '' || size(s) > 0)"}}
	cel.NewValidator(s, false, celconfig.PerCallLimit)
}

// Create validates a request to create an object.
func (v *Validator) Create(object jsonval.Value) Verdict {
	return v.admit(object, sent, nil, !v.status)
}

// Update validates a request to replace a stored object, with transition rules and ratcheting.
func (v *Validator) Update(object, old jsonval.Value) Verdict {
	return v.admit(object, sent, &old, !v.status)
}

// Whole validates an object together with its status, as if one request could create both.
func (v *Validator) Whole(object jsonval.Value) Verdict { return v.admit(object, sent, nil, true) }

// A source is where the server has an object from, which decides how strictly it is decoded.
type source uint8

const (
	sent source = iota
	stored
	merged
)

func (v *Validator) admit(object jsonval.Value, from source, old *jsonval.Value, withStatus bool) Verdict {
	r, unknown, err := v.decode(object, from)
	if err != nil {
		return Verdict{Problems: []Problem{malformed(object, err)}}
	}
	var before *request
	if old != nil {
		if before, _, err = v.decode(*old, stored); err != nil {
			return Verdict{Problems: []Problem{{Reason: Invalid, Detail: "the old object cannot have been stored: " + err.Error()}}}
		}
	}
	if !withStatus {
		delete(r.content, "status")
		if before != nil && before.content["status"] != nil {
			r.content["status"] = before.content["status"]
		}
	}
	errs, skipped := v.validate(r, before)
	verdict := Verdict{RulesSkipped: skipped, stored: r.content, structure: v.structure}
	for _, err := range errs {
		verdict.Problems = append(verdict.Problems, problemOf(err, r.content))
	}
	if len(unknown) > 0 && from != merged {
		whole := Unstructured(object)
		for _, name := range unknown {
			verdict.Unknown = append(verdict.Unknown, Problem{field: name, Path: resolve(name, whole), Reason: UnknownField})
		}
	}
	verdict.Problems, verdict.Unknown = inOrder(verdict.Problems), inOrder(verdict.Unknown)
	return verdict
}

// A request is an object as the server holds it while it is validated.
type request struct {
	content map[string]any
	meta    *metav1.ObjectMeta
}

// decode prunes and defaults an object, and returns the fields that it dropped.
func (v *Validator) decode(object jsonval.Value, from source) (*request, []string, error) {
	content, ok := Unstructured(object).(map[string]any)
	if !ok {
		return nil, nil, errors.New("it is not an object")
	}
	meta, found, unknown, err := objectmeta.GetObjectMetaWithOptions(content, objectmeta.ObjectMetaOptions{DropMalformedFields: from == stored, ReturnUnknownFieldPaths: true})
	if err != nil {
		return nil, nil, field.Invalid(field.NewPath("metadata"), content["metadata"], err.Error())
	}
	if !found {
		meta = &metav1.ObjectMeta{}
	}
	unknown = append(unknown, pruning.PruneWithOptions(content, v.structure, true, structural.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})...)
	if from != merged {
		defaulting.PruneNonNullableNullsWithoutDefaults(content, v.structure)
	}
	refusal, embedded := objectmeta.CoerceWithOptions(nil, content, v.structure, false, objectmeta.CoerceOptions{DropInvalidFields: from == stored, ReturnUnknownFieldPaths: true})
	if refusal != nil {
		return nil, nil, refusal
	}
	fillMetadata(meta, v.namespaced)
	if err := objectmeta.SetObjectMeta(content, meta); err != nil {
		return nil, nil, err
	}
	defaulting.Default(content, v.structure)
	return &request{content, meta}, append(unknown, embedded...), nil
}

// fillMetadata does what kubectl and the server do to metadata before it is validated.
func fillMetadata(meta *metav1.ObjectMeta, namespaced bool) {
	const suffix, longestName = "x7k2p", 63
	if meta.Name == "" && meta.GenerateName != "" {
		meta.Name = meta.GenerateName[:min(len(meta.GenerateName), longestName-len(suffix))] + suffix
	}
	if !namespaced {
		meta.Namespace = ""
	} else if meta.Namespace == "" {
		meta.Namespace = metav1.NamespaceDefault
	}
	meta.Generation, meta.ManagedFields = 1, nil
}

// A Verdict is the server's answer.
type Verdict struct {
	// Problems are the reasons for a refusal, in the order of their fields.
	Problems []Problem
	// Unknown are the fields that are pruned. Under kubectl's strict validation they are refused too.
	Unknown []Problem
	// RulesSkipped is set if the problems kept the CEL rules from running.
	RulesSkipped bool

	stored    map[string]any
	structure *structural.Structural
}

// Admitted reports whether the object is stored when unknown fields are let pass.
func (v Verdict) Admitted() bool { return len(v.Problems) == 0 }

// Stored returns the JSON that a client would read back, or nil if the object could not even be decoded.
func (v Verdict) Stored() []byte {
	if v.stored == nil {
		return nil
	}
	// Defaults apply on reading too, which brings back the default of a dropped status.
	content := runtime.DeepCopyJSON(v.stored)
	defaulting.Default(content, v.structure)
	// The content came from JSON, so this cannot fail.
	data, _ := json.Marshal(content)
	return data
}
