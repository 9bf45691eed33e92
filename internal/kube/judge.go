package kube

import (
	"errors"
	"fmt"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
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

	"github.com/crdwright/crdwright/internal/jsonval"
)

// A Judge gives the API server's verdict on the objects of one version of a CRD. It is safe for concurrent use.
//
// The server's request handler would bring in most of the server, so the judge calls the same libraries in the same order.
type Judge struct {
	apiVersion, kind string
	namespaced       bool
	status           bool
	scale            *apiextensionsv1.CustomResourceSubresourceScale
	structure        *structural.Structural
	schema           validation.SchemaValidator
	rules            *cel.Validator
}

// NewJudge compiles one version of a CRD, which is given as JSON.
func NewJudge(crdJSON []byte, version string) (*Judge, error) {
	var crd apiextensionsv1.CustomResourceDefinition
	if err := json.Unmarshal(crdJSON, &crd); err != nil {
		return nil, err
	}
	i := slices.IndexFunc(crd.Spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool { return v.Name == version })
	if i < 0 {
		return nil, fmt.Errorf("it has no version %s", version)
	}
	v := crd.Spec.Versions[i]
	if v.Schema == nil || v.Schema.OpenAPIV3Schema == nil {
		return nil, errors.New("it has no schema")
	}
	j := &Judge{apiVersion: crd.Spec.Group + "/" + version, kind: crd.Spec.Names.Kind, namespaced: crd.Spec.Scope != apiextensionsv1.ClusterScoped}
	if v.Subresources != nil {
		j.status, j.scale = v.Subresources.Status != nil, v.Subresources.Scale
	}
	var schema apiextensions.JSONSchemaProps
	err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(v.Schema.OpenAPIV3Schema, &schema, nil)
	if err != nil {
		return nil, err
	}
	if j.structure, err = structural.NewStructural(&schema); err != nil {
		return nil, err
	}
	if errs := structural.ValidateStructural(field.NewPath("openAPIV3Schema"), j.structure); len(errs) > 0 {
		return nil, errs[0]
	}
	if j.schema, _, err = validation.NewSchemaValidator(&schema); err != nil {
		return nil, err
	}
	// Pruning changes the defaults, which are shared with the validator's schema.
	j.structure = j.structure.DeepCopy()
	if err := defaulting.PruneDefaults(j.structure); err != nil {
		return nil, err
	}
	j.rules = cel.NewValidator(j.structure, true, celconfig.PerCallLimit)
	return j, nil
}

// HasStatusSubresource reports whether Create and Update ignore an object's status.
func (j *Judge) HasStatusSubresource() bool { return j.status }

// Create judges a request to create an object.
func (j *Judge) Create(object jsonval.Value) Verdict { return j.judge(object, nil, !j.status) }

// Update judges a request to replace a stored object, with transition rules and ratcheting.
func (j *Judge) Update(object, old jsonval.Value) Verdict { return j.judge(object, &old, !j.status) }

// Whole judges an object together with its status, as if one request could create both.
func (j *Judge) Whole(object jsonval.Value) Verdict { return j.judge(object, nil, true) }

func (j *Judge) judge(object jsonval.Value, old *jsonval.Value, withStatus bool) Verdict {
	r, unknown, err := j.decode(object, false)
	if err != nil {
		return Verdict{Problems: []Problem{malformed(object, err)}}
	}
	var before *request
	if old != nil {
		if before, _, err = j.decode(*old, true); err != nil {
			return Verdict{Problems: []Problem{{Reason: Invalid, Detail: "the old object cannot have been stored: " + err.Error()}}}
		}
	}
	if !withStatus {
		delete(r.content, "status")
		if before != nil && before.content["status"] != nil {
			r.content["status"] = before.content["status"]
		}
	}
	errs, skipped := j.validate(r, before)
	v := Verdict{RulesSkipped: skipped, stored: r.content, structure: j.structure}
	for _, err := range errs {
		v.Problems = append(v.Problems, problemOf(err, r.content))
	}
	if len(unknown) > 0 {
		sent := unstructuredOf(object)
		for _, name := range unknown {
			v.Unknown = append(v.Unknown, Problem{Field: name, Path: resolve(name, sent), Reason: UnknownField})
		}
	}
	v.Problems, v.Unknown = inOrder(v.Problems), inOrder(v.Unknown)
	return v
}

// A request is an object as the server holds it while it is judged.
type request struct {
	content map[string]any
	meta    *metav1.ObjectMeta
}

// decode prunes and defaults an object, and returns the fields that it dropped.
func (j *Judge) decode(object jsonval.Value, stored bool) (*request, []string, error) {
	content, ok := unstructuredOf(object).(map[string]any)
	if !ok {
		return nil, nil, errors.New("it is not an object")
	}
	meta, found, unknown, err := objectmeta.GetObjectMetaWithOptions(content, objectmeta.ObjectMetaOptions{DropMalformedFields: stored, ReturnUnknownFieldPaths: true})
	if err != nil {
		return nil, nil, field.Invalid(field.NewPath("metadata"), content["metadata"], err.Error())
	}
	if !found {
		meta = &metav1.ObjectMeta{}
	}
	unknown = append(unknown, pruning.PruneWithOptions(content, j.structure, true, structural.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})...)
	defaulting.PruneNonNullableNullsWithoutDefaults(content, j.structure)
	refusal, embedded := objectmeta.CoerceWithOptions(nil, content, j.structure, false, objectmeta.CoerceOptions{DropInvalidFields: stored, ReturnUnknownFieldPaths: true})
	if refusal != nil {
		return nil, nil, refusal
	}
	j.fillMetadata(meta)
	if err := objectmeta.SetObjectMeta(content, meta); err != nil {
		return nil, nil, err
	}
	defaulting.Default(content, j.structure)
	return &request{content, meta}, append(unknown, embedded...), nil
}

// fillMetadata does what kubectl and the server do to metadata before it is validated.
func (j *Judge) fillMetadata(meta *metav1.ObjectMeta) {
	const suffix, longestName = "x7k2p", 63
	if meta.Name == "" && meta.GenerateName != "" {
		meta.Name = meta.GenerateName[:min(len(meta.GenerateName), longestName-len(suffix))] + suffix
	}
	if !j.namespaced {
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
