package config

import (
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crdwright/crdwright/internal/diag"
)

// A Position, embedded in a struct, receives where the struct's mapping is.
type Position struct{ At diag.Range }

// A Text is a string with its position.
type Text struct {
	Value string
	At    diag.Range
}

// Strings is a list of strings, which may be written without its brackets if it has one item.
type Strings []string

var (
	stringsType  = reflect.TypeFor[Strings]()
	positionType = reflect.TypeFor[Position]()
	textType     = reflect.TypeFor[Text]()
	nodeType     = reflect.TypeFor[Node]()
)

// Decode fills the struct that target points to, and reports every problem. It
// leaves alone the fields whose keys are absent. Keys and enums match in any case.
func (n Node) Decode(target any, diags *diag.List) {
	decoder{diags}.value(n, reflect.ValueOf(target).Elem(), "this", "")
}

type decoder struct{ diags *diag.List }

func (d decoder) value(n Node, v reflect.Value, name string, tag reflect.StructTag) {
	kind := n.resolved().Kind
	switch t := v.Type(); {
	case t == nodeType:
		v.Set(reflect.ValueOf(n))
	case n.IsNull():
	case t.Kind() == reflect.Pointer:
		v.Set(reflect.New(t.Elem()))
		d.value(n, v.Elem(), name, tag)
	case t == textType || t.Kind() == reflect.String:
		d.text(n, v, name, tag)
	case t == stringsType && kind == yaml.ScalarNode:
		v.Set(reflect.ValueOf(Strings{n.Text()}))
	case t.Kind() == reflect.Struct && kind == yaml.MappingNode:
		d.fields(n, v)
	case t.Kind() == reflect.Map && kind == yaml.MappingNode:
		v.Set(reflect.MakeMap(t))
		for _, e := range d.distinct(n) {
			value := reflect.New(t.Elem()).Elem()
			d.value(e.Value, value, e.Key.Text(), tag)
			v.SetMapIndex(reflect.ValueOf(e.Key.Text()).Convert(t.Key()), value)
		}
	case t.Kind() == reflect.Slice && kind == yaml.SequenceNode:
		items := n.Items()
		v.Set(reflect.MakeSlice(t, len(items), len(items)))
		for i, item := range items {
			d.value(item, v.Index(i), "an item of "+name, tag)
		}
	// The library would cut the fraction off a float.
	case kind != yaml.ScalarNode || v.CanInt() && n.resolved().ShortTag() != "!!int" || n.resolved().Decode(v.Addr().Interface()) != nil:
		d.mismatch(n, t, name)
	}
}

func (d decoder) mismatch(n Node, t reflect.Type, name string) {
	want := map[string]string{
		"object": "a mapping of keys to values", "array": "a list, as in [a, b]", "string": "a string",
		"integer": "a whole number", "number": "a number", "boolean": "true or false",
	}[schemaType(t)]
	d.diags.Add(diag.Errorf(n.At(), nameConfig, "%s must be %s", name, want))
}

func (d decoder) text(n Node, v reflect.Value, name string, tag reflect.StructTag) {
	if n.resolved().Kind != yaml.ScalarNode {
		d.mismatch(n, v.Type(), name)
		return
	}
	text := n.Text()
	if choices := enumOf(tag); choices != nil {
		i := slices.IndexFunc(choices, func(c string) bool { return strings.EqualFold(c, text) })
		if i < 0 {
			d.diags.Add(diag.Errorf(n.At(), nameConfig, "%s cannot be %q", name, text).WithHint("use one of: %s", strings.Join(choices, ", ")))
			return
		}
		text = choices[i]
	}
	if v.Type() == textType {
		v.Set(reflect.ValueOf(Text{text, n.At()}))
	} else {
		v.SetString(text)
	}
}

func enumOf(tag reflect.StructTag) []string {
	if list, ok := tag.Lookup("enum"); ok {
		return strings.Split(list, ",")
	}
	return nil
}

func (d decoder) distinct(n Node) []Entry {
	seen := map[string]bool{}
	return slices.DeleteFunc(n.Entries(), func(e Entry) bool {
		again := seen[e.Key.Text()]
		seen[e.Key.Text()] = true
		if again {
			d.diags.Add(diag.Errorf(e.Key.At(), nameConfig, "the key %s is given twice", e.Key.Text()).WithHint("merge the two"))
		}
		return again
	})
}

// keyed returns the fields of a struct that have a key.
func keyed(t reflect.Type) (fields []reflect.StructField, keys []string) {
	for _, f := range reflect.VisibleFields(t) {
		if key, _, _ := strings.Cut(f.Tag.Get("json"), ","); key != "" && key != "-" {
			fields, keys = append(fields, f), append(keys, key)
		}
	}
	return fields, keys
}

func (d decoder) fields(n Node, v reflect.Value) {
	if f, ok := v.Type().FieldByName("Position"); ok && f.Type == positionType {
		v.FieldByIndex(f.Index).Set(reflect.ValueOf(Position{n.At()}))
	}
	fields, keys := keyed(v.Type())
	given := map[string]bool{}
	for _, e := range d.distinct(n) {
		i := slices.IndexFunc(keys, func(key string) bool { return strings.EqualFold(key, e.Key.Text()) })
		if i >= 0 {
			given[keys[i]] = !e.Value.IsNull()
			d.value(e.Value, v.FieldByIndex(fields[i].Index), keys[i], fields[i].Tag)
			continue
		}
		unknown := e.Key.UnknownKey().WithHint("the keys are: %s", strings.Join(keys, ", "))
		if near, _ := diag.Nearest(e.Key.Text(), keys, 3); near != "" {
			unknown, given[near] = unknown.WithHint("did you mean %s?", near), true
		}
		d.diags.Add(unknown)
	}
	for i, f := range fields {
		if f.Tag.Get("required") == "true" && !given[keys[i]] {
			d.diags.Add(diag.Errorf(n.At(), nameConfig, "the key %s is missing", keys[i]).WithHint("%s", f.Tag.Get("help")))
		}
	}
}
