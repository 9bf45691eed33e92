package prove

import (
	"slices"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// A kindSet is a set of JSON kinds.
type kindSet uint8

func (s kindSet) has(k jsonval.Kind) bool { return s&(1<<k) != 0 }

// kindsOf returns the kinds of a schema's values, null aside.
func kindsOf(n *schema.Node) kindSet {
	if n.IntOrString {
		return 1<<jsonval.Number | 1<<jsonval.String
	}
	switch n.Type {
	case schema.Boolean:
		return 1 << jsonval.Bool
	case schema.Integer, schema.Number:
		return 1 << jsonval.Number
	case schema.String:
		return 1 << jsonval.String
	case schema.Array:
		return 1 << jsonval.Array
	case schema.Object:
		return 1 << jsonval.Object
	}
	return 1<<jsonval.Bool | 1<<jsonval.Number | 1<<jsonval.String | 1<<jsonval.Array | 1<<jsonval.Object
}

// MayBe reports whether a schema's type has room for values of a kind.
func MayBe(n *schema.Node, k jsonval.Kind) bool { return kindsOf(n).has(k) }

// Holds reports whether one schema's type has room for all the values of another's.
func Holds(n, other *schema.Node) bool {
	return kindsOf(other)&^kindsOf(n) == 0 && (!isWhole(n) || isWhole(other) || !MayBe(other, jsonval.Number))
}

// isScalar reports whether each value of a schema is a boolean, a number or a string in CEL.
func isScalar(n *schema.Node) bool {
	return n != nil && !n.Nullable && celFormat(n) == "" && !MayBe(n, jsonval.Array) && !MayBe(n, jsonval.Object)
}

func isWhole(n *schema.Node) bool { return n.Type == schema.Integer || n.IntOrString }

// celFormat returns a string's format if that gives it another type in CEL.
func celFormat(n *schema.Node) string {
	if n.Type == schema.String && slices.Contains([]string{"byte", "date", "date-time", "duration"}, n.Format) {
		return n.Format
	}
	return ""
}

func sameCELType(a, b *schema.Node) bool {
	return a.Type == b.Type && a.IntOrString == b.IntOrString && celFormat(a) == celFormat(b)
}

// mostDistinct returns the most items that a list can have, if its list type and the enums of its items or their keys bound that.
func mostDistinct(list *schema.Node) (most int64, ok bool) {
	var keys []*schema.Node
	switch list.ListType {
	case "set":
		keys = append(keys, list.Items)
	case "map":
		for _, name := range list.ListMapKeys {
			key := list.Items.Property(name)
			if key == nil || list.Items.Nullable || !list.Items.Requires(name) && key.Default == nil {
				return 0, false
			}
			keys = append(keys, key)
		}
	}
	most = 1
	for _, key := range keys {
		switch {
		case key == nil || key.Nullable || most > maxSize:
			return 0, false
		case len(key.Enum) > 0 && (key.Type == schema.String || key.Type == schema.Integer):
			most *= int64(len(key.Enum))
		case key.Type == schema.Boolean:
			most *= 2
		default:
			return 0, false
		}
	}
	return most, keys != nil
}

// NewDefaults returns the fields that the server may now add to an object, and did not before.
func NewDefaults(old, updated *schema.Node) (names []string) {
	for _, p := range updated.Properties {
		if before := old.Property(p.Name); p.Schema.Default != nil && (before == nil || before.Default == nil && !old.Requires(p.Name)) {
			names = append(names, p.Name)
		}
	}
	return names
}
