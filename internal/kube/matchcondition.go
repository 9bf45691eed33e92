package kube

import (
	"sync"

	"github.com/google/cel-go/cel"
	admissioncel "k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/cel/environment"
)

type matchCondition string

func (c matchCondition) GetExpression() string  { return string(c) }
func (matchCondition) ReturnTypes() []*cel.Type { return []*cel.Type{cel.BoolType} }

var conditionCompilers [Newest + 1]struct {
	once     sync.Once
	compiler admissioncel.Compiler
}

// IsMatchCondition reports whether the server compiles an expression as the match condition of a new webhook.
func (v Version) IsMatchCondition(expression string) bool {
	c := &conditionCompilers[v]
	c.once.Do(func() { c.compiler = admissioncel.NewCompiler(environment.MustBaseEnvSet(v.compatibility())) })
	variables := admissioncel.OptionalVariableDeclarations{HasAuthorizer: true}
	return c.compiler.CompileCELExpression(matchCondition(expression), variables, environment.NewExpressions).Error == nil
}
