package harness

import (
	"os"
	"path/filepath"
	"strings"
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

// NodeTools returns the folder that holds tsc and openapi-typescript. A script that runs in it can import MDX and Asciidoctor.
func NodeTools(t testing.TB) string {
	t.Helper()
	packages := []string{
		"openapi-typescript@7.13.0", "typescript@5.9.3",
		"@mdx-js/mdx@3.1.1", "remark-gfm@4.0.1", "remark-frontmatter@5.0.0", "@asciidoctor/core@4.4.0",
	}
	dir := Root(t, ".cache", "node")
	installOnce(t, dir, strings.ReplaceAll(strings.Join(packages, ","), "/", "-"), func() {
		Tool("npm").In(".", "install", "--silent", "--ignore-scripts", "--prefix", dir).With(packages...).MustRun(t)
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
