package cli

import (
	"io"
	"os"
	"runtime"
	"runtime/debug"

	"golang.org/x/term"
)

// firstCollection is the heap size below which collecting garbage costs a short run more than it saves.
const firstCollection = 64 << 20

// relaxCollector puts off the first garbage collection, unless the user has tuned the collector.
func relaxCollector() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	percent, limit := debug.SetGCPercent(-1), debug.SetMemoryLimit(firstCollection)
	// A heap that outgrows the limit would be collected without pause, so the first collection lifts it.
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
	}, struct{}{})
}

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}
