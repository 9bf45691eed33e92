package verify

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/internal/check/verify/conversion"
	"github.com/crdwright/crdwright/internal/check/verify/probe"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/project"
	"github.com/crdwright/crdwright/internal/project/config"
	"github.com/crdwright/crdwright/internal/testmod"
)

// A coding is how the hub holds a field of the spoke. Its statements set out from in, and may use the objects src and dst.
type coding struct {
	// hub is the hub's type, if it is not the spoke's. An empty statement copies the value.
	hub, toHub, fromHub string
}

// A plant is a field with a conversion that goes wrong, and a twin that does not.
type plant struct {
	name, marker, goType string
	lossy, twin          coding
	// want is the problem, if it is not a loss or a change. inFromHub says that ConvertFrom is at fault, and not ConvertTo.
	want      conversion.Problem
	inFromHub bool
}

var plants = []plant{
	{name: "Dropped", goType: "string", lossy: coding{toHub: "_ = in"}},
	{name: "DroppedOnReturn", goType: "string", lossy: coding{fromHub: "_ = in"}, inFromHub: true},
	{name: "FalseIsUnset", goType: "*bool", lossy: coding{toHub: "if in != nil && *in { out = in }"}},
	{name: "ZeroIsUnset", goType: "*int32", lossy: coding{toHub: "if in != nil && *in != 0 { out = in }"}},
	{name: "EmptyStruct", goType: "*struct{}", lossy: coding{toHub: "_ = in"}},
	{
		name: "Narrowed", goType: "int64",
		lossy: coding{"int32", "out = int32(in)", "out = int64(in)"}, twin: coding{"", "out = ^in", "out = ^in"},
	},
	{name: "ThroughFloat", goType: "int64", lossy: coding{toHub: "out = int64(float64(in))"}},
	{name: "Negative", goType: "int32", lossy: coding{toHub: "out = max(in, 0)"}},
	{name: "Greatest", marker: "Maximum=65535", goType: "int32", lossy: coding{toHub: "out = min(in, 65534)"}},
	{name: "Least", marker: "Minimum=-40", goType: "int32", lossy: coding{toHub: "out = max(in, -39)"}},
	{name: "SinglePrecision", goType: "float64", lossy: coding{toHub: "out = in; if in > -1e9 && in < 1e9 { out = float64(float32(in)) }"}},
	{name: "OnlyInteger", goType: "intstr.IntOrString", lossy: coding{"int32", "out = in.IntVal", "out = intstr.FromInt32(in)"}},
	{name: "OnlyString", goType: "*intstr.IntOrString", lossy: coding{toHub: "if in != nil { out = new(intstr.FromString(in.String())) }"}},
	{
		name: "WholeSeconds", goType: "metav1.Duration",
		lossy: coding{toHub: "out.Duration = in.Truncate(time.Second)"},
		twin:  coding{"int64", "out = in.Nanoseconds()", "out.Duration = time.Duration(in)"},
	},
	{name: "WholeMilliseconds", goType: "metav1.Duration", lossy: coding{toHub: "out.Duration = in.Truncate(time.Millisecond)"}},
	{
		name: "WholeCores", goType: "resource.Quantity",
		lossy: coding{toHub: "out = in.DeepCopy(); out.RoundUp(0)"},
		// 1536Mi comes back as 1610612736, which is the same quantity.
		twin: coding{toHub: "out = resource.MustParse(in.AsDec().String())"},
	},
	{name: "Millicores", goType: "resource.Quantity", lossy: coding{toHub: "out = in.DeepCopy(); out.RoundUp(resource.Milli)"}},
	{name: "Microseconds", goType: "metav1.MicroTime", lossy: coding{toHub: "out.Time = in.Truncate(time.Second)"}},
	{name: "Binary", goType: "[]byte", lossy: coding{toHub: `out = []byte(strings.ToValidUTF8(string(in), "?"))`}},
	{name: "Lowered", goType: "string", lossy: coding{toHub: "out = strings.ToLower(in)"}},
	{name: "LoweredName", marker: "Pattern=`^[a-z]+X?$`", goType: "string", lossy: coding{toHub: "out = strings.ToLower(in)"}},
	{name: "Trimmed", goType: "string", lossy: coding{toHub: "out = strings.TrimSpace(in)"}},
	{name: "TrimmedLong", marker: "MinLength=8", goType: "string", lossy: coding{toHub: "out = strings.TrimSpace(in)"}},
	{name: "LastSlash", goType: "string", lossy: coding{toHub: `out = strings.TrimSuffix(in, "/")`}},
	{name: "CutAtColon", goType: "string", lossy: coding{toHub: `out, _, _ = strings.Cut(in, ":")`}},
	{name: "FirstLine", goType: "string", lossy: coding{toHub: `out, _, _ = strings.Cut(in, "\n")`}},
	{name: "Truncated", marker: "MaxLength=253", goType: "string", lossy: coding{toHub: "out = in[:min(len(in), 252)]"}},
	{
		name: "Numeral", goType: "string",
		lossy: coding{toHub: "out = in; if n, err := strconv.Atoi(in); err == nil { out = strconv.Itoa(n) }"},
	},
	{name: "LateMember", marker: "Enum=a;b;c;d;e;f;g;h;i;j;k", goType: "string", lossy: coding{toHub: `if in != "k" { out = in }`}},
	{name: "Joined", goType: "[]string", lossy: coding{toHub: `if in != nil { out = strings.Split(strings.Join(in, ","), ",") }`}},
	{
		name: "Sorted", goType: "[]string", lossy: coding{toHub: "out = slices.Sorted(slices.Values(in))"},
		twin: coding{"", "out = in; slices.Reverse(out)", "out = in; slices.Reverse(out)"},
	},
	{
		name: "SortedByField", goType: "[]Item",
		lossy: coding{toHub: "out = in; slices.SortStableFunc(out, func(a, b Item) int { return a.Rank - b.Rank })"},
	},
	{name: "Deduplicated", goType: "[]int32", lossy: coding{toHub: "out = slices.Compact(in)"}},
	{name: "FirstItem", goType: "[]Item", lossy: coding{toHub: "out = in[:min(len(in), 1)]"}},
	{name: "FewItems", goType: "[]int32", lossy: coding{toHub: "out = in[:min(len(in), 100)]"}},
	{name: "EmptyItem", goType: "[]string", lossy: coding{toHub: `out = slices.DeleteFunc(in, func(s string) bool { return s == "" })`}},
	{
		name: "LoweredKey", goType: "map[string]int32",
		lossy: coding{toHub: "out = map[string]int32{}; for k, v := range in { out[strings.ToLower(k)] = v }"},
	},
	{
		name: "EmptyValue", goType: "map[string]string",
		lossy: coding{toHub: `out = in; for k, v := range in { if v == "" { delete(out, k) } }`},
	},
	{
		name: "FreeForm", goType: "runtime.RawExtension",
		lossy: coding{toHub: "var v any; if json.Unmarshal(in.Raw, &v) == nil { out.Raw, _ = json.Marshal(v) }"},
	},
	{name: "Error", goType: "int32", lossy: coding{toHub: "out = in; if in < 0 { return strconv.ErrRange }"}, want: conversion.Failed},
	{name: "Panic", goType: "[]string", lossy: coding{toHub: "out = in; _ = [3]int{}[len(in)]"}, want: conversion.Panics},
	{
		name: "UID", goType: "bool",
		lossy: coding{toHub: `out, dst.UID = in, ""`}, twin: coding{toHub: `out, dst.ResourceVersion = in, ""`}, want: conversion.Metadata,
	},
	{name: "Renamed", goType: "bool", lossy: coding{fromHub: `out = in; dst.Name += "-v1"`}, want: conversion.Metadata, inFromHub: true},
	{name: "Namespace", goType: "bool", lossy: coding{toHub: `out, dst.Namespace = in, ""`}, want: conversion.Metadata},
	{name: "OtherKind", goType: "bool", lossy: coding{toHub: `out, dst.Kind = in, "Other"`}, want: conversion.Metadata},
	{
		name: "InLabel", goType: "string", want: conversion.Metadata,
		lossy: coding{toHub: `out = in; metav1.SetMetaDataLabel(&dst.ObjectMeta, "copy", in)`},
		twin:  coding{toHub: `out = in; metav1.SetMetaDataAnnotation(&dst.ObjectMeta, "copy", in)`},
	},
	{
		name: "AnnotationKey", goType: "bool",
		lossy: coding{toHub: `out = in; metav1.SetMetaDataAnnotation(&dst.ObjectMeta, "a/b/c", "")`}, want: conversion.Metadata,
	},
	// The server puts the original's finalizers back.
	{
		name: "InFinalizer", goType: "bool",
		lossy: coding{"", `if in { dst.Finalizers = []string{"a/b"} }`, "out = in || len(src.Finalizers) > 0"},
	},
}

