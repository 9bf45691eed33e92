package differential

import (
	"fmt"
	"slices"
	"strings"
)

// controller-gen applies markers in the order of a map, so no declaration
// here gets two different markers that set one keyword.

const validation = "kubebuilder:validation:"

// some keeps each choice with a chance of one in n.
func (s *source) some(n int, choices ...string) []string {
	return slices.DeleteFunc(choices, func(string) bool { return !s.oneIn(n) })
}

func (s *source) rule() string {
	return "XValidation:" + pick(s,
		`rule="self == self"`, `rule="true",message="a, b; \"c\""`, "rule=`1 < 2 && 'a' != \"b\"`,reason=FieldValueForbidden",
		`message=bare words,rule=true`, `rule="true", messageExpression="'x'"`, `rule="true",optionalOldSelf=false`)
}

// constraints returns validation markers for a type, without their prefix.
func (s *source) constraints(t goType) []string {
	low, high := fmt.Sprint(s.IntN(3)), pick(s, "5", "63", "100", " 7", "1000000")
	markers := s.some(8, s.rule(), s.rule())
	if t.kind != "" && t.kind == t.seen {
		markers = append(markers, s.some(12, "Type="+t.kind)...)
	}
	switch t.seen {
	case "string":
		markers = append(markers, s.some(4, "MinLength="+low, "MaxLength="+high,
			"Pattern="+pick(s, "`^[a-z]+\\d{1,3}$`", `"^\\w+$"`, "^[a-z]*$", "`a: b #c`"))...)
	case "integer":
		markers = append(markers, s.some(4, "Minimum="+pick(s, low, "-5"), "Maximum="+pick(s, high, "1e3", "4294967295"), "MultipleOf=2",
			"ExclusiveMinimum="+pick(s, "true", "false"), "ExclusiveMaximum=true")...)
	case "number":
		markers = append(markers, s.some(3, "Minimum="+pick(s, "-0.5", "1e-7", low), "Maximum="+pick(s, "2.50", "1e21"), "MultipleOf=0.25")...)
	case "array":
		markers = append(markers, s.some(4, "MinItems="+low, "MaxItems="+high, "UniqueItems=false")...)
	case "object":
		markers = append(markers, s.some(6, "MinProperties="+low, "MaxProperties="+high, "XPreserveUnknownFields", "XEmbeddedResource")...)
	}
	switch t.kind {
	case "string":
		markers = append(markers, s.some(6, "Format="+pick(s, "uri", "date-time", `"own"`),
			"Enum="+pick(s, "a;b", `"";on;No`, "{x,y}", `"1";"true"`, "a b;c-d;e/f", "1h;5Gi;null", "`a;b`;~", "a;b;"))...)
	case "integer":
		markers = append(markers, s.some(8, "Enum="+pick(s, "1;2;3", "-1;0", "{4, 5}"), "Format="+pick(s, "int32", "int64"))...)
	}
	return markers
}

// validations returns markers that suit both a field and a type.
func (s *source) validations(t goType) []string {
	var markers []string
	for _, c := range s.constraints(t) {
		markers = append(markers, validation+c)
	}
	if t.seen == "array" && t.item != nil && strings.HasPrefix(t.spelling, "[") && s.oneIn(2) {
		for _, c := range s.constraints(*t.item) {
			markers = append(markers, validation+"items:"+c)
		}
	}
	switch prefix := pick(s, "", "", "k8s:"); {
	case t.seen == "array" && s.oneIn(6):
		markers = append(markers, prefix+"listType=map", prefix+"listMapKey=name", prefix+"listMapKey="+pick(s, "name", "port"))
	case t.seen == "array":
		markers = append(markers, s.some(3, prefix+"listType="+pick(s, "atomic", "set"))...)
	case t.seen == "object" && t.spelling != "":
		markers = append(markers, s.some(3, "mapType="+pick(s, "atomic", "granular"))...)
	}
	return append(markers, s.some(15, "kubebuilder:title="+pick(s, "Title", `"a: title"`), `kubebuilder:externalDocs:url="https://example.com/a",description=More`)...)
}

func (s *source) value(t goType) string {
	switch t.kind {
	case "string":
		return pick(s, "a", `"1.0"`, "two words", `""`, "`raw\\`", "10s", `"yes"`, "1.2.3", "-x", `"a\nb"`, "é")
	case "integer":
		return pick(s, "0", "-1", "100", "9007199254740993")
	case "number":
		return pick(s, "0.5", "-1.0", "1e3", "2")
	case "boolean":
		return pick(s, "true", "false")
	case "array":
		return pick(s, "{}", "{a,b}", "{1, 2}", "a;b", `{{name: "x", port: 1},{name: y}}`)
	}
	return pick(s, "{}", `{b: 1, a: "x"}`, "{a: {b: {true}}}", `{"k/1": 0.5}`)
}

