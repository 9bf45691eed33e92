package gen

// A dialect holds what --compat changes in all generators alike.
type dialect struct {
	// rawHeader keeps a header's byte order mark, and lets its last line run into the "---".
	rawHeader bool
}

func (r Request) dialect() dialect { return dialect{rawHeader: r.Compat} }
