package rules

import (
	"slices"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/kube"
)

// A node is a value at its place in an object. That of an absent field holds null, and reads as Go's zero value.
type node struct {
	*walk
	value  *jsonval.Value
	parent *node
	key    string
}

var null jsonval.Value

func (n *node) child(key string, v *jsonval.Value) *node {
	if len(n.spare) == 0 {
		return &node{n.walk, v, n, key}
	}
	child := &n.spare[0]
	*child, n.spare = node{n.walk, v, n, key}, n.spare[1:]
	return child
}

// expect notes what a rule is about to read.
func (n *node) expect(kind jsonval.Kind) {
	n.isMistyped = n.isMistyped || n.value.Kind != kind && n.value.Kind != jsonval.Null
}

func (n *node) read(text string) string {
	if n.IsPlaceholder != nil && n.IsPlaceholder(text) {
		n.placeholder = text
	}
	return text
}

func (n *node) member(key string) *jsonval.Value {
	n.expect(jsonval.Object)
	for i := range n.value.Members {
		if n.value.Members[i].Key == key {
			return &n.value.Members[i].Value
		}
	}
	return &null
}

// get returns the node at a path of fields.
func (n *node) get(keys ...string) *node {
	for _, key := range keys {
		n = n.child(key, n.member(key))
	}
	return n
}

// up returns the nth node above, or a null one above a value that stands alone.
func (n *node) up(levels int) *node {
	for range levels {
		if n.parent == nil {
			return &node{walk: n.walk, value: &null}
		}
		n = n.parent
	}
	return n
}

// kind returns the kind of the whole object, or "".
func (n *node) kind() string {
	for n.parent != nil {
		n = n.parent
	}
	return n.value.Lookup("kind").Text
}

// isSet reports whether a value is not null, which is what counts for a pointer in Go.
func (n *node) isSet() bool { return n.value.Kind != jsonval.Null }

func (n *node) has(field string) bool { return n.member(field).Kind != jsonval.Null }

// isEmpty reports whether a value is null, an empty string or an empty list.
func (n *node) isEmpty() bool { return isEmpty(n.value) }

func isEmpty(v *jsonval.Value) bool {
	return v.Kind != jsonval.Object && v.Text == "" && len(v.Items) == 0
}

func (n *node) text() string {
	n.expect(jsonval.String)
	return n.read(n.value.Text)
}

// textOf returns the string in a field.
func (n *node) textOf(field string) string {
	return (&node{walk: n.walk, value: n.member(field)}).text()
}

func (n *node) number() int64 {
	n.expect(jsonval.Number)
	return n.value.Int64()
}

func (n *node) isTrue() bool {
	n.expect(jsonval.Bool)
	return n.value.IsTrue()
}

func (n *node) isFalse() bool { return n.isSet() && !n.isTrue() }

// millis returns a quantity in thousandths.
func (n *node) millis() float64 {
	millis, ok := kube.Millis(*n.value)
	n.isMistyped = n.isMistyped || !ok && n.isSet()
	return millis
}

func (n *node) items() []*node {
	n.expect(jsonval.Array)
	items := make([]*node, len(n.value.Items))
	for i := range items {
		items[i] = n.child(strconv.Itoa(i), &n.value.Items[i])
	}
	return items
}

func (n *node) texts() (texts []string) {
	for _, item := range n.items() {
		texts = append(texts, item.text())
	}
	return texts
}

// entries returns the members of a map.
func (n *node) entries() []*node {
	n.expect(jsonval.Object)
	entries := make([]*node, len(n.value.Members))
	for i := range entries {
		entries[i] = n.child(n.read(n.value.Members[i].Key), &n.value.Members[i].Value)
	}
	return entries
}

// byKey returns the members of a map, for a rule that looks up many.
func (n *node) byKey() map[string]*node {
	entries := map[string]*node{}
	for _, e := range n.entries() {
		entries[e.key] = e
	}
	return entries
}

// all returns the values that are set at some paths, which stand apart by spaces. In a path such as
// containers[].ports[].name, [] is each item. A null item counts as set.
func (n *node) all(paths string) (found []*node) {
	for path := range strings.SplitSeq(paths, " ") {
		found = n.collect(path, found)
	}
	return found
}

func (n *node) collect(path string, found []*node) []*node {
	if path == "" {
		return append(found, n)
	}
	step, rest, _ := strings.Cut(path, ".")
	field, isList := strings.CutSuffix(step, "[]")
	v := n.member(field)
	switch {
	case v.Kind == jsonval.Null:
	case isList:
		for _, item := range n.child(field, v).items() {
			found = item.collect(rest, found)
		}
	default:
		found = n.child(field, v).collect(rest, found)
	}
	return found
}

// names returns the set of strings at some paths.
func (n *node) names(paths string) map[string]bool {
	names := map[string]bool{}
	for _, name := range n.all(paths) {
		names[name.text()] = true
	}
	return names
}

func (n *node) report(v Violation) {
	for at := n; at.parent != nil; at = at.parent {
		v.Path = append(v.Path, at.key)
	}
	slices.Reverse(v.Path)
	v.Placeholder = n.placeholder
	if isGated(n.Server, v.Path) {
		v.Doubt = GateDoubt
	}
	n.found = append(n.found, v)
}

func (n *node) refuse(message string) { n.report(Violation{Message: message}) }

// refuseValue takes the rest of a sentence that starts with the value.
func (n *node) refuseValue(rest string) { n.report(Violation{Message: rest, FollowsValue: true}) }

// lacks reports what whoever completes a partial value could still put right.
func (n *node) lacks(message string) {
	if !n.IsPartial {
		n.refuse(message)
	}
}

func (n *node) require(fields ...string) { n.requireFor("", fields...) }

// requireFor wants fields that are not empty, for a reason such as "when type is Localhost".
func (n *node) requireFor(reason string, fields ...string) {
	for _, field := range fields {
		if isEmpty(n.member(field)) {
			n.get(field).lacks(strings.TrimSpace("this field is required " + reason))
		}
	}
}

// forbid refuses the fields that are set, for a reason such as "when type is Recreate". An empty string or list counts as unset.
func (n *node) forbid(reason string, fields ...string) {
	for _, field := range fields {
		if !isEmpty(n.member(field)) {
			n.get(field).report(Violation{AtKey: true, Message: "this field may not be set " + reason})
		}
	}
}

// among wants one of some strings.
func (n *node) among(allowed ...string) {
	if !slices.Contains(allowed, n.text()) {
		n.report(Violation{Allowed: slices.DeleteFunc(slices.Clone(allowed), func(s string) bool { return s == "" })})
	}
}

// distinct refuses each node whose key an earlier one has. An empty key is no repeat.
func distinct(nodes []*node, what string, key func(*node) string) {
	if len(nodes) < 2 {
		return
	}
	seen := map[string]bool{}
	for _, n := range nodes {
		// Equal placeholders become equal values, and no other has a say.
		n.placeholder = ""
		k := key(n)
		if seen[k] && k != "" {
			n.refuse("an earlier item has the same " + what)
		}
		seen[k] = true
	}
}
