package lint_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

// controllerGenMarkers returns a well-formed use of each marker that controller-gen takes on a field or a type.
func controllerGenMarkers(t *testing.T) []string {
	var categories []struct {
		Markers []struct {
			Name, Target string
			Fields       []struct {
				Name, Type string
				Optional   bool
			}
		}
	}
	help := harness.ControllerGen(t).In(t.TempDir(), "crd", "-wwww").MustRun(t)
	if err := json.Unmarshal([]byte(help.Stdout), &categories); err != nil {
		t.Fatal(err)
	}
	special := map[string]string{"listType": "atomic", "mapType": "atomic", "structType": "atomic", "Type": "string", "default": `"a"`}
	var uses []string
	for _, c := range categories {
		for _, m := range c.Markers {
			var args []string
			for _, f := range m.Fields {
				value := map[string]string{"int": "1", "bool": "true", "number": "1", "float": "1", "": "1"}[f.Type]
				if word := m.Name[strings.LastIndex(m.Name, ":")+1:]; special[word] != "" {
					value = special[word]
				} else if regexp.MustCompile(`(?i)(imum|multipleOf|maxItems)$`).MatchString(word) && f.Type != "bool" {
					value = "1"
				} else if value == "" {
					value = `"/a"`
				}
				if !f.Optional || len(m.Fields) == 1 {
					args = append(args, f.Name+"="+value)
				}
			}
			use := m.Name + ":" + strings.Join(args, ",")
			if m.Target != "package" {
				uses = append(uses, strings.TrimSuffix(strings.Replace(use, ":=", "=", 1), ":"))
			}
		}
	}
	slices.Sort(uses)
	return slices.Compact(uses)
}

// TestReportsWhatControllerGenRefuses puts each marker on each type, as a field and as a declaration.
func TestReportsWhatControllerGenRefuses(t *testing.T) {
	t.Parallel()
	var fields, decls []string
	for _, use := range controllerGenMarkers(t) {
		// A Type marker that contradicts Go makes the peer fail without a line.
		if strings.Contains(use, ":Type=") {
			continue
		}
		for _, typ := range goTypes {
			n := len(decls)
			fields = append(fields, fmt.Sprintf("// +%s\nF%d %s `json:\"f%[2]d\"`\nT%[2]d T%[2]d `json:\"t%[2]d\"`\n", use, n, typ))
			decls = append(decls, fmt.Sprintf("// +%s\ntype T%d %s\n\n", use, n, strings.TrimPrefix(typ, "*")))
		}
	}
	source := kindFile("example.com") + strings.Join(fields, "") + "}\n\n" + strings.Join(decls, "")
	lines := strings.Split(source, "\n")
	dir := harness.TempModule(t, harness.Files{"v1/all.go": source, "crdwright.yaml": "version: 1\ngenerator: controller-gen\n"})
	peer := harness.ControllerGen(t).In(dir, "crd", "paths=./v1", "output:none").Run(t)
	// Both tools point at the marker or at the declaration below it.
	markerLine := func(line int) int {
		if strings.HasPrefix(lines[line-1], "// +") {
			return line
		}
		return line - 1
	}
	refused := map[int]string{}
	for _, m := range regexp.MustCompile(`all\.go:(\d+):\d+: (.*)`).FindAllStringSubmatch(peer.Stderr, -1) {
		line, _ := strconv.Atoi(m[1])
		refused[markerLine(line)] = m[2]
	}
	if len(refused) < 1000 {
		t.Fatalf("controller-gen rejects only %d combinations:\n%.2000s", len(refused), peer.Stderr)
	}
	reported := map[int]bool{}
	for _, f := range lint(t, dir, "--only=markerscope") {
		f.Line = markerLine(f.Line)
		if reported[f.Line] = true; strings.Contains(f.Message, "controller-gen") && refused[f.Line] == "" {
			t.Errorf("%s on %s: controller-gen does not reject it, but: %s", lines[f.Line-1], lines[f.Line], f.Message)
		}
	}
	for line, why := range refused {
		if !reported[line] {
			t.Errorf("%s on %s is not reported, but controller-gen says: %s", lines[line-1], lines[line], why)
		}
	}
	t.Logf("controller-gen rejects %d of %d combinations", len(refused), 2*len(decls))
}
