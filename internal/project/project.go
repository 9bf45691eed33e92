// Package project turns a configuration and a command line into the model of Go packages and their API, each built once.
// It is the only way in which a command or a generator gets either.
package project

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/fromgo"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/load"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/project/config"
)

// Options are what a command line says about a project. Each that is given overrides the configuration.
type Options struct {
	// Dir is the absolute working folder, and Patterns name the packages.
	Dir      string
	Patterns []string
	// Config must not be nil.
	Config *config.File
	// Tags replace the default and the configured build tags, unless they are nil. MoreTags are added either way.
	Tags, MoreTags []string
	Compat         *bool
	CRD            config.CRD
	Kubernetes     kube.Version
	// ReadCRDs reads the source that the argument released names.
	ReadCRDs func(source string, diags *diag.List) *api.API
}

// A Project is a set of Go packages, with the options under which every command sees them. It is safe for concurrent use.
type Project struct {
	Dir    string
	Config *config.File
	Compat bool
	Tags   []string
	// CRD holds the arguments that shape the schemas.
	CRD config.CRD
	// Kubernetes is the oldest server to support. It is zero if none was named.
	Kubernetes kube.Version
	Roots      []*model.Package

	// RuleCache lets the variants share the compilation of their CEL rules. It is nil if there are none.
	RuleCache *kube.RuleCache

	// variant, unless it is nil, replaces the one that CRD selects. isSelected is set if the command line names one.
	variant                 *config.Variant
	isSelected, hasAllGates bool
	// incomplete is set if some source could not be loaded.
	incomplete bool
	// apis holds the result of each build, and shipped the CRDs of each path that released names.
	apis, shipped *sync.Map
	readCRDs      func(string, *diag.List) *api.API
	// patched returns the names of the CRDs that get their conversion webhook from a kustomization.
	patched func() []string
}

// Load reads the packages. It reports what cannot be found or parsed, and returns a project of the rest.
func Load(o Options, diags *diag.List) *Project {
	p := &Project{Dir: o.Dir, Config: o.Config, Compat: o.Config.Compat, Tags: o.Tags, CRD: o.Config.CRD.With(o.CRD), apis: &sync.Map{}, shipped: &sync.Map{}}
	p.readCRDs, p.patched = o.ReadCRDs, sync.OnceValue(p.findConversionPatches)
	p.isSelected = o.CRD.SelectsVariant()
	if len(o.Config.Variants) > 1 {
		p.RuleCache = new(kube.RuleCache)
	}
	if o.Compat != nil {
		p.Compat = *o.Compat
	}
	p.Kubernetes = cmp.Or(o.Kubernetes, ConfiguredKubernetes(o.Config, diags))
	if o.Tags == nil {
		p.Tags = slices.Concat(load.DefaultTags, o.Config.BuildTags)
	}
	p.Tags = slices.Concat(p.Tags, o.MoreTags)
	p.Roots = load.Roots(load.Config{Dir: o.Dir, Patterns: o.Patterns, Tags: p.Tags, DotFolders: p.Compat, OneLineMarkers: p.Compat}, diags)
	p.incomplete = diags.HasErrors()
	return p
}

// ConfiguredKubernetes returns the version that a configuration names, or zero.
func ConfiguredKubernetes(f *config.File, diags *diag.List) kube.Version {
	if f.Kubernetes.Value == "" {
		return 0
	}
	v, err := kube.ParseVersion(f.Kubernetes.Value)
	if err != nil {
		diags.Add(diag.Errorf(f.Kubernetes.At, "config", "%v", err).WithHint(`write the oldest version that you support, as in kubernetes: "%s"`, kube.Oldest))
	}
	return v
}

// WithOverlay returns the project as it would be if some of its files, by path, had other text.
func (p *Project) WithOverlay(texts map[string][]byte, diags *diag.List) *Project {
	changed := *p
	changed.Roots, changed.apis = load.Reload(p.Roots, texts, diags), &sync.Map{}
	return &changed
}

// CompileTags returns the build tags for the compiler, which needs the generated code that the default tag hides.
func (p *Project) CompileTags() []string {
	return slices.DeleteFunc(slices.Clone(p.Tags), func(tag string) bool { return slices.Contains(load.DefaultTags, tag) })
}

// API returns the project's API.
func (p *Project) API() *api.API { return p.APIWith(config.CRD{}) }

// APIWith returns the API under the further arguments of one generator.
func (p *Project) APIWith(args config.CRD) *api.API { return p.build(p.CRD.With(args), false) }

// APIWithReferences returns the API in the form of an OpenAPI document, in which a use of a named type refers to it.
func (p *Project) APIWithReferences() *api.API { return p.build(p.CRD, true) }

func (p *Project) build(args config.CRD, references bool) *api.API {
	options := fromgo.Options{Args: args, Compat: p.Compat, Markers: p.Config.Markers, Conversions: p.Config.Conversion, References: references}
	variant, problems := p.variantOf(args)
	options.Gates, options.Variant, options.Problems = p.gatesOf(variant), variant, problems
	options.IsPatched = func(k *api.Kind) bool {
		return p.StatesConversion(k, func(v *api.Version) *model.Decl { return v.Decl })
	}
	if !p.incomplete {
		options.Siblings = p.siblings
	}
	// The arguments are strings, numbers and booleans, which always marshal.
	shaping := args
	shaping.Variant, shaping.Gates = nil, nil
	key, _ := json.Marshal(shaping)
	once, _ := p.apis.LoadOrStore(fmt.Sprint(string(key), references, variant, p.hasAllGates, len(problems)), sync.OnceValue(func() *api.API {
		// In a document with references a type has one schema, whatever path leads to it.
		if config.Value(args.Released) != "" && !p.Compat && !references {
			return p.buildReleased(args)
		}
		return fromgo.Build(p.Roots, options)
	}))
	return once.(func() *api.API)()
}

// WithCRD returns the project with other arguments of the crd generator, in place of all its own.
func (p *Project) WithCRD(args config.CRD) *Project {
	other := *p
	other.CRD, other.variant = args, nil
	return &other
}

// WithRoots returns the project of some of its packages. The model still counts the others as named ones.
func (p *Project) WithRoots(roots []*model.Package) *Project {
	other := *p
	other.Roots, other.apis = roots, &sync.Map{}
	return &other
}
