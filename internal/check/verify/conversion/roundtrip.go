package conversion

import (
	"context"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/crdwright/crdwright/internal/analysis/example"
	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/check/verify/probe"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/golang/outline"
	"github.com/crdwright/crdwright/internal/kube"
)

// hangLimit is the time that one conversion may take.
const hangLimit = 5 * time.Second

// A runner converts objects in a probe.
type runner struct {
	ctx   context.Context
	probe *probe.Probe
	// placeholders are the texts of errors that say that the program has not set something up.
	placeholders []string
	objects      int
	// err is the failure that has ended the search.
	err error
}

// An observation is a problem that one object shows. Its path is nil for an error or a panic.
type observation struct {
	problem       Problem
	in            *side
	path          schema.Path
	value, detail string
	// source is the version whose method is at fault. For a loss that is not yet known, and trip is set instead.
	source *side
	trip   *roundTrip
}

// isLoss reports whether a value has not come back as it was. That it is gone, or is another, often has one cause.
func (o observation) isLoss() bool { return o.problem == Lost || o.problem == Changed }

// unreachable stands for the problem of a conversion that cannot run here.
const unreachable Problem = "unreachable"

// convert returns an object as another version, or with to == from as that version's Go type keeps it.
func (r *runner) convert(o any, from, to *side) (object, *observation) {
	target := probe.Target{Root: from.Type.ID()}
	if to != from {
		target.Convert = &probe.Conversion{
			To: to.Type.ID(), APIVersion: to.GVK().GroupVersion.String(), Kind: to.GVK().Kind, FromHub: from.isHub, Function: from.method.function,
		}
	}
	fail := func(problem Problem, detail string) (object, *observation) {
		return nil, &observation{problem: problem, source: from, detail: fmt.Sprintf("from %s to %s: %s", from.Name, to.Name, detail)}
	}
	if r.err != nil {
		return fail(unreachable, r.err.Error())
	}
	results, err := r.probe.Try(r.ctx, target, []string{example.Encode(o)}, true, hangLimit)
	r.err = err
	if err != nil {
		return fail(unreachable, err.Error())
	}
	switch result := results[0]; {
	case result.End == probe.Decoded:
		value, _ := kube.ParseValue([]byte(result.Written))
		if converted, ok := value.(object); ok {
			return converted, nil
		}
		return fail(Failed, "the result cannot be encoded")
	// What does not decode is a finding of the search for such values.
	case to == from:
		return nil, &observation{problem: unreachable, detail: "Go cannot decode an object that has it: " + result.Error}
	case slices.ContainsFunc(r.placeholders, func(text string) bool { return strings.Contains(result.Error, text) }):
		return nil, &observation{problem: unreachable, detail: reasonSetUp + result.Error}
	case result.End == probe.Failed:
		return fail(Failed, result.Error)
	default:
		return fail(Panics, result.Error)
	}
}

// placeholderErrors returns the strings in the function literals with which a package initialises its variables. An error
// with one of them comes from a stand-in, such as for a client, that the program replaces when it starts.
func placeholderErrors(p *model.Package) (texts []string) {
	var files outline.Files
	for _, source := range p.Sources() {
		for _, decl := range files.Syntax(source).Decls {
			if group, ok := decl.(*ast.GenDecl); ok && group.Tok == token.VAR {
				ast.PreorderStack(group, nil, func(n ast.Node, above []ast.Node) bool {
					if lit, ok := n.(*ast.BasicLit); ok && lit.Kind == token.STRING && isStandIn(above) {
						text, _ := strconv.Unquote(lit.Value)
						texts = append(texts, text)
					}
					return true
				})
			}
		}
	}
	return slices.DeleteFunc(texts, func(text string) bool { return !strings.Contains(strings.TrimSpace(text), " ") })
}

// isStandIn reports whether the nodes above a literal are a function whose whole body returns it in a call.
func isStandIn(above []ast.Node) bool {
	i := slices.IndexFunc(above, func(n ast.Node) bool { _, ok := n.(*ast.FuncLit); return ok })
	if i < 0 {
		return false
	}
	body := above[i].(*ast.FuncLit).Body.List
	if len(body) != 1 {
		return false
	}
	_, branches := body[0].(*ast.IfStmt)
	return !branches
}

// A roundTrip is an object's way to another version and back.
type roundTrip struct {
	// kept is the object as its Go type keeps it, there as the other version stores it, and back as it returns.
	// Each is nil if the trip did not get that far.
	kept, there, back object
	observations      []observation
}

// hasEnded reports whether the trip was cut short, which hides all else.
func (t *roundTrip) hasEnded() bool {
	return slices.ContainsFunc(t.observations, func(o observation) bool { return o.path == nil })
}

// send converts a stored object, and returns the result as the server takes it from a webhook, with what it has against that.
func (r *runner) send(o object, from, to *side) (received object, seen []observation, failure *observation) {
	converted, failure := r.convert(o, from, to)
	if failure != nil {
		return nil, nil, failure
	}
	received, refusals := kube.ReceiveConverted(o, converted, to.GVK().GroupVersion.String())
	for i, refusal := range refusals {
		// A result that lacks the original's identity often lacks several parts of it.
		if name := refusal.Path[len(refusal.Path)-1].Name; i > 0 && name != "labels" && name != "annotations" {
			seen[0].detail += "; " + refusal.Detail
			continue
		}
		seen = append(seen, observation{problem: Metadata, in: to, path: refusal.Path, detail: refusal.Detail, source: from})
	}
	return received, seen, nil
}

