package manifest

import (
	"slices"
	"strconv"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// A Cursor is a value inside a document, with the means to find its position.
type Cursor struct {
	*jsonval.Value
	document *Document
	layout   *layout
}

// Root returns the cursor at the whole document.
func (d *Document) Root() Cursor { return Cursor{&d.Value, d, &d.layout} }

// Member returns the cursor at the value of an object's ith member.
func (c Cursor) Member(i int) Cursor {
	return Cursor{&c.Members[i].Value, c.document, &c.layout.children[i]}
}

// Item returns the cursor at a list's ith item.
func (c Cursor) Item(i int) Cursor { return Cursor{&c.Items[i], c.document, &c.layout.children[i]} }

// Find follows keys and decimal indices. If one is absent, it returns false and the cursor before it.
func (c Cursor) Find(path ...string) (Cursor, bool) {
	for _, step := range path {
		if i := slices.IndexFunc(c.Members, func(m jsonval.Member) bool { return m.Key == step }); i >= 0 {
			c = c.Member(i)
		} else if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(c.Items) {
			c = c.Item(i)
		} else {
			return c, false
		}
	}
	return c, true
}

// Child is Find for optional values: an absent one is null, at the position of the last key on the way.
func (c Cursor) Child(path ...string) Cursor {
	child, found := c.Find(path...)
	if !found {
		child.Value, child.layout = &jsonval.Value{}, &layout{key: child.layout.key}
	}
	return child
}

// At is Document.At for a path that starts at the cursor.
func (c Cursor) At(path ...string) diag.Range {
	c, found := c.Find(path...)
	if found && c.Kind < jsonval.Array && c.layout.value.width > 0 {
		return c.document.text.at(c.layout.value)
	}
	return c.document.text.at(c.layout.key)
}
