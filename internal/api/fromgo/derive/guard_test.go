package derive_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/crdwright/crdwright/internal/api/fromgo/derive"
	"github.com/crdwright/crdwright/internal/api/schema"
)

// A server prunes and validates as the API server does.
type server struct {
	structure *structural.Structural
	validator validation.SchemaValidator
}

func serve(t *testing.T, n *schema.Node) server {
	t.Helper()
	var external apiextensionsv1.JSONSchemaProps
	var props apiextensions.JSONSchemaProps
	must(t, json.Unmarshal(n.JSON(), &external))
	must(t, apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(&external, &props, nil))
	structure, err := structural.NewStructural(&props)
	must(t, err)
	if errs := structural.ValidateStructural(nil, structure); len(errs) > 0 {
		t.Fatalf("the schema is not structural: %v\n%s", errs, n.JSON())
	}
	validator, _, err := validation.NewSchemaValidator(&props)
	must(t, err)
	return server{structure, validator}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// store returns what clients read back after sending an object, or nil if it is refused.
func (s server) store(object string) []byte {
	var value any
	if kjson.Unmarshal([]byte(object), &value) != nil {
		return nil
	}
	pruning.Prune(value, s.structure, false)
	if !s.validator.Validate(value).IsValid() {
		return nil
	}
	stored, _ := json.Marshal(value)
	return stored
}

// A position is a way to hold a type in the field "v" of a struct.
type position struct {
	name string
	// In the source, ROOT is the struct, TYPE the held type and TAG the tag of "v".
	source string
	// wrap and json are the holder's Go type and JSON around the held type's.
	wrap func(reflect.Type) reflect.Type
	json string
	fits func(decoder) bool
}

func positions() []position {
	unquoted := func(d decoder) bool { return d.option == "" }
	isString := func(d decoder) bool { return d.jsonType == "string" }
	noMethods := func(d decoder) bool { return d.goType.PkgPath() == "" }
	listable := func(d decoder) bool { return d.option == "" && d.spelling != "uint8" }
	marked := func(markers ...string) string {
		return "type ROOT struct {\n// +kubebuilder:validation:" + strings.Join(markers, "\n// +kubebuilder:validation:") + "\nV TYPE TAG\n}"
	}
	mapOf := func(t reflect.Type) reflect.Type { return reflect.MapOf(reflect.TypeFor[string](), t) }
	return []position{
		{name: "field", source: "type ROOT struct{ V TYPE TAG }"},
		{name: "pointer", source: "type ROOT struct{ V *TYPE TAG }", wrap: reflect.PointerTo},
		{name: "list", source: "type ROOT struct{ V []TYPE TAG }", wrap: reflect.SliceOf, json: "[%s]", fits: listable},
		{name: "map", source: "type ROOT struct{ V map[string]TYPE TAG }", wrap: mapOf, json: `{"k":%s}`, fits: unquoted},
		{name: "alias", source: "type ROOT struct{ V ROOTAlias TAG }\ntype ROOTAlias = TYPE"},
		{name: "named", source: "type ROOT struct{ V ROOTNamed TAG }\ntype ROOTNamed TYPE", fits: noMethods},
		{name: "promoted", source: "type ROOT struct{ *ROOTInner }\ntype ROOTInner struct{ V TYPE TAG }"},
		{name: "type argument", source: "type ROOT struct{ ROOTBox[TYPE] }\ntype ROOTBox[P any] struct{ V P TAG }"},
		{
			name: "embedded", source: "type ROOT struct{ V ROOTOuter TAG }\ntype ROOTOuter struct{ TYPE }",
			fits: func(d decoder) bool { return d.goType.Kind() == reflect.Struct || d.spelling == "net.IP" },
		},
		{name: "own pattern", source: marked("Pattern=`^`"), fits: isString},
		{name: "own format", source: marked("Format=password"), fits: isString},
		{name: "own type", source: marked("Type=JSON"), fits: func(d decoder) bool { return d.jsonType != "" }},
		{name: "schemaless", source: marked("Schemaless", "Type=JSON"), fits: func(d decoder) bool { return d.jsonType != "" }},
		{
			name: "items pattern", source: "type ROOT struct {\n// +kubebuilder:validation:items:Pattern=`^`\nV ROOTList TAG\n}\ntype ROOTList []TYPE",
			wrap: reflect.SliceOf, json: "[%s]", fits: func(d decoder) bool { return isString(d) && unquoted(d) },
		},
	}
}

// awkward holds JSON at the edges of one decoder or another.
const awkward = `[] [1] ["a"] {} true "" 0 -1 0.5 1.0 128 -129 256 32768 65536 2147483648 -2147483649 4294967296
	9223372036854775807 9223372036854775808 -9223372036854775809 1e18 1e19 -1e19 1e21 1e39 -1e39 3.4028236e38 1e308 1735000000.123 1.0000000001
	"1d" "1w" "2562047h47m16.854775808s" "2562048h" ".07893E985.90504" "1e1.5" "+1" "01" "-0" "1e999" "3.4028236e38" "1.7976931348623159e308"
	"2024-01-02t03:04:05z" "2024-01-02T03:04:05" "2024-02-30T03:04:05Z" "2024-01-02T24:00:00Z" "2024-01-02T03:04:60Z" "2024-01-02T03:04:05+24:60"
	"YQ" "YQ=" "-_-_" "1.2.3.04" "1::2::3" "::1%" "1.2.3.4/33" "::/129" "::/01" "1:2:3:4:5:6:7::8"
	{"kind":""} {"kind":1} {"apiVersion":"v1"} {"apiVersion":"a/b/c","kind":"K"} {"kind":"K"} {"kind":"K","items":1}`

// mutate returns JSON that is near a value's, and mostly still JSON.
func mutate(r *rand.Rand, value string) string {
	runes := []rune(value)
	for range 1 + r.IntN(2) {
		at := r.IntN(len(runes) + 1)
		c := pick(r, []rune(`00112599.:-+eETZzhmsµniKd=/%f\ `)...)
		runes = slices.Replace(runes, at, min(at+r.IntN(2), len(runes)), []rune{c}[:min(r.IntN(4), 1)]...)
		if len(runes) == 0 {
			return "0"
		}
	}
	return string(runes)
}

func TestSchemasAgreeWithDecoders(t *testing.T) {
	type subject struct {
		decoder
		at   position
		root string
	}
	var subjects []subject
	var source strings.Builder
	for _, d := range decoders() {
		for _, p := range positions() {
			if p.fits == nil || p.fits(d) {
				s := subject{d, p, fmt.Sprint("Root", len(subjects))}
				subjects = append(subjects, s)
				source.WriteString(strings.NewReplacer(
					"ROOT", s.root, "TYPE", d.spelling, "TAG", "`json:\"v"+d.option+"\"`", "JSON", d.jsonType).Replace(p.source) + "\n")
			}
		}
	}
	pkg := loadSource(t, source.String())
	for i, s := range subjects {
		t.Run(s.spelling+s.option+" as "+s.at.name, func(t *testing.T) {
			n, diags := build(pkg, s.root, derive.Options{Floats: derive.FloatsAllow})
			if diags.HasErrors() {
				t.Fatal(diags.Sorted())
			}
			checkBothWays(t, rand.New(rand.NewPCG(1, uint64(i))), serve(t, n), s.decoder, s.at)
		})
	}
}

func checkBothWays(t *testing.T, r *rand.Rand, server server, d decoder, at position) {
	holding := func(held reflect.Type) reflect.Type {
		return reflect.StructOf([]reflect.StructField{{Name: "V", Type: held, Tag: reflect.StructTag(`json:"v` + d.option + `"`)}})
	}
	holder, form := holding(d.goType), `{"v":%s}`
	if at.wrap != nil {
		holder = holding(at.wrap(d.goType))
	}
	if at.json != "" {
		form = fmt.Sprintf(form, at.json)
	}
	admits := func(value string) bool {
		stored := server.store(fmt.Sprintf(form, value))
		if stored != nil {
			if err := kjson.Unmarshal(stored, reflect.New(holder).Interface()); err != nil {
				t.Fatalf("%s is admitted, and Go cannot read it: %v", value, err)
			}
		}
		return stored != nil
	}
	for _, value := range strings.Fields(awkward) {
		admits(value)
	}
	rounds := 12
	if at.name == "field" {
		rounds = 400
	}
	for range rounds {
		object := reflect.New(holding(d.goType))
		object.Elem().Field(0).Set(d.random(r))
		data, err := json.Marshal(object.Interface())
		must(t, err)
		value := string(data[len(`{"v":`) : len(data)-1])
		if !admits(value) {
			t.Fatalf("Go writes %s, and it is rejected", value)
		}
		for range 4 {
			admits(mutate(r, value))
		}
	}
}

// The check of the tests above must be able to see a poison value.
func TestCompatAdmitsWhatGoCannotRead(t *testing.T) {
	n, _ := build(loadSource(t, "type Root struct{ V int8 `json:\"v\"` }"), "Root", derive.Options{Compat: true})
	stored := serve(t, n).store(`{"v":128}`)
	var into struct {
		V int8 `json:"v"`
	}
	if stored == nil || kjson.Unmarshal(stored, &into) == nil {
		t.Errorf("stored %q, want a value that is admitted and cannot be read", stored)
	}
}

func TestAdmitsAndRefuses(t *testing.T) {
	for _, c := range []struct{ markers, field, admit, refuse string }{
		{
			"", "resource.Quantity `json:\"v\"`",
			`"+1" "-1" "1." ".1" "992m" "1u" "1n" "12Mi" "12e6" "12E-6" "12e+6" 5`,
			`"1.x" "x.1" "." "12e--6" "12E++6" "12MiMi" "" ".07893E985.90504" "1e-2147483647" "1e999999999" "` + strings.Repeat("9", 65) + `"`,
		},
		{"Pattern=`Mi$`", "resource.Quantity `json:\"v\"`", `"1Mi"`, `"1Gi" "xMi"`},
		{"Pattern=`^1`", "metav1.Duration `json:\"v\"`", `"1h" "1.5s"`, `"2h" "1d"`},
		{"Format=duration", "metav1.Duration `json:\"v\"`", `"1h"`, `"1d" []`},
		{"Format=date-time", "string `json:\"v\"`", `"2024-01-02T03:04:05Z"`, `"a" [] [1]`},
		{"Format=uuid", "string `json:\"v\"`", `"123e4567-e89b-42d3-a456-426614174000"`, `"a" []`},
		{"Format=int32", "string `json:\"v\"`", `"a"`, `1 []`},
		{"Format=date-time", "int32 `json:\"v\"`", `1`, `"2024-01-02T03:04:05Z" []`},
		{"Format=int32", "int `json:\"v\"`", `1`, `1e19 "a"`},
		{"Format=port", "int64 `json:\"v\"`", `1`, `1e19 1735000000.123`},
		{"Maximum=1000", "int8 `json:\"v\"`", `127 -128`, `128 -129`},
		{"Minimum=-17 Maximum=1203", "int32 `json:\"v,string\"`", `"-17" "0" "999" "1203"`, `"-18" "1204" "01" 5`},
		{"Minimum=5 ExclusiveMinimum=true", "uint8 `json:\"v,string\"`", `"6" "255"`, `"5" "256"`},
		{"Enum=1;2", "int `json:\"v,string\"`", `"1" "2"`, `"3" 1`},
	} {
		t.Run(c.markers+" "+c.field, func(t *testing.T) {
			source := "type Root struct {\n"
			for _, m := range strings.Fields(c.markers) {
				source += "// +kubebuilder:validation:" + m + "\n"
			}
			n, _ := build(loadSource(t, source+"V "+c.field+"\n}"), "Root", derive.Options{})
			server := serve(t, n)
			for want, values := range map[bool]string{true: c.admit, false: c.refuse} {
				for _, value := range strings.Fields(values) {
					if got := server.store(`{"v":`+value+`}`) != nil; got != want {
						t.Errorf("%s: admitted = %v, want %v", value, got, want)
					}
				}
			}
		})
	}
}
