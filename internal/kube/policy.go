package kube

// The server's plugin for admission policies would link 413 more packages, for its clients and informers.
// So these files call the same compiler and the same matcher of rules, in the same order.

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	admissioncel "k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// The group and the kinds of admission policies.
const (
	PolicyGroup       = admissionv1.GroupName
	PolicyKind        = "ValidatingAdmissionPolicy"
	PolicyBindingKind = "ValidatingAdmissionPolicyBinding"
)

// A Policy is a compiled ValidatingAdmissionPolicy. It is safe for concurrent use.
type Policy struct {
	// Refusals are the expressions that the server would not take. A policy that has any must not be run.
	Refusals []ExpressionRefusal

	spec admissionv1.ValidatingAdmissionPolicySpec
	// composition is nil for a policy without variables.
	composition                          *admissioncel.CompositedCompiler
	conditions, validations, annotations []*policyExpression
	// messages has an entry for each validation, which is nil if that has no messageExpression.
	messages []*policyExpression
}

// An ExpressionRefusal says why the expression at a path of a policy does not compile.
type ExpressionRefusal struct {
	Path    []string
	Message string
}

type policyExpression struct {
	// name is that of a variable.
	name, text string
	returns    []*cel.Type
	path       []string
	program    cel.Program
}

func (e *policyExpression) GetName() string          { return e.name }
func (e *policyExpression) GetExpression() string    { return e.text }
func (e *policyExpression) ReturnTypes() []*cel.Type { return e.returns }

// A PolicyCompiler compiles policies as one version of the server does, equal ones once. It is safe for concurrent use.
type PolicyCompiler struct {
	server Version
	// plain compiles the expressions that see no variables.
	plain    func() admissioncel.Compiler
	compiled sync.Map
}

// PolicyCompiler returns a compiler, which costs nothing until it is used.
func (v Version) PolicyCompiler() *PolicyCompiler {
	return &PolicyCompiler{server: v, plain: sync.OnceValue(func() admissioncel.Compiler {
		return admissioncel.NewCompiler(environment.MustBaseEnvSet(v.compatibility()))
	})}
}

// Compile compiles a policy. It fails if a field is of the wrong type.
func (c *PolicyCompiler) Compile(policy jsonval.Value) (*Policy, error) {
	spec := policy.Lookup("spec").String()
	once, _ := c.compiled.LoadOrStore(spec, sync.OnceValues(func() (*Policy, error) { return c.compile(spec) }))
	return once.(func() (*Policy, error))()
}

func (c *PolicyCompiler) compile(spec string) (*Policy, error) {
	p := &Policy{}
	err := json.Unmarshal([]byte(spec), &p.spec)
	if err != nil {
		return nil, err
	}
	base, compiler := environment.MustBaseEnvSet(c.server.compatibility()), c.plain
	if len(p.spec.Variables) > 0 {
		if p.composition, err = admissioncel.NewCompositedCompiler(base); err != nil {
			return nil, err
		}
		compiler = func() admissioncel.Compiler { return p.composition }
	}
	at := func(list string, i int, key, text string, returns ...*cel.Type) *policyExpression {
		return &policyExpression{text: text, returns: returns, path: []string{"spec", list, strconv.Itoa(i), key}}
	}
	keep := func(e *policyExpression, result admissioncel.CompilationResult) *policyExpression {
		e.program = result.Program
		if why := c.server.whyRefused(base, e, result); why != "" {
			p.Refusals = append(p.Refusals, ExpressionRefusal{e.path, why})
		}
		return e
	}
	const mode = environment.NewExpressions
	all := admissioncel.OptionalVariableDeclarations{HasParams: p.spec.ParamKind != nil, HasAuthorizer: true}
	withoutAuthorizer := admissioncel.OptionalVariableDeclarations{HasParams: all.HasParams}
	for i, condition := range p.spec.MatchConditions {
		e := at("matchConditions", i, "expression", condition.Expression, cel.BoolType)
		p.conditions = append(p.conditions, keep(e, c.plain().CompileCELExpression(e, all, mode)))
	}
	for i, variable := range p.spec.Variables {
		e := at("variables", i, "expression", variable.Expression, cel.AnyType, cel.DynType)
		e.name = variable.Name
		keep(e, p.composition.CompileAndStoreVariable(e, all, mode))
	}
	p.messages = make([]*policyExpression, len(p.spec.Validations))
	for i, validation := range p.spec.Validations {
		e := at("validations", i, "expression", validation.Expression, cel.BoolType)
		p.validations = append(p.validations, keep(e, compiler().CompileCELExpression(e, all, mode)))
		if validation.MessageExpression != "" {
			e := at("validations", i, "messageExpression", validation.MessageExpression, cel.StringType)
			p.messages[i] = keep(e, compiler().CompileCELExpression(e, withoutAuthorizer, mode))
		}
	}
	for i, annotation := range p.spec.AuditAnnotations {
		e := at("auditAnnotations", i, "valueExpression", annotation.ValueExpression, cel.StringType, cel.NullType)
		p.annotations = append(p.annotations, keep(e, compiler().CompileCELExpression(e, all, mode)))
	}
	return p, nil
}

// whyRefused returns the first fault of an expression in one line, or "".
func (v Version) whyRefused(base *environment.EnvSet, e *policyExpression, result admissioncel.CompilationResult) string {
	switch {
	case strings.TrimSpace(e.text) == "":
		return "the expression is empty"
	case result.Error != nil:
		first, _, _ := strings.Cut(result.Error.Detail, "\n")
		return strings.Replace(strings.TrimSuffix(first, " (in container '')"), "ERROR: <input>:", "at ", 1)
	case !v.Before(optionalListsSince):
		return ""
	}
	tree, _ := base.NewExpressionsEnv().Parse(e.text)
	if name := v.missingFunction(tree); name != "" {
		return fmt.Sprintf("compilation failed: undeclared reference to '%s'", name)
	}
	return ""
}

// Paths returns the paths of the expressions that may object to a request.
func (p *Policy) Paths() (paths [][]string) {
	for _, e := range slices.Concat(p.conditions, p.validations, p.annotations) {
		paths = append(paths, e.path)
	}
	return paths
}

// ParamKind returns the apiVersion and the kind of the policy's parameters, or two empty strings.
func (p *Policy) ParamKind() (apiVersion, kind string) {
	if p.spec.ParamKind == nil {
		return "", ""
	}
	return p.spec.ParamKind.APIVersion, p.spec.ParamKind.Kind
}

// FailsClosed reports whether an error in running the policy counts against an object.
func (p *Policy) FailsClosed() bool {
	return p.spec.FailurePolicy == nil || *p.spec.FailurePolicy != admissionv1.Ignore
}
