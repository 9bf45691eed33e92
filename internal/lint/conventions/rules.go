// Package conventions holds the rules for the Kubernetes API conventions, under kube-api-linter's names.
package conventions

import "github.com/crdwright/crdwright/internal/lint/rule"

// Rules returns the rules, sorted by name.
func Rules() []*rule.Rule { return nil }
