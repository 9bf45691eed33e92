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
}

// unreachable stands for the problem of a conversion that cannot run here.
const unreachable Problem = "unreachable"

// convert returns an object as another version, or with to == from as that version's Go type keeps it.
func (r *runner) convert(o any, from, to *side) (object, *observation) {
	target := probe.Target{Root: from.Type.ID()}
	if to != from {
		target.Convert = &probe.Conversion{To: to.Type.ID(), APIVersion: to.GVK().GroupVersion.String(), Kind: to.GVK().Kind, FromHub: from.Type.IsHub()}
	}
	fail := func(problem Problem, detail string) (object, *observation) {
		return nil, &observation{problem: problem, detail: fmt.Sprintf("from %s to %s: %s", from.Name, to.Name, detail)}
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
	// there is the object as the other version stores it, or nil if it did not get that far.
	there        object
	observations []observation
}

// travel converts an object, which its version admits, to another and back.
func (r *runner) travel(o object, from, via *side) (t roundTrip) {
	r.objects++
	stored := from.source.Store(o)
	kept, failure := r.convert(stored, from, from)
	var there, back object
	if failure == nil {
		there, failure = r.convert(stored, from, via)
	}
	if failure == nil {
		t.there, t.observations = via.receive(there)
		back, failure = r.convert(t.there, via, from)
	}
	if failure != nil {
		t.observations = append(t.observations, *failure)
		return t
	}
	kept, back = from.source.Store(kept).(object), from.source.Store(back).(object)
	for _, d := range differences(kept, back, from.Schema, true) {
		before, after := example.Encode(d.value), example.Encode(d.after)
		seen := observation{Changed, from, d.path, before, fmt.Sprintf("%s comes back from %s as %s", before, via.Name, after)}
		switch {
		case d.after == nil && r.isZero(kept, d.leaf, from), d.value == nil && r.isZero(back, leaf{d.keys, d.path, d.after}, from):
			continue
		case d.after == nil:
			seen.problem, seen.detail = Lost, before+" does not come back from "+via.Name
		case d.value == nil:
			seen.detail = fmt.Sprintf("it is not set, and comes back from %s as %s", via.Name, after)
		}
		t.observations = append(t.observations, seen)
	}
	for _, d := range metadataDifferences(o, back) {
		t.observations = append(t.observations, observation{Lost, from, schema.Path{schema.Key("metadata")}, example.Encode(o["metadata"]), d + " does not come back from " + via.Name})
	}
	return t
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

// receive returns what the version stores of a conversion's result, and what it refuses or prunes.
func (s *side) receive(o object) (object, []observation) {
	var seen []observation
	outcome := s.source.Validate(o)
	stored := outcome.Stored.(object)
	if want := s.GVK().GroupVersion.String(); o["apiVersion"] != want {
		seen = append(seen, observation{Refused, s, schema.Path{schema.Key("apiVersion")}, example.Encode(o["apiVersion"]), "the server wants " + want + "; do not copy TypeMeta"})
	}
	if len(outcome.Pruned) > 0 {
		for _, d := range differences(o, stored, s.Schema, false) {
			if d.after == nil && d.value != false && d.value != int64(0) {
				seen = append(seen, observation{Pruned, s, d.path, example.Encode(d.value), "the schema has no " + strings.Join(d.keys, ".")})
			}
		}
	}
	for _, err := range outcome.Refusals {
		path, detail := s.source.Locate(outcome, err)
		problem := Refused
		if kube.IsMissing(err) {
			problem = Missing
		}
		seen = append(seen, observation{problem, s, path, "", strings.TrimPrefix(detail, ".")})
	}
	return stored, seen
}
