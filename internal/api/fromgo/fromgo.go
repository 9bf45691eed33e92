// Package fromgo makes an API from Go packages: it finds the kinds, reads their markers, and has package derive build their schemas.
package fromgo

import (
	"maps"
	"slices"
	"sync"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/fromgo/derive"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/project/config"
)

// Options are all that an API depends on, besides the source.
type Options struct {
	Args        config.CRD
	Compat      bool
	Markers     []config.MarkerOverride
	Conversions config.Conversions
	// Gates are those of Variant, and Problems those of selecting it.
	Gates    marker.Gates
	Variant  config.Variant
	Problems []diag.Diagnostic
	// IsPatched reports whether the project has a patch that gives a kind's CRD a conversion webhook. It may be nil.
	IsPatched func(*api.Kind) bool
	// References keeps each named type's schema beside its uses; see schema.Origin.Declared.
	References bool
	// Siblings returns all API packages of the project. An override that matches nothing in the
	// named packages is tried on those before it is reported. If it is nil, none is reported.
	Siblings func() []*model.Package
}

// Build returns the API of the kinds that the roots declare. After an error among its problems, it is incomplete.
func Build(roots []*model.Package, options Options) *api.API {
	var source diag.List
	b := newBuilder(roots, deriveOptions(options, &source), dialectOf(options))
	a := b.build(&source)
	a.HasGates = b.hasGates || b.schemas.HasGates()
	source.Add(append(b.checkGates(), options.Problems...)...)
	for _, k := range slices.Concat(a.Kinds, a.Omitted) {
		k.PreserveUnknownFields, k.Variant = options.Args.PreserveUnknownFields, options.Variant.String()
		maps.Copy(k.Annotations, options.Variant.Annotations)
		setConversion(k, options)
		if b.schemas.AddsRules() && slices.Contains(a.Kinds, k) {
			dropCostlyAdditions(k)
		}
		a.Problems = a.Problems.Include(k.Problems)
	}
	source.Add(checkConversions(options.Conversions, roots, options.Siblings)...)
	if options.Siblings != nil && !source.HasErrors() {
		source.Add(b.unmatchedOverrides(a, options.Siblings)...)
	}
	b.schemas.Trim()
	a.SourceProblems = a.SourceProblems.Add(source.Sorted()...)
	a.Problems = a.Problems.Include(a.SourceProblems)
	return a
}

// CheckOverrides reports the entries of the configuration's markers section that are malformed.
func CheckOverrides(entries []config.MarkerOverride, diags *diag.List) { overrides(entries, diags) }

func deriveOptions(options Options, diags *diag.List) derive.Options {
	args := options.Args
	o := derive.Options{
		Compat: options.Compat, References: options.References, Overrides: overrides(options.Markers, diags), Gates: options.Gates,
		Floats: derive.FloatPolicy(config.Value(args.Floats)), IgnoreUnexported: config.Value(args.IgnoreUnexportedFields),
		MaxDescLen: args.MaxDescLen, OwnDescriptions: config.Value(args.Descriptions) == "own", BuiltinRanges: config.Value(args.BuiltinRanges),
	}
	if o.Floats == derive.FloatsByOwner && config.Value(args.AllowDangerousTypes) {
		o.Floats = derive.FloatsAllow
	}
	if config.Value(args.EmbeddedObjectMeta) {
		o.NestedMeta = derive.NamedMeta
	} else if args.EmbeddedObjectMeta != nil {
		o.NestedMeta = derive.NoMeta
	}
	return o
}

// A builder makes one API, and then serves as its api.GoTypes.
type builder struct {
	roots   []*model.Package
	options derive.Options
	dialect dialect
	// hasGates is set once a version needs a gate.
	hasGates bool
	mu       sync.Mutex
	schemas  *derive.Builder
	kinds    map[*model.Decl]rootSchema
	types    map[*model.Decl]*api.Declared
	fields   map[*model.Field]*api.Declared
}

type rootSchema struct {
	node     *schema.Node
	problems *diag.Group
}

func newBuilder(roots []*model.Package, options derive.Options, d dialect) *builder {
	return &builder{
		roots: roots, options: options, dialect: d, schemas: derive.NewBuilder(options),
		kinds: map[*model.Decl]rootSchema{}, types: map[*model.Decl]*api.Declared{}, fields: map[*model.Field]*api.Declared{},
	}
}

// build reports to source what keeps it from finding a kind.
func (b *builder) build(source *diag.List) *api.API {
	a := &api.API{Go: b}
	var all []*api.Kind
	found, roots := b.findKinds(source), byGroup(b.roots)
	defer lookAhead(b.roots)()
	for i, name := range found {
		k := b.newKind(name, b.versionsOf(name, roots[name.group], found[:i]))
		all, a.Problems = append(all, k), a.Problems.Include(k.Problems)
		if len(k.Versions) == 0 || slices.ContainsFunc(k.Versions, func(v *api.Version) bool { return v.Schema == nil }) {
			a.Omitted = append(a.Omitted, k)
		} else {
			a.Kinds = append(a.Kinds, k)
		}
	}
	a.Problems = a.Problems.Add(checkPackages(b.roots, all, b.options.Gates)...).Add(checkFileNames(all)...).Add(checkNames(a.Kinds)...).Add(checkNested(a.Kinds)...)
	return a
}

func memoized[K comparable, V any](b *builder, results map[K]V, key K, compute func(K) V) V {
	b.mu.Lock()
	defer b.mu.Unlock()
	result, ok := results[key]
	if !ok {
		result = compute(key)
		results[key] = result
	}
	return result
}

// Packages implements api.GoTypes.
func (b *builder) Packages() []*model.Package { return b.roots }

// Root implements api.GoTypes.
func (b *builder) Root(decl *model.Decl) (*schema.Node, *diag.Group) {
	root := memoized(b, b.kinds, decl, func(decl *model.Decl) (root rootSchema) {
		root.node, root.problems = b.schemas.Root(decl)
		return root
	})
	return root.node, root.problems
}

// Type implements api.GoTypes.
func (b *builder) Type(decl *model.Decl) *api.Declared {
	return memoized(b, b.types, decl, b.schemas.Type)
}

// Field implements api.GoTypes.
func (b *builder) Field(f *model.Field) *api.Declared {
	return memoized(b, b.fields, f, b.schemas.Field)
}

// KindsOf implements api.GoTypes.
func (b *builder) KindsOf(t *model.Type, in *model.Package) marker.Kinds {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.schemas.KindsOf(t, in)
}

// DecoderOf implements api.GoTypes.
func (b *builder) DecoderOf(t *model.Type) string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.schemas.DecoderOf(t)
}
