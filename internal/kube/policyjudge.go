package kube

// This file runs the expressions of a policy on a request.

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	admissioncel "k8s.io/apiserver/pkg/admission/plugin/cel"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// An Objection is what a policy has, or may have, against a request.
type Objection struct {
	// Denies is unset if the client only gets a warning.
	Denies bool
	// Unknown, if it is set, says what it depends on whether the policy objects at all.
	Unknown string
	// Message is the server's. Plain says as much of it as is written in the policy, and so shows no value of an object.
	Message, Plain string
	// Expression is the path of the expression in the policy, and Field that of the object's field which it read last.
	Expression, Field []string
}

// Applies reports whether the selectors may match a request that the policy covers. doubt says what that depends on, or is "".
func (p *Policy) Applies(b *PolicyBinding, r *PolicyRequest) (may bool, doubt string) {
	m := policyMatch{holds: true}
	for _, resources := range []*admissionv1.MatchResources{p.spec.MatchConstraints, b.spec.MatchResources} {
		m = m.and(matchResources(resources, r)).and(matchSelectors(resources, r))
	}
	return m.holds, m.doubt
}

// Judge runs a policy on a request to which it applies, with one parameter or nil.
func (p *Policy) Judge(b *PolicyBinding, r *PolicyRequest, params *Partial) []Objection {
	run := newPolicyRun(p, r, params)
	failures, match := run.matchConditions()
	var annotationErrors []Objection
	if match.holds && failures == nil {
		failures, annotationErrors = run.validate(), run.annotate()
	}
	var objections []Objection
	denies := slices.Contains(b.spec.ValidationActions, admissionv1.Deny)
	if denies || slices.Contains(b.spec.ValidationActions, admissionv1.Warn) {
		for _, o := range failures {
			o.Denies = denies
			objections = append(objections, o)
		}
	}
	// An error in an audit annotation denies the request whatever the binding's actions are.
	for _, o := range annotationErrors {
		o.Denies = true
		objections = append(objections, o)
	}
	for i := range objections {
		objections[i].Unknown = cmp.Or(match.doubt, objections[i].Unknown)
	}
	return objections
}

// A policyRun is one run of a policy. The server runs its expressions in stages, each with its own variables and budget.
type policyRun struct {
	*Policy
	reading           *celReading
	inputs            map[string]any
	namespace         ref.Val
	activation        map[string]any
	variables         admissioncel.CompositionContext
	remainingBudget   int64
	isBudgetExhausted bool
}

const unknownSender = "who sends the request"

func newPolicyRun(p *Policy, r *PolicyRequest, params *Partial) *policyRun {
	object, old, request := r.Object, r.Old, r.admissionRequest()
	if !matchRules(p.spec.MatchConstraints.ResourceRules, r, r.Kind.Version).holds {
		converted := &Partial{Unknown: "the object's conversion to the version that the policy names"}
		object, request.Members["kind"], request.Members["resource"] = converted, converted, converted
		if r.IsUpdate {
			old = converted
		}
	}
	reading := &celReading{}
	return &policyRun{Policy: p, reading: reading, namespace: reading.value(r.NamespaceObject, nil), inputs: map[string]any{
		admissioncel.ObjectVarName:    reading.value(object, []string{}),
		admissioncel.OldObjectVarName: reading.value(old, nil),
		admissioncel.ParamsVarName:    reading.value(params, nil),
		admissioncel.RequestVarName:   reading.value(request, nil),
	}}
}

func (r *PolicyRequest) admissionRequest() *Partial {
	text := func(key, value string) jsonval.Member { return jsonval.Member{Key: key, Value: jsonval.Str(value)} }
	kind := PartialOf(jsonval.Obj(text("group", r.Kind.Group), text("version", r.Kind.Version), text("kind", r.Kind.Kind)))
	resource := PartialOf(jsonval.Obj(text("group", r.Kind.Group), text("version", r.Kind.Version), text("resource", r.Resource.Name)))
	name, sender := r.Object.Lookup("metadata", "name"), &Partial{Unknown: unknownSender}
	request := &Partial{Kind: jsonval.Object, Members: map[string]*Partial{
		"kind": kind, "requestKind": kind, "resource": resource, "requestResource": resource, "name": cmp.Or(name, sender),
		"operation": PartialOf(jsonval.Str(string(r.operation()))), "dryRun": PartialOf(jsonval.Boolean(false)),
		"userInfo": sender, "uid": sender, "options": sender,
	}}
	if r.IsInNamespace() {
		request.Set("namespace", cmp.Or(r.Object.Lookup("metadata", "namespace"), name, sender))
	}
	return request
}

// begin starts a stage.
func (run *policyRun) begin(budget int64, namespace ref.Val, hasAuthorizer bool) {
	run.remainingBudget, run.isBudgetExhausted = budget, false
	run.activation = maps.Clone(run.inputs)
	run.activation[admissioncel.NamespaceVarName] = namespace
	if hasAuthorizer {
		run.activation[admissioncel.AuthorizerVarName] = celUnknown(unknownSender)
		run.activation[admissioncel.RequestResourceAuthorizerVarName] = celUnknown(unknownSender)
	}
	if run.composition != nil {
		run.variables = run.composition.CreateContext(context.Background())
		run.activation[admissioncel.VariableVarName] = run.variables.Variables(run.activation)
	}
}

