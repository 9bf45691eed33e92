package rules

// This file holds the functions from which the tables are built.

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/kube/builtin"
)

func check(f func(*node)) rule { return rule{check: f} }

// from and before bound the versions that have a rule.
func (r rule) from(first kube.Version) rule {
	r.since = first
	return r
}

func (r rule) before(next kube.Version) rule {
	r.until = next - 1
	return r
}

// each checks the values that are set at some paths, as in node.all.
func each(paths string, f func(*node)) rule {
	split := strings.Fields(paths)
	return rule{field: firstField(paths), check: func(n *node) {
		var few [8]*node
		for _, path := range split {
			for _, found := range n.collect(path, few[:0]) {
				n.placeholder = ""
				f(found)
			}
		}
	}}
}

// firstField returns the field with which a single path starts, or "".
func firstField(paths string) string {
	if strings.Contains(paths, " ") {
		return ""
	}
	return paths[:strings.IndexAny(paths+".", ".[")]
}

// text wants a form of each string that is not empty.
func text(paths string, f form) rule {
	return each(paths, func(n *node) {
		if !n.isEmpty() {
			f.check(n)
		}
	})
}

// exact is text for the items of a list and the pointers of Go, where an empty string is a value.
func exact(paths string, f form) rule { return each(paths, f.check) }

func enum(paths string, allowed ...string) rule {
	return each(paths, func(n *node) { n.among(allowed...) })
}

// unique wants the strings at some paths to differ.
func unique(paths, what string) rule {
	return rule{field: firstField(paths), check: func(n *node) { distinct(n.all(paths), what, (*node).text) }}
}

func maxItems(paths string, most int) rule {
	return each(paths, func(n *node) {
		if len(n.value.Items) > most {
			n.refuse(fmt.Sprintf("has %d items; the most is %d", len(n.value.Items), most))
		}
	})
}

func maxLength(paths string, most int) rule {
	return each(paths, func(n *node) {
		if len(n.text()) > most {
			n.refuse(fmt.Sprintf("has %d characters; the most is %d", len(n.text()), most))
		}
	})
}

// exactlyOne and atMostOne want so many of some fields set.
func exactlyOne(fields ...string) rule {
	return check(func(n *node) {
		if n.choice(fields) == 0 {
			n.lacks("needs one of " + strings.Join(fields, ", "))
		}
	})
}

func atMostOne(fields ...string) rule { return check(func(n *node) { n.choice(fields) }) }

// choice refuses all but the first of some fields, and returns how many are set.
func (n *node) choice(fields []string) (count int) {
	first := ""
	for _, field := range fields {
		if !n.has(field) {
			continue
		}
		if count++; count == 1 {
			first = field
		} else {
			n.get(field).report(Violation{AtKey: true, Message: "this field may not be set beside " + first})
		}
	}
	return count
}

// objectFields returns the fields that hold an object and that the server keeps, except for some: the sources of a volume, in any version.
func (n *node) objectFields(except ...string) (fields []string) {
	for _, m := range n.value.Members {
		isDropped := n.Server < gates[m.Key] || m.Key == "image" && n.Server < gates["image.reference"]
		if m.Value.Kind == jsonval.Object && !isDropped && !slices.Contains(except, m.Key) {
			fields = append(fields, m.Key)
		}
	}
	return fields
}

// A condition says whether a rule holds for a value.
type condition struct {
	holds func(*node) bool
	// reason completes "this field is required".
	reason string
}

// is holds if a field has one of some values, and unless if it has none. The first value is the one to name.
func is(field string, values ...string) condition {
	return condition{func(n *node) bool { return slices.Contains(values, n.textOf(field)) }, "when " + field + " is " + either(values)}
}

func unless(field string, values ...string) condition {
	return condition{func(n *node) bool { return !slices.Contains(values, n.textOf(field)) }, "unless " + field + " is " + either(values)}
}

func either(values []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(values), func(s string) bool { return s == "" }), " or ")
}

func with(field string) condition {
	return condition{func(n *node) bool { return !isEmpty(n.member(field)) }, "beside " + field}
}

func without(field string) condition {
	return condition{func(n *node) bool { return isEmpty(n.member(field)) }, "without " + field}
}

func (c condition) require(fields ...string) rule {
	return c.then(check(func(n *node) { n.requireFor(c.reason, fields...) }))
}

func (c condition) forbid(fields ...string) rule {
	r := c.then(check(func(n *node) { n.forbid(c.reason, fields...) }))
	if len(fields) == 1 {
		r.field = fields[0]
	}
	return r
}

// only wants one of some values in a field that is not empty.
func (c condition) only(field string, allowed ...string) rule {
	return c.then(each(field, func(n *node) {
		if !n.isEmpty() && !slices.Contains(allowed, n.text()) {
			n.refuseValue("is not allowed " + c.reason + "; use " + either(allowed))
		}
	}))
}

func (c condition) then(r rule) rule {
	inner := r.check
	r.check = func(n *node) {
		if !c.holds(n) {
			return
		}
		placeholder, before := n.placeholder, len(n.found)
		inner(n)
		for i := before; i < len(n.found) && placeholder != ""; i++ {
			n.found[i].Placeholder = placeholder
		}
	}
	return r
}

// tagRules returns the rules that the tags of a type's fields state.
func tagRules(typeName string) (rules []rule) {
	for _, tag := range builtin.Tags(typeName) {
		var r rule
		limit, _ := strconv.Atoi(tag.Value)
		switch f, isKnown := tagFormats[tag.Value]; {
		case typeName == "storage.v1.StorageClass" && tag.Field == "reclaimPolicy":
			// It shares its Go type with a field that has other values.
			continue
		case tag.Name == "enum":
			values, _ := jsonval.Parse([]byte(tag.Value))
			allowed := values.Strings()
			r = eachOrItem(tag.Field, func(n *node) { n.among(allowed...) })
		case tag.Name == "maxItems":
			r = maxItems(tag.Field, limit)
		case tag.Name == "maxLength":
			r = maxLength(tag.Field, limit)
		case isKnown:
			r = text(tag.Field, f)
		default:
			continue
		}
		rules = append(rules, r.from(tag.First).before(tag.Last+1))
	}
	return rules
}

// eachOrItem checks a field, or its items if it is a list.
func eachOrItem(field string, f func(*node)) rule {
	return each(field, func(n *node) {
		if n.value.Kind != jsonval.Array {
			f(n)
			return
		}
		for _, item := range n.items() {
			f(item)
		}
	})
}
