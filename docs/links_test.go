package docs_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// repository returns the text of each file with one of some extensions, outside test data and generated examples.
func repository(t *testing.T, extensions ...string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(".."), ".", func(name string, e fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case e.IsDir() && slices.Contains([]string{".git", ".cache", "dist", "target", "node_modules", "generated"}, e.Name()):
			return fs.SkipDir
		case !e.Type().IsRegular() || !slices.Contains(extensions, path.Ext(name)) || strings.Contains(path.Dir(name), "testdata/"):
			return nil
		}
		data, err := os.ReadFile("../" + name)
		files[name] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

var (
	fenced      = regexp.MustCompile("(?ms)^ *```.*?^ *```$")
	codeSpan    = regexp.MustCompile("`[^`\n]*`")
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\w -]`)
)

// anchor returns the anchor that GitHub gives a heading.
func anchor(title string) string {
	return strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(title), ""), " ", "-")
}

// checkTarget fails unless a path from the root exists, and has the anchor that may follow it.
func checkTarget(t *testing.T, pages map[string]string, from, target string) {
	t.Helper()
	file, fragment, _ := strings.Cut(target, "#")
	if _, err := os.Stat("../" + file); err != nil {
		t.Errorf("%s names %s, which does not exist", from, file)
		return
	}
	headings := heading.FindAllStringSubmatch(fenced.ReplaceAllString(pages[file], ""), -1)
	if fragment != "" && !slices.ContainsFunc(headings, func(h []string) bool { return anchor(h[1]) == fragment }) {
		t.Errorf("%s names %s, which has no such heading", from, target)
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	pages := repository(t, ".md")
	for name, text := range pages {
		for _, match := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(fenced.ReplaceAllString(text, ""), ""), -1) {
			switch target := match[1]; {
			case strings.HasPrefix(target, "#"):
				checkTarget(t, pages, name, name+target)
			case !strings.Contains(target, "://"):
				checkTarget(t, pages, name, path.Join(path.Dir(name), target))
			}
		}
	}
}

func TestCodeNamesOnlyPagesThatExist(t *testing.T) {
	pages, page := repository(t, ".md"), regexp.MustCompile(`[^\w/.](docs/[\w/.-]+\.(?:md|json)(?:#[\w-]+)?)`)
	for name, text := range repository(t, ".go", ".txt", ".yaml", ".rs", ".tsv", "") {
		for line := range strings.Lines(text) {
			// The strings of a test name the files of its own modules.
			if strings.HasSuffix(name, "_test.go") && !strings.HasPrefix(strings.TrimSpace(line), "//") {
				continue
			}
			for _, match := range page.FindAllStringSubmatch(line, -1) {
				checkTarget(t, pages, name, match[1])
			}
		}
	}
}

func TestIndexListsEveryPage(t *testing.T) {
	pages := repository(t, ".md")
	for name := range pages {
		if page, ok := strings.CutPrefix(name, "docs/"); ok && page != "README.md" && !strings.Contains(pages["docs/README.md"], "]("+page+")") {
			t.Errorf("docs/README.md does not list %s", page)
		}
	}
}
