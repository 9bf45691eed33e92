package verify

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/e2e/harness"
)

// support holds what the unmarshalers read. The markers below state no more than that, since crdwright must take them at their word.
const support = `// +groupName=generated.example.com
package v1

import (
	"encoding/json"
	"errors"
	"strings"
)

func readText(text []byte) error {
	if len(text) == 0 || strings.Trim(string(text), "abc") != "" {
		return errors.New("not of a, b and c")
	}
	return nil
}

func readJSON(data []byte) error {
	var v any
	if err := json.Unmarshal(data, &v); err != nil || v == nil {
		return errors.New("no value")
	}
	if n, ok := v.(float64); ok && (n < 0 || n > 9) {
		return errors.New("not from 0 to 9")
	}
	if text, ok := v.(string); ok {
		return readText([]byte(text))
	}
	return nil
}
`

var (
	imports = map[string]string{
		"metav1": "k8s.io/apimachinery/pkg/apis/meta/v1", "apiextensionsv1": "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1",
		"resource": "k8s.io/apimachinery/pkg/api/resource", "intstr": "k8s.io/apimachinery/pkg/util/intstr", "runtime": "k8s.io/apimachinery/pkg/runtime",
		"unstructured": "k8s.io/apimachinery/pkg/apis/meta/v1/unstructured", "json": "encoding/json", "time": "time", "net": "net",
		"netip": "net/netip", "big": "math/big", "regexp": "regexp",
	}
	basics = strings.Fields("string string bool int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 float32 float64 []byte any")
	known  = strings.Fields(`resource.Quantity intstr.IntOrString metav1.Duration metav1.Time metav1.MicroTime metav1.ObjectMeta metav1.FieldsV1
		metav1.Condition unstructured.Unstructured runtime.RawExtension apiextensionsv1.JSON json.RawMessage json.Number
		time.Time time.Duration net.IP netip.Addr netip.Prefix big.Int regexp.Regexp`)

	// Each entry is one or more markers, without their common prefix.
	valueMarkers = []string{
		"Type=string", "Type=integer", "Type=number", "Type=boolean", "Type=object", "Type=array", "XIntOrString", "XPreserveUnknownFields",
		"XEmbeddedResource", "Pattern=`^[a-c]{1,3}$`", "Enum=a;b", "Enum=1;2", "Minimum=0 Maximum=9", "MaxLength=8", "MaxItems=3", "MaxProperties=3",
		"Format=date-time", "Format=byte", "Format=int64", "Format=password", `Format=""`, "Type=string Pattern=`^[a-c]+$`", "Type=string Enum=a;b",
		"Type=integer Minimum=0 Maximum=9", "Type=object XPreserveUnknownFields", "XIntOrString Pattern=`^[a-c]+$`",
		"items:Type=string", "items:Type=integer", "items:XIntOrString", "items:XPreserveUnknownFields", "items:Pattern=`^[a-c]+$`", "items:Format=date",
		`XValidation:rule="size(self)<9"`, `XValidation:rule="self.all(k,k.matches('^[0-9]{1,2}$'))"`,
	}
	// wideMarkers state more than some types read, and so stand only on those whose decoders crdwright knows.
	wideMarkers = []string{
		"Minimum=-300", "Maximum=5000000000", "Minimum=-1 Maximum=300", "Minimum=-129 ExclusiveMinimum=true", "Maximum=257 ExclusiveMaximum=true",
		"Enum=1;300", "Enum=-1;1", "Enum=1.5;2", "Enum=1d;1h", "Pattern=.", "MaxLength=9999", "MultipleOf=1000",
		"Format=date", "Format=duration", "Format=int32", "Format=uuid", "Format=cidr", "Format=double",
	}
	fieldMarkers = []string{
		"+nullable", "+nullable", "+nullable", "+required", "+crdwright:omit", "+kubebuilder:pruning:PreserveUnknownFields", "EmbeddedResource XPreserveUnknownFields",
		"Schemaless XPreserveUnknownFields", "Schemaless Type=string", "Schemaless Type=integer", "Schemaless XIntOrString", "Schemaless Type=object",
		"Schemaless Type=object XPreserveUnknownFields", "Schemaless Type=array items:Type=string", "Schemaless Type=array items:Type=integer",
	}

	// In a method, T is its type.
	marshalText   = "func (T) MarshalText() ([]byte, error) { return []byte(`a`), nil }\n"
	marshalJSON   = "func (T) MarshalJSON() ([]byte, error) { return []byte(`\"a\"`), nil }\n"
	unmarshalText = "func (*T) UnmarshalText(b []byte) error { return readText(b) }\n"
	unmarshalJSON = "func (*T) UnmarshalJSON(b []byte) error { return readJSON(b) }\n"
	methodSets    = []string{
		marshalText, marshalJSON, unmarshalText, unmarshalJSON, marshalText + unmarshalText, marshalJSON + unmarshalJSON, marshalJSON + unmarshalText,
		marshalJSON + "func (*T) UnmarshalJSON(b string) error { return nil }\n", marshalText + "func (*T) UnmarshalText([]byte) {}\n",
		"func (v *T) UnmarshalJSON(b []byte) error { type plain T; return json.Unmarshal(b, (*plain)(v)) }\n",
		"func (v *T) UnmarshalJSON(b []byte) error {\ntype plain T\nvar p plain\nif err := json.Unmarshal(b, &p); err != nil { return err }\n*v = T(p)\nreturn nil }\n",
		"func (*T) UnmarshalJSON(b []byte) error { var n int8; return json.Unmarshal(b, &n) }\n",
		"func (*T) UnmarshalJSON(b []byte) error { var m map[string]string; return json.Unmarshal(b, &m) }\n",
		"func (*T) UnmarshalJSON(b []byte) error { var d metav1.Duration; return json.Unmarshal(b, &d) }\n",
		"func (*T) UnmarshalJSON(b []byte) error { var m map[string]int8; return json.Unmarshal(b, &m) }\n",
		"func (*T) UnmarshalJSON(b []byte) error { var l []int8; return json.Unmarshal(b, &l) }\n",
		"func (*T) UnmarshalJSON(b []byte) error { var l []metav1.Duration; return json.Unmarshal(b, &l) }\n",
		"func (*T) UnmarshalJSON(b []byte) error { var u unstructured.Unstructured; return json.Unmarshal(b, &u) }\n",
		"func (*T) UnmarshalJSON([]byte) error { return nil }\n",
	}
)

