package validate

import (
	"bytes"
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
	// size is that of the file.
	size int64
	err  error
}

// record returns a reader of the whole pipe, which keeps what it reads.
func (s *spool) record() io.Reader { return io.MultiReader(s.recorded(), io.TeeReader(s.from, s)) }

func (s *spool) recorded() io.Reader {
	return io.MultiReader(bytes.NewReader(s.memory.Bytes()), io.NewSectionReader(s.file, 0, s.size))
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
		s.size += int64(n)
	}
	return n, s.err
}

// replay returns a reader of what was recorded, and then of the rest of the pipe.
func (s *spool) replay() (io.Reader, error) { return io.MultiReader(s.recorded(), s.from), s.err }

func (s *spool) close() {
	if s.file != nil {
		_, _ = s.file.Close(), os.Remove(s.file.Name())
	}
}