// travel converts an object, which its version admits, to another and back.
func (r *runner) travel(o object, from, via *side) *roundTrip {
	r.objects++
	t := &roundTrip{}
	stored := from.source.Store(created(o)).(object)
	kept, failure := r.convert(stored, from, from)
	var there, back object
	var seen []observation
	if failure == nil {
		there, t.observations, failure = r.send(stored, from, via)
	}
	if failure == nil {
		t.there, seen = via.receive(there, stored, from)
		t.observations = append(t.observations, seen...)
		back, seen, failure = r.send(t.there, via, from)
	}
	if failure != nil {
		t.observations = append(t.observations, *failure)
		return t
	}
	t.kept, t.back = from.source.Store(kept).(object), from.source.Store(back).(object)
	t.observations = slices.Concat(t.observations, seen, r.losses(t, from, via))
	if names := metadataDifferences(stored, t.back); len(names) > 0 {
		t.observations = append(t.observations, observation{
			problem: Lost, in: from, path: schema.Path{schema.Key("metadata")}, trip: t,
			value: example.Encode(o["metadata"]), detail: names[0] + " does not come back from " + via.Name,
		})
	}
	return t
}

// losses returns the fields that have not come back from a trip as they were.
func (r *runner) losses(t *roundTrip, from, via *side) (all []observation) {
	for _, d := range differences(t.kept, t.back, from.Schema, true) {
		seen := observation{problem: Changed, in: from, path: d.path, value: example.Encode(d.value), trip: t}
		switch {
		case d.after == nil && r.isZero(t.kept, d.leaf, from), d.value == nil && r.isZero(t.back, leaf{d.keys, d.path, d.after}, from):
			continue
		case d.after == nil:
			seen.problem, seen.detail = Lost, brief(d.value)+" does not come back from "+via.Name
		case d.value == nil:
			seen.detail = fmt.Sprintf("it is not set, and comes back from %s as %s", via.Name, brief(d.after))
		case from.isSameQuantity(d):
			continue
		default:
			seen.detail = fmt.Sprintf("%s comes back from %s as %s", brief(d.value), via.Name, brief(d.after))
		}
		all = append(all, seen)
	}
	return all
}

// isSameQuantity reports whether a difference is only one of spelling, in a field that Go reads as a quantity.
func (s *side) isSameQuantity(d difference) bool {
	before, _ := d.value.(string)
	after, _ := d.after.(string)
	if !kube.SameQuantity(before, after) {
		return false
	}
	_, t := s.Fields(d.path)
	return t != nil && t.Deref().ID() == knowntype.Quantity
}

// isZero reports whether Go writes a field's value even if the object lacks the field, as it does "0s" for a Duration that is no pointer.
func (r *runner) isZero(o object, field leaf, in *side) bool {
	if field.path[len(field.path)-1].Kind != schema.KeyStep || valueAt(o, field.keys) != field.value {
		return false
	}
	written, failure := r.convert(edited(o, field.keys, nil), in, in)
	return failure == nil && valueAt(written, field.keys) == field.value
}

// metadataDifferences names the members of the metadata that are not the same afterwards. A conversion may add annotations.
func metadataDifferences(before, after object) (names []string) {
	for _, d := range differences(object{"m": before["metadata"]}, object{"m": after["metadata"]}, nil, false) {
		if d.value != nil && (d.keys[1] != "annotations" || d.after == nil) {
			names = append(names, strings.Join(d.keys[1:], "."))
		}
	}
	return names
}

// receive returns what the version stores of the result of converting an original, and what it refuses or prunes.
func (s *side) receive(o, original object, from *side) (object, []observation) {
	var seen []observation
	outcome := s.newest.Validate(o)
	// What only an older server stores is converted only by such a server.
	if slices.ContainsFunc(outcome.Refusals, func(err error) bool { return !kube.IsMissing(err) }) && !from.newest.Validate(original).Admitted() {
		outcome = s.source.Validate(o)
	}
	stored := outcome.Stored.(object)
	if len(outcome.Pruned) > 0 {
		for _, d := range differences(o, stored, s.Schema, false) {
			if d.after == nil && d.value != false && d.value != int64(0) && d.value != (present{}) {
				seen = append(seen, observation{
					problem: Pruned, in: s, path: d.path, source: from,
					value: example.Encode(d.value), detail: "the schema has no " + strings.Join(d.keys, "."),
				})
			}
		}
	}
	for _, err := range outcome.Refusals {
		path, detail := s.source.Locate(outcome, err)
		problem := Refused
		if kube.IsMissing(err) {
			problem = Missing
		}
		seen = append(seen, observation{problem: problem, in: s, path: path, detail: strings.TrimPrefix(detail, "."), source: from})
	}
	return stored, seen
}
