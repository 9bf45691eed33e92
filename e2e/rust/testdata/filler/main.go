// Command filler answers each line of its input with an object that a real Go type has encoded.
// The test adds kinds.go, which lists the types.
//
//	filler fill      reads "KIND SEED", and fills the type at random
//	filler recode    reads "KIND JSON", and decodes that strictly
package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"reflect"
	"strconv"
	"strings"
)

func main() {
	lines := bufio.NewScanner(os.Stdin)
	lines.Buffer(nil, 1<<28)
	for lines.Scan() {
		number, rest, _ := strings.Cut(lines.Text(), " ")
		index, err := strconv.Atoi(number)
		check(err)
		object := reflect.New(reflect.TypeOf(kinds[index]).Elem())
		if os.Args[1] == "fill" {
			seed, err := strconv.ParseUint(rest, 10, 64)
			check(err)
			// An even seed sets every field, and an odd one leaves out some that may be.
			filler{rand.New(rand.NewPCG(seed, uint64(index))), seed%2 == 1}.fill(object.Elem())
		} else {
			d := json.NewDecoder(strings.NewReader(rest))
			d.DisallowUnknownFields()
			check(d.Decode(object.Interface()))
		}
		data, err := json.Marshal(object.Interface())
		check(err)
		fmt.Printf("%s\n", data)
	}
	check(lines.Err())
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// samples holds values for the types that have decoders of their own.
var samples = map[string][]string{
	"Time":         {`"2024-02-29T23:59:59Z"`, `"1969-12-31T00:00:01Z"`},
	"MicroTime":    {`"2024-02-29T23:59:59.000001Z"`, `"2001-01-01T00:00:00.000000Z"`},
	"Duration":     {`"1h2m3.000000004s"`, `"-1.5µs"`},
	"Quantity":     {`"1536Mi"`, `"250m"`, `7`},
	"IntOrString":  {`"25%"`, `"8"`, `1`},
	"RawExtension": {`{"a":[1,2.5,null,{"b":9007199254740993}]}`},
	"JSON":         {`{"a":true}`, `[1,"b"]`, `"c"`},
	"FieldsV1":     {`{"f:spec":{}}`},
}

type filler struct {
	*rand.Rand
	sparse bool
}

func (f filler) text() string {
	texts := []string{"a", "Always", "TCP", "True", "größe 日本 😀", "\"\\\n\t\x00", "<&>", "null", "1"}
	return texts[f.IntN(len(texts))]
}

func (f filler) fill(v reflect.Value) {
	if decoder, ok := v.Addr().Interface().(json.Unmarshaler); ok && samples[v.Type().Name()] != nil {
		values := samples[v.Type().Name()]
		check(decoder.UnmarshalJSON([]byte(values[f.IntN(len(values))])))
		return
	}
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(!f.sparse || f.IntN(2) == 0)
	case reflect.String:
		v.SetString(f.text())
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		v.SetInt(int64(f.Uint64()) >> (64 - 1 - f.IntN(v.Type().Bits())))
	case reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		// A server takes no more than the signed type of the same width holds.
		v.SetUint(f.Uint64() >> (65 - v.Type().Bits()))
	case reflect.Float32, reflect.Float64:
		v.SetFloat(f.NormFloat64())
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		f.fill(v.Elem())
	case reflect.Slice:
		n := 1 + f.IntN(4)/3
		v.Set(reflect.MakeSlice(v.Type(), n, n))
		for i := range n {
			f.fill(v.Index(i))
		}
	case reflect.Map:
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		f.fill(key)
		f.fill(value)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, value)
	case reflect.Struct:
		for i := range v.NumField() {
			field := v.Type().Field(i)
			// Go writes a struct even if it is zero, with zeros that may be out of range.
			optional := strings.Contains(field.Tag.Get("json"), ",omit") && field.Type.Kind() != reflect.Struct
			if field.IsExported() && !(f.sparse && optional && f.IntN(3) == 0) {
				f.fill(v.Field(i))
			}
		}
	}
}
