package rust

import (
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
)

type typeKind uint8

const (
	// external is a type of the standard library, of k8s-openapi or of the runtime.
	external typeKind = iota
	integer
	declared
	option
	list
	dictionary
	boxed
)

// A typ is a Rust type. It is not changed once made.
type typ struct {
	kind typeKind
	// path is that of an external type.
	path string
	elem *typ
	decl *decl
	// span is the range of an integer or of an IntOrString, and wire is that of its format.
	span, wire integerRange
}

// leaf returns the type without its containers.
func (t *typ) leaf() *typ {
	for t.elem != nil {
		t = t.elem
	}
	return t
}

func (t *typ) isCollection() bool {
	return t.kind == list || t.kind == dictionary || t.kind == option && t.elem.isCollection()
}

// appendKey appends a text that is equal for equal types.
func (t *typ) appendKey(key []byte) []byte {
	for ; t != nil; t = t.elem {
		key = append(append(key, '<', '0'+byte(t.kind)), t.path...)
		if t.decl != nil {
			key = strconv.AppendInt(key, int64(t.decl.id), 10)
		}
		if t.span != (integerRange{}) || t.kind == integer {
			key = fmt.Append(key, t.span, t.wire)
		}
	}
	return key
}

// An integerRange holds inclusive bounds. The API server has no integers beyond int64.
type integerRange struct{ min, max int64 }

var (
	span32 = integerRange{math.MinInt32, math.MaxInt32}
	span64 = integerRange{math.MinInt64, math.MaxInt64}
)

func (s integerRange) holds(other integerRange) bool { return s.min <= other.min && other.max <= s.max }

// within returns the part of the span that a schema admits.
func (s integerRange) within(n *schema.Node) integerRange {
	n = n.Flattened()
	if n.Minimum != nil {
		least := saturate(math.Ceil(*n.Minimum))
		if n.ExclusiveMinimum && float64(least) == *n.Minimum && least < math.MaxInt64 {
			least++
		}
		s.min = max(s.min, least)
	}
	if n.Maximum != nil {
		most := saturate(math.Floor(*n.Maximum))
		if n.ExclusiveMaximum && float64(most) == *n.Maximum && most > math.MinInt64 {
			most--
		}
		s.max = min(s.max, most)
	}
	for _, part := range n.IntOrStringBranches() {
		s = s.within(part)
	}
	return s
}

func saturate(f float64) int64 {
	switch {
	case f >= 1<<63:
		return math.MaxInt64
	case f <= -(1 << 63):
		return math.MinInt64
	}
	return int64(f)
}

// narrowest returns the smallest Rust type that holds the span, and whether it holds nothing else.
func (s integerRange) narrowest() (name string, exact bool) {
	for _, bits := range []int{8, 16, 32} {
		if unsigned := (integerRange{0, 1<<bits - 1}); unsigned.holds(s) {
			return "u" + strconv.Itoa(bits), unsigned == s
		}
		if signed := (integerRange{-1 << (bits - 1), 1<<(bits-1) - 1}); signed.holds(s) {
			return "i" + strconv.Itoa(bits), signed == s
		}
	}
	if s.min >= 0 {
		return "u64", false
	}
	return "i64", s == span64
}

// A decl is a struct, an enum or an alias.
type decl struct {
	id  int
	doc string
	// origin is the Go type or the definition that it stands for, or "".
	origin string
	// nodes are the schemas that have the shape of a struct or an enum.
	nodes []*schema.Node

	fields []*field
	// rest is the type of the values whose keys are not fields, if those are kept.
	rest *typ
	kind *kind
	// values are those of an enum, and variants holds the name of each.
	values   []string
	variants map[string]string
	// traits are those that the options add.
	traits []string
	// target is that of an alias.
	target *typ
	// peers are the types of k8s-openapi that a struct converts to. replaced is set for an alias of one that took a struct's place.
	peers    []string
	replaced bool

	module *module
	name   string
}

// shape returns the struct or the enum that an alias stands for, or else d.
func (d *decl) shape() *decl {
	for d.target != nil && d.target.decl != nil {
		d = d.target.decl
	}
	return d
}

// A field is a member of a struct.
type field struct {
	key, doc string
	typ      *typ
	// fallback is the schema's default as JSON, or "".
	fallback string
	// null is set if None is written as null, and not left out.
	null bool
	// wire turns narrowing off.
	wire bool
	// otherDocs is set if the uses of a shared shape do not agree on doc.
	otherDocs bool
	// use is the name with which the field is declared, or nil for its type's own.
	use         *decl
	constraints *constraints
	// implicit is set for what stands for an alias's target, or for the values whose keys are not fields.
	implicit bool
}

// members returns the fields, with one for the keys that are not fields, or for an alias's target.
func (d *decl) members() []*field {
	fields := slices.Clip(d.fields)
	if d.rest != nil {
		fields = append(fields, &field{key: restName, typ: d.rest, implicit: true})
	}
	if d.target != nil {
		fields = append(fields, &field{key: "item", typ: d.target, implicit: true})
	}
	return fields
}

// uses yields the fields whose types hold a declaration.
func (d *decl) uses() iter.Seq[*field] {
	return func(yield func(*field) bool) {
		for _, f := range d.members() {
			if f.typ.leaf().decl != nil && !yield(f) {
				return
			}
		}
	}
}

// fieldNames returns the Rust names of the fields, and of the one that keeps unknown keys.
func (d *decl) fieldNames() (names []string, rest string) {
	taken, names := nameSet{}, make([]string, len(d.fields))
	// A key that is its own name in Rust keeps it.
	for _, exact := range []bool{true, false} {
		for i, f := range d.fields {
			if name := snake(f.key); exact == (name == f.key) {
				names[i] = taken.claim(name)
			}
		}
	}
	return names, taken.claim(restName)
}

// restName is the field that keeps unknown keys.
const restName = "extra"

// A module is one file of declarations.
type module struct {
	path []string
	// feature is the cargo feature that compiles it.
	feature string
	// group is its API group, "core" for the one without a name, or "" for shared types.
	group string
	doc   string
	// builtin is set if k8s-openapi has the same module.
	builtin bool
	// isShared is set if it holds the shapes that the kinds of one group share.
	isShared bool

	declared map[string]*decl
}

func (m *module) sorted() []*decl {
	return slices.SortedFunc(maps.Values(m.declared), func(a, b *decl) int { return strings.Compare(a.name, b.name) })
}

func (m *module) rustPath() string { return strings.Join(m.path, "::") }

// A crate is the state of one run.
type crate struct {
	api *api.API
	// kinds are the served versions of custom resources.
	kinds []*kind
	// versions holds the API version of each package that has one.
	versions map[string]api.GroupVersion
	options  Options
	modules  []*module
	// homes holds the module of each API version, and packages that of each Go package or prefix of definitions.
	homes    map[api.GroupVersion]*module
	packages map[string]*module
	// groupNames holds the module name of each API group.
	groupNames map[string]string
	// rootNames holds the names of features and of modules at the root.
	rootNames nameSet
	// decls are those that have been placed.
	decls []*decl
	// dependencies are the lines of Cargo.toml that the options add.
	dependencies []string
}
