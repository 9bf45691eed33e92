// Package gctune tunes the garbage collector for a process that lives a
// fraction of a second. Importing it is all that a main package does.
//
// It acts in init, and imports only the standard library, so that it runs before
// the initialisation of the Kubernetes libraries, which would start a collection.
package gctune

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// floor is the memory that the process may use before it collects at all.
	floor = 88 << 20
	// firstHeap is about what it allocates until then.
	firstHeap = 70 << 20
)

func init() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(-1)
		useHugePages(firstHeap)
		setLimit(floor)
	}
}

// setLimit sets the memory limit until the next collection, which moves it to keep clear of the live heap.
func setLimit(limit int64) {
	debug.SetMemoryLimit(limit)
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		if live := int64(sample[0].Value.Uint64()); live < floor {
			setLimit(max(floor, live*7/4+2<<20))
			return
		}
		// A large run is better served by Go's own pacing.
		debug.SetGCPercent(100)
		debug.SetMemoryLimit(1<<63 - 1)
	}, struct{}{})
}