var qualifier = regexp.MustCompile(`\w+\.`)

// kindEnd separates a file's kind from the generated types.
const kindEnd = "// Types:\n"

// generateKinds returns a package with a file for each kind, whose one field has a random type.
func generateKinds(seed uint64, count int) harness.Files {
	files := harness.Files{"v1/support.go": support}
	for i := range count {
		g := &generator{Rand: rand.New(rand.NewPCG(seed, uint64(i))), kind: fmt.Sprint("K", i)}
		field := g.field("F", 1+g.IntN(3))
		body := fmt.Sprintf("type %s struct {\nmetav1.TypeMeta `json:\",inline\"`\nmetav1.ObjectMeta `json:\"metadata\"`\nSpec %[1]sSpec `json:\"spec\"`\n}\n\n%s\ntype %[1]sSpec struct {\n%[3]s}\n%s",
			g.kind, kindEnd, field, g.decls.String())
		used := qualifier.FindAllString(body, -1)
		header := "package v1\n\n"
		for name, importPath := range imports {
			if slices.Contains(used, name+".") {
				header += fmt.Sprintf("import %s %q\n", name, importPath)
			}
		}
		files["v1/"+strings.ToLower(g.kind)+".go"] = header + "\n" + body
	}
	return files
}

type generator struct {
	*rand.Rand
	kind  string
	names int
	decls strings.Builder
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprintf("%s%sN%d", prefix, g.kind, g.names)
}

// markers returns the comment lines of one entry, with a chance of one in some.
func (g *generator) markers(oneIn int, entries []string) (lines string) {
	if g.IntN(oneIn) > 0 {
		return ""
	}
	for m := range strings.FieldsSeq(g.pick(entries...)) {
		if m[0] != '+' {
			m = "+kubebuilder:validation:" + m
		}
		lines += "// " + m + "\n"
	}
	return lines
}

