package marker

import (
	"fmt"
	"maps"
	"slices"

	"github.com/crdwright/crdwright/internal/api/knowntype"
)

// The markers that hold another marker for the elements of a list or a map.
var (
	ForEachValue = crd(catValidation, Def{
		Name: "crdwright:eachValue", Scope: OnField | OnType, Applies: List | Map, Value: &Arg{Type: TagArg}, Repeats: true, Check: checkHeld,
		Help: "Applies a marker that has a † to each value of the map, or each item of the list.",
	})
	ForEachKey = crd(catValidation, Def{
		Name: "crdwright:eachKey", Scope: OnField | OnType, Applies: Map, Value: &Arg{Type: TagArg}, Repeats: true, Check: checkHeld,
		Help: "Applies MinLength, MaxLength, Pattern or Enum to each key of the map, as a CEL rule.",
	})
)

// DescribesAnyValue reports whether a marker can describe an item or a map's value, and not only a field.
func (d *Def) DescribesAnyValue() bool {
	if d.Tag != nil {
		return d.Tag.Scope&OnMapValue != 0
	}
	return slices.Contains(validationDefs, d) || d.Value != nil && d.Value.Type == TagArg
}

func checkHeld(m *Marker) error {
	if m.Inner.Def == nil || !m.Inner.Def.DescribesAnyValue() {
		return fmt.Errorf("+%s is not a marker that constrains a value", m.Inner.Name)
	}
	return nil
}

// ReadsAs says that a wrapper type has the JSON of a known type.
var ReadsAs = crd(catValidation, Def{
	Name: "crdwright:readsAs", Scope: OnType, Value: &Arg{OneOf: slices.Sorted(maps.Keys(readsAsTypes))},
	Help: "The type reads what a known type does, and so gets its schema and its guard. --compat ignores it.",
})

var readsAsTypes = map[string]string{
	"duration": knowntype.Duration, "quantity": knowntype.Quantity, "time": knowntype.Time, "microTime": knowntype.MicroTime,
	"intOrString": knowntype.IntOrString, "ip": knowntype.IP, "cidr": knowntype.Prefix,
}

// ReadsAs returns the known type that the markers of a type name with ReadsAs, or "".
func (s Set) ReadsAs() string {
	if m := s.Last(ReadsAs); m != nil {
		return readsAsTypes[m.Value.Text]
	}
	return ""
}
