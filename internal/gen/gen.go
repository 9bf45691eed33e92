// Package gen is what the generators have in common: a request goes in, and files come out.
package gen

import (
	"slices"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/project"
	"github.com/crdwright/crdwright/internal/project/config"
)

// A Generator makes one kind of file.
type Generator struct {
	// Option is the word on the command line that runs the generator, with its arguments.
	Option *marker.Def
	// Run reports its problems to the request's Diags, and writes nothing.
	Run func(r Request, options *marker.Marker) Result
	// ReadsSchemas is set if the markers of the crd generator matter to this one too.
	ReadsSchemas bool
}

// Reads reports whether a marker matters to the generator.
func (g Generator) Reads(d *marker.Def) bool {
	return string(d.Generator) == g.Option.Name || g.ReadsSchemas && d.Generator == marker.CRD
}

// The arguments of the generators whose output differs between variants.
var (
	GatesArg   = config.CRDArg("gates")
	VariantArg = config.CRDArg("variant")
)

// HasVariants reports whether the output depends on the feature gates. Go code does not.
func (g Generator) HasVariants() bool {
	return slices.ContainsFunc(g.Option.Args, func(a marker.Arg) bool { return a.Name == VariantArg.Name })
}

// Gates returns the feature gates under a generator's arguments, and reports a name that is not declared.
func (r Request) Gates(options *marker.Marker) marker.Gates {
	p := r.WithCRD(r.CRD.With(config.CRDOf(options)))
	_, problems := p.Variant()
	r.Diags.Add(problems...)
	return p.Gates()
}

// A Request is the input of a generator.
type Request struct {
	*project.Project
	// Version is crdwright's own.
	Version string
	// AsksServer says whether the API server judges the CRDs. If it is nil, the dialect decides.
	AsksServer *bool
	// InChart is set if the manifests become Helm templates, which nothing patches afterwards.
	InChart bool
	Diags   *diag.List
	// CodeDir is the absolute directory to which the output rule sends Go code, or "".
	CodeDir string
	// AlsoRuns reports whether another generator of the same run writes for a package. It may be nil.
	AlsoRuns func(generator marker.Generator, p *model.Package) bool
}

// A Result is the output of a generator.
type Result struct {
	Files []File
	// Note is a line for the user that is no warning, or "".
	Note string
	// Stale, Orphan and Drops may be nil. Orphan finds an earlier output of packages that are not in the run, and may be gone.
	Stale, Orphan StaleTest
	Drops         DropTest
	// IsTree is set if the files are one tree of Go packages, whose build a stale file could break. Every run then deletes those.
	IsTree bool
	// Unmarked is the marker that the packages lack, if that is why there are no files. A stale one may then be the user's own.
	Unmarked *marker.Def
	// Idle holds the files that the run would write if it had anything to put in them. Their folders are searched for stale files too.
	Idle []File
}

// A StaleTest reports whether a file that lies beside a run's outputs, and is
// not among them, is an earlier output that the run has made obsolete.
type StaleTest func(name string, read func() []byte) bool

// A DropTest reports what a file holds now, and would lose if the run replaced it, though the source does not ask for that.
type DropTest func(name string, old []byte) []diag.Diagnostic

// A File is one output. The output rules choose its folder.
type File struct {
	// Name is relative to that folder.
	Name string
	Data []byte
	// Package is set for Go code, which belongs beside its package unless a rule says otherwise.
	Package *model.Package
	// Pinned is set if other Go code imports the file by its path, so that no rule may move it to another folder.
	Pinned bool
}
