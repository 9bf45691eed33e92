package kube

import (
	"context"

	celconfig "k8s.io/apiserver/pkg/apis/cel"
)

// RulesAdmitUpdate reports whether the CEL rules, those with oldSelf included, let one value replace another.
// Both must be the Stored value of an Outcome. It does not ratchet.
func (p *ValueValidator) RulesAdmitUpdate(value, old any) bool {
	if p.rules == nil {
		return true
	}
	errs, _ := p.rules.Validate(context.Background(), nil, p.structural, value, old, celconfig.RuntimeCELCostBudget)
	return len(errs) == 0
}
