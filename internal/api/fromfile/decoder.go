package fromfile

import (
	"iter"
	"math"
	"slices"
	"strconv"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
)

// A decoder reads the members of objects. It takes an absent or null one for the zero value, and notes one of the wrong type.
type decoder struct {
	// name is that of its diagnostics.
	name     string
	problems *diag.Group
}

var kindNames = [...]string{
	jsonval.Bool: "true or false", jsonval.Number: "a number", jsonval.String: "a string", jsonval.Array: "a list", jsonval.Object: "an object",
}

func (d *decoder) malformed(c manifest.Cursor, format string, args ...any) {
	d.problems = d.problems.Add(diag.Errorf(c.At(), d.name, format, args...))
}

// is reports whether the value of a key is of a kind.
func (d *decoder) is(c manifest.Cursor, key string, kind jsonval.Kind) bool {
	if c.Kind != kind && c.Kind != jsonval.Null {
		d.malformed(c, "%s must be %s", key, kindNames[kind])
	}
	return c.Kind == kind
}

// member returns the value of a key if it is of a kind, and else null.
func (d *decoder) member(parent manifest.Cursor, key string, kind jsonval.Kind) manifest.Cursor {
	c := parent.Child(key)
	if !d.is(c, key, kind) {
		c.Value = &jsonval.Value{}
	}
	return c
}

func (d *decoder) object(parent manifest.Cursor, key string) manifest.Cursor {
	return d.member(parent, key, jsonval.Object)
}

func (d *decoder) text(parent manifest.Cursor, key string) string {
	return d.member(parent, key, jsonval.String).Text
}

func (d *decoder) optionalText(parent manifest.Cursor, key string) *string {
	if c := d.member(parent, key, jsonval.String); c.Kind == jsonval.String {
		return new(c.Text)
	}
	return nil
}

func (d *decoder) flag(parent manifest.Cursor, key string) bool {
	return d.member(parent, key, jsonval.Bool).IsTrue()
}

func (d *decoder) integer(parent manifest.Cursor, key string) int64 {
	if n := d.wholeNumber(parent.Child(key), key); n != nil {
		return *n
	}
	return 0
}

// wholeNumber also takes 10.0 and 1e3, which kubectl sends as integers.
func (d *decoder) wholeNumber(c manifest.Cursor, key string) *int64 {
	if !d.is(c, key, jsonval.Number) {
		return nil
	}
	if n, err := strconv.ParseInt(c.Text, 10, 64); err == nil {
		return &n
	}
	if f := c.Float64(); f == math.Trunc(f) && math.Abs(f) < 1<<63 {
		return new(int64(f))
	}
	d.malformed(c, "%s must be a whole number of at most 64 bits", key)
	return nil
}

func (d *decoder) texts(parent manifest.Cursor, key string) []string {
	return d.textList(parent.Child(key), key)
}

// textList returns nil unless every item is a string.
func (d *decoder) textList(c manifest.Cursor, key string) []string {
	if !d.is(c, key, jsonval.Array) {
		return nil
	}
	if i := slices.IndexFunc(c.Items, func(item jsonval.Value) bool { return item.Kind != jsonval.String }); i >= 0 {
		d.malformed(c.Item(i), "each item of %s must be a string", key)
		return nil
	}
	return c.Strings()
}

// textMap takes any scalar for its text: the metadata of a CRD has no bearing on its schemas.
func (d *decoder) textMap(parent manifest.Cursor, key string) map[string]string {
	entries := map[string]string{}
	for _, m := range parent.Child(key).Members {
		entries[m.Key] = m.Value.Text
	}
	return entries
}

// objects yields the items of the list under a key.
func (d *decoder) objects(parent manifest.Cursor, key string) iter.Seq[manifest.Cursor] {
	return func(yield func(manifest.Cursor) bool) {
		list := d.member(parent, key, jsonval.Array)
		for i := range list.Items {
			if item := list.Item(i); d.is(item, "each item of "+key, jsonval.Object) && !yield(item) {
				return
			}
		}
	}
}
