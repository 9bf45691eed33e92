package project

import (
	"slices"
	"strconv"
	"sync"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/project/config"
)

// WithCompat returns the project with --compat or without it.
func (p *Project) WithCompat(compat bool) *Project {
	if p.Compat == compat {
		return p
	}
	other := *p
	other.Compat, other.apis = compat, &sync.Map{}
	return &other
}

// InOtherDialect returns the project with --compat if it is without, and the other way round.
func (p *Project) InOtherDialect() *Project { return p.WithCompat(!p.Compat) }

// CompatVariable is the environment variable that stands for --compat.
const CompatVariable = "CRDWRIGHT_COMPAT"

// CompatFrom returns what the value of CompatVariable asks for, or nil if it is not set.
func CompatFrom(value string, diags *diag.List) *bool {
	compat, err := strconv.ParseBool(value)
	if err == nil {
		return &compat
	}
	if value != "" {
		diags.Add(diag.Errorf(diag.Range{}, "usage", "%s is %q", CompatVariable, value).WithHint("set it to 1 or 0"))
	}
	return nil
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

func (p *Project) gatesOf(v config.Variant) marker.Gates {
	return marker.Gates{On: slices.Sorted(slices.Values(v.Gates)), All: p.hasAllGates, Declared: p.Config.Gates, SkipsTags: p.Compat}
}
