package crd

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

// A field is one optional field of a spec. Its markers are on separate lines, and "v:" stands for "kubebuilder:validation:".
type field struct{ markers, goType string }

// kindWith returns a package with one kind, whose spec has the fields as f0, f1 and so on.
func kindWith(kind string, fields []field, declarations string) harness.Files {
	var spec strings.Builder
	for i, f := range fields {
		for marker := range strings.Lines(strings.ReplaceAll(f.markers, "v:", "kubebuilder:validation:")) {
			fmt.Fprintf(&spec, "// +%s\n", strings.TrimSpace(marker))
		}
		fmt.Fprintf(&spec, "F%d %s `json:\"f%[1]d,omitempty\"`\n", i, f.goType)
	}
	return harness.Files{"v1/types.go": `// +groupName=constraints.example.com
package v1

import (
	"net"
	"net/netip"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// +kubebuilder:object:root=true
type ` + kind + ` struct {
	metav1.TypeMeta   ` + "`json:\",inline\"`" + `
	metav1.ObjectMeta ` + "`json:\"metadata\"`" + `
	Spec Spec ` + "`json:\"spec\"`" + `
}

type Spec struct {
` + spec.String() + "}\n\n" + declarations}
}

// An installed kind is served by the real API server.
type installed struct {
	*harness.Server
	kind, collection string
}

// serve generates the CRD of a package, with no finding unless the flags allow one, and installs it.
func serve(t *testing.T, kind string, source harness.Files, flags ...string) installed {
	t.Helper()
	files, _ := harness.Crdwright(t).In(harness.TempModule(t, source), flags...).With("crd:floats=allow", "paths=./...").Generate(t)
	server := harness.SharedServer(t)
	return installed{server, kind, server.InstallCRD(t, files[files.Names()[0]])}
}

func (k installed) object(spec string) string {
	return fmt.Sprintf(`{"apiVersion":"constraints.example.com/v1","kind":%q,"metadata":{"name":"a"},"spec":%s}`, k.kind, spec)
}

// try has the server judge an object with one field of its spec.
func (k installed) try(t *testing.T, field int, value string) (stored string, refusal error) {
	t.Helper()
	return k.DryRun(t, k.collection, k.object(fmt.Sprintf(`{"f%d":%s}`, field, value)))
}

const wrappers = `
// +crdwright:readsAs=duration
type Timeout struct{ d time.Duration }

func (t *Timeout) UnmarshalText(text []byte) (err error) { t.d, err = time.ParseDuration(string(text)); return err }
func (t Timeout) MarshalText() ([]byte, error) { return []byte(t.d.String()), nil }

// +k8s:minimum=1
// +k8s:maximum=9
type Digit int32

// +kubebuilder:validation:MaxProperties=4
type Labels map[string]string
`

