package harness

import (
	"os"
	"path/filepath"
	"testing"
)

const modelGenerator = "datamodel-code-generator==0.114.0"

// Python returns an interpreter that has pydantic and datamodel-code-generator.
func Python(t testing.TB) Tool {
	t.Helper()
	dir := Root(t, ".cache", "python")
	python := Tool(filepath.Join(dir, "bin", "python"))
	installOnce(t, dir, modelGenerator, func() {
		Tool("python3").In(".", "-m", "venv", "--clear", dir).MustRun(t)
		python.In(".", "-m", "pip", "install", "--quiet", modelGenerator).MustRun(t)
	})
	return python
}

// NodeTools returns the folder that holds tsc and openapi-typescript.
func NodeTools(t testing.TB) string {
	t.Helper()
	const generator, compiler = "openapi-typescript@7.13.0", "typescript@5.9.3"
	dir := Root(t, ".cache", "node")
	installOnce(t, dir, generator+compiler, func() {
		Tool("npm").In(".", "install", "--silent", "--ignore-scripts", "--prefix", dir, generator, compiler).MustRun(t)
	})
	return filepath.Join(dir, "node_modules", ".bin")
}

// installOnce fills a folder of the repository's cache, unless it holds a stamp.
func installOnce(t testing.TB, dir, stamp string, install func()) {
	t.Helper()
	must(t, locked(dir, func() error {
		if _, err := os.Stat(filepath.Join(dir, stamp)); err == nil {
			return nil
		}
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return err
		}
		install()
		Files{stamp: ""}.Write(t, dir)
		return nil
	}))
}
