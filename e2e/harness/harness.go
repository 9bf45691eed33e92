// Package harness gives end-to-end tests the real things: the crdwright binary, its peers,
// real APIs to run them on, and a throwaway kube-apiserver.
//
// A package that uses the server needs
//
//	func TestMain(m *testing.M) { harness.Main(m) }
//
// Run the tests with -count=1: the go command's cache of results does not see the product change.
package harness

import (
	"os"
	"path/filepath"
	"sync"
	"testing"
)

// Root returns the repository's root, joined with the given path elements.
func Root(t testing.TB, elem ...string) string {
	t.Helper()
	dir, err := os.Getwd()
	must(t, err)
	for {
		if _, err := os.Stat(filepath.Join(dir, "cmd", "crdwright")); err == nil {
			return filepath.Join(append([]string{dir}, elem...)...)
		}
		if dir == filepath.Dir(dir) {
			t.Fatal("the test does not run inside the crdwright repository")
		}
		dir = filepath.Dir(dir)
	}
}

var onces sync.Map

// once runs work at most once in this process for each key, and fails every caller if it failed.
func once(t testing.TB, key string, work func() error) {
	t.Helper()
	f, _ := onces.LoadOrStore(key, sync.OnceValue(work))
	must(t, f.(func() error)())
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
