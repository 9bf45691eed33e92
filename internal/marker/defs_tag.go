package marker

import "github.com/crdwright/crdwright/internal/jsonschema"

const catTags = "Declarative validation"

// The "+k8s:" tags of declarative validation that reach a CRD.
var (
	TagOptional = crd(catTags, Def{Name: "k8s:optional", Scope: OnField, Help: "The same as optional."})
	TagRequired = crd(catTags, Def{
		Name: "k8s:required", Scope: OnField,
		Help: "The field must be present, and a string, list, map or struct must not be empty unless another marker sets its least size.",
	})
	TagMinimum    = boundTag(Minimum, "k8s:minimum", TagNumberArg)
	TagMaximum    = boundTag(Maximum, "k8s:maximum", TagNumberArg)
	TagMaxItems   = boundTag(MaxItems, "k8s:maxItems", TagIntArg)
	TagListType   = like(ListType, "k8s:listType", OnField|OnType)
	TagListMapKey = like(ListMapKey, "k8s:listMapKey", OnField|OnType)
	TagEnum       = crd(catTags, Def{
		Name: "k8s:enum", Scope: OnType, Applies: String, Keyword: "enum",
		Help: "Admits only the string literals that the package declares as constants of this type.",
	})
	TagImmutable = crd(catTags, Def{
		Name: "k8s:immutable", Scope: OnField, Keyword: "x-kubernetes-validations",
		Help: "Once the field is set, it cannot be changed or removed.",
		Effect: func(k *keywords, _ *Marker) {
			k.Rules = append(k.Rules, jsonschema.Rule{Rule: "self == oldSelf", Message: "field is immutable"})
		},
	})

	// PlainEnum is read by openapi-gen.
	PlainEnum = &Def{
		Name: "enum", Scope: OnType, Applies: String, Category: catTags, Twin: TagEnum,
		Help: "Lists the type's constants in openapi-gen's output. It does not reach a CRD.",
	}

	tagDefs = []*Def{
		TagOptional, TagRequired, TagMinimum, TagMaximum, TagMaxItems, TagListType, TagListMapKey, TagEnum, TagImmutable, PlainEnum,
		twinTag("k8s:minLength", MinLength), twinTag("k8s:maxLength", MaxLength), twinTag("k8s:minItems", MinItems),
		twinTag("k8s:minProperties", MinProperties), twinTag("k8s:maxProperties", MaxProperties),
		wrapperTag("k8s:alpha", "Holds a tag that is not yet enforced."),
		wrapperTag("k8s:beta", "Holds a tag that is enforced under a feature gate."),
		wrapperTag("k8s:ifEnabled", "Holds a tag that applies while a feature gate is on."),
		wrapperTag("k8s:ifDisabled", "Holds a tag that applies while a feature gate is off."),
	}
)

func boundTag(d *Def, name string, arg ArgType) *Def {
	tag := like(d, name, OnField)
	tag.Value, tag.Category = &Arg{Type: arg}, catTags
	return tag
}

// twinTag defines a tag that only validation-gen reads, and that a CRD needs another marker for.
func twinTag(name string, twin *Def) *Def {
	return &Def{
		Name: name, Scope: OnField | OnType, Applies: twin.Applies, Value: &Arg{Type: TagIntArg}, Category: catTags, Twin: twin,
		Help: "Read by validation-gen. It does not reach a CRD; " + twin.Name + " does.",
	}
}

func wrapperTag(name, help string) *Def {
	return &Def{
		Name: name, Scope: OnField | OnType | OnConst, Value: &Arg{Type: TagArg}, Repeats: true, Category: catTags,
		Help: help + " It does not reach a CRD.",
	}
}
