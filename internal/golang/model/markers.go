package model

import (
	"bytes"
	"slices"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
)

// AttachedMarkers returns the markers that are not the package's own.
func (p *Package) AttachedMarkers() marker.Set {
	set := slices.Clone(p.Strays())
	for _, c := range p.Consts() {
		set = append(set, c.Markers...)
	}
	for _, d := range p.Decls() {
		set = append(set, d.Markers...)
		if d.IsStruct {
			for _, f := range d.Type().Fields {
				set = append(set, f.Markers...)
			}
		}
	}
	return set
}

// MayHaveGates reports whether a marker of the package could name a feature gate. It parses nothing, and errs only towards yes.
func (p *Package) MayHaveGates() bool {
	p.gates.Do(func() {
		p.mayHaveGates = slices.ContainsFunc(p.Sources(), func(s *diag.Source) bool {
			return bytes.Contains(s.Text, []byte("+"+marker.Gate.Name)) || bytes.Contains(s.Text, []byte("+k8s:if"))
		})
	})
	return p.mayHaveGates
}
