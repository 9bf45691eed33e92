package marker

import (
	"strings"

	"github.com/crdwright/crdwright/internal/api/schema"
)

const (
	validationPrefix = "kubebuilder:validation:"
	catValidation    = "CRD validation"
)

type keywords = schema.Keywords

// validation completes the entry of a "kubebuilder:validation:" marker for fields and types.
func validation(d Def) *Def {
	d.Name = validationPrefix + d.Name
	d.Scope, d.Generator, d.Category = OnField|OnType, CRD, catValidation
	return &d
}

// The markers that constrain a value. Each has an "items:" form too.
var (
	Minimum = validation(Def{
		Name: "Minimum", Applies: Numeric, Value: &Arg{Type: NumberArg}, Keyword: "minimum",
		Help:   "The least value that the number may have.",
		Effect: func(k *keywords, m *Marker) { k.Minimum = new(m.Value.Float64()) },
	})
	Maximum = validation(Def{
		Name: "Maximum", Applies: Numeric, Value: &Arg{Type: NumberArg}, Keyword: "maximum",
		Help:   "The greatest value that the number may have.",
		Effect: func(k *keywords, m *Marker) { k.Maximum = new(m.Value.Float64()) },
	})
	ExclusiveMinimum = validation(Def{
		Name: "ExclusiveMinimum", Applies: Numeric, Value: &Arg{Type: BoolArg}, Keyword: "exclusiveMinimum",
		Help:   "Rejects the Minimum itself.",
		Effect: func(k *keywords, m *Marker) { k.ExclusiveMinimum = m.Value.IsTrue() },
	})
	ExclusiveMaximum = validation(Def{
		Name: "ExclusiveMaximum", Applies: Numeric, Value: &Arg{Type: BoolArg}, Keyword: "exclusiveMaximum",
		Help:   "Rejects the Maximum itself.",
		Effect: func(k *keywords, m *Marker) { k.ExclusiveMaximum = m.Value.IsTrue() },
	})
	MultipleOf = validation(Def{
		Name: "MultipleOf", Applies: Numeric, Value: &Arg{Type: NumberArg}, Keyword: "multipleOf",
		Help:   "The number must be a whole multiple of this one.",
		Effect: func(k *keywords, m *Marker) { k.MultipleOf = new(m.Value.Float64()) },
	})
	MinLength = validation(Def{
		Name: "MinLength", Applies: String, Value: &Arg{Type: IntArg}, Keyword: "minLength",
		Help:   "The fewest characters that the string may have.",
		Effect: func(k *keywords, m *Marker) { k.MinLength = new(m.Value.Int64()) },
	})
	MaxLength = validation(Def{
		Name: "MaxLength", Applies: String, Value: &Arg{Type: IntArg}, Keyword: "maxLength",
		Help:   "The most characters that the string may have.",
		Effect: func(k *keywords, m *Marker) { k.MaxLength = new(m.Value.Int64()) },
	})
	Pattern = validation(Def{
		Name: "Pattern", Applies: String, Value: &Arg{Type: StringArg}, Keyword: "pattern",
		Help:   "A regular expression, in Go's syntax, that must match somewhere in the string. Put it in backquotes.",
		Effect: func(k *keywords, m *Marker) { k.Pattern = m.Value.Text },
	})
	MinItems = validation(Def{
		Name: "MinItems", Applies: List, Value: &Arg{Type: IntArg}, Keyword: "minItems",
		Help:   "The fewest items that the list may hold.",
		Effect: func(k *keywords, m *Marker) { k.MinItems = new(m.Value.Int64()) },
	})
	MaxItems = validation(Def{
		Name: "MaxItems", Applies: List, Value: &Arg{Type: IntArg}, Keyword: "maxItems",
		Help:   "The most items that the list may hold.",
		Effect: func(k *keywords, m *Marker) { k.MaxItems = new(m.Value.Int64()) },
	})
	UniqueItems = validation(Def{
		Name: "UniqueItems", Applies: List, Value: &Arg{Type: BoolArg}, Keyword: "uniqueItems",
		Help:   "Forbids equal items. The API server rejects a CRD in which it is true; use listType=set.",
		Effect: func(k *keywords, m *Marker) { k.UniqueItems = m.Value.IsTrue() },
	})
	MinProperties = validation(Def{
		Name: "MinProperties", Applies: Objects, Value: &Arg{Type: IntArg}, Keyword: "minProperties",
		Help:   "The fewest keys that the map or struct may have.",
		Effect: func(k *keywords, m *Marker) { k.MinProperties = new(m.Value.Int64()) },
	})
	MaxProperties = validation(Def{
		Name: "MaxProperties", Applies: Objects, Value: &Arg{Type: IntArg}, Keyword: "maxProperties",
		Help:   "The most keys that the map or struct may have.",
		Effect: func(k *keywords, m *Marker) { k.MaxProperties = new(m.Value.Int64()) },
	})
	Enum = validation(Def{
		Name: "Enum", Value: &Arg{Type: AnysArg}, Keyword: "enum", Applies: String | Numeric | Boolean,
		Help:   "The only values that are admitted, separated by semicolons.",
		Effect: func(k *keywords, m *Marker) { k.Enum = m.Value.Items },
	})
	Format = validation(Def{
		Name: "Format", Applies: String | Numeric, Value: &Arg{Type: StringArg}, Keyword: "format",
		Help:   "An OpenAPI format such as date-time, uri or int64. The API server checks those that it knows.",
		Effect: func(k *keywords, m *Marker) { k.Format = m.Value.Text },
	})
	Type = validation(Def{
		Name: "Type", Value: &Arg{Type: StringArg}, Keyword: "type", Stage: Retype,
		Help:   "The JSON type, for a Go type whose own MarshalJSON writes something other than its declaration suggests.",
		Effect: func(k *keywords, m *Marker) { k.Type = m.Value.Text },
	})
	IntOrString = validation(Def{
		Name: "XIntOrString", Keyword: "x-kubernetes-int-or-string", Stage: Retype,
		Help:   "Admits both integers and strings.",
		Effect: func(k *keywords, _ *Marker) { k.IntOrString = true },
	})
	XEmbeddedResource = validation(Def{
		Name: "XEmbeddedResource", Applies: Objects, Keyword: "x-kubernetes-embedded-resource",
		Help:   "The value is a whole Kubernetes object, so the API server checks its apiVersion, kind and metadata.",
		Effect: func(k *keywords, _ *Marker) { k.EmbeddedResource = true },
	})
	XPreserveUnknownFields = validation(Def{
		Name: "XPreserveUnknownFields", Keyword: "x-kubernetes-preserve-unknown-fields",
		Help:   "Keeps the keys that the schema does not name, which the API server otherwise drops.",
		Effect: func(k *keywords, _ *Marker) { k.PreserveUnknownFields = true },
	})
	XValidation = validation(Def{
		Name: "XValidation", Repeats: true, Keyword: "x-kubernetes-validations",
		Help: "A CEL rule that the value must pass.",
		Args: []Arg{
			{Name: "rule", Help: "The expression. self is the value; oldSelf is its earlier state."},
			{Name: "message", Optional: true, Help: "What a rejected client reads."},
			{Name: "messageExpression", Optional: true, Help: "A CEL expression that gives the message."},
			{
				Name: "reason", Optional: true, Help: "The machine-readable cause of the refusal.",
				OneOf: []string{"FieldValueInvalid", "FieldValueForbidden", "FieldValueRequired", "FieldValueDuplicate", ""},
			},
			{Name: "fieldPath", Optional: true, Help: "The path below the value that the refusal names."},
			{Name: "optionalOldSelf", Type: BoolArg, Optional: true, Help: "Runs the rule on creation too, with oldSelf as an optional."},
		},
		Effect: addRule,
	})

	validationDefs = []*Def{
		Minimum, Maximum, ExclusiveMinimum, ExclusiveMaximum, MultipleOf, MinLength, MaxLength, Pattern,
		MinItems, MaxItems, UniqueItems, MinProperties, MaxProperties, Enum, Format, Type, IntOrString,
		XEmbeddedResource, XPreserveUnknownFields, XValidation,
	}
)

func addRule(k *keywords, m *Marker) {
	rule := schema.Rule{
		Rule:              m.Arg("rule").Text,
		Message:           m.Arg("message").Text,
		MessageExpression: m.Arg("messageExpression").Text,
		Reason:            m.Arg("reason").Text,
		FieldPath:         m.Arg("fieldPath").Text,
	}
	if m.Has("optionalOldSelf") {
		rule.OptionalOldSelf = new(m.Arg("optionalOldSelf").IsTrue())
	}
	k.Rules = append(k.Rules, rule)
}

// itemDefs derives the "items:" form of each marker.
func itemDefs(defs []*Def) []*Def {
	var items []*Def
	for _, d := range defs {
		short := strings.TrimPrefix(d.Name, validationPrefix)
		item := *d
		item.Name = validationPrefix + "items:" + short
		item.Applies, item.Each = List, d
		item.Help = "Applies " + short + " to each item of the list."
		items = append(items, &item)
	}
	return items
}
