package rust

// boxCycles puts a struct that contains itself behind an optional box, so that its size and its default are finite.
func (c *crate) boxCycles() {
	// Only definitions can refer to themselves.
	if len(c.api.Types) == 0 {
		return
	}
	component := components(c.decls)
	for _, d := range c.decls {
		for _, f := range d.fields {
			if inner := f.inline(); inner != nil && component[inner] == component[d] {
				// A default would contain itself too.
				f.typ, f.fallback = &typ{kind: option, elem: &typ{kind: boxed, elem: f.typ.leaf()}}, ""
			}
		}
	}
}

// inline returns the declaration that a field holds by value, or nil.
func (f *field) inline() *decl {
	if f.typ.isCollection() {
		return nil
	}
	return f.typ.leaf().decl
}

// components maps the declarations that hold each other by value to one of them. It is Tarjan's algorithm.
func components(decls []*decl) map[*decl]*decl {
	component, index := map[*decl]*decl{}, map[*decl]int{}
	var open []*decl
	// visit returns the least index that d reaches among the open declarations.
	var visit func(d *decl) int
	visit = func(d *decl) int {
		start := len(open)
		index[d], open = start, append(open, d)
		least := start
		for _, f := range d.fields {
			inner := f.inline()
			if inner == nil || component[inner] != nil {
				continue
			}
			reached, isOpen := index[inner]
			if !isOpen {
				reached = visit(inner)
			}
			least = min(least, reached)
		}
		if least == start {
			for _, member := range open[start:] {
				component[member] = d
			}
			open = open[:start]
		}
		return least
	}
	for _, d := range decls {
		if component[d] == nil {
			visit(d)
		}
	}
	return component
}
