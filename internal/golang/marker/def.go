// Package marker holds the grammar of marker comments and the registry that says what each means.
package marker

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api/schema"
)

// A Def is all that is known about one marker.
type Def struct {
	Name  string
	Scope Scope
	// Applies is the JSON kinds that the marker can describe; zero is every kind.
	Applies Kinds
	// Value is the argument of "+name=value"; Args are those of "+name:a=1,b=2".
	Value *Arg
	Args  []Arg
	// Repeats says that a second use adds to the first, and does not replace it.
	Repeats bool
	// Generator is the generator that reads the marker; "" leaves it to another tool.
	Generator Generator
	Category  string
	Help      string
	// Prefer is the marker to write in place of this one.
	Prefer string
	// Check refuses arguments that have the right type and a wrong value.
	Check func(*Marker) error

	// Effect is what the marker does to a schema, and Keyword is the keyword that it sets.
	Effect  func(*schema.Keywords, *Marker)
	Keyword string
	Stage   Stage
	// Each is the marker that an "items:" marker applies to every item of a list.
	Each *Def
	// Twin is the marker that has, with controller-gen, the effect that this one has elsewhere.
	Twin *Def
	// Tag is set for the tags of declarative validation.
	Tag *Tag
}

// Generator names one of the generators.
type Generator string

// The generators that read markers.
const (
	CRD         Generator = "crd"
	Object      Generator = "object"
	RBAC        Generator = "rbac"
	Webhook     Generator = "webhook"
	ApplyConfig Generator = "applyconfiguration"
	Client      Generator = "client"
	Converter   Generator = "conversion"
	Defaulter   Generator = "defaulter"
	Register    Generator = "register"
	Definitions Generator = "definitions"
)

// A Stage orders the effects on one schema. Within a stage, source order holds.
type Stage int8

// The stages.
const (
	// Retype markers change the kind against which the others are checked.
	Retype Stage = iota - 2
	Early
	Normal
	Late
	Later
	Last
)

// An Arg describes one argument.
type Arg struct {
	Name     string
	Type     ArgType
	Optional bool
	// OneOf lists the only values that a string may take.
	OneOf []string
	Help  string
}

// ArgType is the syntax of an argument.
type ArgType uint8

// The argument types.
const (
	StringArg    ArgType = iota // bare, "quoted" or `raw`
	IntArg                      // 3
	NumberArg                   // 0.5
	BoolArg                     // true or false
	StringsArg                  // a;b or {a,b}
	AnyArg                      // a scalar, {a,b} or {key: value}, its kind read from its syntax
	AnysArg                     // a list of such values
	JSONArg                     // JSON, or ref(Constant)
	RawArg                      // the rest of the line
	TagNumberArg                // a number, then perhaps a "# comment"
	TagIntArg                   // an integer, then perhaps a "# comment"
	TagArg                      // another marker
	TagStringArg                // a string, then perhaps a "# comment"
)

func (t ArgType) String() string {
	return [...]string{"string", "int", "number", "bool", "[]string", "any", "[]any", "json", "raw", "number", "int", "marker", "string"}[t]
}

// Syntax shows how the marker is written, optional parts in brackets.
func (d *Def) Syntax() string {
	var b strings.Builder
	b.WriteString(d.Name)
	part := func(a Arg, lead string) {
		if a.Optional {
			fmt.Fprintf(&b, "[%s=<%s>]", lead, a.Type)
		} else {
			fmt.Fprintf(&b, "%s=<%s>", lead, a.Type)
		}
	}
	if d.Value != nil {
		part(*d.Value, "")
	}
	args := slices.Clone(d.Args)
	slices.SortStableFunc(args, func(a, b Arg) int { return rank(a.Optional) - rank(b.Optional) })
	separator := ":"
	for _, a := range args {
		part(a, separator+a.Name)
		separator = ","
	}
	return b.String()
}

// Details says in sentences what the entry's other fields hold.
func (d *Def) Details() string {
	var sentences []string
	if d.Applies != 0 {
		sentences = append(sentences, "Applies to: "+strings.Join(d.Applies.Names(), ", ")+".")
	}
	if t := d.Tag; t != nil && (t.Scope != d.Scope || t.Applies != d.Applies) {
		sentences = append(sentences, t.details())
	}
	if d.Value != nil && d.Value.OneOf != nil {
		sentences = append(sentences, "One of: "+strings.Join(d.Value.OneOf, ", ")+".")
	}
	if d.Repeats {
		sentences = append(sentences, "It may be repeated.")
	}
	if d.Prefer != "" {
		sentences = append(sentences, "Prefer +"+d.Prefer+".")
	}
	return strings.Join(sentences, " ")
}

func rank(later bool) int {
	if later {
		return 1
	}
	return 0
}

// Scope is a set of positions where a marker can stand.
type Scope uint8

// The scopes.
const (
	OnPackage Scope = 1 << iota
	OnType
	OnField
	OnConst
	// Only a wrapper, such as "+k8s:eachVal=", puts a tag on these.
	OnListValue
	OnMapKey
	OnMapValue
	OnFunc
)

// Names lists the scopes in the set.
func (s Scope) Names() []string {
	return names(s, []string{"package", "type", "field", "constant", "list value", "map key", "map value", "function"})
}

func (s Scope) String() string { return strings.Join(s.Names(), " or ") }

// Kinds is a set of JSON kinds. Structs and maps are both objects, but some markers tell them apart.
type Kinds uint8

// The kinds.
const (
	String Kinds = 1 << iota
	Integer
	Float
	Boolean
	List
	Map
	Struct

	Numeric = Integer | Float
	Objects = Map | Struct
	AnyKind = String | Numeric | Boolean | List | Objects
)

// Names lists the kinds in the set.
func (k Kinds) Names() []string {
	return names(k, []string{"string", "integer", "float", "boolean", "list", "map", "struct"})
}

func (k Kinds) String() string { return strings.Join(k.Names(), " or ") }

// WithArticle returns the kinds as in "a list" or "an integer".
func (k Kinds) WithArticle() string {
	if strings.HasPrefix(k.String(), "i") {
		return "an " + k.String()
	}
	return "a " + k.String()
}

// KindsOf returns the kinds that the value of a Type marker stands for.
func KindsOf(schemaType string) Kinds {
	switch schemaType {
	case schema.String:
		return String
	case schema.Integer:
		return Integer
	case schema.Number:
		return Float
	case schema.Boolean:
		return Boolean
	case schema.Array:
		return List
	case schema.Object:
		return Objects
	}
	return AnyKind
}

// Fits reports whether the marker can describe a value of one of the kinds.
func (d *Def) Fits(k Kinds) bool { return d.Applies == 0 || d.Applies&k != 0 }

func names[Set ~uint8](set Set, all []string) []string {
	var in []string
	for i, name := range all {
		if set&(1<<i) != 0 {
			in = append(in, name)
		}
	}
	return in
}
