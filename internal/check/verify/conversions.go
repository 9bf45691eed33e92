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
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/parallel"
)

// convert runs each conversion in a process of its own, and adds what it finds to the report.
func (s *search) convert(probes *probe.Probes, r *Report) error {
	pairs := slices.DeleteFunc(slices.Clone(r.Conversions), func(p conversion.Pair) bool {
		apart := p.Converter == nil && probes.OfKind[p.Spoke.Type] != probes.OfKind[p.Hub.Type]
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
		own := cmp.Or(probes.OfConverter[p.Converter], probes.OfKind[p.Spoke.Type]).Fork()
		defer own.Stop()
		o.Result, o.err = s.convertPair(p, own, r.Kinds)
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
			if field, at := fieldAt(g.In, g.Path); !isListed[at] {
				isListed[at], r.Unreached = true, append(r.Unreached, Gap{field, at, kindOfVersion(g.In), cmp.Or(g.Path.String(), "."), g.Reason})
			}
		}
	}
	r.Findings = append(r.Findings, byCause(found)...)
	return nil
}

// convertPair runs one pair. Its values come from a search of its own, since the pairs run side by side.
func (s *search) convertPair(p conversion.Pair, in *probe.Probe, compiled []*Kind) (conversion.Result, error) {
	supplier := &search{Options: s.Options, ctx: s.ctx, known: map[unitKey]*unit{}, forConversion: true}
	var values [2]conversion.Values
	for i, v := range []conversion.Version{p.Spoke, p.Hub} {
		newest, err := kube.Newest.Validator(v.Kind, v.Version)
		var oldest *kube.Validator
		if at := slices.IndexFunc(compiled, func(k *Kind) bool { return k.version == v.Version }); at >= 0 {
			oldest = compiled[at].validator
		} else if err == nil {
			oldest, err = s.Kubernetes.Validator(v.Kind, v.Version)
		}
		if err != nil {
			return conversion.Result{}, fmt.Errorf("the API server would reject the schema of %s: %w", v.GVK(), err)
		}
		root := supplier.addRoot(kindOfVersion(v), oldest.Values(), in)
		values[i] = conversion.Values{Source: supplier.source(root), Newest: newest.Values()}
	}
	result, err := conversion.Check(s.ctx, p, in, s.Seed, values[0], values[1])
	return result, cmp.Or(err, supplier.err)
}

// byCause returns one finding for each cause, with an example for each Go field that it affects.
func byCause(found []conversion.Finding) (findings []*Finding) {
	type key struct {
		conversion.Problem
		conversion.Cause
	}
	ofField, ofCause := map[key]*Finding{}, map[key]*Finding{}
	for _, c := range found {
		field, at := fieldAt(c.In, c.Path)
		own := key{c.Problem, conversion.Cause{At: at}}
		switch c.Problem {
		case conversion.Changed:
			own.Problem = conversion.Lost
		case conversion.Metadata:
			own.Cause = c.Causes[0]
		}
		if ofField[own] == nil {
			var f *Finding
			for _, cause := range c.Causes {
				f = cmp.Or(f, ofCause[key{c.Problem, cause}])
			}
			if f == nil {
				f = &Finding{Problem: Problem(c.Problem), Cause: field, Summary: conversionSummary(c), Advice: conversionAdvice[c.Problem]}
				findings = append(findings, f)
			}
			for _, cause := range c.Causes {
				ofCause[key{c.Problem, cause}] = cmp.Or(ofCause[key{c.Problem, cause}], f)
			}
			ofField[own] = f
			f.Examples = append(f.Examples, Example{
				Field: field, At: at, Kind: kindOfVersion(c.In), Path: cmp.Or(c.Path.String(), "."), Value: cmp.Or(c.Value, "null"),
				Manifest: c.Object, Error: c.Detail, Message: conversionMessage(c, field), Method: c.Method,
			})
		}
		ofField[own].Paths++
	}
	return findings
}

func kindOfVersion(v conversion.Version) *Kind { return &Kind{GroupVersionKind: v.GVK(), Decl: v.Type} }

// fieldAt returns the last of the user's own fields on a path in a kind, or else the kind.
func fieldAt(v conversion.Version, path schema.Path) (name string, at diag.Range) {
	fields, _ := v.Fields(path)
	for _, f := range slices.Backward(fields) {
		if isOwn(f) {
			return f.String(), f.At
		}
	}
	return v.Type.Name, v.Type.At
}

// conversionSummary returns the message of a finding that is the method's own once it affects several fields, or "".
func conversionSummary(f conversion.Finding) string {
	switch f.Problem {
	case conversion.Stale:
		return fmt.Sprintf("%s restores old data over edits in %s", f.Method.Name, f.Via.Name)
	case conversion.Refused:
		return fmt.Sprintf("%s rejects what %s writes", f.Via.Name, f.Method.Name)
	}
	return ""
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
	case conversion.Metadata:
		return fmt.Sprintf("the server rejects what %s returns, so the object cannot be read as %s", f.Method.Name, f.In.Name)
	case conversion.Pruned:
		return fmt.Sprintf("%s prunes what the conversion from %s writes for %s", f.Via.Name, f.From.Name, field)
	}
	return fmt.Sprintf("%s rejects what the conversion from %s writes for %s", f.Via.Name, f.From.Name, field)
}

var conversionAdvice = map[conversion.Problem]string{
	conversion.Lost:     "copy it both ways, or keep it in an annotation; a loss on purpose is an accept entry in crdwright.yaml",
	conversion.Changed:  "keep the original in an annotation; a change on purpose is an accept entry in crdwright.yaml",
	conversion.Stale:    "restore from the annotation only what the other version has no field for",
	conversion.Failed:   "one such object fails every list in the other version; convert it, or have the schema reject it",
	conversion.Panics:   "one such object fails every list in the other version; check each pointer before it is used",
	conversion.Refused:  "convert it to a value that this version admits, or give both versions the same constraint",
	conversion.Missing:  "fill them in, or require them in both versions; if a webhook rejects such objects, accept this in crdwright.yaml",
	conversion.Metadata: "copy all of ObjectMeta and none of TypeMeta, and add only valid labels and annotations",
	conversion.Pruned:   "generate the CRD again, or keep the value in an annotation",
}