func TestConstraintsHold(t *testing.T) {
	cases := []struct {
		field
		// admit and reject hold JSON values between spaces. message is in the answer to the first that is rejected.
		admit, reject, message string
	}{
		{field{"v:Minimum=0\nv:Maximum=1", "*resource.Quantity"}, `0 1 "1" "500m" "0"`, `"1500m" 5 "5" "-3Gi" "1e-2147483647"`, "must be at most 1"},
		{field{"v:Minimum=0.5", "resource.Quantity"}, `1 "500m"`, `0 "499m"`, "must be at least 0.5"},
		{field{"v:Minimum=0\nv:ExclusiveMinimum=true", "resource.Quantity"}, `"1n"`, `"0" 0`, "must be more than 0"},
		{field{"v:MaxItems=7\nv:items:Maximum=1024", "[]resource.Quantity"}, `["1Ki"]`, `["1Ki","1025"]`, "must be at most 1024"},
		{field{`v:XValidation:rule="duration(self) <= duration('30s')"`, "metav1.Duration"}, `"30s"`, `"1m"`, ""},
		{field{"v:Minimum=0.5", "float64"}, `0.5 1`, `0 0.4`, ""},
		{field{"v:Maximum=-1.5", "float64"}, `-1.5 -2`, `-1 -1.4`, ""},
		{field{"", "[3]int32"}, `[1,2,3] [1]`, `[1,2,3,4]`, "at most 3 items"},
		{
			field{"", "metav1.Duration"},
			`"30s" "2147483647s" "3153600000s" "52560000m" "31536000000000000ns" "9223372036854775807ns" "876000.5h" "2562047h47m"`,
			`"30d" "5" "9223372037s" "153722868m" "9223372036854775808ns" "1.2.3s"`, "a duration such as 30s",
		},
		{field{"", "[][]metav1.Duration"}, `[["1h"]]`, `[["30d"]] [["2562048h"]]`, "a duration such as 30s"},
		{field{"v:Format=duration", "metav1.Duration"}, `"1h"`, `"30d" [] "2562048h"`, "a duration such as 30s"},
		{field{"", "Timeout"}, `"1h"`, `"30d" "2562048h" 1`, "a duration such as 30s"},
		{field{"", "net.IP"}, `"192.0.2.1" "::1"`, `"192.0.2.256" "1::2::3"`, "an IP address such as"},
		{field{"", "netip.Prefix"}, `"192.0.2.0/24" "::/0"`, `"192.0.2.0" "::/129"`, "a network such as"},
		{field{"", "Digit"}, `1 9`, `0 10`, ""},
		{field{"k8s:minLength=2\nk8s:beta(since: \"1.37\")=+k8s:maxLength=3", "string"}, `"ab" "äöü"`, `"a" "abcd"`, ""},
		{field{"k8s:alpha(since: \"1.37\")=+k8s:maxLength=1", "string"}, `"ab"`, `1`, ""},
		{field{"k8s:maxBytes=3", "string"}, `"abc" "äb"`, `"äö" "abcd"`, "in bytes of at most 3"},
		{field{`k8s:neq="a"`, "string"}, `"b"`, `"a"`, "must not be"},
		{field{`k8s:neq=3`, "int32"}, `2`, `3`, "must not be 3"},
		{field{"k8s:minItems=1\nk8s:eachVal=+k8s:maximum=3", "[]int32"}, `[3]`, `[] [4]`, ""},
		{field{"k8s:minProperties=1\nk8s:maxProperties=1", "map[string]bool"}, `{"a":true}`, `{} {"a":true,"b":true}`, ""},
		{field{"k8s:format=k8s-short-name", "string"}, `"a-1"`, `"a.b" "A" "` + strings.Repeat("a", 64) + `"`, ""},
		{field{"k8s:format=k8s-extended-resource-name", "string"}, `"example.com/gpu"`, `"kubernetes.io/gpu" "gpu" "requests.a/b"`, "format"},
		{
			field{"k8s:eachKey=+k8s:format=k8s-label-key\nk8s:eachVal=+k8s:format=k8s-label-value", "Labels"},
			`{"example.com/A":""} {"a":"b"}`, `{"-a":"b"} {"a":"b/c"}`, "each key must have the format k8s-label-key",
		},
		{field{"k8s:eachKey=+k8s:maxLength=2", "map[string]string"}, `{"ab":""}`, `{"abc":""}`, "each key must have a length of at most 2"},
		{field{"k8s:eachVal=+k8s:eachVal=+k8s:maxLength=1", "map[string][]string"}, `{"a":["b"]}`, `{"a":["bc"]}`, ""},
		{field{"crdwright:eachValue=+v:Enum=a;b\ncrdwright:eachKey=+v:Pattern=`^\\d$`", "Labels"}, `{"1":"a"}`, `{"x":"a"} {"1":"c"}`, "each key must match"},
		{field{"crdwright:eachKey=+v:Enum=a;b", "map[string]bool"}, `{"a":true}`, `{"c":true}`, "each key must be one of"},
	}
	var fields []field
	for _, c := range cases {
		fields = append(fields, c.field)
	}
	meta, sidecar := len(fields), len(fields)+1
	fields = append(fields, field{"", "corev1.PersistentVolumeClaimTemplate"}, field{"crdwright:keepFields=name;image", "[]corev1.Container"})
	kind := serve(t, "Constrained", kindWith("Constrained", fields, wrappers), "--strict")

	for i, c := range cases {
		for value := range strings.FieldsSeq(c.admit) {
			if _, refusal := kind.try(t, i, value); refusal != nil {
				t.Errorf("%q: %s is rejected: %v", c.field, value, refusal)
			}
		}
		for j, value := range strings.Fields(c.reject) {
			_, refusal := kind.try(t, i, value)
			if refusal == nil {
				t.Errorf("%q: %s is admitted", c.field, value)
			} else if text := refusal.Error(); j == 0 && (!strings.Contains(text, c.message) || len(text) > 400) {
				t.Errorf("%q: for %s, want a short message with %q, got %s", c.field, value, c.message, text)
			}
		}
	}
	if stored, _ := kind.try(t, meta, `{"metadata":{"finalizers":["f"],"name":"n"},"spec":{}}`); !strings.Contains(stored, `{"finalizers":["f"],"name":"n"}`) {
		t.Errorf("a nested metadata has lost its name or its finalizers: %s", stored)
	}
	if stored, _ := kind.try(t, sidecar, `[{"args":["a"],"image":"i","name":"n"}]`); !strings.Contains(stored, `[{"image":"i","name":"n"}]`) {
		t.Errorf("want only the kept fields of a container, got %s", stored)
	}
}

