package validate

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
)

// spoolMemory is how much of a pipe is kept in memory. The rest goes to a temporary file.
const spoolMemory = 4 << 20

// A spool lets a pipe be read several times.
type spool struct {
	from   io.Reader
	memory bytes.Buffer
	file   *os.File
	inFile int64
	err    error
	// hasEnded is set once all of the pipe is kept.
	hasEnded bool
}

// reader returns a reader from the start of the pipe. Unless it keeps what it reads, it must be the last.
func (s *spool) reader(keeps bool) io.Reader {
	readers := []io.Reader{bytes.NewReader(s.memory.Bytes())}
	if s.file != nil {
		readers = append(readers, io.NewSectionReader(s.file, 0, s.inFile))
	}
	if keeps || s.hasEnded || s.err != nil {
		return io.MultiReader(append(readers, s)...)
	}
	return io.MultiReader(append(readers, s.from)...)
}

// Read reads on in the pipe, and keeps what it reads.
func (s *spool) Read(into []byte) (int, error) {
	if s.hasEnded || s.err != nil {
		return 0, cmp.Or(s.err, io.EOF)
	}
	n, err := io.TeeReader(s.from, s).Read(into)
	s.hasEnded = errors.Is(err, io.EOF)
	return n, err
}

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
		s.inFile += int64(n)
	}
	return n, s.err
}

func (s *spool) close() {
	if s.file != nil {
		_, _ = s.file.Close(), os.Remove(s.file.Name())
	}
}
