package model

import "slices"

// grows reports whether a generic type uses itself, directly or through others,
// with an argument that is larger each time. Go refuses that, and it has no end.
func (d *Decl) grows() bool {
	d.growth.Do(func() {
		for i := range d.Params {
			seen := map[flow]bool{}
			for queue := []flow{{d, i, false}}; len(queue) > 0; queue = queue[1:] {
				if f := queue[0]; !seen[f] {
					seen[f], queue = true, f.onward(f.decl.Type(), queue)
				}
			}
			d.endless = d.endless || seen[flow{d, i, true}]
		}
	})
	return d.endless
}

// A flow is a type parameter that an argument reaches, and whether it was wrapped in another type on the way.
type flow struct {
	decl    *Decl
	param   int
	wrapped bool
}

// onward appends the parameters to which t passes f's.
func (f flow) onward(t *Type, flows []flow) []flow {
	for i, arg := range t.Args {
		if arg.mentions(f.decl.Params[f.param]) {
			// An alias may stand for its bare argument.
			bare := arg.Kind == Param || arg.Kind == Named && arg.Decl.Alias
			flows = append(flows, flow{t.Decl, i, f.wrapped || !bare})
		}
	}
	for _, part := range t.parts() {
		flows = f.onward(part, flows)
	}
	return flows
}

func (t *Type) mentions(param string) bool {
	return t.Kind == Param && t.Name == param || slices.ContainsFunc(t.parts(), func(part *Type) bool { return part.mentions(param) })
}

// parts returns the type expressions directly inside t.
func (t *Type) parts() []*Type {
	parts := append([]*Type{t.Key, t.Elem}, t.Args...)
	for _, f := range t.Fields {
		parts = append(parts, f.Type())
	}
	return slices.DeleteFunc(parts, func(part *Type) bool { return part == nil })
}
