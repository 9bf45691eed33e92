package validate

import (
	"bytes"
	"io"
	"os"
)

// spoolMemory is how much of a pipe is kept in memory. The rest goes to a temporary file.
const spoolMemory = 4 << 20

// A spool lets a pipe be read twice.
type spool struct {
	from   io.Reader
	memory bytes.Buffer
	file   *os.File
	err    error
}

// record returns a reader that keeps what it reads.
func (s *spool) record() io.Reader { return io.TeeReader(s.from, s) }

func (s *spool) Write(data []byte) (n int, _ error) {
	if s.memory.Len() < spoolMemory {
		return s.memory.Write(data)
	}
	if s.file == nil && s.err == nil {
		if s.file, s.err = os.CreateTemp("", "crdwright-input-"); s.err == nil {
			// The input may hold secrets. Where an open file cannot be removed, close does it.
			_ = os.Remove(s.file.Name())
		}
	}
	if s.err == nil {
		n, s.err = s.file.Write(data)
	}
	return n, s.err
}

// replay returns a reader of what was recorded, and then of the rest of the pipe.
func (s *spool) replay() (io.Reader, error) {
	if s.file == nil || s.err != nil {
		return io.MultiReader(&s.memory, s.from), s.err
	}
	_, err := s.file.Seek(0, io.SeekStart)
	return io.MultiReader(&s.memory, s.file, s.from), err
}

func (s *spool) close() {
	if s.file != nil {
		_, _ = s.file.Close(), os.Remove(s.file.Name())
	}
}
