package marker

import (
	"strings"
	"testing"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

var wellFormed = []struct{ text, want string }{
	{"optional", "null"},
	{"groupName=", "null"},
	{"groupName=a.example.com", `"a.example.com"`},
	{validationPrefix + "MaxLength= 63", "63"},
	{validationPrefix + "Minimum=-0.50", "-0.5"},
	{validationPrefix + "Maximum=1e3", "1000"},
	{validationPrefix + "UniqueItems=false", "false"},
	{validationPrefix + "Pattern=`^\\d{1,2};$`", `"^\\d{1,2};$"`},
	{validationPrefix + `Pattern="a\"\\b"`, `"a\"\\b"`},
	{validationPrefix + "Pattern=^[a-z]+=$", `"^[a-z]+=$"`},
	{validationPrefix + `Enum=a;1;true;"2";b c;1.5;""`, `["a",1,true,"2","b c",1.5,""]`},
	{validationPrefix + "Enum={a, b,}", `["a","b"]`},
	{validationPrefix + "items:Enum=a;", `["a"]`},
	{validationPrefix + "ExactlyOneOf=a;b", `["a","b"]`},
	{validationPrefix + `XValidation:rule="a, b", message=say no,optionalOldSelf=true`, `{"rule":"a, b","message":"say no","optionalOldSelf":true}`},
	{"kubebuilder:default:=10s", `"10s"`},
	{"kubebuilder:default=1.2.3", `"1.2.3"`},
	{"kubebuilder:default=09", `"09"`},
	{"kubebuilder:default=9007199254740993", "9007199254740993"},
	{"kubebuilder:default={}", "{}"},
	{"kubebuilder:default={a,1}", `["a","1"]`},
	{"kubebuilder:default=1;2", "[1,2]"},
	{`kubebuilder:default={a: {{b: 1}}, "c:d": true}`, `{"a":[{"b":1}],"c:d":true}`},
	{`default={"a": [1.50, null]}`, `{"a":[1.5,null]}`},
	{"default=ref(Fast)", "null"},
	{"kubebuilder:resource", "{}"},
	{"kubebuilder:resource:shortName=a;b,scope=Cluster", `{"shortName":["a","b"],"scope":"Cluster"}`},
	{"k8s:minimum=1 # why", "1"},
	{"k8s:maxLength=8 // why", "8"},
}

func TestParse(t *testing.T) {
	for _, c := range wellFormed {
		m := Builtin.Parse(c.text, diag.Range{})
		if !m.IsEffective() || m.Value.String() != c.want {
			t.Errorf("+%s: got %s (known: %v, error: %v), want %s", c.text, m.Value, m.Def != nil, m.Err, c.want)
		}
	}
}

var malformed = []struct{ text, want string }{
	{"optional=true", "takes no value"},
	{validationPrefix + "MaxLength", "needs a value"},
	{validationPrefix + "MaxLength=1.5", "not a 64-bit integer"},
	{validationPrefix + "MaxLength=99999999999999999999", "not a 64-bit integer"},
	{validationPrefix + "Minimum=NaN", "not a finite number"},
	{validationPrefix + "Minimum=1e999", "not a finite number"},
	{validationPrefix + "UniqueItems=yes", "neither true nor false"},
	{validationPrefix + "Enum=a,b", "semicolons"},
	{validationPrefix + "Enum={a", `expected "," or "}"`},
	{validationPrefix + `Pattern="a`, "not closed"},
	{validationPrefix + `Pattern="\d"`, "backquotes"},
	{validationPrefix + "XValidation=true", "named arguments"},
	{validationPrefix + "XValidation:message=a", "needs the argument rule"},
	{validationPrefix + "XValidation:rule=a,mesage=b", "did you mean message?"},
	{validationPrefix + "XValidation:rule=a,", "expected an argument's name"},
	{validationPrefix + "AtMostOneOf=a.b;c", "nested field"},
	{"listType=bag", "not one of atomic, set, map"},
	{"default=fast", "not JSON"},
	{"kubebuilder:title=1", "a title is a string"},
	{"kubebuilder:default={1,a}", "not a 64-bit integer"},
	{"kubebuilder:default=" + strings.Repeat("{", 1000), "levels deep"},
	{"k8s:alpha=k8s:optional", "another marker"},
	{strings.Repeat("k8s:alpha=+", 1000) + "k8s:optional", "levels deep"},
}

func TestParseMalformed(t *testing.T) {
	for _, c := range malformed {
		if m := Builtin.Parse(c.text, diag.Range{}); m.Err == nil || !strings.Contains(m.Err.Error(), c.want) {
			t.Errorf("+%.80s: got the error %v, want one with %q", c.text, m.Err, c.want)
		}
	}
}

func TestParseWrapper(t *testing.T) {
	m := Builtin.Parse(`k8s:alpha(since: "1.36)")=+k8s:minimum=2 # why`, diag.Range{})
	if m.Err != nil || m.Params != `since: "1.36)"` || m.Inner.Def != TagMinimum || m.Inner.Value.Int64() != 2 {
		t.Errorf("got %+v around %+v", m, m.Inner)
	}
}

func TestParseSaysWhatItMisreads(t *testing.T) {
	m := Builtin.Parse(validationPrefix+"Enum=one two ;three", diag.Range{})
	if m.Value.String() != `["one ","three"]` || !strings.Contains(m.Misread, `"one two" is read as "one "`) {
		t.Errorf("got %s, misread %q", m.Value, m.Misread)
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range append(wellFormed, malformed...) {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		m := Builtin.Parse(text, diag.Range{})
		if m.Def == nil {
			if m.Err != nil {
				t.Fatalf("an unknown marker has the error %v", m.Err)
			}
			Builtin.Misspelt(m)
		}
		if !m.IsEffective() {
			return
		}
		if _, err := jsonval.Parse([]byte(m.Value.String())); err != nil {
			t.Fatalf("the value %s is not JSON: %v", m.Value, err)
		}
		if m.Def.Effect != nil {
			m.Def.Effect(new(keywords), m)
		}
	})
}
