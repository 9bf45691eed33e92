package kube

import (
	"errors"
	"maps"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// An Applier merges objects of one version of a kind as server-side apply does. It is safe for concurrent use.
type Applier struct {
	validator *Validator
	manager   *managedfields.FieldManager
}

// Applier returns the applier for the validator's kind.
func (v *Validator) Applier() (*Applier, error) {
	gvk := runtimeschema.FromAPIVersionAndKind(v.apiVersion, v.kind)
	root := v.structure.ToKubeOpenAPI()
	addResourceFields(root, true)
	root.AddExtension(api.ExtensionGVK, []any{map[string]any{"group": gvk.Group, "version": gvk.Version, "kind": gvk.Kind}})
	types, err := managedfields.NewTypeConverter(map[string]*spec.Schema{"root": root, "metadata": metadataSchema()}, false)
	if err != nil {
		return nil, err
	}
	manager, err := managedfields.NewDefaultCRDFieldManager(types, oneVersion{}, oneVersion{}, oneVersion{}, gvk, gvk.GroupVersion(), "", nil)
	return &Applier{v, manager}, err
}

// Apply returns what a manager's request makes of a stored object, with conflicts forced. Fields that
// the manager no longer sets are removed, if the stored object's managedFields show that they were its alone.
func (a *Applier) Apply(object, old jsonval.Value, manager string) (jsonval.Value, error) {
	applied, isObject := Unstructured(object).(map[string]any)
	before, wasObject := Unstructured(old).(map[string]any)
	if !isObject || !wasObject {
		return jsonval.Value{}, errors.New("it is not an object")
	}
	// The server prunes and defaults what it reads from etcd, but leaves the managed fields.
	read, _, err := a.validator.decode(old, stored)
	if err != nil {
		return jsonval.Value{}, err
	}
	live := &unstructured.Unstructured{Object: read.content}
	live.SetManagedFields((&unstructured.Unstructured{Object: before}).GetManagedFields())
	if live.GetUID() == "" {
		// The field manager takes an object without one for a new one.
		live.SetUID("stored")
	}
	// One entry in another version would otherwise be dropped as obsolete.
	entries := live.GetManagedFields()
	for i := range entries {
		entries[i].APIVersion = a.validator.apiVersion
	}
	live.SetManagedFields(entries)
	result, err := a.manager.Apply(live, &unstructured.Unstructured{Object: applied}, manager, true)
	if err != nil {
		return jsonval.Value{}, err
	}
	data, err := json.Marshal(result)
	if err != nil {
		return jsonval.Value{}, err
	}
	return jsonval.Parse(data)
}

// Applied is Update for the result of Apply. The server keeps its nulls, and silently drops the unknown fields that the merge let pass.
func (v *Validator) Applied(object, old jsonval.Value) Verdict {
	return v.admit(object, merged, &old, !v.status)
}

// addResourceFields gives the root and each embedded resource the fields that a CRD leaves out.
func addResourceFields(s *spec.Schema, isRoot bool) {
	for name, property := range s.Properties {
		addResourceFields(&property, false)
		s.Properties[name] = property
	}
	if s.Items != nil {
		addResourceFields(s.Items.Schema, false)
	}
	if s.AdditionalProperties != nil && s.AdditionalProperties.Schema != nil {
		addResourceFields(s.AdditionalProperties.Schema, false)
	}
	if embedded, _ := s.Extensions.GetBool("x-kubernetes-embedded-resource"); embedded || isRoot {
		all := map[string]spec.Schema{}
		maps.Copy(all, s.Properties)
		all["apiVersion"], all["kind"], all["metadata"] = *spec.StringProperty(), *spec.StringProperty(), *spec.RefSchema("#/definitions/metadata")
		s.Properties = all
	}
}

// metadataSchema has the fields of ObjectMeta, and its two lists that merge. The others merge as values without a schema do.
func metadataSchema() *spec.Schema {
	fieldsOf := func(docs map[string]string) *spec.Schema {
		s := new(spec.Schema).Typed("object", "")
		for name := range docs {
			// The entry without a name describes the type.
			if name != "" {
				s.SetProperty(name, spec.Schema{})
			}
		}
		return s
	}
	finalizers, owners := spec.ArrayProperty(spec.StringProperty()), spec.ArrayProperty(fieldsOf(metav1.OwnerReference{}.SwaggerDoc()))
	finalizers.AddExtension("x-kubernetes-list-type", "set")
	owners.AddExtension("x-kubernetes-list-type", "map")
	owners.AddExtension("x-kubernetes-list-map-keys", []any{"uid"})
	owners.Items.Schema.AddExtension("x-kubernetes-map-type", "atomic")
	return fieldsOf(metav1.ObjectMeta{}.SwaggerDoc()).SetProperty("finalizers", *finalizers).SetProperty("ownerReferences", *owners)
}

// oneVersion is the scheme of a kind whose objects need no conversion.
type oneVersion struct{ runtime.ObjectConvertor }

func (oneVersion) ConvertToVersion(in runtime.Object, _ runtime.GroupVersioner) (runtime.Object, error) {
	return in, nil
}

func (oneVersion) Default(runtime.Object) {}

func (oneVersion) New(gvk runtimeschema.GroupVersionKind) (runtime.Object, error) {
	u := &unstructured.Unstructured{}
	u.SetGroupVersionKind(gvk)
	return u, nil
}
