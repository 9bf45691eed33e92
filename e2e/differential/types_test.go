package differential

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A goType is a type as one package spells it.
type goType struct {
	spelling string
	// kind is its JSON type, or "" if that is not one of the six.
	kind string
	// seen is the JSON type against which controller-gen judges a marker on it; it does not see through most names.
	seen string
	// item is set for a list.
	item *goType
	// isStruct is set for a declared struct.
	isStruct bool
	// size counts the nodes of its schema, to keep the output small.
	size int
}

// A source is one package that is being written.
type source struct {
	*rand.Rand
	strings.Builder
	// pool holds the named types that later declarations may use.
	pool  []goType
	count int
}

func pick[T any](s *source, choices ...T) T { return choices[s.IntN(len(choices))] }

func (s *source) oneIn(n int) bool { return s.IntN(n) == 0 }

func (s *source) printf(format string, args ...any) { fmt.Fprintf(s, format, args...) }

func (s *source) fresh(prefix string) string {
	s.count++
	return fmt.Sprint(prefix, s.count)
}

func (s *source) basic() goType {
	kind := pick(s, "string", "string", "string", "integer", "integer", "boolean", "number")
	spelling := pick(s, map[string][]string{
		"string": {"string", "string", "string", "[]byte"}, "boolean": {"bool"}, "number": {"float32", "float64"},
		"integer": {"int", "int8", "int16", "int32", "int64", "uint", "uint8", "uint16", "uint32", "uint64", "rune"},
	}[kind]...)
	return goType{spelling: spelling, kind: kind, seen: kind, size: 1}
}

func (s *source) known() goType {
	return pick(s,
		goType{spelling: "resource.Quantity"}, goType{spelling: "intstr.IntOrString"}, goType{spelling: "runtime.RawExtension"},
		goType{spelling: "metav1.Time"}, goType{spelling: "metav1.MicroTime"}, goType{spelling: "metav1.Duration"},
		goType{spelling: "metav1.ObjectMeta"}, goType{spelling: "metav1.FieldsV1"}, goType{spelling: "unstructured.Unstructured"},
		goType{spelling: "metav1.Condition", size: 8}, goType{spelling: "metav1.LabelSelector", size: 8},
		goType{spelling: "metav1.ConditionStatus", kind: "string"}, goType{spelling: "time.Duration", kind: "integer"},
	)
}

// expr returns a type expression.
func (s *source) expr() goType {
	switch n := s.IntN(20); {
	case n < 2:
		t := s.expr()
		return goType{spelling: "*" + t.spelling, kind: t.kind, seen: t.seen, item: t.item, size: t.size}
	case n < 5:
		t := s.expr()
		return goType{spelling: pick(s, "[]", "[]", "[]", "[2]") + t.spelling, kind: "array", seen: "array", item: &t, size: t.size + 1}.unlessBytes()
	case n < 7:
		t := s.expr()
		return goType{spelling: pick(s, "map[string]", "map[string]", "map[metav1.ConditionStatus]") + t.spelling, kind: "object", seen: "object", size: t.size + 1}
	case n < 9:
		return s.known()
	case n < 16 && len(s.pool) > 0:
		if t := pick(s, s.pool...); t.size < 30 {
			return t
		}
	}
	return s.basic()
}

// unlessBytes hides the items of a list that Go writes as base64.
func (t goType) unlessBytes() goType {
	if t.item.kind == "integer" && (t.item.spelling == "uint8" || strings.Contains(t.item.spelling, "Type")) {
		t.kind, t.item = "", nil
	}
	return t
}

// declare adds a named type to the pool.
func (s *source) declare() {
	name := s.fresh("Type")
	switch n := s.IntN(12); {
	case n < 5:
		s.pool = append(s.pool, s.structure(name, nil))
	case n < 10:
		s.pool = append(s.pool, s.named(name, pick(s, "", "", "", "= ")))
	case n < 11:
		s.pool = append(s.pool, s.marshaler(name))
	default:
		s.comment([]string{"k8s:enum"})
		s.printf("type %s string\n\nconst (\n%[1]sB %[1]s = \"b\"\n%[1]sA %[1]s = `%s`\n)\n\n", name, pick(s, "a", "yes", "1", ""))
		s.pool = append(s.pool, goType{spelling: name, kind: "string", seen: "string", size: 1})
	}
}

func (s *source) named(name, equals string) goType {
	t := s.expr()
	for strings.HasPrefix(t.spelling, "*") || t.spelling == "[]byte" || equals != "" && !t.takesAlias() {
		t = s.expr()
	}
	s.comment(s.validations(t))
	s.printf("type %s %s%s\n\n", name, equals, t.spelling)
	if strings.HasPrefix(t.spelling, "[2]") {
		t.seen = ""
	}
	t.spelling = name
	return t
}

// takesAlias reports whether controller-gen copes with an alias of the type. It does not for a container or an imported scalar.
func (t goType) takesAlias() bool {
	scalar := t.kind != "" && t.kind != "array" && t.kind != "object"
	return !strings.Contains(t.spelling, "[") && (!scalar || !strings.Contains(t.spelling, "."))
}

