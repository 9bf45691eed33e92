package derive

import (
	"math/big"
	"regexp"
	"slices"

	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/kube/celrule"
)

const stringKeys = "use string keys, or a list of structs"

// keyFindings checks that a type can be the key of a map.
func keyFindings(key *model.Type) []finding {
	if u := key.Underlying(); u.Kind == model.Invalid {
		return problem(*u.Problem).findings
	} else if u.Kind == model.Param {
		return nil
	}
	codec := key.Deref().KeyCodec()
	_, isInteger := knowntype.RangeOf(key.BasicName())
	native := isInteger || key.BasicName() == "string"
	var d diag.Diagnostic
	switch {
	case !native && codec.MarshalText == nil:
		d = diag.Errorf(key.At, nameUnsupported, "encoding/json cannot write a map whose keys are %s", key).WithHint(stringKeys)
	case !native && codec.MarshalText.NeedsAddress && key.Underlying().Kind != model.Pointer:
		d = diag.Warnf(key.At, nameUnsupported, "Go cannot write this map, because MarshalText of its key type %s has a pointer receiver", key).
			WithHint("give MarshalText a value receiver")
	case !native && key.KeyCodec().UnmarshalText == nil:
		d = diag.Warnf(key.At, nameUnsupported, "Go cannot read this map, because its key type %s has no UnmarshalText", key).
			WithHint("add the method, or " + stringKeys)
	case codec.UnmarshalText != nil || isInteger:
		return []finding{needsCheck}
	default:
		return nil
	}
	return []finding{{Diagnostic: d}}
}

// mapKeys reports a map whose schema admits keys that their type cannot parse.
func (c decodeCheck) mapKeys(key *model.Type) []finding {
	reader := key.KeyCodec().UnmarshalText
	integers, isInteger := knowntype.RangeOf(key.BasicName())
	isInteger = isInteger && reader == nil
	if !isInteger && (reader == nil || reader.Delegate != nil && !reader.ViaNil && key.KeyCodec().UnmarshalJSON == nil) {
		return nil
	}
	if slices.ContainsFunc(c.m.Rules, func(r schema.Rule) bool {
		test, ok := celrule.KeyTestOf(r.Rule)
		return ok && (!isInteger || admitsOnly(test, integers))
	}) {
		return nil
	}
	pattern := "..."
	if isInteger {
		pattern = shortIntegers(integers)
	}
	rule := marker.XValidation.Name + `:rule="self.all(k, k.matches('` + pattern + `'))"`
	hint := stringKeys + ", or check the keys with +" + rule
	if c.subject != c.name {
		hint += " on a type for the map"
	}
	return c.hole(nameMapKeys, hint, "the schema admits any key, but Go decodes only those that are a valid %s", key)
}

// shortIntegers returns a pattern for the integers that have fewer digits than the greatest of a range.
// It is short, because CEL's estimate of cost grows with a pattern.
func shortIntegers(r knowntype.IntegerRange) string {
	sign := ""
	if r.Min < 0 {
		sign = "-?"
	}
	return "^" + sign + "[0-9]{1," + big.NewInt(int64(len(new(big.Int).SetUint64(r.Max).String())-1)).String() + "}$"
}

// admitsOnly reports whether a test of keys refuses the texts that lie just outside the integers of a range.
func admitsOnly(test celrule.KeyTest, r knowntype.IntegerRange) bool {
	least, most := big.NewInt(r.Min), new(big.Int).SetUint64(r.Max)
	isOutside := func(key string) bool {
		n, ok := new(big.Int).SetString(key, 10)
		return !ok || n.Cmp(least) < 0 || n.Cmp(most) > 0
	}
	if test.Members != nil {
		return !slices.ContainsFunc(test.Members, isOutside)
	}
	one := big.NewInt(1)
	outside := []string{"", "a", "-", "1a", "a1", " 1", "1 ", "1.5", most.String() + "0", new(big.Int).Add(most, one).String(), new(big.Int).Sub(least, one).String()}
	for _, pattern := range test.Patterns {
		if re, err := regexp.Compile(pattern); err == nil {
			outside = slices.DeleteFunc(outside, func(key string) bool { return !re.MatchString(key) })
		}
	}
	return len(outside) == 0
}
