package prove

import (
	"maps"
	"slices"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/kube/celrule"
)

// An extent says how much of a value a rule looks at.
type extent uint8

const (
	// extentPresence is whether the value is there.
	extentPresence extent = iota
	// extentSize is the size of the value, and the keys of a map.
	extentSize
	// extentEquality is whether the value equals another of the same schema, as in self == oldSelf.
	extentEquality
	// extentWhole is the value and all within it.
	extentWhole
)

// A read is one use that a rule makes of the values at a path from self.
type read struct {
	path   schema.Path
	extent extent
}

// A reference is an expression that stands for the values at a path. node is their schema, or nil.
type reference struct {
	path schema.Path
	node *schema.Node
}

func (r *reference) child(step schema.Step) *reference {
	if r == nil {
		return nil
	}
	return &reference{r.path.With(step), r.node.Child(step)}
}

// element returns the reference to the items of a list or the values of a map, or nil for any other value.
func (r *reference) element() *reference {
	switch {
	case r == nil || r.node == nil:
		return nil
	case r.node.Type == schema.Array:
		return r.child(schema.Step{Kind: schema.ItemsStep})
	case r.node.AdditionalProperties != nil:
		return r.child(schema.Step{Kind: schema.ValuesStep})
	}
	return nil
}

func samePath(a, b *reference) bool { return a != nil && b != nil && slices.Equal(a.path, b.path) }

// readsOf returns all that a rule of a schema may look at. A value that goes to a function which is not listed here is read whole.
func readsOf(rule string, n *schema.Node) []read {
	e, self := celrule.Parse(rule), &reference{node: n}
	if e == nil {
		return []read{{extent: extentWhole}}
	}
	var f readFinder
	f.use(f.visit(e, map[string]*reference{"self": self, "oldSelf": self}), extentWhole)
	return f.reads
}

type readFinder struct{ reads []read }

func (f *readFinder) use(r *reference, e extent) {
	if r != nil {
		f.reads = append(f.reads, read{r.path, e})
	}
}

// visit notes the reads within an expression. It returns what the expression stands for, or nil if that is a computed value.
func (f *readFinder) visit(e *celrule.Expr, variables map[string]*reference) *reference {
	switch {
	case e.Kind == celrule.Ident:
		return variables[e.Text]
	case e.Kind == celrule.Select:
		return f.visit(e.Args[0], variables).child(schema.Key(e.Text))
	case e.Variables() != nil:
		return f.visitMacro(e, variables)
	}
	args := make([]*reference, len(e.Args))
	for i, arg := range e.Args {
		args[i] = f.visit(arg, variables)
	}
	is := func(count int, names ...string) bool {
		return e.Kind == celrule.Call && len(args) == count && slices.Contains(names, e.Text)
	}
	switch {
	case is(1, "has", "hasValue"):
		f.use(args[0], extentPresence)
	case is(1, "size"):
		f.use(args[0], extentSize)
	case is(1, "value"), is(2, "orValue") && samePath(args[0], args[1]):
		return args[0]
	case is(2, "_?._"):
		return args[0].child(schema.Key(celrule.FieldName(e.Args[1].Text)))
	case is(2, "_[_]", "_[?_]") && args[0].element() != nil:
		f.use(args[1], extentWhole)
		return args[0].element()
	case is(2, "_==_", "_!=_") && samePath(args[0], args[1]):
		f.use(args[0], extentEquality)
	case is(2, "@in") && args[1].element() != nil && args[1].node.Type == schema.Object:
		f.use(args[0], extentWhole)
		f.use(args[1], extentSize)
	case is(2, "@in") && samePath(args[0], args[1].element()):
		f.use(args[0], extentEquality)
	default:
		for _, arg := range args {
			f.use(arg, extentWhole)
		}
	}
	return nil
}

func (f *readFinder) visitMacro(e *celrule.Expr, variables map[string]*reference) *reference {
	names, container, inner := e.Variables(), f.visit(e.Args[0], variables), maps.Clone(variables)
	for _, name := range names {
		delete(inner, name)
	}
	element := container.element()
	if element == nil || e.Text == "optMap" || e.Text == "optFlatMap" || e.Text == "sortBy" {
		f.use(container, extentWhole)
		element = nil
	}
	f.use(container, extentSize)
	isList := element != nil && container.node.Type == schema.Array
	// The only variable of a macro over a map is the key.
	if isList || len(names) == 2 {
		inner[names[len(names)-1]] = element
	}
	for _, arg := range e.Args[1+len(names):] {
		f.use(f.visit(arg, inner), extentWhole)
	}
	if isList && e.Text == "filter" {
		return container
	}
	return nil
}

// SeesChange reports whether a rule may have another result for the same request, although its text is the same.
// That is so if it reads a value that is still admitted but has another type in CEL, or a whole object that gains a default.
func SeesChange(old, updated *schema.Node, rule string) bool {
	if old == nil || updated == nil || old == updated {
		return false
	}
	return slices.ContainsFunc(readsOf(rule, old), func(r read) bool { return r.seesChange(old, updated) })
}

func (r read) seesChange(old, updated *schema.Node) bool {
	for _, step := range r.path {
		if isRetyped(old, updated) {
			return true
		}
		old, updated = old.Child(step), updated.Child(step)
	}
	switch r.extent {
	case extentPresence:
		return false
	case extentSize:
		return isRetyped(old, updated)
	case extentEquality:
		// Both values get the same defaults, so they are as equal as they were.
		return isRetyped(old, updated) || holdsRetyped(old, updated, true)
	}
	return holdsRetyped(old, updated, false) || GainsDefaults(old, updated)
}

// isRetyped reports whether the values of a schema are still admitted, but have another type in CEL.
func isRetyped(old, updated *schema.Node) bool {
	return old != nil && updated != nil && !sameCELType(old, updated) && kindsOf(old)&^kindsOf(updated) == 0
}

// holdsRetyped is isRetyped for a value and all within it. With forEquality it leaves out a new type whose values compare as they did.
func holdsRetyped(old, updated *schema.Node, forEquality bool) bool {
	if old == nil || updated == nil || old == updated {
		return false
	}
	if isRetyped(old, updated) {
		return !forEquality || !updated.IntOrString || celFormat(old) != "" || old.Type == schema.Number
	}
	for step, child := range old.Children() {
		if holdsRetyped(child, updated.Child(step), forEquality) {
			return true
		}
	}
	return false
}

// ReadsAround reports whether a rule of a schema takes a whole value that holds those at a path.
// Unlike a rule that selects them, it can tell a null from a missing field.
func ReadsAround(n *schema.Node, rule string, path schema.Path) bool {
	return slices.ContainsFunc(readsOf(rule, n), func(r read) bool {
		return r.extent >= extentEquality && len(r.path) < len(path) && overlap(r.path, path)
	})
}

// Reads reports whether a rule of a schema may look at the values at a path, or at any within them.
func Reads(n *schema.Node, rule string, path schema.Path) bool {
	return ReadsAround(n, rule, path) || slices.ContainsFunc(readsOf(rule, n), func(r read) bool {
		return len(r.path) >= len(path) && overlap(r.path, path)
	})
}

// overlap reports whether the shorter of two paths may lead to the same value as the start of the longer.
func overlap(a, b schema.Path) bool {
	n := min(len(a), len(b))
	return slices.EqualFunc(a[:n], b[:n], func(s, t schema.Step) bool {
		return s == t || s.Kind == schema.ValuesStep || t.Kind == schema.ValuesStep
	})
}
