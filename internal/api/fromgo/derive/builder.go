// Package derive derives structural schemas from the model.
//
// A type first becomes a draft: layers of keywords, one for each field and
// declaration that has a say. Finishing merges the layers as controller-gen
// does, and then guards the result so that Go decodes all that it admits.
package derive

import (
	"slices"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// Options are the choices that change a schema.
type Options struct {
	// Compat gives controller-gen's schema wherever controller-gen gives one.
	Compat bool
	Floats FloatPolicy
	// NestedMeta says what is kept of an ObjectMeta below the root.
	NestedMeta       MetaFields
	IgnoreUnexported bool
	// MaxDescLen shortens descriptions to about that many bytes; nil leaves them whole.
	MaxDescLen *int
	// OwnDescriptions drops the descriptions that come from dependencies.
	OwnDescriptions bool
	Overrides       []*Override
	Gates           marker.Gates
	// BuiltinRanges gives the integers of built-in types the ranges that they have in their own kinds.
	BuiltinRanges bool
	// References keeps the schema of each named type beside its uses, in Origin.Declared. Recursive types and ObjectMeta then stay whole.
	References bool
}

// FloatPolicy says what a float field causes.
type FloatPolicy string

// The policies. The default is an error in the user's own code, and a warning for an imported type.
const (
	FloatsByOwner FloatPolicy = ""
	FloatsError   FloatPolicy = "error"
	FloatsWarn    FloatPolicy = "warn"
	FloatsAllow   FloatPolicy = "allow"
)

// MetaFields is a choice of ObjectMeta's fields.
type MetaFields uint8

// The choices.
const (
	// DefaultMeta is NamedMeta, or NoMeta under Compat.
	DefaultMeta MetaFields = iota
	NoMeta
	// NamedMeta is name, namespace, labels, annotations and finalizers.
	NamedMeta
)

// A Builder makes schemas, and shares their common parts. It is not safe for concurrent use.
type Builder struct {
	options Options
	dialect dialect
	// problems receives the diagnostics of the draft or node that is being built.
	problems *diag.Group
	// depth counts the calls of collect that are under way.
	depth int
	// scratch holds, for each depth, the merged draft that is being finished.
	scratch []*draft

	// drafts holds those of named types. Where a recursive type is cut depends on where it was entered,
	// so the drafts that hold a cut are kept in cutDrafts, which is not shared between kinds.
	drafts, cutDrafts map[string]*draft
	// declaredCuts is cutDrafts for Type, Field and KindsOf.
	declaredCuts map[string]*draft
	// cuts counts the uses of a cut.
	cuts   int
	leaves map[string]*leaf
	// open holds the types that are being built, the outermost first.
	open      []openType
	isOpen    map[string]int
	instances int
	optional  map[*model.Package]bool
	packages  []*model.Package
	// unlinked holds the finished drafts whose Origin.Declared is not yet set.
	unlinked []*draft

	// addsRules is set once a rule with an Addition has been made.
	addsRules bool
	hasGates  bool
	scope     overrideScope
	usage     Usage
	// inKinds holds the markers that each type and field had at each of its uses, if any override is limited to a kind.
	inKinds map[diag.Range][]marker.Set
}

// NewBuilder returns a Builder.
func NewBuilder(options Options) *Builder {
	b := &Builder{
		options: options, dialect: dialectOf(options),
		drafts: map[string]*draft{}, cutDrafts: map[string]*draft{}, declaredCuts: map[string]*draft{},
		leaves: map[string]*leaf{}, isOpen: map[string]int{}, optional: map[*model.Package]bool{},
		usage: Usage{map[*Override]bool{}, map[*marker.Marker]bool{}},
	}
	if slices.ContainsFunc(options.Overrides, func(o *Override) bool { return o.InKind != nil }) {
		b.inKinds = map[diag.Range][]marker.Set{}
	}
	return b
}

// Root returns the schema of a kind, and its problems. The schema is nil if it would be too large.
func (b *Builder) Root(decl *model.Decl) (n *schema.Node, problems *diag.Group) {
	if !b.dialect.sharesCuts() {
		clear(b.cutDrafts)
	}
	b.instances = 0
	defer b.enter(b.scopeOfKind(decl))()
	problems = b.collect(func() {
		d := b.named(decl.Named())
		s, whole := declaration{at: decl.At, name: decl.Name, pkg: decl.Pkg, isRoot: true}, over(d)
		b.checkDecodable(whole, decl.Named(), s)
		b.reportFindings(whole.findings, s)
		n = b.finishWithinLimits(d, decl)
	})
	if n == nil || b.options.References {
		return n, problems
	}
	// The API server checks the root's metadata itself, and lets a CRD say next to nothing about it.
	root := *n
	root.Properties = slices.Clone(n.Properties)
	for i, p := range root.Properties {
		if p.Name == "metadata" {
			root.Properties[i].Schema = &schema.Node{Keywords: schema.Keywords{Type: schema.Object}, Origin: p.Schema.Origin}
		}
	}
	return &root, problems
}

// Trim frees the drafts, which take more memory than the schemas. Later calls make those that they need again.
func (b *Builder) Trim() {
	b.drafts, b.cutDrafts, b.scratch = map[string]*draft{}, map[string]*draft{}, nil
}

// finishWithinLimits returns nil, and reports it at a declaration, if the schema would be too large.
func (b *Builder) finishWithinLimits(d *draft, decl *model.Decl) *schema.Node {
	if !b.withinLimits(d, decl) {
		return nil
	}
	n := b.finish(d)
	b.linkDeclared()
	return n
}

func (b *Builder) report(ds ...diag.Diagnostic) { b.problems = b.problems.Add(ds...) }

// collect returns what build reports, which also counts for the enclosing call. A result
// that is reused must include its group again, so that each kind has all its problems.
func (b *Builder) collect(build func()) *diag.Group {
	outer := b.problems
	b.problems = nil
	b.depth++
	build()
	b.depth--
	inner := b.problems
	b.problems = outer
	if b.depth > 0 {
		b.problems = outer.Include(inner)
	}
	return inner
}

// Packages returns the packages whose types were used so far, in the order of first use.
func (b *Builder) Packages() []*model.Package { return b.packages }

// optionalByDefault reports whether a package makes its fields optional, and notes the package as used.
func (b *Builder) optionalByDefault(p *model.Package) bool {
	optional, seen := b.optional[p]
	if !seen {
		optional = b.options.Gates.Resolve(p.Markers(marker.KubebuilderOptional), p.Own).Has(marker.KubebuilderOptional)
		b.optional[p], b.packages = optional, append(b.packages, p)
	}
	return optional
}
