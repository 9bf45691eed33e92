package kube

import (
	"sync"

	"github.com/google/cel-go/cel"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apiserver/pkg/cel/environment"
	"k8s.io/apiserver/pkg/cel/library"
)

var conditionEnvironments [Newest + 1]struct {
	once sync.Once
	env  *cel.Env
}

// IsMatchCondition reports whether an expression compiles as the match condition of a new webhook.
// The server also knows the fields of request, so it refuses a little more.
func (v Version) IsMatchCondition(expression string) bool {
	c := &conditionEnvironments[v]
	c.once.Do(func() {
		// The variables are fixed, and a test compiles with them.
		set, _ := environment.MustBaseEnvSet(v.compatibility()).Extend(environment.VersionedOptions{
			IntroducedVersion: version.MajorMinor(1, 0),
			EnvOptions: []cel.EnvOption{
				cel.Variable("object", cel.DynType), cel.Variable("oldObject", cel.DynType), cel.Variable("request", cel.DynType),
				cel.Variable("namespaceObject", cel.DynType), cel.Variable("authorizer", library.AuthorizerType),
				cel.Variable("authorizer.requestResource", library.ResourceCheckType),
			},
		})
		c.env = set.NewExpressionsEnv()
	})
	tree, issues := c.env.Compile(expression)
	// A field of request has a type for the server, which may be bool.
	return issues.Err() == nil && (tree.OutputType() == cel.BoolType || tree.OutputType() == cel.DynType)
}
