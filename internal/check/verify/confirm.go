package verify

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/analysis/example"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/check/verify/probe"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/kube"
)

// An unitPath is one way from a whole object to a unit.
type unitPath struct {
	root  *unit
	edges []*edge
}

func (r unitPath) end() *unit {
	if len(r.edges) == 0 {
		return r.root
	}
	return r.edges[len(r.edges)-1].child
}

// path returns the route as JSONPath, and a member of its end if there is one.
func (r unitPath) path(member *model.Member) string {
	path := r.steps()
	if member != nil {
		path = append(path, schema.Key(member.Key))
	}
	return cmp.Or(path.String(), ".")
}

func (r unitPath) steps() (path schema.Path) {
	for _, e := range r.edges {
		path = append(path, e.Step)
	}
	return path
}

// field returns the last Go field on the route that passes a test, or nil.
func (r unitPath) field(member *model.Member, test func(*model.Field) bool) *model.Field {
	if member != nil && test(member.Field) {
		return member.Field
	}
	for _, e := range slices.Backward(r.edges) {
		if e.field != nil && test(e.field) {
			return e.field
		}
	}
	return nil
}

func isOwn(f *model.Field) bool { return f.Owner.Pkg.Own }

// ownField returns the last field on the route that the user can change, or else the kind.
func (r unitPath) ownField(member *model.Member) (name string, at diag.Range) {
	if f := r.field(member, isOwn); f != nil {
		return f.String(), f.At
	}
	return r.root.kind.Kind, r.root.kind.Decl.At
}

// cause names what is to blame for a suspect: a type, or else a field.
func (r unitPath) cause(x *suspect) (id, name string) {
	u := r.end()
	switch {
	case x.outer != nil:
		return x.outer.typ.Deref().ID(), x.outer.typ.Deref().String()
	case u.isObjectMeta():
		return u.typ.Deref().ID(), "a nested ObjectMeta"
	case x.member != nil:
	case u.schemaEnds() && x.problem.breaksDecoding() && innermost(u.typ).Kind == model.Named:
		return "open " + innermost(u.typ).ID(), innermost(u.typ).String()
	case u.codec.Any() != nil || u.typ.Deref().Kind == model.Named && !u.isQuoted():
		return u.typ.Deref().ID(), u.typ.Deref().String()
	case x.problem.breaksDecoding() && len(x.decodable) > 0 && !u.isQuoted() && (u.typ.Deref().IsBytes() || u.typ.Deref().Kind == model.Basic):
		// The schema is of the right kind, and the range of the type is at fault.
		return u.typ.Deref().ID(), u.typ.Deref().String()
	}
	f := r.field(x.member, func(*model.Field) bool { return true })
	return f.At.String(), fmt.Sprintf("%s (%s)", f, f.Type())
}

// innermost returns what a type holds, behind all its pointers and its unnamed lists and maps.
func innermost(t *model.Type) *model.Type {
	for t = t.Deref(); t.Elem != nil; {
		t = t.Elem.Deref()
	}
	return t
}

// walkSuspects calls visit for each route that ends at a unit with a suspect, or at one that was not reached.
func (s *search) walkSuspects(r unitPath, visit func(unitPath)) {
	u := r.end()
	if !s.hasSuspects(u) {
		return
	}
	if len(u.suspects) > 0 || u.unreached != "" {
		visit(r)
	}
	for _, e := range u.edges {
		s.walkSuspects(unitPath{r.root, append(slices.Clip(r.edges), e)}, visit)
	}
}

func (s *search) hasSuspects(u *unit) bool {
	candidates, known := s.suspected[u]
	if !known {
		candidates = len(u.suspects) > 0 || u.unreached != "" || slices.ContainsFunc(u.edges, func(e *edge) bool { return s.hasSuspects(e.child) })
		s.suspected[u] = candidates
	}
	return candidates
}

// A candidate is a suspect as one route meets it.
type candidate struct {
	unitPath
	*suspect
}

// routesPerField is how many of the routes to one field are tried, the shortest first.
const routesPerField = 4

// conclude turns suspects into one finding for each cause, with an example for each field that it affects.
func (s *search) conclude(roots []*unit, report *Report) {
	type key struct {
		problem Problem
		cause   string
		at      diag.Range
	}
	var order []key
	candidates, gaps := map[key][]candidate{}, map[*unit]bool{}
	for _, root := range roots {
		s.walkSuspects(unitPath{root: root}, func(r unitPath) {
			if u := r.end(); u.unreached != "" && !gaps[u] {
				gaps[u] = true
				report.Unreached = append(report.Unreached, r.gap(nil, u.unreached))
			}
			for _, x := range r.end().suspects {
				if r.isClosedByScale(x) {
					continue
				}
				k := key{problem: x.problem}
				k.cause, _ = r.cause(x)
				_, k.at = r.ownField(x.member)
				if candidates[k] == nil {
					order = append(order, k)
				}
				candidates[k] = append(candidates[k], candidate{r, x})
			}
		})
	}
	order = sortedBy(order, func(k key) int {
		return len(sortedBy(candidates[k], func(l candidate) int { return len(l.edges) })[0].edges)
	})
	findings := map[key]*Finding{}
	for i, k := range order {
		s.progress("confirming on whole objects", i, len(order))
		l, example, ok := s.firstConfirmed(candidates[k])
		if !ok {
			why := fmt.Sprintf("%s is suspect (%s), but no whole object was found that shows it", brief(l.samples[0].value), l.samples[0].error)
			report.Unreached = append(report.Unreached, l.gap(l.member, why))
			continue
		}
		f := findings[key{problem: k.problem, cause: k.cause}]
		if f == nil {
			f = &Finding{Problem: k.problem}
			_, f.Cause = l.cause(l.suspect)
			f.Markers, f.Advice = s.remedy(l)
			findings[key{problem: k.problem, cause: k.cause}] = f
			report.Findings = append(report.Findings, f)
		}
		f.Examples, f.Paths = append(f.Examples, example), f.Paths+len(candidates[k])
	}
}

