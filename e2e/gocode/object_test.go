package gocode

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

// byPackage splits the files that a run printed, and sorts them, since the tools order packages differently.
func byPackage(stdout string) harness.Files {
	files := harness.Files{}
	for i, text := range slices.Sorted(slices.Values(strings.Split(stdout, "//go:build")[1:])) {
		files[fmt.Sprint("file ", i)] = text
	}
	return files
}

func TestObjectEqualsControllerGen(t *testing.T) {
	for _, api := range harness.Corpus() {
		t.Run(api.Name, func(t *testing.T) {
			t.Parallel()
			run := func(tool harness.Tool, packages []string, flags ...string) harness.Result {
				return tool.In(api.Dir(t), "object", "output:stdout", "paths="+strings.Join(packages, ";")).With(flags...).Run(t)
			}
			packages := api.Packages(t)
			peer := run(harness.ControllerGen(t), packages)
			if peer.ExitCode != 0 {
				// It names the packages on which it fails. We must pass on those too.
				if ours := run(harness.Crdwright(t), packages, "--compat"); ours.ExitCode != 0 {
					t.Errorf("--compat failed:\n%s", ours.Stderr)
				}
				packages = slices.DeleteFunc(packages, func(p string) bool { return strings.Contains(peer.Stderr, p+":") })
				peer = run(harness.ControllerGen(t), packages)
			}
			if peer.ExitCode != 0 || peer.Stdout == "" {
				t.Fatalf("controller-gen wrote nothing to compare with:\n%s", peer.Stderr)
			}
			// Its code compiles for all of these, so the default must be the same.
			for _, flag := range []string{"--compat", "--strict"} {
				ours := run(harness.Crdwright(t), packages, flag)
				if diff := harness.Diff(byPackage(peer.Stdout), byPackage(ours.Stdout)); diff != "" {
					t.Errorf("%s differs from controller-gen:\n%s%s", flag, diff, ours.Stderr)
				}
			}
		})
	}
}

const shapeDecls = `// +k8s:deepcopy-gen=package,register
package v1

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	odd "example.test/m/3rd-party/v1"
	"example.test/m/runtime"
)

// +kubebuilder:object:root=true
type Zed struct{ Meta *metav1.ObjectMeta; Run *runtime.T }
// +k8s:deepcopy-gen:interfaces=k8s.io/apimachinery/pkg/runtime.Object
type RootList []string
// +kubebuilder:object:generate=false
type Off struct{ P *int }
type Name string
type Flat struct{ A int }
type Deep struct{ P *int }
type Again Deep
type List []Deep
type Dict map[Name]*int
type Ref *Deep
type hidden struct{ L []int }
type Box[T any] struct{ N int }
type FlatAlias = Flat
type ListAlias = List
type NameAlias = Name
type HasAlias struct{ N NameAlias }
type ByValue struct{ P *int }
type ByPointer struct{ P *int }
type IntoOnly struct{ A int }
type OwnMap map[string]int
type Promotes struct{ ByPointer }

func (in ByValue) DeepCopy() ByValue { return in }
func (in *ByPointer) DeepCopy() *ByPointer { return in }
func (in *IntoOnly) DeepCopyInto(out *IntoOnly) {}
func (in OwnMap) DeepCopyInto(out *OwnMap) {}
`

// Under --compat the bytes are controller-gen's even where they do not compile.
func TestCompatObjectOnEveryShape(t *testing.T) {
	t.Parallel()
	source := shapeDecls
	for i, leaf := range strings.Fields(`byte Name Flat Deep Again List Dict Ref Off hidden Box[int] FlatAlias ListAlias HasAlias ByValue ByPointer IntoOnly OwnMap
		Promotes time.Time time.Duration metav1.Time resource.Quantity corev1.ResourceList corev1.Container odd.T`) {
		source += fmt.Sprintf("\ntype Holder%d struct {\n", i)
		wrappers := []string{"", "*", "[]", "map[string]"}
		for j := range len(wrappers) * len(wrappers) {
			source += fmt.Sprintf("\tF%d %s%s%s\n", j, wrappers[j/len(wrappers)], wrappers[j%len(wrappers)], leaf)
		}
		source += "}\n"
	}
	dir := harness.TempModule(t, harness.Files{
		"v1/types.go": source, "3rd-party/v1/t.go": "package odd\n\ntype T struct{}\n", "runtime/t.go": "package runtime\n\ntype T struct{}\n",
		"header.txt": "/*\r\n  Copyright YEAR.  \r\n*/\r\n\r\n\r\n// More.",
	})
	args := []string{"object:headerFile=header.txt,year=2031", "paths=./v1"}
	want, _ := harness.ControllerGen(t).In(dir, args...).Generate(t)
	got, _ := harness.Crdwright(t).In(dir, args...).With("--compat").Generate(t)
	if diff := harness.Diff(want, got); diff != "" || len(want) != 1 {
		t.Errorf("--compat differs from controller-gen's %d files:\n%s", len(want), diff)
	}
}
