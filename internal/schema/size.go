package schema

import "github.com/crdwright/crdwright/internal/jsonval"

// Sizes measures schemas as compact JSON, each shared node once.
type Sizes map[*Node]int

// Of returns len(n.JSON()) without expanding n.
func (s Sizes) Of(n *Node) int {
	if size, ok := s[n]; ok {
		return size
	}
	var e jsonval.Counter
	size := 0
	n.WriteWith(&e, func(child *Node) {
		e.Scalar(jsonval.Number, "")
		size += s.Of(child)
	})
	size += e.Bytes
	s[n] = size
	return size
}
