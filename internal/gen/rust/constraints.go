package rust

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/gen/regex"
)

// Constraints are the lengths, counts, enums and patterns of a value and of those in it. Nil has none. They are not changed once made.
//
// They are no part of a shape. A struct checks those on which all its uses agree, and a field that holds it checks the rest.
type constraints struct {
	// own are values of the runtime's Constraint.
	own     []string
	members map[string]*constraints
	element *constraints
}

func (c *constraints) add(constraint string) {
	if constraint != "" && !slices.Contains(c.own, constraint) {
		c.own = append(c.own, constraint)
	}
}

func (c *constraints) addCounts(n *schema.Node) {
	names := [...]string{"MinLength", "MaxLength", "MinItems", "MaxItems", "MinProperties", "MaxProperties"}
	for i, bound := range [...]*int64{n.MinLength, n.MaxLength, n.MinItems, n.MaxItems, n.MinProperties, n.MaxProperties} {
		if isMax := i%2 == 1; bound != nil && (*bound > 0 || *bound == 0 && isMax) {
			c.add(fmt.Sprintf("%s(%d)", names[i], *bound))
		}
	}
}

func (c *constraints) orNil() *constraints {
	maps.DeleteFunc(c.members, func(_ string, member *constraints) bool { return member == nil })
	if len(c.own)+len(c.members) == 0 && c.element == nil {
		return nil
	}
	return c
}

// filter returns the constraints that another has too, or those that it lacks.
func (c *constraints) filter(other *constraints, common bool) *constraints {
	if c == nil || other == nil || c == other {
		if common == (c == other) {
			return c
		}
		return nil
	}
	kept := &constraints{members: map[string]*constraints{}, element: c.element.filter(other.element, common)}
	kept.own = slices.DeleteFunc(slices.Clone(c.own), func(own string) bool { return slices.Contains(other.own, own) != common })
	for key, member := range c.members {
		kept.members[key] = member.filter(other.members[key], common)
	}
	return kept.orNil()
}

// String returns a Rust array.
func (c *constraints) String() string {
	items := slices.Clone(c.own)
	for _, key := range slices.Sorted(maps.Keys(c.members)) {
		items = append(items, fmt.Sprintf("Member(%s, &%s)", quote(key), c.members[key]))
	}
	if c.element != nil {
		items = append(items, fmt.Sprintf("Each(&%s)", c.element))
	}
	return "[" + strings.Join(items, ", ") + "]"
}

// A constrainer reads constraints from schemas.
type constrainer struct {
	*lowering
	ofNode map[*schema.Node]*constraints
	// ofDecl holds those on which the uses of a struct agree.
	ofDecl map[*decl]*constraints
	// patterns holds the constraint for each pattern, or "" if it cannot be checked.
	patterns map[string]string
}

// constrain gives each field the constraints that its type does not check.
func (l *lowering) constrain(decls []*decl) {
	c := &constrainer{l, map[*schema.Node]*constraints{}, map[*decl]*constraints{}, map[string]string{}}
	for _, d := range decls {
		agreed := c.agreed(d)
		for i := 0; agreed != nil && i < len(d.fields); i++ {
			f := d.fields[i]
			f.constraints = agreed.members[f.key].filter(c.checkedBy(f.typ), false)
		}
	}
}

func (c *constrainer) agreed(d *decl) *constraints {
	agreed, known := c.ofDecl[d]
	if known || len(d.fields) == 0 || isBuiltin(d.origin) {
		return agreed
	}
	agreed = c.of(d.nodes[0])
	for _, n := range d.nodes[1:] {
		agreed = agreed.filter(c.of(n), true)
	}
	if agreed != nil {
		agreed = (&constraints{members: agreed.members}).orNil()
	}
	c.ofDecl[d] = agreed
	return agreed
}

func (c *constrainer) checkedBy(t *typ) *constraints {
	switch t.kind {
	case declared:
		return c.agreed(t.decl)
	case list, dictionary:
		return &constraints{element: c.checkedBy(t.elem)}
	case option, boxed:
		return c.checkedBy(t.elem)
	}
	return nil
}

func (c *constrainer) of(n *schema.Node) *constraints {
	found, known := c.ofNode[n]
	if known || n == nil {
		return found
	}
	// A list can contain itself.
	c.ofNode[n] = nil
	found = &constraints{}
	c.collect(found, n, c.nodes[n])
	if len(n.Properties) > 0 {
		found.members = map[string]*constraints{}
		for _, p := range n.Properties {
			found.members[p.Name] = c.of(p.Schema)
		}
	} else if element := n.Element(); element != nil {
		found.element = c.of(element)
	}
	c.ofNode[n] = found.orNil()
	return c.ofNode[n]
}

// collect adds the keywords of a schema for a value of a type, which may be nil.
func (c *constrainer) collect(to *constraints, n *schema.Node, t *typ) {
	to.addCounts(n)
	to.add(c.pattern(n))
	to.add(enumConstraint(n, t))
	for _, part := range slices.Concat(n.AllOf, n.IntOrStringBranches()) {
		c.collect(to, part, t)
	}
	if def := c.definitionAt(n); def != nil && len(def.Schema.Properties) > 0 {
		// The struct checks its members, and may contain itself.
		to.addCounts(def.Schema)
	} else if def != nil && c.of(def.Schema) != nil {
		for _, own := range c.of(def.Schema).own {
			to.add(own)
		}
		to.element = c.of(def.Schema).element
	}
}

func (c *constrainer) definitionAt(n *schema.Node) *api.Type {
	if def := c.api.Resolve(n.Ref); def != nil && !isBuiltin(originOf(def)) {
		return def
	}
	return nil
}

func (c *constrainer) pattern(n *schema.Node) string {
	constraint, known := c.patterns[n.Pattern]
	// The types write nothing that these two refuse.
	if known || n.Pattern == "" || n.Pattern == knowntype.Pattern(knowntype.Time) || n.Pattern == knowntype.Pattern(knowntype.Bytes) {
		return constraint
	}
	if rewritten, err := regex.Rust(n.Pattern); err != nil {
		c.diags.Add(diag.Warnf(n.Origin.Position("pattern"), diagName, "validate() does not check the pattern %q: %v", n.Pattern, err))
	} else {
		constraint = "Pattern(" + quote(rewritten) + ")"
	}
	c.patterns[n.Pattern] = constraint
	return constraint
}

// enumConstraint returns "" for the values that a Rust enum checks itself, and for lists and objects.
func enumConstraint(n *schema.Node, t *typ) string {
	var quoted []string
	listed := map[string]bool{}
	for _, v := range n.Enum {
		if v.Kind == jsonval.Array || v.Kind == jsonval.Object {
			return ""
		} else if v.Kind != jsonval.Null {
			quoted, listed[v.Text] = append(quoted, quote(v.Text)), true
		}
	}
	if t != nil && t.decl != nil && t.decl.values != nil && !slices.ContainsFunc(t.decl.values, func(v string) bool { return !listed[v] }) || quoted == nil {
		return ""
	}
	return "Enum(&[" + strings.Join(quoted, ", ") + "])"
}
