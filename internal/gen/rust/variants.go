package rust

import (
	"cmp"
	"encoding/hex"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen/naming"
	"github.com/crdwright/crdwright/internal/project/config"
)

// nameVariant names the findings about the names of variants.
const nameVariant = "variantname"

// otherVariant is the case of an enum for the values that the schema does not list.
const otherVariant = "Other"

// spellings returns the names that a value's variant can have, the plainest first. Each says more of how the value is written.
func spellings(value string) [4]string {
	var b strings.Builder
	for _, r := range value {
		if r <= '~' && !isAlnum(byte(r)) {
			b.WriteString(" " + naming.Pascal(string(r)) + " ")
		} else {
			b.WriteRune(r)
		}
	}
	plain, spelt, style := typeName(value), typeName(b.String()), "CamelCase"
	switch isLowercase, isUppercase := value == strings.ToLower(value), value == strings.ToUpper(value); {
	case value == plain || isLowercase && isUppercase:
		style = "Literal"
	case isLowercase:
		style = "Lowercase"
	case isUppercase:
		style = "Uppercase"
	case isUpper(value[0]):
		style = "PascalCase"
	}
	stem := strings.TrimSuffix(spelt, "_")
	return [...]string{plain, spelt, stem + style, stem + "Hex" + hex.EncodeToString([]byte(value))}
}

// variantNames returns the name of each value, given those that the configuration has chosen, whatever the order of the values.
//
// A value that is spelt as a variant has that name. Any other name that two values want goes to neither, so that code which
// used it for one stops compiling when the other is added. contested holds the values that have lost a name in that way.
func variantNames(values []string, chosen map[string]string) (names map[string]string, contested []string) {
	names, taken, wanted := map[string]string{}, nameSet{otherVariant: true}, map[string]int{}
	for _, value := range values {
		wanted[typeName(value)]++
		if name := chosen[value]; name != "" {
			names[value], taken[name] = name, true
		}
	}
	options := map[string][4]string{}
	for _, value := range slices.Sorted(slices.Values(values)) {
		switch plain := typeName(value); {
		case names[value] != "":
		case !taken[plain] && (value == plain || wanted[plain] == 1):
			names[value] = taken.claim(plain)
		default:
			options[value] = spellings(value)
			if plain != otherVariant {
				contested = append(contested, value)
			}
		}
	}
	for level := 0; len(options) > 0; level++ {
		clear(wanted)
		for _, spelt := range options {
			wanted[spelt[level]]++
		}
		for _, value := range slices.Sorted(maps.Keys(options)) {
			if name := options[value][level]; !taken[name] && wanted[name] == 1 || level == len(options[value])-1 {
				names[value] = taken.claim(name)
				delete(options, value)
			}
		}
		for name := range wanted {
			taken[name] = true
		}
	}
	return names, contested
}

// nameVariants names the variants of every enum.
func (c *crate) nameVariants(diags *diag.List) {
	// keys holds the settings by what precedes their "=": a value, or a type, a dot and a value.
	keys, used := map[string]config.Text{}, map[string]bool{}
	for _, entry := range c.options.Variants {
		i := strings.LastIndexByte(entry.Value, '=')
		if name := entry.Value[i+1:]; i < 0 || name != typeName(name) || name == otherVariant {
			diags.Add(diag.Errorf(entry.At, diagName, "%q does not give a value the name of a variant", entry.Value).
				WithHint("write it as replace=LowerReplace, or for one enum as RuleAction.replace=LowerReplace; the name Other is taken"))
		} else {
			keys[entry.Value[:i]] = config.Text{Value: name, At: entry.At}
		}
	}
	typeNames := map[*decl][]string{}
	for _, d := range c.decls {
		if d.shape().values != nil {
			typeNames[d.shape()] = append(typeNames[d.shape()], d.name)
		}
	}
	warned := map[string]bool{}
	for _, d := range c.decls {
		if d.values == nil {
			continue
		}
		chosen, holders := map[string]string{}, map[string]string{}
		for _, value := range d.values {
			to := keys[value]
			used[value] = true
			for _, name := range typeNames[d] {
				to, used[name+"."+value] = cmp.Or(keys[name+"."+value], to), true
			}
			if other, isTaken := holders[to.Value]; isTaken && to.Value != "" {
				diags.Add(diag.Errorf(to.At, diagName, "%q and %q would both be %s::%s", other, value, d.name, to.Value).
					WithHint("choose another name"))
			}
			chosen[value], holders[to.Value] = to.Value, value
		}
		var contested []string
		d.variants, contested = variantNames(d.values, chosen)
		// A value is reported once, though several enums may have it.
		contested = slices.DeleteFunc(contested, func(value string) bool { return warned[value] || holders[typeName(value)] != "" })
		for _, value := range contested {
			warned[value] = true
		}
		if len(contested) > 0 {
			diags.Add(d.contestedWarning(contested))
		}
	}
	for key, to := range keys {
		if !used[key] {
			diags.Add(diag.Warnf(to.At, diagName, "no enum of the crate has the value %s", key).WithHint("write the value as it is in JSON"))
		}
	}
}

func (d *decl) contestedWarning(contested []string) diag.Diagnostic {
	value, more := contested[0], ""
	if len(contested) > 1 {
		more = ", and likewise " + diag.Count(len(contested)-1, "more value")
	}
	var settings []string
	for _, value := range contested {
		settings = append(settings, strconv.Quote(value+"="+d.variants[value]))
	}
	const message = "%q is %s::%s, since another value spells %s too%s"
	return diag.Warnf(d.nodes[0].Origin.Position("enum"), nameVariant, message, value, d.name, d.variants[value], typeName(value), more).
		WithHint("choose or confirm the names in crdwright.yaml, as in rust: {variants: [%s]}", strings.Join(settings, ", "))
}
