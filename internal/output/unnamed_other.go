//go:build !linux

package output

import (
	"errors"
	"io/fs"
	"os"
)

// Only Linux can give a name to a file that has none.

func openUnnamed(string, fs.FileMode) *os.File { return nil }

func link(*os.File, string) error { return errors.ErrUnsupported }