func (g *generator) field(name string, depth int) string {
	option := g.pick(",omitempty", ",omitempty", ",omitempty", ",omitzero", "", ",omitempty,string")
	goType, markers := g.expr(depth), g.markers(4, valueMarkers)
	if base := strings.TrimPrefix(goType, "*"); markers == "" && base != "regexp.Regexp" && slices.Contains(slices.Concat(basics, known), base) {
		markers = g.markers(2, wideMarkers)
	}
	return fmt.Sprintf("%s%s%s %s `json:\"%s%s\"`\n", markers, g.markers(5, fieldMarkers), name, goType, strings.ToLower(name), option)
}

// declare adds a type, and returns its name.
func (g *generator) declare(prefix, rhs, methods string) string {
	name, oneIn := g.name(prefix), 6
	if methods != "" {
		oneIn = 2
	}
	methods = strings.NewReplacer("T)", name+")", "plain T", "plain "+name, "T(", name+"(").Replace(methods)
	fmt.Fprintf(&g.decls, "\n%stype %s %s\n\n%s", g.markers(oneIn, valueMarkers), name, rhs, methods)
	return name
}

func (g *generator) expr(depth int) string {
	if depth == 0 {
		return g.pick(g.pick(basics...), g.pick(known...))
	}
	switch g.IntN(14) {
	case 0, 1:
		return g.pick("*", "*", "[]", "[]", "[2]", "map[string]") + g.expr(depth-1)
	case 2:
		return "map[" + g.key() + "]" + g.expr(depth-1)
	case 3:
		return g.declare("T", g.pick("", "", "= ", "*", "[]")+g.expr(depth-1), "")
	case 4:
		return g.structure(depth)
	case 5, 6:
		return g.declare("T", g.structure(depth), "")
	case 7, 8, 9:
		return g.withMethods(depth)
	case 10:
		return g.declare("G", "[P any] struct {\n"+g.markers(4, valueMarkers)+"V P `json:\"v,omitempty\"`\n}", "") + "[" + g.expr(depth-1) + "]"
	case 11:
		name := g.name("R")
		fmt.Fprintf(&g.decls, "\ntype %s struct {\nN int8 `json:\"n,omitempty\"`\n%sNext %s%[1]s `json:\"next,omitempty\"`\n}\n", name, g.markers(1, fieldMarkers), g.pick("*", "[]"))
		return name
	}
	return g.expr(0)
}

func (g *generator) key() string {
	if g.IntN(3) == 0 {
		return g.declare("T", g.pick("string", "int32"), g.pick("", marshalText, marshalText+"func (*T) UnmarshalText([]byte) error { return nil }\n"))
	}
	return g.pick("string", "int8", "uint16", "int64")
}

func (g *generator) withMethods(depth int) string {
	rhs := g.pick("string", "int32", "[]string", "[]int32", "[]metav1.Time", "map[string]int8", "map[string]uint8", "struct{ v int }", "struct{ V int `json:\"-\"` }", "", "")
	if rhs == "" {
		rhs = "struct {\n" + g.field("A", depth-1) + "}"
	}
	return g.declare("T", rhs, g.pick(methodSets...))
}

// structure returns a struct type with fields and embedded types.
func (g *generator) structure(depth int) string {
	var fields string
	embedded := map[string]bool{}
	for _, name := range []string{"A", "B"}[:1+g.IntN(2)] {
		var t string
		switch g.IntN(7) {
		case 0:
			t = g.pick(known...)
		case 1:
			t = g.withMethods(depth)
		case 2, 3:
			t = g.declare(g.pick("T", "t"), "struct {\n"+g.field(g.pick("A", "C"), depth-1)+"}", "")
		}
		if base := t[strings.IndexByte(t, '.')+1:]; t != "" && !embedded[base] {
			embedded[base] = true
			fields += g.markers(8, fieldMarkers) + g.pick("", "", "*") + t + g.pick("", " `json:\",inline\"`", " `json:\"e"+name+",omitempty\"`") + "\n"
		} else {
			fields += g.field(name, depth-1)
		}
	}
	return "struct {\n" + fields + "}"
}
