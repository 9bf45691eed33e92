package fix

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/golang/outline"
	"github.com/crdwright/crdwright/internal/parallel"
	"github.com/crdwright/crdwright/internal/project"
)

// A Snapshot is all of an API that a safe fix must leave as it is, in both dialects.
type Snapshot struct {
	subjects []Subject
	facts    map[Subject]*facts
	// whole holds a digest of every CRD and every type, which also shows a change that no subject does.
	whole [2]string
	// errors counts those of the crd generator in each dialect.
	errors [2]map[errorKey]int
}

// An errorKey tells an error from others before and after a fix.
type errorKey struct{ dir, subject, name string }

// facts are those of one subject, apart from the subjects within it.
type facts struct {
	// name is "Type" or "Type.Field". The others are set for a field.
	name, key, goType, tag string
	// schema is JSON without descriptions and properties, and crd that of a kind without its schemas. The project's own dialect is first.
	schema, crd [2]string
	required    [2]bool
	// generated lists the markers of crdwright's other generators, and foreign counts those of other tools.
	generated string
	foreign   int
}

// Take returns the snapshot of some API types, which it looks up in a project that may be a later state of theirs.
func Take(p *project.Project, types []*model.Decl) *Snapshot {
	s := &Snapshot{facts: map[Subject]*facts{}}
	add := func(at Subject, f *facts, markers marker.Set, on marker.Scope) {
		f.noteMarkers(markers, on)
		s.subjects, s.facts[at] = append(s.subjects, at), f
	}
	roots := map[string]*model.Package{}
	for _, root := range p.Roots {
		roots[root.Dir] = root
		add(Subject{Dir: root.Dir}, &facts{name: "package " + root.Name}, root.Markers(), marker.OnPackage)
	}
	var decls []*model.Decl
	for _, old := range types {
		d := roots[old.Pkg.Dir].Lookup(old.Name)
		decls = append(decls, d)
		add(Subject{d.Pkg.Dir, d.Name, 0}, &facts{name: d.Name}, d.Markers, marker.OnType)
		for i, f := range rule.FieldsIn(d.Type()) {
			add(Subject{d.Pkg.Dir, d.Name, i + 1}, &facts{name: f.String(), key: f.Key(), goType: typeText(f.Type()), tag: f.Tag}, f.Markers, marker.OnField)
		}
	}
	projects := []*project.Project{p, p.InOtherDialect()}
	parallel.Each([]int{0, 1}, func(dialect int) { s.noteSchemas(dialect, projects[dialect].API(), decls) })
	if _, variants := p.Variants(); len(variants) > 1 {
		for _, variant := range variants {
			s.whole[0] += digestOfKinds(variant.API(), newDigests())
		}
	}
	return s
}

func newDigests() *schema.Digests {
	return schema.NewDigests(func(n *schema.Node) { n.Description = "" })
}

func digestOfKinds(a *api.API, digests *schema.Digests) string {
	hash := sha256.New()
	for _, k := range a.Kinds {
		hash.Write(k.Envelope())
		for _, v := range k.Versions {
			fmt.Fprint(hash, digests.Of(v.Schema))
		}
	}
	return string(hash.Sum(nil))
}

// typeText returns a type as the source has it, unless it has a struct, in which there may be comments.
func typeText(t *model.Type) string {
	if text := t.At.Text(); !strings.Contains(text, "{") {
		return text
	}
	return t.String()
}

func (f *facts) noteMarkers(markers marker.Set, on marker.Scope) {
	var generated []string
	for _, m := range markers {
		switch {
		case m.Placement > marker.Above || m.Def != nil && m.Def.AllScopes()&on == 0:
		case m.Def == nil || m.Def.Generator == "":
			f.foreign++
		case m.Def.Generator != marker.CRD:
			generated = append(generated, m.Text)
		}
	}
	f.generated = jsonval.Strs(slices.Compact(slices.Sorted(slices.Values(generated)))).String()
}

func (s *Snapshot) noteSchemas(dialect int, a *api.API, decls []*model.Decl) {
	whole, digests := sha256.New(), newDigests()
	problems := new(diag.Group).Include(a.Problems)
	for _, d := range decls {
		n := a.Go.Type(d).Schema
		problems.Include(a.Go.Type(d).Problems)
		s.facts[Subject{d.Pkg.Dir, d.Name, 0}].schema[dialect] = shallow(n)
		fmt.Fprint(whole, digests.Of(n))
		for i, f := range rule.FieldsIn(d.Type()) {
			declared, of := rule.Declared(a, f), s.facts[Subject{d.Pkg.Dir, d.Name, i + 1}]
			of.schema[dialect], of.required[dialect] = shallow(declared.Schema), declared.Required
		}
	}
	fmt.Fprint(whole, digestOfKinds(a, digests))
	for _, k := range a.Kinds {
		for _, v := range k.Versions {
			one := *k
			one.Versions = []*api.Version{v}
			if of := s.facts[Subject{filepath.Dir(v.At.Path()), v.Decl.Name, 0}]; of != nil {
				of.crd[dialect] = string(one.Envelope())
			}
		}
	}
	s.whole[dialect], s.errors[dialect] = string(whole.Sum(nil)), map[errorKey]int{}
	var files outline.Files
	for _, d := range diag.Errors(problems.Sorted()) {
		s.errors[dialect][errorKey{filepath.Dir(d.Range.Path()), files.Subject(d.Range), d.Name}]++
	}
}

// gainsError reports whether a later snapshot has an error that this one lacks.
func (s *Snapshot) gainsError(later *Snapshot) bool {
	for dialect, counts := range later.errors {
		for key, count := range counts {
			if count > s.errors[dialect][key] {
				return true
			}
		}
	}
	return false
}

// shallow returns a schema as JSON, without descriptions and without what its fields say.
func shallow(n *schema.Node) string {
	if n == nil {
		return "{}"
	}
	var e jsonval.Encoder
	var write func(n *schema.Node)
	write = func(n *schema.Node) {
		own := *n
		own.Description, own.Properties, own.Required = "", nil, nil
		own.WriteWith(&e, write)
	}
	write(n)
	return string(e.Bytes())
}

// compare returns the subjects that differ in a later snapshot, and whether the API is the same.
func (s *Snapshot) compare(later *Snapshot) (changed map[Subject]bool, same bool) {
	changed = map[Subject]bool{}
	for at, before := range s.facts {
		after := *cmp.Or(later.facts[at], &facts{})
		// Another tool's marker may go, or be swapped for the one that fits. One more gives that tool a new order.
		after.foreign = max(after.foreign, before.foreign)
		if after != *before {
			changed[at] = true
		}
	}
	return changed, len(changed) == 0 && s.whole == later.whole && !s.gainsError(later)
}