// TestWarningsAreTrue shows on the server each fault that a warning tells of, and that its hint ends it.
func TestWarningsAreTrue(t *testing.T) {
	fields := []field{
		{`v:XValidation:rule="self == oldSelf"`, "string"},
		{"k8s:immutable", "string"},
		{`v:XValidation:rule="self.mode != 'tls' || has(self.secret)"`, "*Endpoint"},
		{`v:XValidation:rule="!has(self.mode) || (self.mode != 'tls' || has(self.secret))"`, "*Endpoint"},
		{"v:Maximum=9007199254740993", "int64"},
		{`v:XValidation:rule="self <= 9007199254740993"`, "int64"},
		{"v:Maximum=0.5\nv:ExclusiveMaximum=true", "float64"},
		{`v:XValidation:rule="self < 0.5"`, "float64"},
		{"v:MultipleOf=0.5", "float64"},
		{`v:XValidation:rule="self / 0.5 == double(int(self / 0.5))"`, "float64"},
		{"v:Maximum=1e+20", "float64"},
		{`v:XValidation:rule="self <= 1.000000e+20"`, "float64"},
		{"v:items:Maximum=1", "[]resource.Quantity"},
	}
	source := kindWith("Faulty", fields, "type Endpoint struct {\nMode string `json:\"mode,omitempty\"`\nSecret string `json:\"secret,omitempty\"`\n}\n")
	if got := fmt.Sprint(fieldsWithFindings(t, source)); got != "map[0:celremovable 2:celoptional 4:bounds 6:bounds 8:bounds 10:bounds 12:ignoredmarker]" {
		t.Errorf("the findings are %s", got)
	}
	kind := serve(t, "Faulty", source)

	for faulty, value := range map[int]string{2: `{}`, 4: `9007199254740993`, 6: `0`, 8: `1`, 10: `1`} {
		_, before := kind.try(t, faulty, value)
		if _, after := kind.try(t, faulty+1, value); before == nil || after != nil {
			t.Errorf("%q: want %s rejected, and admitted after the hint; got %v and %v", fields[faulty], value, before, after)
		}
	}
	if _, refusal := kind.try(t, 12, `["2"]`); refusal != nil {
		t.Errorf("the bound is said not to hold in a list without a bound, but: %v", refusal)
	}

	if _, err := kind.Do(http.MethodPost, kind.collection, kind.object(`{"f0":"a","f1":"a"}`)); err != nil {
		t.Fatal(err)
	}
	for _, update := range []struct {
		spec     string
		admitted bool
	}{{`{"f0":"b"}`, false}, {`{"f0":null}`, true}, {`{"f0":"b"}`, true}, {`{"f1":null}`, false}} {
		if _, err := kind.Do(http.MethodPatch, kind.collection+"/a", `{"spec":`+update.spec+`}`); (err == nil) != update.admitted {
			t.Errorf("the patch %s gives %v", update.spec, err)
		}
	}
}
