package load

import (
	"bytes"
	"errors"
	"fmt"
	"go/build"
	"go/parser"
	"go/token"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/parallel"
)

// A pkg is the model.Contents of one package.
type pkg struct {
	*loader
	location locate.Package
	model    *model.Package

	opening sync.Once
	// files are in the build; hidden are those that only the load tags exclude.
	files, hidden []*file
	err           error
	unreadable    bool

	imports memo[string, imported]
	types   memo[string, *model.Decl]
	methods memo[string, []*model.Method]
	holding memo[string, []*file]
	indexes
}

type imported struct {
	pkg *pkg
	err error
}

// A memo computes the value of each key once.
type memo[K comparable, V any] struct {
	mu     sync.Mutex
	values map[K]func() V
}

func (m *memo[K, V]) get(key K, compute func(K) V) V {
	m.mu.Lock()
	value := m.values[key]
	if value == nil {
		if m.values == nil {
			m.values = map[K]func() V{}
		}
		value = sync.OnceValue(func() V { return compute(key) })
		m.values[key] = value
	}
	m.mu.Unlock()
	return value()
}

func (l *loader) newPackage(location locate.Package, root bool) *pkg {
	p := &pkg{loader: l, location: location}
	p.initIndexes()
	p.model = &model.Package{
		Path: location.Path, Dir: location.Dir, Module: location.Module, NamedFiles: location.NamedFiles,
		Root: root, Own: root || location.Main || l.ownModules[location.Module], Contents: p,
	}
	return p
}

// open reads the package's files and its name.
func (p *pkg) open() *pkg {
	p.opening.Do(func() {
		paths := p.location.Files
		if paths == nil {
			paths = p.finder.GoFiles(p.location.Dir)
		}
		for _, path := range paths {
			if p.err = p.addFile(path); p.err != nil {
				p.unreadable = true
				return
			}
		}
		if len(p.files) == 0 {
			p.err = fmt.Errorf("%s has no Go files that the build includes", p.location.Dir)
			return
		}
		p.model.Name = p.files[0].packageName()
	})
	return p
}

func (p *pkg) addFile(path string) error {
	text, err := p.finder.ReadFile(path)
	if err != nil {
		return err
	}
	f := newFile(p, &diag.Source{Path: path, Text: text})
	tagged := p.tagged
	isJSON := p.location.Module == "" && strings.HasPrefix(p.location.Path, "encoding/json")
	if isJSON {
		// With this experiment json.RawMessage is an alias of a type that only the experiment has. The output must not depend on it.
		const experiment = "goexperiment.jsonv2"
		tagged.ToolTags = slices.DeleteFunc(slices.Clone(tagged.ToolTags), func(tag string) bool { return tag == experiment })
		if p.location.Path != "encoding/json" {
			tagged.ToolTags = append(tagged.ToolTags, experiment)
		}
	}
	switch {
	case p.location.Files != nil || f.includedBy(tagged):
		p.files = append(p.files, f)
	case !isJSON && f.includedBy(p.plain):
		f.hidden = true
		p.hidden = append(p.hidden, f)
	}
	return nil
}

func (f *file) includedBy(c build.Context) bool {
	c.OpenFile = func(string) (io.ReadCloser, error) {
		if !mayHaveConstraints(f.source.Text) {
			return nil, errUnconstrained
		}
		return io.NopCloser(bytes.NewReader(f.source.Text)), nil
	}
	// A file with a broken header is kept, so that the parser can say where it is broken.
	if ok, err := c.MatchFile(filepath.Split(f.source.Path)); !ok && err == nil {
		return false
	}
	if c.CgoEnabled || !bytes.Contains(f.source.Text, []byte(`"C"`)) {
		return true
	}
	header, _ := parser.ParseFile(token.NewFileSet(), "", f.source.Text, parser.ImportsOnly|parser.SkipObjectResolution)
	return !slices.ContainsFunc(importsOf(f, header), func(s importSpec) bool { return s.path == "C" })
}

