// Package verify checks schemas against the real decoders and encoders of Go types.
//
// Take a kind whose spec has the field Timeout *metav1.Duration, under the schema {type: string}:
//
//  1. Each distinct pair of a Go type and a schema is a unit, however many paths lead to it. Here there are
//     three: the kind, its spec, and (Duration, {type: string}).
//  2. For each unit the search generates values, and keeps those that the API server's validation admits: "a", "1s", ...
//  3. The probe, a program compiled from the user's packages, decodes each into the unit's Go type. "a" fails,
//     and the unit gets a suspect.
//  4. A route from the kind to the unit, .spec.timeout, makes the suspect a candidate. The value is embedded in a
//     minimal object, which is repaired until the outer schemas and CEL rules admit it.
//  5. If the server admits that whole object and Go cannot decode it, the candidate is a finding. Markers that
//     refuse every failing value and still admit a decodable one are offered as its fix.
//
// Encoding is searched likewise, for values that Go writes and the schema refuses or prunes. Package conversion runs the conversions.
package verify

import (
	"cmp"
	"context"
	"fmt"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/check/verify/probe"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/output"
	"github.com/crdwright/crdwright/internal/parallel"
)

// Options are the input of a run, besides the kinds.
type Options struct {
	Seed uint64
	// Kubernetes is the oldest server to support, and kube.Oldest if it is zero. A value counts if that server stores it,
	// since later ones only add checks.
	Kubernetes kube.Version
	// Builder compiles the probes. Its Temp is set by Run.
	Builder probe.Builder
	// Generated returns crdwright's own schema for a kind, or nil. It serves advice on other CRDs, and may be nil.
	Generated func(kind *model.Decl) *schema.Node
	// Progress may be nil, and must be safe for concurrent use. The total is 0 where it is not known.
	Progress func(stage string, done, total int)
}

// StageCompiling is the stage of Progress that is slow on a first run. It counts packages.
const StageCompiling = "compiling the packages"

type search struct {
	Options
	ctx context.Context
	// err is the failure that has ended the search.
	err   error
	known map[unitKey]*unit
	// units are in an order in which each follows those within it.
	units []*unit
	tried int
	// stalls holds a value that hangs each type's decoder, and hung the values that have hung in a whole object.
	stalls    map[string]sample
	hung      map[string]bool
	suspected map[*unit]bool
	// forConversion is set if the search only supplies values to a conversion, which needs few, and only such as decode.
	forConversion bool
}

// Run compiles and runs the kinds' packages, and searches for values on which they and their schemas disagree.
func Run(subjects Subjects, options Options) (report *Report, err error) {
	scratch, err := output.NewScratch("verify")
	if err != nil {
		return nil, err
	}
	defer scratch.Remove()
	options.Builder.Temp = scratch.Dir
	options.Kubernetes = cmp.Or(options.Kubernetes, kube.Oldest)
	err = scratch.Fill(func(ctx context.Context) error {
		report, err = run(ctx, subjects, options)
		return err
	})
	return report, err
}

func run(ctx context.Context, subjects Subjects, options Options) (*Report, error) {
	s := &search{
		Options: options, ctx: ctx,
		known: map[unitKey]*unit{}, stalls: map[string]sample{}, hung: map[string]bool{}, suspected: map[*unit]bool{},
	}
	roots, probes, err := s.prepare(subjects)
	if err != nil {
		return nil, err
	}
	for _, root := range roots {
		defer root.probe.Stop()
	}
	report := &Report{Seed: s.Seed, Subjects: subjects}
	for i, u := range s.units {
		s.progress("searching", i, len(s.units))
		s.err = cmp.Or(s.err, ctx.Err())
		if s.err == nil && u.isDecoded() {
			s.searchDecoder(u)
			s.searchEncoder(u)
			report.Distinct++
		}
	}
	if s.err == nil {
		s.conclude(roots, report)
	}
	if s.err == nil {
		s.err = s.convert(probes, report)
	}
	counts := map[*unit]int{}
	for _, root := range roots {
		report.Fields += root.probed(counts)
	}
	report.Values = s.tried
	report.sort()
	return report, s.err
}

func (s *search) progress(stage string, done, total int) {
	if s.Progress != nil {
		s.Progress(stage, done, total)
	}
}

// prepare compiles the probes and the schemas side by side, and returns a unit for each kind.
func (s *search) prepare(subjects Subjects) ([]*unit, *probe.Probes, error) {
	kinds := subjects.Kinds
	s.progress(StageCompiling, 0, 0)
	s.Builder.Compiled = func(packages int) { s.progress(StageCompiling, packages, 0) }
	done := make(chan []error, 1)
	go func() {
		done <- parallel.Map(kinds, func(k *Kind) (err error) {
			k.validator, err = s.Kubernetes.Validator(k.kind, k.version)
			return err
		})
	}()
	var decls []*model.Decl
	for _, k := range kinds {
		decls = append(decls, k.Decl)
	}
	var converters []*probe.Converter
	for _, p := range subjects.Conversions {
		decls = append(decls, p.Spoke.Type, p.Hub.Type)
		if p.Converter != nil {
			converters = append(converters, p.Converter)
		}
	}
	probes, err := s.Builder.Build(s.ctx, decls, converters...)
	refusals := <-done
	if err != nil {
		return nil, nil, err
	}
	var roots []*unit
	for i, k := range kinds {
		if refusals[i] != nil {
			return nil, nil, fmt.Errorf("the API server would reject the schema of %s: %w", k, refusals[i])
		}
		roots = append(roots, s.addRoot(k, k.validator.Values(), probes.OfKind[k.Decl]))
	}
	return roots, probes, nil
}

// probed counts the paths below a unit that were searched.
func (u *unit) probed(counts map[*unit]int) int {
	n, known := counts[u]
	if known {
		return n
	}
	for _, e := range u.edges {
		n += e.child.probed(counts)
		if e.child.isDecoded() && e.child.unreached == "" {
			n++
		}
	}
	counts[u] = n
	return n
}
