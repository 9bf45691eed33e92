// Command caller calls conversions and defaulters on seeded values, and writes the results of each to a file in a folder.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/randfill"
)

func main() {
	for name, function := range functions {
		var results strings.Builder
		for seed := range int64(20) {
			fmt.Fprintf(&results, "seed %d\n", seed)
			call(&results, reflect.ValueOf(function), seed)
		}
		if err := os.WriteFile(filepath.Join(os.Args[1], strings.ReplaceAll(name[2:], "/", "-")), []byte(results.String()), 0o600); err != nil {
			panic(err)
		}
	}
}

func call(results *strings.Builder, function reflect.Value, seed int64) {
	defer func() {
		if failure := recover(); failure != nil {
			fmt.Fprintln(results, "panic:", failure)
		}
	}()
	filler := randfill.NewWithSeed(seed).NilChance(0.3).NumElements(0, 2).MaxDepth(12).Funcs(
		// conversion-gen's casts carry the old apiVersion over, where its other code leaves it out.
		func(*metav1.TypeMeta, randfill.Continue) {},
		func(*runtime.Object, randfill.Continue) {},
		func(s *string, c randfill.Continue) {
			*s = []string{"", "a/v1", fmt.Sprint("s", c.Intn(1000))}[c.Intn(3)]
		},
	)
	in := reflect.New(function.Type().In(0).Elem())
	filler.Fill(in.Interface())
	if function.Type().NumIn() == 1 {
		function.Call([]reflect.Value{in})
		dump(results, "", in)
		return
	}
	out := reflect.New(function.Type().In(1).Elem())
	if err := function.Call([]reflect.Value{in, out, reflect.Zero(function.Type().In(2))})[0]; !err.IsNil() {
		fmt.Fprintln(results, "error:", err)
		return
	}
	dump(results, "", out)
}

// dump writes a line for each part of a value that is not zero, so that nil differs from empty.
func dump(results *strings.Builder, path string, v reflect.Value) {
	if v.IsZero() {
		return
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		fmt.Fprintln(results, path, "is set")
		dump(results, path, v.Elem())
	case reflect.Struct:
		for i := range v.NumField() {
			dump(results, path+"."+v.Type().Field(i).Name, v.Field(i))
		}
	case reflect.Slice:
		fmt.Fprintln(results, path, "has", v.Len())
		for i := range v.Len() {
			dump(results, fmt.Sprintf("%s[%d]", path, i), v.Index(i))
		}
	case reflect.Map:
		text, err := json.Marshal(v.Interface())
		fmt.Fprintln(results, path, string(text), err)
	default:
		fmt.Fprintln(results, path, v)
	}
}
