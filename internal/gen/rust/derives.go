package rust

import (
	"regexp"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/project/config"
)

// The traits of the standard library that a struct can get.
const traitEq, traitHash, traitPartialOrd, traitOrd, traitCopy = "Eq", "Hash", "PartialOrd", "Ord", "Copy"

// supertraits holds each of those, with the others that it needs.
var supertraits = map[string][]string{
	traitEq: nil, traitHash: nil, traitPartialOrd: nil, traitOrd: {traitEq, traitPartialOrd}, traitCopy: nil,
}

// The traits that every enum derives, those that every struct does, and those that the macros give to both.
var (
	enumTraits   = []string{"Clone", "Debug", "PartialEq", traitEq, traitPartialOrd, traitOrd, traitHash}
	structTraits = enumTraits[:3]
	macroTraits  = []string{"Default", "Serialize", "Deserialize", "JsonSchema"}
)

// externalHas reports whether a type that the crate does not declare has one of the standard traits.
func externalHas(path, trait string) bool {
	switch path {
	case "bool", dateTimePath:
		return true
	case "String":
		return trait != traitCopy
	case "f64":
		return trait == traitPartialOrd || trait == traitCopy
	case valuePath, durationPath:
		return trait == traitEq || trait == traitHash
	case intOrStringPath:
		return trait == traitEq
	case bytesPath, metaPath + "Time", metaPath + "MicroTime":
		return trait != traitHash && trait != traitCopy
	}
	return false
}

// lackingField returns a field of a declaration whose own type keeps it from deriving a standard trait, and reports whether there is one.
func (d *decl) lackingField(trait string) (key string, found bool) {
	if d.values != nil {
		return otherVariant, trait == traitCopy
	}
	for _, f := range d.members() {
		leaf := f.typ.leaf()
		for leaf.decl != nil && leaf.decl.target != nil {
			leaf = leaf.decl.target.leaf()
		}
		owns := f.typ.isCollection() || f.key == restName && f.implicit || f.typ.elem != nil && f.typ.elem.kind == boxed
		if leaf.kind == external && !externalHas(leaf.path, trait) || trait == traitCopy && owns {
			return f.key, true
		}
	}
	return "", false
}

// isByJSON reports whether a struct implements a trait through its JSON. It does where a field, such as metadata, cannot derive Eq or Hash.
func (d *decl) isByJSON(trait string) bool {
	if trait != traitEq && trait != traitHash {
		return false
	}
	_, lacks := d.lackingField(trait)
	return lacks
}

// A deriver adds the traits that the options ask for.
type deriver struct {
	*crate
	diags *diag.List
	// crates are those whose macros can be named.
	crates []string
}

func (c *crate) derive(diags *diag.List) {
	if len(c.options.Derive)+len(c.options.Dependencies) == 0 {
		return
	}
	r := deriver{c, diags, c.addDependencies(diags)}
	isPath := regexp.MustCompile(`^[A-Za-z_]\w*(::[A-Za-z_]\w*)*$`).MatchString
	for _, entry := range c.options.Derive {
		pattern, trait, isNamed := strings.Cut(entry.Value, "=")
		if !isNamed {
			pattern, trait = "*", pattern
		}
		owner, _, hasOwner := strings.Cut(trait, "::")
		name := trait[strings.LastIndexByte(trait, ':')+1:]
		_, isStandard := supertraits[name]
		isKnown := !hasOwner || slices.Contains([]string{"std", "core", "serde", "schemars"}, owner)
		switch {
		case !isPath(trait):
			r.fail(entry, "write it as Hash, as WidgetSpec=Hash, or as @enum=strum::EnumCount", "%q names no trait to derive", entry.Value)
		case isKnown && (slices.Contains(structTraits, name) || slices.Contains(macroTraits, name)):
			// Every type has it.
		case isKnown && isStandard:
			r.addStandard(entry, r.selected(entry, pattern), name, strings.ContainsAny(pattern, "@*"))
		case isKnown:
			r.fail(entry, "write its crate before it, as in typed_builder::TypedBuilder",
				"%s is no trait that the standard library derives", trait)
		case !slices.Contains(r.crates, owner):
			r.fail(entry, "add it in crdwright.yaml, as in rust: {dependencies: [NAME@VERSION]}", "the crate does not depend on %s", owner)
		default:
			for _, d := range r.selected(entry, pattern) {
				d.addTrait(trait)
			}
		}
	}
}

func (r deriver) fail(entry config.Text, hint, format string, args ...any) {
	r.diags.Add(diag.Errorf(entry.At, diagName, format, args...).WithHint("%s", hint))
}

