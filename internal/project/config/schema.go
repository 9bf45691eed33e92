package config

import (
	"maps"
	"reflect"
	"slices"

	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/golang/marker"
)

// Schema returns the JSON Schema of the file, for editors. ruleOptions gives the struct of each lint rule's options,
// and generators the option of each generator.
func Schema(ruleOptions map[string]reflect.Type, generators []*marker.Def) jsonval.Value {
	s := jsonval.Obj()
	s.Set("$schema", jsonval.Str("http://json-schema.org/draft-07/schema#"))
	s.Set("title", jsonval.Str(Name))
	s.Members = append(s.Members, schemaOf(reflect.TypeFor[File](), "").Members...)
	rules := jsonval.Obj()
	for _, name := range slices.Sorted(maps.Keys(ruleOptions)) {
		rules.Set(name, schemaOf(ruleOptions[name], ""))
	}
	options := within(&s, "properties", "lint", "properties", "options")
	options.Set("type", jsonval.Str("object"))
	options.Set("additionalProperties", jsonval.Boolean(false))
	options.Set("properties", rules)
	var entries []jsonval.Value
	for _, option := range generators {
		entry := schemaOf(generationType(option), "")
		entry.Set("description", jsonval.Str(option.Help))
		within(&entry, "properties", "generator").Set("const", jsonval.Str(option.Name))
		entries = append(entries, entry)
	}
	within(&s, "properties", "generate", "items").Set("oneOf", jsonval.List(entries...))
	return s
}

// within returns the value at some keys, to be changed in place.
func within(v *jsonval.Value, keys ...string) *jsonval.Value {
	for _, key := range keys {
		v = &v.Members[slices.IndexFunc(v.Members, func(m jsonval.Member) bool { return m.Key == key })].Value
	}
	return v
}

func schemaType(t reflect.Type) string {
	switch kind := t.Kind(); {
	case t == textType, kind == reflect.String:
		return "string"
	case kind == reflect.Struct, kind == reflect.Map:
		return "object"
	case kind == reflect.Slice:
		return "array"
	case kind == reflect.Bool:
		return "boolean"
	case kind == reflect.Float64:
		return "number"
	}
	return "integer"
}

func schemaOf(t reflect.Type, tag reflect.StructTag) jsonval.Value {
	s := jsonval.Obj()
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t == nodeType {
		return s
	}
	s.Set("type", jsonval.Str(schemaType(t)))
	if t == stringsType {
		s.Set("type", jsonval.Strs([]string{"array", "string"}))
	}
	switch {
	case t.Kind() == reflect.Slice:
		s.Set("items", schemaOf(t.Elem(), tag))
	case t.Kind() == reflect.Map:
		s.Set("additionalProperties", schemaOf(t.Elem(), tag))
	case t.Kind() == reflect.Struct && t != textType:
		addProperties(&s, t)
	case enumOf(tag) != nil:
		s.Set("enum", jsonval.Strs(enumOf(tag)))
	}
	return s
}

func addProperties(s *jsonval.Value, t reflect.Type) {
	properties := jsonval.Obj()
	var required []string
	fields, keys := keyed(t)
	for i, f := range fields {
		p := schemaOf(f.Type, f.Tag)
		if help := f.Tag.Get("help"); help != "" {
			p.Set("description", jsonval.Str(help))
		}
		properties.Set(keys[i], p)
		if f.Tag.Get("required") == "true" {
			required = append(required, keys[i])
		}
	}
	s.Set("additionalProperties", jsonval.Boolean(false))
	s.Set("properties", properties)
	if required != nil {
		s.Set("required", jsonval.Strs(required))
	}
}
