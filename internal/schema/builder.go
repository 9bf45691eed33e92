// Package schema derives structural schemas from the model.
//
// A type first becomes a draft: layers of keywords, one for each field and
// declaration that has a say. Finishing merges the layers as controller-gen
// does, and then guards the result so that Go decodes all that it admits.
package schema

import (
	"cmp"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/jsonschema"
	"github.com/crdwright/crdwright/internal/marker"
	"github.com/crdwright/crdwright/internal/model"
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
	// Markers is marker.Builtin if nil.
	Markers   *marker.Registry
	Overrides []*Override
	// BuiltinRanges gives the integers of built-in types the ranges that they have in their own kinds.
	BuiltinRanges bool
	// Components, unless it is nil, asks for schemas that refer to named types, and receives the references.
	Components *Components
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
	// DefaultMeta is labels and annotations, or none under Compat.
	DefaultMeta MetaFields = iota
	NoMeta
	// NamedMeta adds name, namespace and finalizers.
	NamedMeta
)

// A Builder makes schemas, and shares their common parts. It is not safe for concurrent use.
type Builder struct {
	options Options
	dialect dialect
	diags   *diag.List

	drafts map[string]*draft
	leaves map[string]*leaf
	// open holds the types that are being built, the outermost first.
	open      []openType
	isOpen    map[string]int
	instances int
	optional  map[*model.Package]bool
	packages  []*model.Package

	scope scope
	usage Usage
}

// NewBuilder returns a Builder that reports to diags.
func NewBuilder(options Options, diags *diag.List) *Builder {
	options.Markers = cmp.Or(options.Markers, marker.Builtin)
	b := &Builder{
		options: options, dialect: sound{}, diags: diags,
		drafts: map[string]*draft{}, leaves: map[string]*leaf{}, isOpen: map[string]int{}, optional: map[*model.Package]bool{},
		usage: Usage{map[*Override]bool{}, map[*marker.Marker]bool{}},
	}
	if options.Compat {
		b.dialect = compat{}
	}
	return b
}

// Root returns the schema of a kind. It returns nil, and reports why, if that would be too large.
func (b *Builder) Root(decl *model.Decl) *jsonschema.Node {
	defer b.enter(b.scopeOfKind(decl))()
	n := b.Schema(decl.Named())
	if n == nil || b.options.Components != nil {
		return n
	}
	// The API server checks the root's metadata itself, and lets a CRD say next to nothing about it.
	root := *n
	root.Properties = append([]jsonschema.Property(nil), n.Properties...)
	for i, p := range root.Properties {
		if p.Name == "metadata" {
			root.Properties[i].Schema = &jsonschema.Node{Keywords: jsonschema.Keywords{Type: jsonschema.Object}, Origin: p.Schema.Origin}
		}
	}
	return &root
}

// Schema returns the schema of a named type as it is declared, or nil like Root.
func (b *Builder) Schema(t *model.Type) *jsonschema.Node {
	d := b.named(t)
	b.report(d.findings, site{at: t.Decl.At, name: t.Decl.Name})
	if !b.withinLimits(d, t.Decl) {
		return nil
	}
	return b.finish(d)
}

// Packages returns the packages whose types were used so far, in the order of first use.
func (b *Builder) Packages() []*model.Package { return b.packages }

// optionalByDefault reports whether a package makes its fields optional, and notes the package as used.
func (b *Builder) optionalByDefault(p *model.Package) bool {
	optional, seen := b.optional[p]
	if !seen {
		optional = p.Markers(marker.KubebuilderOptional).Has(marker.KubebuilderOptional)
		b.optional[p], b.packages = optional, append(b.packages, p)
	}
	return optional
}
