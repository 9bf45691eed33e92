package marker

import (
	"strings"

	"github.com/crdwright/crdwright/internal/api/schema"
)

const catTags = "Declarative validation"

// The "+k8s:" tags of declarative validation that reach a CRD.
var (
	TagOptional = tagged(crd(catTags, Def{Name: "k8s:optional", Scope: OnField, Help: "The same as optional."}), presence)
	TagRequired = tagged(crd(catTags, Def{
		Name: "k8s:required", Scope: OnField,
		Help: "The field must be present, and a string, list, map or struct must not be empty unless another marker sets its least size.",
	}), presence)
	TagMinimum    = tagged(boundTag(Minimum, "k8s:minimum", TagNumberArg), Tag{Scope: anywhere, Applies: Integer})
	TagMaximum    = tagged(boundTag(Maximum, "k8s:maximum", TagNumberArg), Tag{Scope: anywhere, Applies: Integer})
	TagMaxItems   = tagged(boundTag(MaxItems, "k8s:maxItems", TagIntArg), Tag{Scope: butKeys, Applies: List})
	TagListType   = tagged(like(ListType, "k8s:listType", OnField|OnType), Tag{Scope: anywhere, Applies: List})
	TagListMapKey = tagged(like(ListMapKey, "k8s:listMapKey", OnField|OnType), Tag{Scope: anywhere, Applies: List})
	TagEnum       = tagged(crd(catTags, Def{
		Name: "k8s:enum", Scope: OnType, Applies: String, Keyword: "enum",
		Help: "Admits only the string literals that the package declares as constants of this type.",
	}), Tag{Scope: OnType, Applies: String})
	TagImmutable = tagged(crd(catTags, Def{
		Name: "k8s:immutable", Scope: OnField, Keyword: "x-kubernetes-validations",
		Help: "Once the field is set, it cannot be changed or removed.",
		Effect: func(k *keywords, _ *Marker) {
			k.Rules = append(k.Rules, schema.Rule{Rule: "self == oldSelf", Message: "field is immutable"})
		},
	}), Tag{Scope: butKeys})

	// PlainEnum is read by openapi-gen.
	PlainEnum = &Def{
		Name: "enum", Scope: OnType, Applies: String, Category: catTags, Twin: TagEnum,
		Help: "Lists the type's constants in openapi-gen's output. It does not reach a CRD.",
	}
)

// The tags that controller-gen passes over, and that reach a CRD without --compat.
var (
	TagBeta     = applied(wrapperTag("beta", anyValue, "Holds a tag that is enforced under a feature gate."))
	TagMaxBytes = applied(otherTag("maxBytes", &Arg{Type: TagIntArg}, Tag{Scope: anywhere, Applies: String},
		"The most bytes that the string may have."))
	TagFormatName = applied(otherTag("format", textArg, Tag{Scope: anywhere, Applies: String},
		"A format of Kubernetes, such as k8s-short-name."))
	TagEnumExclude = otherTag("enumExclude", nil, Tag{Scope: OnConst}, "Leaves the constant out of the values of its type.")
	TagNotEqual    = applied(otherTag("neq", textArg, Tag{Scope: anywhere, Applies: String | Integer | Boolean}, "A value that is rejected."))
)

const (
	anywhere = OnField | OnType | OnListValue | OnMapKey | OnMapValue
	butKeys  = anywhere &^ OnMapKey
)

var (
	presence = Tag{Scope: OnField, NeedsNil: true}
	anyValue = Tag{Scope: anywhere}
	textArg  = &Arg{Type: TagStringArg}
)

