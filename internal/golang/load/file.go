package load

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"strconv"
	"sync"
	"unicode"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// maxSyntaxErrors is how many are shown for one file; later ones mostly follow from the first.
const maxSyntaxErrors = 3

// A file is one Go file. Each stage of reading it runs when it is first needed.
type file struct {
	pkg    *pkg
	source *diag.Source
	hidden bool

	skimmed   func() skim
	parsed    func() *syntax
	declared  func() *declarations
	constants func() []*constantDecl
	notesOf   memo[*ast.StructType, []model.Notes]
}

type syntax struct {
	*ast.File
	imports  []importSpec
	problems []diag.Diagnostic
}

type importSpec struct {
	// name is "" unless the import gives one.
	name, path string
	at         diag.Range
}

func newFile(p *pkg, source *diag.Source) *file {
	f := &file{pkg: p, source: source}
	f.skimmed, f.parsed = sync.OnceValue(f.skim), sync.OnceValue(f.parse)
	f.declared, f.constants = sync.OnceValue(f.declare), sync.OnceValue(f.declareConstants)
	return f
}

func (f *file) parse() *syntax {
	tree, list := f.parseText(f.source.Text)
	hint := "the file must be valid Go, though it need not type-check"
	if newer := f.pkg.newerGo(); len(list) > 0 && newer != "" {
		tree, list = f.parseWithoutCode(list)
		hint = fmt.Sprintf("the module uses %s, which is newer than the %s that built crdwright; if this is valid there, build crdwright with it", newer, ownGo)
	}
	s := &syntax{File: tree, imports: importsOf(f, tree)}
	// Nothing reads statements but those of unmarshalers, and they are most of a file's tree.
	for _, decl := range tree.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil && fn.Body.Rbrace.IsValid() && !isUnmarshaler(fn) {
			fn.Body.List = nil
		}
	}
	if len(list) > 0 {
		for _, e := range list[:min(len(list), maxSyntaxErrors)] {
			at := min(e.Pos.Offset, len(f.source.Text))
			s.problems = append(s.problems, diag.Errorf(diag.Range{Source: f.source, Start: at, End: at}, "syntax", "%s", e.Msg).WithHint("%s", hint))
		}
	} else if name, want := tree.Name.Name, f.pkg.model.Name; name != want && want != "" && !f.hidden {
		s.problems = append(s.problems, diag.Errorf(f.span(tree, tree.Name), "syntax", "this file is in package %s, but its directory holds package %s", name, want).
			WithHint("rename the package, or move the file"))
	}
	return s
}

func (f *file) parseText(text []byte) (*ast.File, scanner.ErrorList) {
	tree, err := parser.ParseFile(f.pkg.fset, f.source.Path, text, parser.ParseComments|parser.SkipObjectResolution)
	list, _ := errors.AsType[scanner.ErrorList](err)
	return tree, list
}

// parseWithoutCode parses the file again, without the functions and variables that have errors.
// The parser stops after ten errors, and one may cause others, so it takes them one by one.
func (f *file) parseWithoutCode(list scanner.ErrorList) (tree *ast.File, _ scanner.ErrorList) {
	for text := f.source.Text; ; {
		shorter := withoutCodeAt(text, list[0].Pos.Offset)
		tree, list = f.parseText(shorter)
		if len(list) == 0 || bytes.Equal(shorter, text) {
			return tree, list
		}
		text = shorter
	}
}

func importsOf(f *file, tree *ast.File) []importSpec {
	var specs []importSpec
	for _, s := range tree.Imports {
		spec := importSpec{at: f.span(tree, s.Path)}
		spec.path, _ = strconv.Unquote(s.Path.Value)
		if s.Name != nil {
			spec.name = s.Name.Name
		}
		specs = append(specs, spec)
	}
	return specs
}

func (f *file) span(tree *ast.File, n ast.Node) diag.Range {
	offset := func(p token.Pos) int { return min(max(int(p-tree.FileStart), 0), len(f.source.Text)) }
	start := offset(n.Pos())
	return diag.Range{Source: f.source, Start: start, End: max(offset(n.End()), start)}
}

func (f *file) at(n ast.Node) diag.Range { return f.span(f.parsed().File, n) }

// A skim is what can be said of a file's types without parsing it.
type skim struct {
	// names holds every word that follows the word "type", in comments and strings too.
	names map[string]bool
	// grouped is set if a parenthesis or a comment follows "type" somewhere.
	grouped bool
}

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func (f *file) skim() skim {
	s := skim{names: map[string]bool{}}
	for rest := f.source.Text; ; {
		i := index(rest, "type")
		if i < 0 {
			return s
		}
		before, after := rest[:i], rest[i+len("type"):]
		rest = after
		if n := len(before); n > 0 && before[n-1] < 0x80 && isWordRune(rune(before[n-1])) {
			continue
		}
		next := bytes.TrimLeft(after, " \t\r\n")
		if len(next) > 0 && (next[0] == '(' || next[0] == '/') {
			s.grouped = true
		} else if len(next) < len(after) {
			s.names[string(next[:len(next)-len(bytes.TrimLeftFunc(next, isWordRune))])] = true
		}
	}
}

// mayDeclare reports whether the file could declare a type. It errs only towards yes.
func (f *file) mayDeclare(name string) bool {
	s := f.skimmed()
	return s.names[name] || s.grouped
}
