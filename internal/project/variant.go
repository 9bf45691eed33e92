package project

import (
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/project/config"
)

// Variant returns the variant that the project's arguments select, and the errors of the names that are not declared.
func (p *Project) Variant() (config.Variant, []diag.Diagnostic) { return p.variantOf(p.CRD) }

func (p *Project) variantOf(args config.CRD) (config.Variant, []diag.Diagnostic) {
	if p.variant != nil {
		return *p.variant, nil
	}
	return p.Config.VariantOf(args)
}

// Gates returns the feature gates of the project's variant.
func (p *Project) Gates() marker.Gates {
	v, _ := p.Variant()
	return p.gatesOf(v)
}

// InVariant returns the project in a variant, whatever its arguments say.
func (p *Project) InVariant(v config.Variant) *Project {
	other := *p
	other.variant = &v
	return &other
}

// WithAllGates returns the project with every gate on, so that its API has all that any variant has.
func (p *Project) WithAllGates() *Project {
	other := p.InVariant(config.Variant{})
	other.hasAllGates = true
	return other
}

// Variants returns the project in each variant that is declared, unless the command line has selected one.
func (p *Project) Variants() (names []string, projects []*Project) {
	if p.isSelected || p.variant != nil || len(p.Config.Variants) == 0 {
		v, _ := p.Variant()
		return []string{v.String()}, []*Project{p}
	}
	for _, v := range p.Config.Variants {
		names, projects = append(names, v.Name), append(projects, p.InVariant(v))
	}
	return names, projects
}

// AsEarlier returns the project of an earlier release in the variant that matches one of today's.
// A variant that it declares has the gates that it had then.
func (p *Project) AsEarlier(today config.Variant) *Project {
	if then, ok := p.Config.Variant(today.Name); ok {
		return p.InVariant(then)
	}
	if today.Name == "" && len(today.Gates) == 0 {
		return p
	}
	return p.InVariant(today)
}

// Matching is AsEarlier for the variant of today's project, which may have all gates on, or be nil.
func (p *Project) Matching(today *Project) *Project {
	switch {
	case today == nil:
		return p
	case today.hasAllGates:
		return p.WithAllGates()
	}
	v, _ := today.Variant()
	return p.AsEarlier(v)
}
