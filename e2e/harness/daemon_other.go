//go:build !linux

package harness

import "syscall"

// dieWithParent has no means outside Linux: a test that panics leaves its server running.
func dieWithParent() *syscall.SysProcAttr { return nil }