// errUnconstrained stops go/build once the name of a file has passed, since it is slow to read a licence.
var errUnconstrained = errors.New("the file has no build constraint")

func (f *file) packageName() string {
	header, _ := parser.ParseFile(token.NewFileSet(), "", f.source.Text, parser.PackageClauseOnly|parser.SkipObjectResolution)
	return header.Name.Name
}

func (p *pkg) find(path string) (locate.Package, error) {
	// The standard library carries its own copies of golang.org/x.
	if p.location.Module == "" && strings.HasPrefix(path, "golang.org/x/") {
		if location, err := p.location.Resolver.Find("vendor/"+path, nil); err == nil {
			return location, nil
		}
	}
	return p.location.Resolver.Find(path, p.rootImports)
}

func (p *pkg) importPackage(path string) (*pkg, error) {
	i := p.imports.get(path, func(path string) imported {
		other, err := p.importFrom(p, path)
		return imported{other, err}
	})
	return i.pkg, i.err
}

// Import implements model.Contents.
func (p *pkg) Import(path string) (*model.Package, error) {
	other, err := p.importPackage(path)
	if err != nil {
		return nil, err
	}
	return other.model, nil
}

// filesWith returns the files, hidden ones too, in which a text ends a word.
func (p *pkg) filesWith(text string) []*file {
	return p.holding.get(text, func(text string) []*file {
		return slices.DeleteFunc(slices.Concat(p.files, p.hidden), func(f *file) bool { return !endsWordIn(f.source.Text, text) })
	})
}

// Lookup implements model.Contents.
func (p *pkg) Lookup(name string) *model.Decl {
	if p.model.Root {
		return p.declsByName()[name]
	}
	return p.types.get(name, func(name string) *model.Decl {
		for _, f := range p.files {
			if f.mayDeclare(name) {
				if d := f.declared().types[name]; d != nil {
					return d
				}
			}
		}
		return nil
	})
}

// Decls implements model.Contents.
func (p *pkg) Decls() []*model.Decl {
	return slices.Concat(parallel.Map(p.files, func(f *file) []*model.Decl { return f.declared().decls })...)
}

// Consts implements model.Contents.
func (p *pkg) Consts() []*model.Const {
	var consts []*model.Const
	for _, c := range p.constants() {
		consts = append(consts, c.Const)
	}
	return consts
}

func (p *pkg) constants() []*constantDecl {
	var consts []*constantDecl
	for _, f := range p.filesWith("const") {
		if !f.hidden {
			consts = append(consts, f.constants()...)
		}
	}
	return consts
}

// Methods implements model.Contents.
func (p *pkg) Methods(name string) []*model.Method {
	return p.methods.get(name, func(name string) []*model.Method {
		var methods []*model.Method
		// Without its first letters, one search serves a marshaler and its unmarshaler.
		for _, f := range p.filesWith(strings.TrimPrefix(strings.TrimPrefix(name, "Unm"), "M")) {
			methods = append(methods, f.methods(name)...)
		}
		return methods
	})
}

// Markers implements model.Contents.
func (p *pkg) Markers(defs ...*marker.Def) marker.Set {
	if len(defs) == 0 || p.model.Root {
		return p.allMarkers()
	}
	var set marker.Set
	for _, f := range p.files {
		mentions := func(d *marker.Def) bool { return slices.Contains(p.filesWith("+"+d.Name), f) }
		if slices.ContainsFunc(defs, mentions) {
			set = append(set, f.declared().packageMarkers...)
		}
	}
	return set
}

// Strays implements model.Contents.
func (p *pkg) Strays() marker.Set { return p.strays() }

// Sources implements model.Contents.
func (p *pkg) Sources() []*diag.Source {
	sources := make([]*diag.Source, len(p.files))
	for i, f := range p.files {
		sources[i] = f.source
	}
	return sources
}
