package lint

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/project/config"
)

// golangciExtensions are in the order in which golangci-lint tries them after ".golangci".
var golangciExtensions = []string{".json", ".toml", ".yaml", ".yml"}

// findGolangci returns the nearest golangci file that configures us, from a folder up to the root of its repository.
// In one folder, golangci-lint's own names win. Several files of other names are an error.
func findGolangci(dir string, diags *diag.List) (config.Node, bool) {
	for dir := range locate.Ancestors(dir, locate.RepositoryRoot(dir)) {
		for _, extension := range golangciExtensions {
			if doc, ok := readIfOurs(filepath.Join(dir, ".golangci"+extension), diags); ok {
				return doc, true
			}
		}
		var docs []config.Node
		var names []string
		entries, _ := os.ReadDir(dir)
		for _, e := range entries {
			if !strings.HasPrefix(e.Name(), ".golangci") || !slices.Contains(golangciExtensions, filepath.Ext(e.Name())) {
				continue
			}
			if doc, ok := readIfOurs(filepath.Join(dir, e.Name()), diags); ok {
				docs, names = append(docs, doc), append(names, e.Name())
			}
		}
		if len(docs) > 1 {
			diags.Add(diag.Errorf(docs[0].At(), nameConfig, "%s each configure this linter", strings.Join(names, " and ")).WithHint("choose one with --config"))
		}
		if len(docs) > 0 {
			return docs[0], true
		}
	}
	return config.Node{}, false
}

func readIfOurs(path string, diags *diag.List) (config.Node, bool) {
	// A file that cannot be ours may be broken without harm.
	text, _ := os.ReadFile(path)
	text = bytes.ToLower(bytes.ReplaceAll(text, []byte("-"), nil))
	if !slices.ContainsFunc(LinterNames(), func(name string) bool { return bytes.Contains(text, []byte(name)) }) {
		return config.Node{}, false
	}
	doc, _ := config.ReadDocument(path, diags)
	_, ok := ourEntry(doc)
	return doc, ok
}

// GolangciBuildTags returns run.build-tags of the golangci file at a path, or if that is "", of the one that holds in a folder.
func GolangciBuildTags(dir, path string) []string {
	// golangci-lint has read the file before, and reported its problems.
	var ignored diag.List
	if path == "" {
		doc, _ := findGolangci(dir, &ignored)
		return buildTags(doc, &ignored)
	}
	doc, _ := config.ReadDocument(path, &ignored)
	return buildTags(doc, &ignored)
}

func buildTags(doc config.Node, diags *diag.List) (tags []string) {
	for _, tag := range texts(dig(doc, "run", "build-tags"), diags) {
		tags = append(tags, tag.Value)
	}
	return tags
}
