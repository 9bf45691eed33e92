package deepcopy

import "strings"

// reflectionHelpers writes the functions that the strategy "reflection" calls. They
// stand in the file itself, so that generated code needs no module of ours.
func (c *copier) reflectionHelpers() {
	c.Linef("%s", strings.ReplaceAll(helpers, "reflect.", c.Qualify("reflect", "")))
}

const helpers = `
// deepCopyByReflection copies a value whose type was not known when this file was generated.
func deepCopyByReflection[T any](in T) T {
	detachByReflection(reflect.ValueOf(&in).Elem())
	return in
}

// detachByReflection replaces all that a settable value refers to by copies. Functions and channels stay.
func detachByReflection(v reflect.Value) {
	t := v.Type()
	// Locations and handles never change, and are compared by address.
	if v.IsZero() || t.String() == "*time.Location" || t.PkgPath() == "unique" {
		return
	}
	if m := v.Addr().MethodByName("DeepCopyInto"); m.IsValid() && m.Type().NumIn() == 1 && m.Type().In(0) == v.Addr().Type() {
		out := reflect.New(t)
		m.Call([]reflect.Value{out})
		v.Set(out.Elem())
		return
	}
	detached := func(in reflect.Value) reflect.Value {
		out := reflect.New(in.Type()).Elem()
		out.Set(in)
		detachByReflection(out)
		return out
	}
	switch t.Kind() {
	case reflect.Interface:
		v.Set(detached(v.Elem()))
	case reflect.Pointer:
		v.Set(detached(v.Elem()).Addr())
	case reflect.Map:
		out := reflect.MakeMapWithSize(t, v.Len())
		for entry := v.MapRange(); entry.Next(); {
			out.SetMapIndex(detached(entry.Key()), detached(entry.Value()))
		}
		v.Set(out)
	case reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(t, 0, v.Len()), v))
		fallthrough
	case reflect.Array:
		for i := 0; i < v.Len(); i++ {
			detachByReflection(v.Index(i))
		}
	case reflect.Struct:
		for i := 0; i < v.NumField(); i++ {
			// A field that is reached by its address can be set even if it is unexported.
			detachByReflection(reflect.NewAt(t.Field(i).Type, v.Field(i).Addr().UnsafePointer()).Elem())
		}
	}
}`
