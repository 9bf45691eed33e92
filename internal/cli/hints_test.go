package cli_test

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/crdwright/crdwright/internal/testmod"
)

var slot = regexp.MustCompile(`(?s)«(.*?)»`)

// Each hint is followed, and no finding may remain. Then the sources are searched for hints that no case has drawn.
func TestHintsWork(t *testing.T) {
	t.Parallel()
	var drawn []string
	for name, c := range hintCases {
		t.Run(name, func(t *testing.T) { drawn = append(drawn, followHint(t, c)) })
	}
	// With -run, only some cases have been tried.
	if len(drawn) < len(hintCases) {
		return
	}
	all := strings.Join(drawn, "\n")
	for at, text := range namingHints(t) {
		if slices.ContainsFunc(formatVerb.Split(text, -1), func(part string) bool { return !strings.Contains(all, part) }) {
			t.Errorf("%s: no entry of hintCases draws the hint %q", at, text)
		}
	}
}

// followHint returns the text of the finding whose hint it has followed.
func followHint(t *testing.T, c hintCase) string {
	source, args := slot.ReplaceAllString(c.source, "$1"), strings.Fields(slot.ReplaceAllString(c.args, "$1"))
	before := findingsOf(t, source, args)
	if len(before) != 1 {
		t.Fatalf("want one finding, got %+v", before)
	}
	parts := regexp.MustCompile("(?m)" + c.named).FindStringSubmatch(before[0].Hint)
	if parts == nil {
		t.Fatalf("the hint names no %s: %+v", c.named, before[0])
	}
	switch named := parts[1] + c.value; {
	case strings.HasPrefix(c.named, "crd:"):
		args = []string{"crd:" + named}
	case slot.MatchString(c.args):
		args = strings.Fields(slot.ReplaceAllLiteralString(c.args, named))
	case slot.MatchString(c.source):
		source = slot.ReplaceAllLiteralString(c.source, named)
	default:
		args = append(args, named)
	}
	// A CRD that is just small enough for etcd is still too large for an annotation.
	after := slices.DeleteFunc(findingsOf(t, source, args), func(f hintedFinding) bool { return before[0].Name == "crdstorage" && f.Name == "crdsize" })
	if len(after) > 0 {
		t.Errorf("after %q, which is from %+v:\n%+v", parts[1], before[0], after)
	}
	return before[0].Message + "\n" + before[0].Hint
}

type hintedFinding struct{ Name, Message, Hint string }

func findingsOf(t *testing.T, source string, args []string) []hintedFinding {
	t.Helper()
	const imports = `import ("encoding/json"; "errors"; "math/big"; "regexp"; "runtime/metrics"; "k8s.io/apimachinery/pkg/api/resource"; metav1 "k8s.io/apimachinery/pkg/apis/meta/v1")` + "\n"
	if strings.HasPrefix(source, "-- ") {
		source = specOf("", source)
	} else if !strings.Contains(source, "type WidgetSpec") {
		source = specOf(source, "")
	}
	// The quotes within a rule stay.
	source = regexp.MustCompile(`'(json:\S+)'`).ReplaceAllString(strings.ReplaceAll(source, "IMPORTS", imports), "`$1`")
	files := testmod.Files(txtar.Parse([]byte("-- v1/spec.go --\npackage v1\n\n" + imports + "\n" + source)))
	files["v1/widget.go"] = testmod.Widget
	for option, otherwise := range map[string]string{"crd": "crd", "paths=": "paths=./..."} {
		if !slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, option) }) {
			args = append(slices.Clip(args), otherwise)
		}
	}
	r := runIn(testmod.FromFiles(t, files), nil, append(args, "--format=json", "rbac:roleName=a", "webhook", "output:none")...)
	var report struct{ Findings []hintedFinding }
	if err := json.Unmarshal([]byte(r.stdout), &report); err != nil {
		t.Fatalf("%v\n%s", err, r.stderr)
	}
	return report.Findings
}

var (
	formatVerb = regexp.MustCompile(`%(\[\d])?[a-z]`)
	// namesOption matches a sentence that names a marker, an argument or a flag.
	namesOption = regexp.MustCompile(`^[a-z].* (\+([a-z%]|$)|--[a-z]|crd:[a-z]|[a-zA-Z]+=)`)
)

// namingHints returns the texts in the generators' sources that name a marker or an argument, and are no message, by position.
func namingHints(t *testing.T) map[token.Position]string {
	hints, fset := map[token.Position]string{}, token.NewFileSet()
	for _, pattern := range []string{"api/fromgo/*.go", "api/fromgo/*/*.go", "golang/marker/check.go", "check/crd/*.go", "gen/*.go", "gen/crd/*.go", "gen/rbac/*.go", "gen/webhook/*.go", "gen/deepcopy/*.go", "gen/applyconfig/*.go", "gen/schemapatch/*.go"} {
		paths, _ := filepath.Glob("../" + pattern)
		if len(paths) == 0 {
			t.Errorf("no file matches %s", pattern)
		}
		for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
			file, err := parser.ParseFile(fset, path, nil, parser.SkipObjectResolution)
			if err != nil {
				t.Fatal(err)
			}
			ast.Inspect(file, func(n ast.Node) bool {
				if literal, ok := n.(*ast.BasicLit); ok {
					if text, _ := strconv.Unquote(literal.Value); namesOption.MatchString(text) {
						hints[fset.Position(n.Pos())] = text
					}
				}
				return !isMessage(n)
			})
		}
	}
	return hints
}

// isMessage reports whether a node is a call of diag.Warnf or diag.Errorf.
func isMessage(n ast.Node) bool {
	call, ok := n.(*ast.CallExpr)
	if !ok {
		return false
	}
	selector, ok := call.Fun.(*ast.SelectorExpr)
	return ok && (selector.Sel.Name == "Warnf" || selector.Sel.Name == "Errorf")
}
