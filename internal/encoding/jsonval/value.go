// Package jsonval holds JSON values with their order and number spelling intact.
package jsonval

import (
	"encoding/json"
	"slices"
	"strconv"
)

// Kind is one of JSON's six kinds of value.
type Kind uint8

// The kinds. The zero Value is null.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
)

// A Value is a JSON value.
type Value struct {
	Kind Kind
	// Text is the content of a string, or the literal of a number or boolean.
	Text    string
	Items   []Value
	Members []Member
}

// A Member is one entry of an object.
type Member struct {
	Key   string
	Value Value
}

// Str returns a string.
func Str(s string) Value { return Value{Kind: String, Text: s} }

// Boolean returns true or false.
func Boolean(b bool) Value { return Value{Kind: Bool, Text: strconv.FormatBool(b)} }

// Int returns an integer.
func Int(n int64) Value { return Value{Kind: Number, Text: strconv.FormatInt(n, 10)} }

// Float returns a finite number, formatted as by encoding/json.
func Float(f float64) Value {
	if n := int64(f); float64(n) == f && n != 0 && n > -1<<53 && n < 1<<53 {
		return Int(n)
	}
	text, err := json.Marshal(f)
	if err != nil {
		return Value{}
	}
	return Value{Kind: Number, Text: string(text)}
}

// List returns an array.
func List(items ...Value) Value { return Value{Kind: Array, Items: items} }

// Strs returns an array of strings.
func Strs(items []string) Value {
	v := Value{Kind: Array, Items: make([]Value, len(items))}
	for i, s := range items {
		v.Items[i] = Str(s)
	}
	return v
}

// Obj returns an object.
func Obj(members ...Member) Value { return Value{Kind: Object, Members: members} }

// Get returns the member of an object with the given key.
func (v Value) Get(key string) (Value, bool) {
	for _, m := range v.Members {
		if m.Key == key {
			return m.Value, true
		}
	}
	return Value{}, false
}

// Lookup returns the value at a path of keys, or null.
func (v Value) Lookup(keys ...string) Value {
	for _, key := range keys {
		v, _ = v.Get(key)
	}
	return v
}

// Find returns the value at a path of keys and decimal indices.
func (v Value) Find(path ...string) (Value, bool) { return (*Index)(nil).Find(v, path...) }

// Set replaces or appends a member of an object.
func (v *Value) Set(key string, value Value) {
	if i := slices.IndexFunc(v.Members, func(m Member) bool { return m.Key == key }); i >= 0 {
		v.Members[i].Value = value
		return
	}
	v.Members = append(v.Members, Member{key, value})
}

// IsTrue reports whether v is the boolean true.
func (v Value) IsTrue() bool { return v.Kind == Bool && v.Text == "true" }

// Int64 returns a number that is written as an integer, or 0.
func (v Value) Int64() int64 {
	n, _ := strconv.ParseInt(v.Text, 10, 64)
	return n
}

// Float64 returns a number, or 0.
func (v Value) Float64() float64 {
	f, _ := strconv.ParseFloat(v.Text, 64)
	return f
}

// Strings returns the Text of each item of an array.
func (v Value) Strings() []string {
	var texts []string
	for _, item := range v.Items {
		texts = append(texts, item.Text)
	}
	return texts
}

// Equal reports whether two values are the same, members in any order.
func (v Value) Equal(w Value) bool {
	if v.Kind != w.Kind || v.Text != w.Text || len(v.Members) != len(w.Members) {
		return false
	}
	for _, m := range v.Members {
		if other, ok := w.Get(m.Key); !ok || !m.Value.Equal(other) {
			return false
		}
	}
	return slices.EqualFunc(v.Items, w.Items, Value.Equal)
}

// String returns v as compact JSON.
func (v Value) String() string {
	var e Encoder
	v.Write(&e)
	return string(e.Bytes())
}