var tagDefs = []*Def{
	TagOptional, TagRequired, TagMinimum, TagMaximum, TagMaxItems, TagListType, TagListMapKey, TagEnum, TagImmutable, PlainEnum,
	twinTag("minLength", MinLength, Tag{Scope: anywhere, Applies: String}),
	twinTag("maxLength", MaxLength, Tag{Scope: anywhere, Applies: String}),
	twinTag("minItems", MinItems, Tag{Scope: butKeys, Applies: List}),
	twinTag("minProperties", MinProperties, Tag{Scope: OnField | OnType, Applies: Map}),
	twinTag("maxProperties", MaxProperties, Tag{Scope: OnField | OnType, Applies: Map}),

	wrapperTag("alpha", anyValue, "Holds a tag that is not yet enforced."),
	TagBeta,
	wrapperTag("ifMode", Tag{Scope: OnField}, "Holds a tag that applies while the struct's mode discriminator has a value."),
	applied(wrapperTag("eachVal", Tag{Scope: anywhere, Applies: List | Map, Reach: EachValue}, "Holds a tag for each value.")),
	applied(wrapperTag("eachKey", Tag{Scope: anywhere, Applies: Map, Reach: EachKey}, "Holds a tag for each key.")),
	wrapperTag("subfield", Tag{Scope: anywhere, Applies: Struct, Reach: Subfield}, "Holds a tag for the field that it names."),
	wrapperTag("item", Tag{Scope: anywhere, Applies: List, Reach: KeyedItem}, "Holds a tag for the item with the keys that it names."),

	otherTag("forbidden", nil, presence, "The field must not be set."),
	otherTag("modeDiscriminator", nil, Tag{Scope: OnField, Applies: String | Boolean}, "The field whose value k8s:ifMode tests."),
	TagMaxBytes, TagFormatName,
	TagEnumExclude,
	TagNotEqual,
	otherTag("unique", &Arg{Type: TagStringArg, OneOf: []string{"set", "map"}}, Tag{Scope: anywhere, Applies: List},
		"The items differ, by value or by key."),
	otherTag("customUnique", nil, Tag{Scope: anywhere, Applies: List}, "Handwritten code checks that the items differ."),
	otherTag("update", &Arg{Type: TagStringArg, OneOf: []string{"NoSet", "NoUnset", "NoModify", "NoAddItem", "NoRemoveItem"}},
		Tag{Scope: OnField | OnListValue | OnMapValue, byValue: updateKinds}, "A change that an update may not make."),
	otherTag("monotonic", nil, Tag{Scope: OnField | OnType, Applies: Integer}, "An update may not lower the value."),
	otherTag("unionMember", nil, Tag{Scope: OnField | OnListValue, NeedsNil: true}, "Exactly one member of the union is set."),
	otherTag("unionDiscriminator", nil, Tag{Scope: OnField | OnListValue, Applies: String}, "Names the member of the union that is set."),
	otherTag("zeroOrOneOfMember", nil, Tag{Scope: OnField | OnListValue}, "At most one member of the union is set."),
	otherTag("dependentRequired", nil, Tag{Scope: OnField}, "If the field is set, the sibling that it names must be."),
	otherTag("dependentForbidden", nil, Tag{Scope: OnField}, "If the field is set, the sibling that it names must not be."),
	otherTag("opaqueType", nil, anyValue, "Ignores the tags of the value's type."),
	otherTag("customValidation", nil, Tag{Scope: OnField | OnType}, "Calls handwritten validation."),
	testTag("validateTrue"), testTag("validateTrueAlpha"), testTag("validateTrueBeta"), testTag("validateFalse"), testTag("validateError"),
}

func updateKinds(value string) Kinds {
	switch value {
	case "NoAddItem", "NoRemoveItem":
		return List | Map
	case "NoModify":
		return AnyKind &^ (List | Map)
	}
	return 0
}

func tagged(d *Def, t Tag) *Def {
	d.Tag = &t
	return d
}

func boundTag(d *Def, name string, arg ArgType) *Def {
	tag := like(d, name, OnField)
	tag.Value, tag.Category = &Arg{Type: arg}, catTags
	return tag
}

// otherTag defines a tag that only validation-gen reads.
func otherTag(name string, value *Arg, t Tag, help string) *Def {
	return &Def{
		Name: "k8s:" + name, Scope: t.Scope & (OnField | OnType | OnConst), Applies: t.Applies, Value: value, Repeats: name == "update",
		Category: catTags, Tag: &t, Help: help + notInCRD,
	}
}

const (
	notInCRD = " It does not reach a CRD."
	inCRD    = " On your own types it reaches the CRD, except under --compat."
)

// applied corrects the help of a tag that reaches a CRD after all.
func applied(d *Def) *Def {
	d.Help = strings.TrimSuffix(d.Help, notInCRD) + inCRD
	return d
}

// twinTag defines a tag that has the effect of another marker.
func twinTag(name string, twin *Def, t Tag) *Def {
	d := otherTag(name, &Arg{Type: TagIntArg}, t, "")
	d.Twin, d.Help = twin, "The same as "+twin.Name+"."+inCRD
	return d
}

func wrapperTag(name string, t Tag, help string) *Def {
	d := otherTag(name, &Arg{Type: TagArg}, t, help)
	d.Repeats = true
	return d
}

func testTag(name string) *Def {
	return otherTag(name, &Arg{Type: TagStringArg, Optional: true}, anyValue, "For the tests of validation-gen.")
}
