package companion

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"strconv"
)

// AddRuntime copies the declarations of one of crdwright's own Go files to the file, and imports what they need.
func (f *File) AddRuntime(source string) {
	tree, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	if err != nil {
		panic(err) // The source is also compiled, as part of crdwright.
	}
	offset := func(p token.Pos) int { return int(p - tree.FileStart) }
	paths := map[string]string{}
	for _, spec := range tree.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value)
		paths[path.Base(imported)] = imported
	}
	// The first declaration holds the imports, which may need other names in the user's package.
	copied := offset(tree.Decls[0].End()) + len("\n")
	for _, decl := range tree.Decls[1:] {
		ast.Inspect(decl, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.FuncDecl:
				if n.Recv == nil {
					f.Claim(n.Name.Name)
				}
			case *ast.TypeSpec:
				f.Claim(n.Name.Name)
			case *ast.SelectorExpr:
				if qualifier, ok := n.X.(*ast.Ident); ok && paths[qualifier.Name] != "" {
					f.Paste([]byte(source[copied:offset(n.Pos())] + f.Qualify(paths[qualifier.Name], n.Sel.Name)))
					copied = offset(n.End())
				}
			}
			return true
		})
	}
	f.Paste([]byte(source[copied:]))
}
