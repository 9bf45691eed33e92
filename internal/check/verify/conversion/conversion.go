// Package conversion runs the conversions of a kind, as controller-runtime's webhook does, and finds what they lose.
//
// Take a spoke v1 with spec.count and a hub v2 with spec.replicas and spec.paused. For the trip from v2 to v1 and back:
//
//  1. Each field is set alone, then in pairs, and then all at once, always in an object that v2 admits.
//     Each also gets the values that code tends to lose, such as the ends of its range.
//  2. The object is converted to v1, checked, pruned and defaulted as the server would, and converted back.
//  3. The result is compared with what v2's Go type itself keeps of the object. If paused is missing, it is lost.
//  4. If the v1 object has gained an annotation, that may be what brings paused back. So count is edited there, and the
//     edited object makes a trip of its own. If count is then the old one, stale data has won over the edit.
//
// The same is done from v1 to v2 and back.
package conversion

import (
	"context"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/analysis/example"
	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/check/verify/probe"
	"github.com/crdwright/crdwright/internal/diag"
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
	// Metadata stands for all that the server demands of a result apart from its schema.
	Metadata Problem = "conversionmetadata"
)

// A Version is a version of a kind, with its Go type.
type Version struct {
	*api.Version
	Kind *api.Kind
	Type *model.Decl
}

// GVK returns the version's full name.
func (v Version) GVK() api.GroupVersionKind { return v.Kind.GVK(v.Version) }

// Fields returns the Go fields on a path, and the type at its end. That is nil if the path leaves the Go types.
func (v Version) Fields(path schema.Path) (fields []*model.Field, t *model.Type) {
	t = v.Type.Named()
	for _, step := range path {
		if step.Kind != schema.KeyStep {
			t = t.Deref().Underlying().Elem
			if t == nil {
				return fields, nil
			}
			continue
		}
		members := t.Deref().Members()
		i := slices.IndexFunc(members, func(m model.Member) bool { return m.Key == step.Name })
		if i < 0 {
			return fields, nil
		}
		fields, t = append(fields, members[i].Field), members[i].Field.Type()
	}
	return fields, t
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
	// Method is the one at fault. Findings of one problem that have any of their Causes in common are to be reported as one.
	Method Method
	Causes []Cause
}

// A Cause is a position in the code, and what tells apart the faults that are put down to it.
type Cause struct {
	At   diag.Range
	What string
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

// Values are what a search needs to know of the objects of one version.
type Values struct {
	// Source makes whole objects that the oldest supported server admits.
	Source *example.Source
	// Newest validates as the newest server does, which may refuse more.
	Newest *kube.ValueValidator
}

// Check runs a pair's conversions in a probe that has both types.
func Check(ctx context.Context, p Pair, in *probe.Probe, seed uint64, spoke, hub Values) (Result, error) {
	r := &runner{ctx: ctx, probe: in, placeholders: placeholderErrors(p.Spoke.Type.Pkg)}
	if c := p.Converter; c != nil {
		r.placeholders = append(r.placeholders, placeholderErrors(c.ToHub.Pkg)...)
		r.placeholders = append(r.placeholders, placeholderErrors(c.FromHub.Pkg)...)
	}
	sides := []*side{
		{Version: p.Spoke, source: spoke.Source, newest: spoke.Newest, method: p.ToHub},
		{Version: p.Hub, source: hub.Source, newest: hub.Newest, method: p.FromHub, isHub: true},
	}
	var result Result
	for i, from := range sides {
		s := &search{
			runner: r, from: from, via: sides[1-i], seed: seed,
			found: map[findingKey]bool{}, gapOf: map[findingKey]int{}, tried: map[string]bool{}, edits: map[string]int{},
			endsTrip: map[string]bool{}, whollyLost: map[string]bool{},
		}
		s.run()
		result.Findings, result.Gaps = append(result.Findings, s.findings()...), append(result.Gaps, s.gaps...)
	}
	result.Objects = r.objects
	return result, r.err
}
