package conventions

import (
	"fmt"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

// shapes are types, each with the validation marker of its field, on whose zero value both tools agree.
var shapes = [][2]string{
	{"string"}, {"string", "MinLength=0"}, {"string", "MinLength=1"}, {"string", "Enum=a;b"}, {"string", `Enum=a;""`}, {"Name"},
	{"int32"}, {"int32", "Minimum=0"}, {"int32", "Minimum=1"}, {"int32", "Maximum=-1"}, {"bool"}, {"[]byte"},
	{"[]string"}, {"[]string", "MinItems=0"}, {"[]string", "MinItems=1"},
	{"map[string]string"}, {"map[string]string", "MinProperties=0"}, {"map[string]string", "MinProperties=1"},
	{"Loose"}, {"Loose", "MinProperties=1"}, {"Strict"}, {"Written"}, {"Inlined"},
}

// everyForm returns a package with each shape as an optional and a required field, with and without a pointer and each json option.
func everyForm() harness.Files {
	var b strings.Builder
	b.WriteString(`package v1

// +kubebuilder:validation:MinLength=1
type Name string

type Loose struct {
	// +optional
	A *string 'json:"a,omitempty"'
}

type Strict struct {
	// +required
	A Name 'json:"a,omitempty"'
}

type Written struct {
	// +required
	A string 'json:"a"'
}

type Inlined struct {
	Strict 'json:",inline"'
}

type Forms struct {
`)
	for _, presence := range []string{"optional", "required"} {
		for _, shape := range shapes {
			for _, star := range []string{"", "*"} {
				for _, options := range []string{"", ",omitempty", ",omitzero", ",omitempty,omitzero"} {
					if shape[1] != "" {
						fmt.Fprintf(&b, "\t// +kubebuilder:validation:%s\n", shape[1])
					}
					fmt.Fprintf(&b, "\t// +%s\n\tF%d %s%s 'json:\"f%[2]d%[5]s\"'\n", presence, b.Len(), star, shape[0], options)
				}
			}
		}
	}
	return harness.Files{"v1/types.go": strings.ReplaceAll(b.String(), "'", "`") + "}\n"}
}

func TestPointersAndTagsUnderEachPolicy(t *testing.T) {
	for _, preference := range []string{"Always", "WhenRequired"} {
		for _, omitEmpty := range []string{"SuggestFix", "Ignore"} {
			for _, omitZero := range []string{"SuggestFix", "Forbid"} {
				t.Run(preference+"/"+omitEmpty+"/"+omitZero, func(t *testing.T) {
					settings := fmt.Sprintf(`linters: {disable: ["*"], enable: [optionalfields, requiredfields]}
lintersConfig:
  optionalfields: {pointers: {preference: %s}, omitempty: {policy: %s}, omitzero: {policy: %s}}
  requiredfields: {omitempty: {policy: %[2]s}, omitzero: {policy: %[3]s}}`, preference, omitEmpty, omitZero)
					linters := harness.NewLinters(t, harness.TempModule(t, everyForm()), settings, []string{"./v1"})
					peer, ours := lintWithBoth(t, linters)
					for _, p := range peer.without(ours) {
						t.Errorf("only the peer: %s: %s", p.code(t), peer[p])
					}
					for _, p := range ours.without(peer) {
						// The server rejects an empty []byte, so it must be left out whatever the policy.
						if omitEmpty != "Ignore" || !strings.Contains(p.code(t), " []byte ") {
							t.Errorf("only crdwright: %s: %s", p.code(t), ours[p])
						}
					}
					linters.Ours.With("--fix", "--unsafe-fixes", "--only", "optionalfields,requiredfields").MustRun(t)
					if r := linters.Peer.Run(t); r.ExitCode != 0 {
						t.Errorf("after crdwright's fixes the peer says:\n%.2000s%s", r.Stdout, r.Stderr)
					}
				})
			}
		}
	}
}