const plantedImports = `import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
)

var _ = []any{json.Valid, slices.Sort[[]int], strconv.Itoa, strings.Cut, time.Now, resource.Milli, runtime.RawExtension{}, intstr.Int}
`

// plantedModule collects the source of a spoke v1 and a hub v2.
type plantedModule struct{ v1, v2 strings.Builder }

// addKind declares a kind with a field for each plant, converted by its lossy coding or by the twin.
func (m *plantedModule) addKind(kind string, isLossy bool, fields ...plant) {
	var spokeFields, hubFields, toHub, fromHub string
	for _, p := range fields {
		c := p.twin
		if isLossy {
			c = p.lossy
		}
		field := func(goType string) string {
			text := fmt.Sprintf("%s %s `json:\"%[1]s,omitzero\"`\n", p.name, goType)
			if p.marker != "" {
				text = "// +kubebuilder:validation:" + p.marker + "\n" + text
			}
			return text
		}
		statement := func(code string) string {
			return fmt.Sprintf("{\nin, out := src.Spec.%s, dst.Spec.%[1]s\n%s\ndst.Spec.%[1]s = out\n}\n", p.name, cmp.Or(code, "out = in"))
		}
		spokeFields += field(p.goType)
		hubFields += field(cmp.Or(c.hub, p.goType))
		toHub += statement(c.toHub)
		fromHub += statement(c.fromHub)
	}
	const declaration = "\n// +kubebuilder:object:root=true\n%s\ntype %s struct {\nmetav1.TypeMeta `json:\",inline\"`\n" +
		"metav1.ObjectMeta `json:\"metadata,omitempty\"`\nSpec %[2]sSpec `json:\"spec\"`\n}\n\ntype %[2]sSpec struct {\n%s}\n"
	fmt.Fprintf(&m.v1, declaration, "// +crdwright:conversion:patched=true", kind, spokeFields)
	fmt.Fprintf(&m.v2, declaration+"func (*%[2]s) Hub() {}\n", "// +kubebuilder:storageversion", kind, hubFields)
	const method = "func (%s *%s) %s(hub interface{ Hub() }) error {\n%s := hub.(*v2.%[2]s)\ndst.ObjectMeta = src.ObjectMeta\n%[5]sreturn nil\n}\n"
	fmt.Fprintf(&m.v1, method, "src", kind, "ConvertTo", "dst", toHub)
	fmt.Fprintf(&m.v1, method, "dst", kind, "ConvertFrom", "src", fromHub)
}

