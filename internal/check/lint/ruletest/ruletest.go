// Package ruletest runs lint rules on fixtures.
//
// A fixture is a txtar archive in a folder named testdata. Its file name, up to the first "." or "_", is
// the rule's name. Its files make a module (see package testmod), apart from these:
//
//   - options.yaml holds the rule's options.
//   - FILE.fixed is FILE after the fixes; "go test -update" writes it.
//
// A comment `// want "regexp" ...` expects one finding on its line for each pattern; patterns may be
// in back quotes too. The comment is cut off before the file is loaded, so it may follow a marker.
package ruletest

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/crdwright/crdwright/internal/check/lint/fix"
	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/project"
	"github.com/crdwright/crdwright/internal/project/config"
	"github.com/crdwright/crdwright/internal/testmod"
)

var update = flag.Bool("update", false, "rewrite the golden files")

const fixedSuffix = ".fixed"

// A Fixture is one archive.
type Fixture struct {
	Path, Rule, Options string
	// Files are the module's files, without their want comments. Fixed holds those that fixes change.
	Files, Fixed map[string]string
	wants        map[string][]*regexp.Regexp
}

// A Found is one finding, in a file named as in the archive.
type Found struct {
	File    string
	Line    int
	Message string
}

// matches tries the message with and without the hint, which some formats add after a semicolon.
func (f Found) matches(r *regexp.Regexp) bool {
	for text := f.Message; !r.MatchString(text); {
		i := strings.LastIndex(text, "; ")
		if i < 0 {
			return false
		}
		text = text[:i]
	}
	return true
}

// Read returns the fixtures whose paths match a pattern.
func Read(t *testing.T, pattern string) []*Fixture {
	t.Helper()
	paths, _ := filepath.Glob(pattern)
	var fixtures []*Fixture
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		name := filepath.Base(path)
		f := &Fixture{
			Path: path, Rule: name[:strings.IndexAny(name, "._")],
			Files: map[string]string{}, Fixed: map[string]string{}, wants: map[string][]*regexp.Regexp{},
		}
		for name, text := range testmod.Files(archive) {
			if original, ok := strings.CutSuffix(name, fixedSuffix); ok {
				f.Fixed[original] = text
			} else if name == "options.yaml" {
				f.Options = text
			} else {
				f.Files[name] = f.takeWants(t, name, text)
			}
		}
		fixtures = append(fixtures, f)
	}
	return fixtures
}

func (f *Fixture) takeWants(t *testing.T, name, text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		code, rest, ok := strings.Cut(line, "// want ")
		if !ok {
			continue
		}
		lines[i] = strings.TrimRight(code, " \t")
		for position := fmt.Sprintf("%s:%d", name, i+1); rest != ""; {
			quoted, err := strconv.QuotedPrefix(rest)
			if err != nil {
				t.Fatalf("%s: %s: a want comment holds quoted patterns", f.Path, position)
			}
			pattern, _ := strconv.Unquote(quoted)
			f.wants[position] = append(f.wants[position], regexp.MustCompile(pattern))
			rest = strings.TrimSpace(rest[len(quoted):])
		}
	}
	return strings.Join(lines, "\n")
}

// Expect fails the test unless the findings are those that the fixture wants.
func (f *Fixture) Expect(t *testing.T, findings []Found) {
	t.Helper()
	wants := maps.Clone(f.wants)
	for _, found := range findings {
		position := fmt.Sprintf("%s:%d", found.File, found.Line)
		if i := slices.IndexFunc(wants[position], func(r *regexp.Regexp) bool { return found.matches(r) }); i >= 0 {
			wants[position] = slices.Delete(slices.Clone(wants[position]), i, i+1)
		} else {
			t.Errorf("%s: unwanted finding: %s", position, found.Message)
		}
	}
	for _, position := range slices.Sorted(maps.Keys(wants)) {
		for _, r := range wants[position] {
			t.Errorf("%s: no finding matches %q", position, r)
		}
	}
}

// Run runs every fixture in testdata, and fails if one of the rules has none.
func Run(t *testing.T, rules []*rule.Rule) {
	fixtures := Read(t, filepath.Join("testdata", "*.txtar"))
	for _, r := range rules {
		if !slices.ContainsFunc(fixtures, func(f *Fixture) bool { return f.Rule == r.Name }) {
			t.Errorf("%s has no fixture", r.Name)
		}
	}
	for _, f := range fixtures {
		t.Run(strings.TrimSuffix(filepath.Base(f.Path), ".txtar"), func(t *testing.T) {
			t.Parallel()
			i := slices.IndexFunc(rules, func(r *rule.Rule) bool { return r.Name == f.Rule })
			if i < 0 {
				t.Fatalf("no rule is named %s", f.Rule)
			}
			f.run(t, rules[i])
		})
	}
}

func (f *Fixture) run(t *testing.T, r *rule.Rule) {
	dir := testmod.FromFiles(t, f.Files)
	relative := func(path string) string { return filepath.ToSlash(diag.Printer{Dir: dir}.Path(path)) }
	findings := f.lint(t, r, dir)
	var found []Found
	for _, d := range findings {
		line, _ := d.Range.Position()
		found = append(found, Found{relative(d.Range.Path()), line, d.Message})
	}
	f.Expect(t, found)
	fixed := map[string]string{}
	for round := 0; ; round++ {
		texts, err := fix.Apply(findings)
		if err != nil || round == 10 {
			t.Fatalf("the fixes fail, or never end, in round %d: %v", round, err)
		}
		if len(texts) == 0 {
			break
		}
		for path, text := range texts {
			fixed[relative(path)] = string(text)
		}
		testmod.Write(t, dir, fixed)
		findings = f.lint(t, r, dir)
	}
	if *update {
		f.save(t, fixed)
	} else if !maps.Equal(fixed, f.Fixed) {
		t.Errorf("the fixes differ from the %s files; run with -update and read the change. They give:\n%v", fixedSuffix, fixed)
	}
}

func (f *Fixture) lint(t *testing.T, r *rule.Rule, dir string) []diag.Diagnostic {
	var problems diag.List
	options, _ := config.ParseDocument(&diag.Source{Path: "options.yaml", Text: []byte(f.Options)}, &problems)
	run := r.Configure(&problems, options)
	p := project.Load(project.Options{Dir: dir, Patterns: []string{"./..."}, Config: config.Load(config.Find(dir), &problems)}, &problems)
	for _, d := range problems.Sorted() {
		t.Fatal(diag.Printer{Dir: dir}.Render(d))
	}
	return run(rule.NewInput(p))
}

func (f *Fixture) save(t *testing.T, fixed map[string]string) {
	archive, err := txtar.ParseFile(f.Path)
	if err != nil {
		t.Fatal(err)
	}
	archive.Files = slices.DeleteFunc(archive.Files, func(file txtar.File) bool { return strings.HasSuffix(file.Name, fixedSuffix) })
	for _, name := range slices.Sorted(maps.Keys(fixed)) {
		archive.Files = append(archive.Files, txtar.File{Name: name + fixedSuffix, Data: []byte(fixed[name])})
	}
	if err := os.WriteFile(f.Path, txtar.Format(archive), 0o666); err != nil {
		t.Fatal(err)
	}
}
