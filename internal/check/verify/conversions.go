package verify

import (
	"cmp"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/check/verify/conversion"
	"github.com/crdwright/crdwright/internal/check/verify/probe"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/parallel"
)

// convert runs each conversion in a process of its own, and adds what it finds to the report.
func (s *search) convert(probes map[*model.Decl]*probe.Probe, r *Report) error {
	pairs := slices.DeleteFunc(slices.Clone(r.Conversions), func(p conversion.Pair) bool {
		apart := probes[p.Spoke.Type] != probes[p.Hub.Type]
		if apart {
			r.skipConversion(p.Spoke, "no one program can import it and its hub")
		}
		return apart
	})
	type pairRun struct {
		conversion.Result
		err error
	}
	var started atomic.Int32
	runs := parallel.Map(pairs, func(p conversion.Pair) (o pairRun) {
		s.progress("converting", int(started.Add(1))-1, len(pairs))
		own := probes[p.Spoke.Type].Fork()
		defer own.Stop()
		o.Result, o.err = conversion.Check(s.ctx, p, own, s.Seed, func(v conversion.Version) (*kube.Validator, error) { return s.Kubernetes.Validator(v.Kind, v.Version) })
		return o
	})
	var found []conversion.Finding
	isListed := map[diag.Range]bool{}
	for i, o := range runs {
		if o.err != nil {
			return o.err
		}
		r.Converted, found = r.Converted+o.Objects, append(found, o.Findings...)
		if j := slices.IndexFunc(o.Gaps, conversion.Gap.NeedsSetUp); j >= 0 {
			r.skipConversion(pairs[i].Spoke, "at "+cmp.Or(o.Gaps[j].Path.String(), ".")+", "+o.Gaps[j].Reason)
		}
		for _, g := range o.Gaps {
			if field, at := fieldAt(g.In.Type, g.Path); !isListed[at] {
				isListed[at], r.Unreached = true, append(r.Unreached, Gap{field, at, kindOfVersion(g.In), cmp.Or(g.Path.String(), "."), g.Reason})
			}
		}
	}
	r.Findings = append(r.Findings, byCause(found)...)
	return nil
}

// byCause returns one finding for each problem of a Go field. All the fields that one version requires and can lack are one.
func byCause(found []conversion.Finding) (findings []*Finding) {
	type cause struct {
		conversion.Problem
		at diag.Range
	}
	ofField, ofCause := map[cause]*Finding{}, map[cause]*Finding{}
	for _, c := range found {
		field, at := fieldAt(c.In.Type, c.Path)
		own, shared := cause{c.Problem, at}, cause{c.Problem, at}
		if c.Problem == conversion.Missing {
			shared.at = c.In.Type.At
		}
		if ofField[own] == nil {
			if ofCause[shared] == nil {
				ofCause[shared] = &Finding{Problem: Problem(c.Problem), Cause: field, Message: conversionMessage(c, field), Advice: conversionAdvice[c.Problem]}
				findings = append(findings, ofCause[shared])
			}
			ofField[own] = ofCause[shared]
			ofField[own].Examples = append(ofField[own].Examples, Example{
				Field: field, At: at, Kind: kindOfVersion(c.In), Path: cmp.Or(c.Path.String(), "."), Value: cmp.Or(c.Value, "null"), Manifest: c.Object, Error: c.Detail,
			})
		}
		ofField[own].Paths++
	}
	return findings
}

func kindOfVersion(v conversion.Version) *Kind { return &Kind{GroupVersionKind: v.GVK(), Decl: v.Type} }

// fieldAt returns the last of the user's own fields on a path in a kind, or else the kind.
func fieldAt(kind *model.Decl, path schema.Path) (name string, at diag.Range) {
	name, at = kind.Name, kind.At
	t := kind.Named()
	for _, step := range path {
		if step.Kind != schema.KeyStep {
			t = t.Deref().Underlying().Elem
			if t == nil {
				break
			}
			continue
		}
		members := t.Deref().Members()
		i := slices.IndexFunc(members, func(m model.Member) bool { return m.Key == step.Name })
		if i < 0 {
			break
		}
		if f := members[i].Field; f.Owner.Pkg.Own {
			name, at = f.String(), f.At
		}
		t = members[i].Field.Type()
	}
	return name, at
}

func conversionMessage(f conversion.Finding, field string) string {
	roundTrip := fmt.Sprintf("from %s to %s and back", f.From.Name, f.Via.Name)
	switch f.Problem {
	case conversion.Lost:
		return fmt.Sprintf("%s is lost in the conversion %s", field, roundTrip)
	case conversion.Changed:
		return fmt.Sprintf("%s is changed by the conversion %s", field, roundTrip)
	case conversion.Stale:
		return fmt.Sprintf("an edit of %s in %s is undone by data that the conversion restores", field, f.Via.Name)
	case conversion.Failed:
		return fmt.Sprintf("the conversion %s fails for %s", roundTrip, field)
	case conversion.Panics:
		return fmt.Sprintf("the conversion %s panics or hangs for %s", roundTrip, field)
	case conversion.Missing:
		return fmt.Sprintf("%s requires fields of %s that the conversion from %s can leave out", f.Via.Name, f.Via.Type.Name, f.From.Name)
	case conversion.Pruned:
		return fmt.Sprintf("%s prunes what the conversion from %s writes for %s", f.Via.Name, f.From.Name, field)
	}
	return fmt.Sprintf("%s refuses what the conversion from %s writes for %s", f.Via.Name, f.From.Name, field)
}

var conversionAdvice = map[conversion.Problem]string{
	conversion.Lost:    "copy it both ways, or keep it in an annotation; a loss on purpose is an accept entry in crdwright.yaml",
	conversion.Changed: "keep the original in an annotation; a change on purpose is an accept entry in crdwright.yaml",
	conversion.Stale:   "restore from the annotation only what the other version has no field for",
	conversion.Failed:  "one such object fails every list in the other version; convert it, or have the schema refuse it",
	conversion.Panics:  "one such object fails every list in the other version; check each pointer before it is used",
	conversion.Refused: "convert it to a value that this version admits, or give both versions the same constraint",
	conversion.Missing: "fill them in, or require them in both versions; if a webhook refuses such objects, accept this in crdwright.yaml",
	conversion.Pruned:  "generate the CRD again, or keep the value in an annotation",
}
