package diag

import "sync"

// zeros stands in for the starts of the lines that a one-line Source does not hold. All such sources share it.
var zeros struct {
	sync.Mutex
	starts []int
}

// OneLine returns a Source that holds only the given line of a file, for input that is read as a stream.
func OneLine(path string, line int, text []byte) *Source {
	zeros.Lock()
	defer zeros.Unlock()
	if len(zeros.starts) < line {
		zeros.starts = make([]int, 2*line)
	}
	s := &Source{Path: path, Text: text}
	s.once.Do(func() { s.starts = zeros.starts[:line] })
	return s
}
