package diag

// A Group holds diagnostics and includes other groups, so that a shared result can pass
// its problems to each of its users without a copy. The nil Group is empty.
type Group struct {
	own      []Diagnostic
	included []*Group
}

// Add appends diagnostics, and returns the group, which is new if g was nil.
func (g *Group) Add(ds ...Diagnostic) *Group {
	if len(ds) > 0 {
		g = g.orNew()
		g.own = append(g.own, ds...)
	}
	return g
}

// Include makes another group part of g, and returns the group as Add does.
func (g *Group) Include(other *Group) *Group {
	if other != nil {
		g = g.orNew()
		g.included = append(g.included, other)
	}
	return g
}

// Sorted returns all diagnostics in and below the group, as List.Sorted does.
func (g *Group) Sorted() []Diagnostic {
	var all List
	seen := map[*Group]bool{nil: true}
	for stack := []*Group{g}; len(stack) > 0; {
		next := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if !seen[next] {
			seen[next] = true
			all.Add(next.own...)
			stack = append(stack, next.included...)
		}
	}
	return all.Sorted()
}

func (g *Group) orNew() *Group {
	if g == nil {
		return &Group{}
	}
	return g
}
