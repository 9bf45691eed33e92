package kube

import (
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
)

// A RuleCache lets several calls of CheckCRDs compile equal rules on equal schemas once. It is safe for concurrent use, and nil caches nothing.
type RuleCache struct{ compiled sync.Map }

func (c *RuleCache) compile(s *ruleSet) {
	if c == nil {
		s.compile()
		return
	}
	once, _ := c.compiled.LoadOrStore(s.key, sync.OnceValue(func() []cel.CompilationResult {
		s.compile()
		return s.compiled
	}))
	s.compiled = once.(func() []cel.CompilationResult)()
}