// TestPlantedLossesAreFound plants each loss in a kind of its own, and all in one kind, whose fields are varied in groups.
func TestPlantedLossesAreFound(t *testing.T) {
	var m plantedModule
	for _, p := range plants {
		m.addKind("Lossy"+p.name, true, p)
		m.addKind("Twin"+p.name, false, p)
	}
	together := slices.DeleteFunc(slices.Clone(plants), func(p plant) bool { return p.want == conversion.Metadata })
	m.addKind("LossyTogether", true, together...)
	m.addKind("TwinTogether", false, together...)
	dir := testmod.FromFiles(t, map[string]string{
		"v1/types.go": "// +groupName=example.com\npackage v1\nimport v2 \"example.com/m/v2\"\n" + plantedImports + "type Item = v2.Item\n" + m.v1.String(),
		"v2/types.go": "// +groupName=example.com\npackage v2\n" + plantedImports + m.v2.String() +
			"type Item struct {\nName string `json:\"name,omitempty\"`\nRank int `json:\"rank,omitempty\"`\n}\n",
	})
	var diags diag.List
	p := project.Load(project.Options{Dir: dir, Patterns: []string{"./..."}, Config: &config.File{}}, &diags)
	report, err := Run(Pair(p.API(), p, &diags), Options{Seed: 1, Builder: probe.Builder{Dir: dir}})
	if err != nil || diags.HasErrors() || len(report.Conversions) != 2*len(plants)+2 {
		t.Fatal(err, diags.Sorted())
	}
	for _, g := range report.Unreached {
		t.Errorf("%s of %s is not reached: %s", g.Path, g.Kind, g.Reason)
	}
	type sighting struct {
		problem      conversion.Problem
		method, path string
	}
	seen := map[string][]sighting{}
	for _, f := range report.Findings {
		for _, e := range f.Examples {
			if strings.HasPrefix(e.Kind.Kind, "Twin") {
				t.Errorf("%s at %s of %s: %s\n%s", f.Problem, e.Path, e.Kind, e.Error, e.Manifest)
			}
			seen[e.Kind.Kind] = append(seen[e.Kind.Kind], sighting{conversion.Problem(f.Problem), e.Method.Name, e.Path})
		}
	}
	for _, p := range plants {
		kinds := []string{"Lossy" + p.name}
		if p.want != conversion.Metadata {
			kinds = append(kinds, "LossyTogether")
		}
		for _, kind := range kinds {
			method := kind + ".ConvertTo"
			if p.inFromHub {
				method = kind + ".ConvertFrom"
			}
			isIt := func(s sighting) bool {
				isProblem := s.problem == p.want || p.want == "" && (s.problem == conversion.Lost || s.problem == conversion.Changed)
				field, _, _ := strings.Cut(strings.NewReplacer(".spec.", "", "[", ".").Replace(s.path), ".")
				return isProblem && s.method == method && (field == p.name || p.want == conversion.Metadata)
			}
			if !slices.ContainsFunc(seen[kind], isIt) {
				t.Errorf("%s is not found in %s, which has %v", p.name, method, seen[kind])
			}
		}
	}
}
