package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// These match the tags of k8s.io/api, which may be wrapped in their stability, as in +k8s:beta(since: "1.37")=+k8s:maxItems=32.
// One at the alpha level is not enforced yet.
var (
	enumTag  = regexp.MustCompile(`(?m)^(\+k8s:beta\([^)]*\)=)?\+(k8s:)?enum$`)
	fieldTag = regexp.MustCompile(`(?m)^(?:\+k8s:beta\([^)]*\)=)?\+k8s:(format|maxItems|maxLength)="?([\w-]+)"?`)
)

// tags returns the table of what the tags of the stable types say of their fields, with the first and last release that says so.
func tags(releases []string) ([]byte, error) {
	minors := map[string][]string{}
	for _, release := range releases {
		dir, err := download("k8s.io/api@v0" + strings.TrimPrefix(release, "1"))
		if err != nil {
			return nil, err
		}
		files, _ := filepath.Glob(filepath.Join(dir, "*", "v[12]", "types.go"))
		packages := map[string]declarations{}
		for _, file := range files {
			tree, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.ParseComments|parser.SkipObjectResolution)
			if err != nil {
				return nil, err
			}
			packages[filepath.Base(filepath.Dir(filepath.Dir(file)))+"."+filepath.Base(filepath.Dir(file))] = declarationsOf(tree)
		}
		for pkg, own := range packages {
			for name := range own.structs {
				for _, row := range own.rows(name, packages["core.v1"]) {
					// A status is not validated when an object is written.
					if row = pkg + "." + name + "\t" + row; !strings.HasSuffix(name, "Status") {
						minors[row] = append(minors[row], strings.Split(release, ".")[1])
					}
				}
			}
		}
	}
	table := []byte("# From k8s.io/api. Columns: the first and last minor release, type, field, tag and value.\n" +
		"# In an enum, \"\" is the unset field.\n")
	for _, row := range slices.Sorted(maps.Keys(minors)) {
		table = fmt.Appendf(table, "%s\t%s\t%s\n", minors[row][0], minors[row][len(minors[row])-1], row)
	}
	return table, nil
}

// declarations are the types of one package.
type declarations struct {
	structs map[string]*ast.StructType
	isEnum  map[string]bool
	// constants holds the quoted values of each type.
	constants map[string][]string
}

func declarationsOf(tree *ast.File) declarations {
	d := declarations{map[string]*ast.StructType{}, map[string]bool{}, map[string][]string{}}
	for n := range ast.Preorder(tree) {
		switch n := n.(type) {
		case *ast.GenDecl:
			if spec, ok := n.Specs[0].(*ast.TypeSpec); ok {
				d.isEnum[spec.Name.Name] = enumTag.MatchString(n.Doc.Text())
				if s, ok := spec.Type.(*ast.StructType); ok {
					d.structs[spec.Name.Name] = s
				}
			}
		case *ast.ValueSpec:
			for _, value := range n.Values {
				goType := n.Type
				if conversion, ok := value.(*ast.CallExpr); ok {
					goType, value = conversion.Fun, conversion.Args[0]
				}
				if goType == nil {
					continue
				}
				name := types.ExprString(goType)
				if literal, ok := value.(*ast.BasicLit); ok {
					d.constants[name] = append(d.constants[name], literal.Value)
				} else {
					// An enum that is known only in part would refuse good values.
					d.isEnum[name] = false
				}
			}
		}
	}
	return d
}

// coreType matches a type of core/v1 in another package.
var coreType = regexp.MustCompile(`^(?:core|api)?v1\.(\w+)$`)

// rows returns a field, a tag and its values, for each tag on the fields of a struct.
func (d declarations) rows(name string, core declarations) (rows []string) {
	for _, f := range d.structs[name].Fields.List {
		if f.Tag == nil {
			continue
		}
		tag, _ := strconv.Unquote(f.Tag.Value)
		key, _, _ := strings.Cut(reflect.StructTag(tag).Get("json"), ",")
		goType := types.ExprString(f.Type)
		if key == "" && d.structs[goType] != nil {
			rows = append(rows, d.rows(goType, core)...)
		}
		home, element := d, strings.TrimLeft(goType, "*[]")
		// Only a pointer or an item tells an empty string from none.
		isPlain := element == goType
		if m := coreType.FindStringSubmatch(element); m != nil {
			home, element = core, m[1]
		}
		if home.isEnum[element] {
			values := slices.Clone(home.constants[element])
			if isPlain {
				values = append(values, `""`)
			}
			slices.Sort(values)
			rows = append(rows, key+"\tenum\t["+strings.Join(slices.Compact(values), ",")+"]")
		}
		for _, m := range fieldTag.FindAllStringSubmatch(f.Doc.Text(), -1) {
			rows = append(rows, key+"\t"+m[1]+"\t"+m[2])
		}
	}
	return rows
}
