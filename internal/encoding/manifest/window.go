package manifest

import (
	"bytes"
	"errors"
	"io"
)

const (
	blockSize = 64 << 10
	bom       = "\uFEFF"
)

// A window is the part of a stream that is still needed. It starts at the start of a line.
// Bytes in it are never overwritten, so documents may keep slices of it.
type window struct {
	reader io.Reader
	buf    []byte
	// firstLine is the number of the line at which buf starts.
	firstLine int
	// pos is the next byte to read, and start the first of the current document.
	start, pos int
	// lines counts those of the current YAML document.
	lines int
	// limit is the most bytes of a document.
	limit, growth int
	err           error
}

// more reads on, and reports whether there was more.
func (w *window) more() bool {
	for w.err == nil {
		if len(w.buf) == cap(w.buf) {
			// Most files are small.
			w.growth = min(4*w.growth+2048, blockSize)
			size := 2 * len(w.buf)
			// Near the limit, one last step saves holding twice as much. A line of many documents goes on doubling.
			if most := w.start + w.limit; size > most*3/4 && len(w.buf) < most && most > blockSize && w.start < w.limit/4 {
				size = most
			}
			w.buf = append(make([]byte, 0, size+w.growth), w.buf...)
		}
		var n int
		n, w.err = w.reader.Read(w.buf[len(w.buf):cap(w.buf)])
		w.buf = w.buf[:len(w.buf)+n]
		if n > 0 {
			return true
		}
	}
	return false
}

func (w *window) failure() error {
	if errors.Is(w.err, io.EOF) {
		return nil
	}
	return w.err
}

// peek returns the byte at pos, or 0 at the end.
func (w *window) peek() byte {
	if w.pos == len(w.buf) && !w.more() {
		return 0
	}
	return w.buf[w.pos]
}

// peekLine returns the rest of the line with its end, or over limit bytes of it. It is empty at the end.
func (w *window) peekLine(limit int) []byte {
	for from := w.pos; ; {
		if i := bytes.IndexByte(w.buf[from:], '\n'); i >= 0 {
			return w.buf[w.pos : from+i+1]
		}
		from = len(w.buf)
		if from-w.pos > limit || !w.more() {
			return w.buf[w.pos:]
		}
	}
}

// begin starts a document at pos, and forgets the lines before it.
func (w *window) begin() {
	passed := w.buf[w.start:w.pos]
	if i := bytes.LastIndexByte(passed, '\n'); i >= 0 {
		w.firstLine += bytes.Count(passed, []byte("\n"))
		w.buf, w.pos = w.buf[w.start+i+1:], len(passed)-i-1
	}
	w.start, w.lines = w.pos, 0
}
