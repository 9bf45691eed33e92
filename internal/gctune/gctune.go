// Package gctune spares the garbage collector in a process that lives a
// fraction of a second. Importing it is all that a main package does.
//
// Packages are initialised in the order of their paths, as soon as their imports are.
// This one does without os and runtime/debug, so that it comes before the libraries.
package gctune

import "syscall"

// ballast is never touched, so it takes no memory. It counts as live, so each collection comes that many bytes later.
var ballast []byte //nolint:unused // Only the collector reads it.

func init() {
	percent, _ := syscall.Getenv("GOGC")
	limit, _ := syscall.Getenv("GOMEMLIMIT")
	if percent == "" && limit == "" {
		ballast = make([]byte, 64<<20)
	}
}
