// Package conventions holds crdwright's convention rules against kube-api-linter. For the whole corpus, run
//
//	go test ./conventions -count=1 -v -corpus
package conventions

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

// A finding is what two findings share if they are the same.
type finding struct {
	Rule string `json:"name"`
	File string
	Line int
}

// findings maps places to messages.
type findings map[finding]string

func lintWithBoth(t *testing.T, linters harness.Linters) (peer, ours findings) {
	t.Helper()
	var report struct {
		Issues []struct {
			Text string
			Pos  token.Position
		}
	}
	decode(t, linters.Peer, &report)
	peer = findings{}
	for _, issue := range report.Issues {
		rule, _, _ := strings.Cut(issue.Text, ":")
		peer[finding{rule, issue.Pos.Filename, issue.Pos.Line}] = issue.Text
	}
	return peer, lint(t, linters.Ours)
}

func lint(t *testing.T, c harness.Command) findings {
	t.Helper()
	var report struct {
		Findings []struct {
			finding
			Message string
		}
	}
	decode(t, c, &report)
	found := findings{}
	for _, f := range report.Findings {
		if !filepath.IsAbs(f.File) {
			f.File = filepath.Join(c.Dir, f.File)
		}
		if slices.Contains(strings.Split(harness.PeerRules, ","), f.Rule) {
			found[f.finding] = f.Message
		}
	}
	return found
}

func decode(t *testing.T, c harness.Command, into any) {
	t.Helper()
	if err := json.Unmarshal([]byte(c.RunForFindings(t).Stdout), into); err != nil {
		t.Fatalf("%s: %v", c, err)
	}
}

// without returns the places that other lacks, in a fixed order.
func (f findings) without(other findings) (list []finding) {
	for p := range f {
		if _, ok := other[p]; !ok {
			list = append(list, p)
		}
	}
	slices.SortFunc(list, func(a, b finding) int { return strings.Compare(a.String(), b.String()) })
	return list
}

func (p finding) String() string { return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Rule) }

// code returns the line of a finding, with single spaces.
func (p finding) code(t *testing.T) string {
	t.Helper()
	text, err := os.ReadFile(p.File)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(strings.Fields(strings.Split(string(text), "\n")[p.Line-1]), " ")
}

// inUntaggedStruct reports whether a finding is in a struct that has no json tag at all.
func (p finding) inUntaggedStruct(t *testing.T) (untagged bool) {
	t.Helper()
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, p.File, nil, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	for n := range ast.Preorder(file) {
		if s, ok := n.(*ast.StructType); ok && files.Position(s.Pos()).Line <= p.Line && p.Line <= files.Position(s.End()).Line {
			return !slices.ContainsFunc(s.Fields.List, func(f *ast.Field) bool { return f.Tag != nil && strings.Contains(f.Tag.Value, "json:") })
		}
	}
	return false
}