// isClosedByScale reports whether a route ends at the replicas of the scale subresource, and a suspect has only numbers
// that no server stores there, whatever the schema says.
func (r unitPath) isClosedByScale(x *suspect) bool {
	subresources := r.root.kind.version.Subresources
	if subresources == nil || subresources.Scale == nil || !x.problem.breaksDecoding() {
		return false
	}
	isReplicas := slices.Contains([]string{subresources.Scale.SpecPath, subresources.Scale.StatusPath}, r.path(nil))
	return isReplicas && !slices.ContainsFunc(x.samples, func(m sample) bool {
		n, isInteger := m.value.(int64)
		return isInteger && n >= 0 && n <= math.MaxInt32
	})
}

func (r unitPath) gap(member *model.Member, why string) Gap {
	g := Gap{Kind: r.root.kind, Path: r.path(member), Reason: why}
	g.Field, g.At = r.ownField(member)
	return g
}

// firstConfirmed returns the first candidate that a whole object bears out, or else just the first.
func (s *search) firstConfirmed(candidates []candidate) (candidate, Example, bool) {
	for _, l := range candidates[:min(len(candidates), routesPerField)] {
		if whole, m, ok := s.confirm(l); ok {
			e := Example{Kind: l.root.kind, Path: l.path(l.member), Value: encode(m.value), Error: m.error, Manifest: encode(whole)}
			if l.member != nil {
				e.Value = encode(m.value.(object)[l.member.Key])
			}
			e.Field, e.At = l.ownField(l.member)
			_, hasStatus := whole.(object)["status"]
			e.ViaStatus = hasStatus && l.root.kind.version.HasStatus()
			e.RefusedSince = s.refusedSince(l, m.value)
			return l, e, true
		}
	}
	return candidates[0], Example{}, false
}

// refusedSince returns the first server that no longer stores a scalar which does not decode, or zero.
func (s *search) refusedSince(l candidate, value any) kube.Version {
	if !l.problem.breaksDecoding() || l.end().isContainer() {
		return 0
	}
	refuses := func(server kube.Version) bool {
		validator, err := server.ValueValidator(l.end().Schema)
		return err == nil && !validator.Validate(value).Admitted()
	}
	first := kube.Newest
	if !refuses(first) {
		return 0
	}
	for s.Kubernetes.Before(first-1) && refuses(first-1) {
		first--
	}
	return first
}

// confirm looks for a whole object that shows a candidate's problem.
func (s *search) confirm(l candidate) (whole any, m sample, ok bool) {
	root := s.source(l.root)
	var edges example.Route
	for _, e := range l.edges {
		edges = append(edges, &e.Edge)
	}
	frame, framed := root.Embed(edges, s.example(l.end(), 0))
	for i, m := range l.toConfirm() {
		if framed {
			whole = edges.Put(frame, m.value)
			if s.shows(l, whole, &m) {
				return whole, m, true
			}
		}
		// An outer rule may want other siblings for this value.
		if i < 2 && l.problem.breaksDecoding() {
			if whole, ok = root.Embed(edges, m.value); ok && s.shows(l, whole, &m) {
				return whole, m, true
			}
		}
	}
	return nil, sample{}, false
}

// toConfirm returns a suspect's samples. The first value to stall may be just over the limit,
// and decode on a faster machine, so one with a far larger number goes before it.
func (x *suspect) toConfirm() []sample {
	if text, ok := x.samples[0].value.(string); ok && x.problem == Hangs {
		if larger, changed := example.Magnify(text); changed {
			return append([]sample{{larger, x.samples[0].error}}, x.samples...)
		}
	}
	return x.samples
}

// shows reports whether a whole object has a candidate's problem. It may give the sample a better error.
func (s *search) shows(l candidate, whole any, m *sample) bool {
	o := l.root.Validate(whole)
	switch {
	case l.problem == Pruned:
		return len(o.Pruned) > 0
	case !l.problem.breaksDecoding():
		return !o.Admitted()
	case !o.Admitted() || !l.root.kind.serverAdmits(whole):
		return false
	case l.problem == Hangs && s.hung[encode(m.value)]:
		return true
	}
	results := s.try(l.root.probe, l.root.target, []any{o.Stored}, false)
	if len(results) == 0 || results[0].End == probe.Decoded {
		return false
	}
	// The error of a part names the probe's own field, where a client's names the path.
	if strings.Contains(m.error, "Go struct field .v") && results[0].End == probe.Failed {
		m.error = results[0].Error
	}
	if results[0].End == probe.Hung {
		// Two waits are proof enough; every further field would cost as long.
		s.hung[encode(m.value)] = true
	}
	return l.problem != Hangs || results[0].End == probe.Hung
}

// serverAdmits validates a whole request, which also covers the metadata and the scale subresource.
func (k *Kind) serverAdmits(whole any) bool {
	value, err := jsonval.Parse([]byte(encode(whole)))
	return err == nil && k.validator.Whole(value).Admitted()
}

// brief returns a value's JSON, cut short for a message.
func brief(value any) string { return cut(encode(value)) }

func cut(text string) string {
	if runes := []rune(text); len(runes) > 80 {
		return string(runes[:77]) + "..."
	}
	return text
}
