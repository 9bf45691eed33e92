package project

import "sync"

// InOtherDialect returns the project with --compat if it is without, and the other way round.
func (p *Project) InOtherDialect() *Project {
	other := *p
	other.Compat, other.apis = !p.Compat, &sync.Map{}
	return &other
}

// ControllerGenVersion is the release of controller-gen whose bytes Compat gives.
const ControllerGenVersion = "v0.23.0"

// ToolVersion returns the default value of api.VersionAnnotation, given crdwright's own version.
func (p *Project) ToolVersion(own string) string {
	if p.Compat {
		return ControllerGenVersion
	}
	return "crdwright/" + own
}