// eval returns the value of an expression, or else an objection: that it is unknown, or an error.
func (run *policyRun) eval(e *policyExpression) (ref.Val, Objection) {
	run.reading.last = nil
	// A variable is computed once in a stage, so a doubt about it holds for all later expressions.
	if run.composition == nil || !strings.Contains(e.text, admissioncel.VariableVarName) {
		earlier := run.reading.doubt
		run.reading.doubt = ""
		defer func() { run.reading.doubt = cmp.Or(run.reading.doubt, earlier) }()
	}
	value, details, err := e.program.Eval(run.activation)
	if cost := details.ActualCost(); cost != nil {
		run.remainingBudget -= int64(*cost)
	}
	if run.variables != nil {
		run.remainingBudget -= run.variables.GetAndResetCost()
	}
	if run.remainingBudget < 0 {
		run.isBudgetExhausted, err = true, errors.New("the policy has run out of its cost budget")
	}
	o := Objection{Expression: e.path, Field: run.reading.last, Unknown: run.reading.doubt}
	if unknown, ok := value.(*types.Unknown); ok {
		o.Unknown = causeOf(unknown)
	}
	// CEL's count of the cost of a few functions, such as distinct, fails on an unknown argument.
	if err != nil && strings.Contains(err.Error(), reflect.TypeFor[*types.Unknown]().String()) {
		o.Unknown = "a value that only a cluster knows"
	}
	if err != nil {
		o.Plain = "an expression cannot be evaluated"
		o.Message = o.Plain + ": " + err.Error()
	}
	if err != nil || o.Unknown != "" {
		return nil, o
	}
	return value, o
}

// counts reports whether an expression without a value objects, or may.
func (run *policyRun) counts(o Objection) bool { return o.Unknown != "" || run.FailsClosed() }

// matchConditions returns the errors of the conditions, and whether the policy goes on. One that is false outweighs all errors.
func (run *policyRun) matchConditions() (failures []Objection, match policyMatch) {
	run.begin(celconfig.RuntimeCELCostBudgetMatchConditions, types.NullValue, true)
	match.holds = true
	for _, e := range run.conditions {
		switch value, o := run.eval(e); {
		case value == types.False:
			return nil, policyMatch{}
		case o.Unknown != "":
			match.doubt = o.Unknown
		case value == nil && failures == nil:
			failures = []Objection{o}
		}
	}
	if failures != nil && !run.FailsClosed() {
		return nil, policyMatch{}
	}
	return failures, match
}

func (run *policyRun) validate() (failures []Objection) {
	run.begin(celconfig.RuntimeCELCostBudget, run.namespace, true)
	messages := map[int]*policyExpression{}
	for i, e := range run.validations {
		switch value, o := run.eval(e); {
		case run.isBudgetExhausted && run.counts(o):
			return []Objection{o}
		case run.isBudgetExhausted:
			return nil
		case value == nil && run.counts(o):
			failures = append(failures, o)
		case value != nil && value != types.True:
			oneLine := strings.Join(strings.Fields(e.text), " ")
			o.Plain = cmp.Or(strings.TrimSpace(run.spec.Validations[i].Message), "failed expression: "+oneLine)
			o.Message, messages[len(failures)] = o.Plain, run.messages[i]
			failures = append(failures, o)
		}
	}
	run.begin(run.remainingBudget, run.namespace, false)
	for i := range failures {
		if messages[i] == nil {
			continue
		}
		value, _ := run.eval(messages[i])
		text, _ := value.(types.String)
		message := strings.TrimSpace(string(text))
		if len(message) <= celconfig.MaxEvaluatedMessageExpressionSizeBytes && !strings.Contains(message, "\n") {
			failures[i].Message = cmp.Or(message, failures[i].Plain)
		}
	}
	return failures
}

// annotate returns the errors of the audit annotations. An unknown value is none: it would only go to the audit log.
func (run *policyRun) annotate() (failures []Objection) {
	run.begin(celconfig.RuntimeCELCostBudget, run.namespace, false)
	for _, e := range run.annotations {
		if value, o := run.eval(e); value == nil && o.Unknown == "" && run.FailsClosed() {
			failures = append(failures, o)
		}
	}
	return failures
}

// Decoded returns a custom resource pruned and with its defaults, as a policy sees it.
func (v *Validator) Decoded(object jsonval.Value) *Partial {
	r, _, err := v.decode(object, sent)
	if err != nil {
		return PartialOf(object)
	}
	// The text is the encoder's own.
	decoded, _ := jsonval.Parse(Verdict{stored: r.content, structure: v.structure}.Stored())
	return PartialOf(decoded)
}
