// Package conversion runs the conversions of a kind, as controller-runtime's webhook does, and finds what they lose.
//
// Take a spoke v1 with spec.count and a hub v2 with spec.replicas and spec.paused. For the trip from v2 to v1 and back:
//
//  1. Each field is set alone, then in pairs, and then all at once, always in an object that v2 admits.
//  2. The object is converted to v1, pruned and defaulted as the server would, and converted back.
//  3. The result is compared with what v2's Go type itself keeps of the object. If paused is missing, it is lost.
//  4. If the v1 object has gained an annotation, that may be what brings paused back. So count is edited there, and the
//     edited object makes a trip of its own. If count is then the old one, stale data has won over the edit.
//
// The same is done from v1 to v2 and back.
package conversion

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/check/verify/probe"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/kube"
)

// A Problem is a way in which a conversion goes wrong. Its text is stable across releases.
type Problem string

// The problems.
const (
	Lost    Problem = "conversionloss"
	Changed Problem = "conversionchange"
	Stale   Problem = "conversionstale"
	Failed  Problem = "conversionerror"
	Panics  Problem = "conversionpanic"
	Refused Problem = "conversionrefused"
	Missing Problem = "conversionmissing"
	Pruned  Problem = "conversionpruned"
)

// A Version is a version of a kind, with its Go type.
type Version struct {
	*api.Version
	Kind *api.Kind
	Type *model.Decl
}

// GVK returns the version's full name.
func (v Version) GVK() api.GroupVersionKind { return v.Kind.GVK(v.Version) }

// A Pair is a version that converts to and from its hub.
type Pair struct{ Spoke, Hub Version }

// Pairs returns those of a kind, and tells skip why any conversion that it needs cannot be run. typeOf may return nil.
func Pairs(k *api.Kind, typeOf func(*api.Version) *model.Decl, skip func(v Version, why string)) (pairs []Pair) {
	var versions []Version
	for _, v := range k.Versions {
		if v.Schema != nil && (v.Served || v.Storage || typeOf(v) != nil && typeOf(v).IsHub()) {
			versions = append(versions, Version{v, k, typeOf(v)})
		}
	}
	hub := slices.IndexFunc(versions, func(v Version) bool { return v.Type != nil && v.Type.IsHub() })
	isConverted := k.HasConversion() || slices.ContainsFunc(versions, func(v Version) bool { return v.Type != nil && v.Type.Converts() })
	for i, v := range versions {
		switch isSpoke := v.Type != nil && v.Type.IsSpoke(); {
		case i == hub:
		case hub >= 0 && isSpoke:
			pairs = append(pairs, Pair{v, versions[hub]})
		case isSpoke:
			skip(v, "none of the packages has a version with the method Hub")
		case hub >= 0 || isConverted && !v.Storage:
			skip(v, "it has no Go type with controller-runtime's methods ConvertTo and ConvertFrom")
		}
	}
	return pairs
}

// A Finding is one problem at one path.
type Finding struct {
	Problem Problem
	// Object is the JSON of a minimal object of From, which is converted to Via.
	From, Via Version
	Object    string
	// Path is in the schema of In, which is one of the two. Value is the JSON that was there.
	In    Version
	Path  schema.Path
	Value string
	// Detail is the error, the refusal, or what has become of the value.
	Detail string
}

// A Gap is a field whose conversion was not tried.
type Gap struct {
	In     Version
	Path   schema.Path
	Reason string
}

// NeedsSetUp reports whether the conversion cannot run without what the user's program sets up.
func (g Gap) NeedsSetUp() bool { return strings.HasPrefix(g.Reason, reasonSetUp) }

const reasonSetUp = "its conversion needs what your program sets up, which --import can supply: "

// A Result is that of one pair, in both directions.
type Result struct {
	Findings []Finding
	Gaps     []Gap
	// Objects counts those that were converted.
	Objects int
}

// Check runs a pair's conversions in a probe that has both types. compile returns the validator of a version.
func Check(ctx context.Context, p Pair, in *probe.Probe, seed uint64, compile func(Version) (*kube.Validator, error)) (Result, error) {
	r := &runner{ctx: ctx, probe: in, placeholders: placeholderErrors(p.Spoke.Type.Pkg)}
	var sides [2]*side
	for i, v := range []Version{p.Spoke, p.Hub} {
		validator, err := compile(v)
		if err != nil {
			return Result{}, fmt.Errorf("the API server would refuse the schema of %s: %w", v.GVK(), err)
		}
		sides[i] = newSide(v, validator.Values())
	}
	var result Result
	for i, from := range sides {
		s := &search{
			runner: r, from: from, via: sides[1-i], seed: seed,
			found: map[findingKey]bool{}, gapOf: map[findingKey]int{}, tried: map[string]bool{}, edits: map[string]int{},
		}
		s.run()
		result.Findings, result.Gaps = append(result.Findings, s.findings()...), append(result.Gaps, s.gaps...)
	}
	result.Objects = r.objects
	return result, r.err
}
