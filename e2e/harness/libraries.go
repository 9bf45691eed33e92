package harness

import (
	"os"
	"testing"
)

// Libraries is a release of the k8s.io modules on which a user's module may be.
type Libraries struct {
	Version string
	// Toolchain is the Go that they need, or "" if crdwright's own will do.
	Toolchain string
}

// AllLibraries returns a release for each minor version that generated Go supports, the newest last.
// Each takes a minute or more to compile, so it skips the test unless ALL_LIBRARIES is set.
func AllLibraries(t testing.TB) []Libraries {
	t.Helper()
	if os.Getenv("ALL_LIBRARIES") == "" {
		t.Skip("run scripts/test --libraries")
	}
	return []Libraries{{"v0.34.1", ""}, {"v0.35.2", ""}, {"v0.36.3", ""}, {"v0.37.2", ""}, {"v0.38.0", "go1.27.3"}}
}

// In returns the command that runs a tool, in which the go command can build the libraries.
func (l Libraries) In(tool Tool, dir string, args ...string) Command {
	c := tool.In(dir, args...)
	if l.Toolchain != "" {
		c.Env = []string{"GOTOOLCHAIN=" + l.Toolchain}
	}
	return c
}

// Require replaces the go.mod in a directory by a tidy one that has some of the k8s.io modules, such as "api", at this release.
func (l Libraries) Require(t testing.TB, dir, module string, names ...string) {
	t.Helper()
	text := "module " + module + "\n\ngo 1.26.0\n"
	for _, name := range names {
		text += "require k8s.io/" + name + " " + l.Version + "\n"
	}
	Files{"go.mod": text, "go.sum": ""}.Write(t, dir)
	// Packages that are yet to be generated are missing.
	l.In(Go, dir, "mod", "tidy", "-e").MustRun(t)
}
