package kube

import (
	"slices"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/checker"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	apiservercel "k8s.io/apiserver/pkg/cel"
	"k8s.io/apiserver/pkg/cel/library"
)

// estimateCost returns the greatest cost of one run of a rule.
func (v Version) estimateCost(env *cel.Env, tree *cel.Ast, self *apiservercel.DeclType) uint64 {
	if v.Before(derivedSizesSince) {
		// cel-go sees through dyn by its name, without asking the estimator.
		for _, call := range ast.MatchDescendants(ast.NavigateAST(tree.NativeRep()), ast.FunctionMatcher("dyn")) {
			call.SetKindCase(ast.NewExprFactory().NewCall(call.ID(), "opaque", call.AsCall().Args()...))
		}
	}
	// This fails only for options that the environment does not have.
	estimate, _ := env.EstimateCost(tree, estimator{&library.CostEstimator{SizeEstimator: declaredSizes{self}}, v})
	return estimate.Max
}

// urlAccessors are the CEL functions that return a part of a URL.
var urlAccessors = []string{"getScheme", "getHostname", "getHost", "getPort", "getEscapedPath", "getQuery"}

// An estimator is the linked estimate of a rule's cost, less what an older server does not know, and with what a newer one does.
type estimator struct {
	*library.CostEstimator
	server Version
}

// EstimateSize implements checker.CostEstimator.
func (e estimator) EstimateSize(n checker.AstNode) *checker.SizeEstimate {
	size := e.CostEstimator.EstimateSize(n)
	if t := n.Type(); size == nil && e.server.Before(derivedSizesSince) && t.Kind() == types.OpaqueKind && t.TypeName() == "optional_type" {
		return new(checker.UnknownSizeEstimate())
	}
	return size
}

// EstimateCallCost implements checker.CostEstimator.
func (e estimator) EstimateCallCost(function, overload string, target *checker.AstNode, args []checker.AstNode) *checker.CallEstimate {
	estimate := e.CostEstimator.EstimateCallCost(function, overload, target, args)
	switch {
	case estimate == nil:
	case slices.Contains(urlAccessors, function) && target != nil && !e.server.Before(urlPartSizesSince):
		estimate.ResultSize = (*target).ComputedSize()
		if function == "getEscapedPath" && estimate.ResultSize != nil {
			// A byte may become %XX.
			estimate.ResultSize = new(estimate.ResultSize.Multiply(checker.SizeEstimate{Min: 1, Max: 3}))
		}
	case !e.server.Before(libraryCostSince):
	case function == operators.Equals:
		return nil
	case function == "url":
		estimate.ResultSize = nil
	}
	return estimate
}

// declaredSizes gives the sizes of the values below self, as its schema bounds them.
type declaredSizes struct{ self *apiservercel.DeclType }

// EstimateSize implements checker.CostEstimator.
func (s declaredSizes) EstimateSize(n checker.AstNode) *checker.SizeEstimate {
	if len(n.Path()) == 0 {
		return nil
	}
	t := s.self
	for _, step := range n.Path()[1:] {
		switch member := t.Fields[step]; {
		case slices.Contains([]string{"@items", "@values"}, step):
			t = t.ElemType
		case step == "@keys":
			t = t.KeyType
		case member != nil:
			t = member.Type
		default:
			return nil
		}
		if t == nil {
			return nil
		}
	}
	return &checker.SizeEstimate{Max: uint64(t.MaxElements)}
}

// EstimateCallCost implements checker.CostEstimator.
func (declaredSizes) EstimateCallCost(string, string, *checker.AstNode, []checker.AstNode) *checker.CallEstimate {
	return nil
}