// selected returns the structs and enums that a pattern names, itself or through an alias.
func (r deriver) selected(entry config.Text, pattern string) (shapes []*decl) {
	var known []string
	for _, d := range r.decls {
		shape := d.shape()
		if shape.target != nil {
			continue
		}
		known = append(known, d.name)
		isEnum := shape.values != nil
		hasName := config.Text{Value: "*::" + pattern}.Matches("::" + d.module.rustPath() + "::" + d.name)
		if hasName || pattern == "@enum" && isEnum || pattern == "@struct" && !isEnum {
			shapes = append(shapes, shape)
		}
	}
	// One configuration serves crates of different groups, so this is no error.
	if len(shapes) == 0 && pattern != "@enum" {
		r.diags.Add(diag.Warnf(entry.At, diagName, "the crate has no struct or enum %s", pattern).
			WithHint("write a type's name, @struct or @enum").OrNearest(pattern, known))
	}
	return shapes
}

// addStandard gives a standard trait to some types and to all that they hold.
// A type that cannot have it is an error, unless isOptional is set.
func (r deriver) addStandard(entry config.Text, shapes []*decl, trait string, isOptional bool) {
	obstacles := r.obstacles(trait)
	shapes = slices.DeleteFunc(shapes, func(d *decl) bool {
		if obstacles[d] != "" && !isOptional {
			r.fail(entry, "implement it on a type of your own that wraps this one",
				"%s cannot derive %s, which %s lacks", d.name, trait, obstacles[d])
		}
		return obstacles[d] != ""
	})
	for _, d := range reachedFrom(shapes) {
		for _, needed := range append(slices.Clip(supertraits[trait]), trait) {
			d.addTrait(needed)
		}
	}
}

// obstacles returns, for each type that cannot have a trait, the field in it or below it that is the cause.
func (c *crate) obstacles(trait string) map[*decl]string {
	found, users := map[*decl]string{}, map[*decl][]*decl{}
	var queue []*decl
	for _, d := range c.decls {
		for f := range d.uses() {
			users[f.typ.leaf().decl] = append(users[f.typ.leaf().decl], d)
		}
		if key, lacks := d.lackingField(trait); lacks && !d.isByJSON(trait) {
			found[d], queue = d.name+"."+key, append(queue, d)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, user := range users[queue[0]] {
			if found[user] == "" {
				found[user], queue = found[queue[0]], append(queue, user)
			}
		}
	}
	return found
}

func (d *decl) addTrait(trait string) {
	if !slices.Contains(d.traits, trait) && (d.values == nil || !slices.Contains(enumTraits, trait)) {
		d.traits = append(d.traits, trait)
	}
}

// derives prints the attribute of a struct or an enum, as rustfmt lays it out.
func (p *printer) derives(d *decl, own []string) {
	traits := slices.Concat(own, slices.DeleteFunc(slices.Clone(d.traits), d.isByJSON))
	switch list := strings.Join(traits, ", "); {
	case len(list) <= maxWidth-len("#[derive(),()]")-1:
		p.line("#[derive(%s)]", list)
	case len(list) <= maxWidth-indent:
		p.line("#[derive(\n    %s,\n)]", list)
	default:
		p.line("#[derive(\n    %s,\n)]", strings.Join(traits, ",\n    "))
	}
}

// addDependencies notes the lines of Cargo.toml for the crates that the options name, and returns their names in Rust.
func (c *crate) addDependencies(diags *diag.List) (crates []string) {
	syntax := regexp.MustCompile(`^([\w-]+)@([=^~]?\d[\w.+-]*)((?:/[\w+.-]+)*)$`)
	for _, entry := range c.options.Dependencies {
		parts := syntax.FindStringSubmatch(entry.Value)
		if parts == nil {
			diags.Add(diag.Errorf(entry.At, diagName, "%q is no dependency", entry.Value).
				WithHint("write its name, its version and any features, as in typed-builder@0.23 or strum@0.27/derive"))
			continue
		}
		name := strings.ReplaceAll(parts[1], "-", "_")
		if slices.Contains(crates, name) || c.rootNames[name] {
			diags.Add(diag.Errorf(entry.At, diagName, "the crate already has a dependency or a module named %s", name).
				WithHint("remove this one"))
		}
		source := quote(parts[2])
		if parts[3] != "" {
			source = `{ version = ` + source + `, features = ["` + strings.ReplaceAll(parts[3][1:], "/", `", "`) + `"] }`
		}
		crates, c.dependencies = append(crates, name), append(c.dependencies, parts[1]+" = "+source+"\n")
	}
	return crates
}
