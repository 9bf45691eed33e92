package project

import "sync"

// InOtherDialect returns the project with --compat if it is without, and the other way round.
func (p *Project) InOtherDialect() *Project {
	other := *p
	other.Compat, other.apis = !p.Compat, &sync.Map{}
	return &other
}
