package yamlout

// Repeats copies the text of a value that one Writer has written before, in a place with the same margins.
// Values with equal keys must be equal.
type Repeats[K comparable] map[place[K]]extent

// A place holds all that the text of an object's member depends on.
type place[K comparable] struct {
	key            K
	indent, column int
	inline         bool
}

type extent struct{ start, end, endColumn int }

// Write sends one value to w, by copying it or else by calling write.
func (r Repeats[K]) Write(w *Writer, key K, write func()) {
	n := len(w.open)
	if n == 0 || w.open[n-1].array {
		write()
		return
	}
	at, start := place[K]{key, w.open[n-1].indent, w.column, w.inline}, len(w.buf)
	if s, ok := r[at]; ok {
		w.buf, w.column, w.inline = append(w.buf, w.buf[s.start:s.end]...), s.endColumn, false
		return
	}
	write()
	r[at] = extent{start, len(w.buf), w.column}
}