func (s *source) fieldMarkers(t goType) []string {
	if t.seen == "" && s.oneIn(12) {
		return append(s.some(2, validation+"Type="+pick(s, "object", "string")), validation+"Schemaless", "kubebuilder:pruning:PreserveUnknownFields")
	}
	markers := s.validations(t)
	lacks := func(words ...string) bool {
		return !slices.ContainsFunc(words, func(w string) bool { return strings.Contains(strings.Join(markers, " "), w) })
	}
	markers = append(markers, s.some(8, "optional", "required", validation+"Optional", validation+"Required", "k8s:optional", "nullable",
		"kubebuilder:default"+pick(s, "=", ":=")+s.value(t), "kubebuilder:example="+s.value(t), "patchStrategy=merge", "k8s:conversion-gen=false")...)
	if t.seen == "integer" && lacks("Minimum=", "Maximum=") {
		markers = append(markers, s.some(3, "k8s:minimum=1", "k8s:maximum=9 # why")...)
	}
	if t.seen == "array" && lacks("MaxItems") {
		markers = append(markers, s.some(4, "k8s:maxItems=4")...)
	}
	if lacks("XValidation") {
		markers = append(markers, s.some(12, "k8s:immutable")...)
	}
	if lacks("ptional", "Min") {
		markers = append(markers, s.some(10, "k8s:required")...)
	}
	if lacks("default") {
		markers = append(markers, s.some(15, "default="+pick(s, `"a"`, "1.50", `{"b":[1,null],"a":true}`, "[]", "ref(Other)"))...)
	}
	return markers
}

// resourceMarkers returns the markers on which all versions of a kind must agree.
func (s *source) resourceMarkers(kind string) []string {
	lower := strings.ToLower(kind)
	args := s.some(2, "path="+lower+"z", "singular="+lower+"1", "shortName="+pick(s, "a", "a;b", "{a,b}"), "categories=all", "scope="+pick(s, "Cluster", "Namespaced"))
	markers := s.some(4, `kubebuilder:metadata:annotations="a.io/b=c=d";"e=true"`, `kubebuilder:metadata:labels={"x=1"}`)
	if len(args) > 0 {
		markers = append(markers, "kubebuilder:resource:"+strings.Join(args, ","))
	}
	return append(markers, "kubebuilder:object:root=true")
}

func (s *source) versionMarkers() []string {
	return s.some(3, "kubebuilder:subresource:status", "genclient",
		"kubebuilder:subresource:scale:specpath=.spec.n,statuspath=.status.n"+pick(s, "", ",selectorpath=.status.s"),
		`kubebuilder:printcolumn:name="Ready",type=string,JSONPath=".status.conditions[?(@.type==\"Ready\")].status",priority=`+pick(s, "0", "1"),
		"kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`,description=How old,format=date",
		"kubebuilder:selectablefield:JSONPath=.spec.name", "kubebuilder:deprecatedversion"+pick(s, "", `:warning="use: another"`))
}

func (s *source) prose() string {
	return pick(s,
		"// A plain sentence. And a second one!", "//", "//no space", "//   indented", "//\ttabbed", "// trailing blanks  ",
		"// TODO: not shown", "// ---", "// - a list: item", "// \"quoted\" and 'single' # hash", "// Größe 大小。 😀", "// true", "// 1.0",
		"//nolint:lll", "// a + b, and +optional in a sentence", "/* a block */", "/*\n   Two lines\n\tof a block.\n*/", "// Deprecated: use another.",
		"// "+strings.Repeat("A long line that must be folded somewhere, ", 4))
}

// comment writes the comments of a declaration.
func (s *source) comment(markers []string) {
	s.Shuffle(len(markers), func(i, j int) { markers[i], markers[j] = markers[j], markers[i] })
	lines := make([]string, len(markers))
	for i, m := range markers {
		lines[i] = pick(s, "// +", "// +", "// +", "//+", "//   +") + m + pick(s, "", "", "", " ")
	}
	if apart := s.IntN(len(lines) + 1); apart > 0 && s.oneIn(5) {
		s.printf("\n%s\n\n", strings.Join(lines[:apart], "\n"))
		lines = lines[apart:]
	}
	for range s.IntN(4) {
		lines = slices.Insert(lines, s.IntN(len(lines)+1), s.prose())
	}
	for _, line := range lines {
		s.printf("%s\n", line)
	}
}