func (s *source) marshaler(name string) goType {
	format, markers := "Text", s.validations(goType{kind: "string", seen: "string"})
	if s.oneIn(2) {
		format, markers = "JSON", append(markers, "kubebuilder:validation:Type=string")
	}
	s.comment(markers)
	s.printf("type %s struct{ hidden int }\n\n", name)
	s.printf("func (%s%s) Marshal%s() ([]byte, error) { return nil, nil }\n\n", pick(s, "", "*"), name, format)
	s.printf("func (*%s) Unmarshal%s([]byte) error { return nil }\n\n", name, format)
	return goType{spelling: name, kind: "string", size: 1}
}

// structure declares a struct, which is a kind if it has kindMarkers.
func (s *source) structure(name string, kindMarkers []string) goType {
	t := goType{spelling: name, kind: "object", isStruct: true, size: 1}
	body := &source{Rand: s.Rand, pool: s.pool}
	if kindMarkers != nil {
		body.printf("metav1.TypeMeta `json:\",inline\"`\nmetav1.ObjectMeta `json:\"metadata,omitempty\"`\n")
	}
	for range s.IntN(3) {
		body.embed(&t)
	}
	var choices []string
	for range 1 + s.IntN(5) {
		if key, optional := body.field(&t); optional {
			choices = append(choices, key)
		}
	}
	if s.oneIn(20) {
		body.comment([]string{validation + "Type=string"})
		body.printf("Raw json.RawMessage `json:\"raw%s\"`\n", name)
	}
	if s.oneIn(25) && kindMarkers == nil {
		body.printf("Next %s%s `json:\"next%[2]s,omitempty\"`\n", pick(s, "*", "[]", "map[string]"), name)
	}
	if s.oneIn(6) {
		body.printf("%s\n", pick(s, "Skipped chan int `json:\"-\"`", "skipped func() `json:\"-\"`"))
	}
	markers := append(s.validations(goType{kind: "object", seen: "object"}), kindMarkers...)
	for _, group := range []string{"AtMostOneOf", "ExactlyOneOf", "AtLeastOneOf"} {
		if len(choices) > 1 && s.oneIn(8) {
			markers = append(markers, "kubebuilder:validation:"+group+"="+strings.Join(choices, ";"))
		}
	}
	if s.oneIn(8) {
		markers = append(markers, "structType="+pick(s, "atomic", "granular"))
	}
	s.comment(markers)
	s.printf("type %s struct {\n%s}\n\n", name, body.String())
	return t
}

func (s *source) embed(outer *goType) {
	if len(s.pool) == 0 {
		return
	}
	t := pick(s, s.pool...)
	_, name, _ := strings.Cut(t.spelling, "Type")
	if !t.isStruct || t.size > 30 || strings.Contains(s.String(), "Type"+name+" `") {
		return
	}
	s.comment(s.some(4, "optional", "required", `kubebuilder:validation:XValidation:rule="true"`))
	s.printf("%s%s `json:\"%s\"`\n", pick(s, "", "", "*"), t.spelling, pick(s, ",inline", ",inline", "", ",omitempty", "in"+name))
	outer.size += t.size
}

// field writes a field. A key that starts with "shared" has the same type everywhere, and so may shadow another.
func (s *source) field(outer *goType) (key string, optional bool) {
	t := s.expr()
	key = fmt.Sprint(pick(s, "key", "Key", "a_b", "k1x"), s.IntN(1e6))
	if shared := pick(s, "string", "int32", "bool"); s.oneIn(5) && !strings.Contains(s.String(), `"shared`+shared) {
		kind := map[string]string{"string": "string", "int32": "integer", "bool": "boolean"}[shared]
		key, t = "shared"+shared, goType{spelling: shared, kind: kind, seen: kind}
	}
	options := pick(s, "", "", ",omitempty", ",omitempty", ",omitzero", ",omitempty,omitzero")
	optional = options != ""
	if t.spelling == "int64" && s.oneIn(3) {
		options += ",string"
	}
	markers := s.fieldMarkers(t)
	s.comment(markers)
	s.printf("%s %s `json:\"%s%s\"`%s\n", s.fresh("Field"), t.spelling, key, options, pick(s, "", "", "", " // trailing", " // +optional"))
	outer.size += t.size
	return key, optional && !strings.Contains(strings.Join(markers, " "), "equired")
}

// exported returns the pool as a package that imports it spells it.
func (s *source) exported(pkg string) []goType {
	var pool []goType
	for _, t := range s.pool {
		pool = append(pool, t.from(pkg))
	}
	return pool
}

func (t goType) from(pkg string) goType {
	t.spelling = pkg + "." + t.spelling
	if t.seen != "array" && t.seen != "object" {
		t.seen = ""
	}
	if t.item != nil {
		t.item = new(t.item.from(pkg))
	}
	return t
}
