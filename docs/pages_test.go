package docs_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/internal/cli"
)

// TestMain lets the test binary stand in for crdwright, so that the pages need no build.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "crdwright" {
		os.Exit(cli.Main())
	}
	m.Run()
}

// pagesToFollow returns the text of the README, the tutorial and the guides.
func pagesToFollow(t *testing.T) map[string]string {
	pages := repository(t, ".md")
	maps.DeleteFunc(pages, func(name, _ string) bool {
		return name != "README.md" && name != "docs/tutorial.md" && !strings.HasPrefix(name, "docs/guides/")
	})
	return pages
}

func TestPagesShowWhatTheirCommandsPrint(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	bin := t.TempDir()
	if err := os.Symlink(self, filepath.Join(bin, "crdwright")); err != nil {
		t.Fatal(err)
	}
	env := []string{"PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH"), "GOBIN=" + t.TempDir(), "GORACE=atexit_sleep_ms=0"}
	if !*online {
		env = append(env, "GOPROXY=off")
	}
	for page, text := range pagesToFollow(t) {
		if *online && !strings.Contains(text, " needs=") {
			continue
		}
		t.Run(page, func(t *testing.T) {
			// Online, the pages take turns with one cluster.
			if !*online {
				t.Parallel()
			}
			followPage(t, page, text, env)
		})
	}
}

// No test follows an sh block, so a command of crdwright must not hide in one.
func TestPagesRunCrdwrightOnlyInConsoleBlocks(t *testing.T) {
	blocks, command := regexp.MustCompile("(?ms)^```(\\w*)[^\n]*\n(.*?)^```$"), regexp.MustCompile(`(?m)(^|\| |\$ )crdwright .*`)
	for page, text := range pagesToFollow(t) {
		for _, block := range blocks.FindAllStringSubmatch(text, -1) {
			if found := command.FindString(block[2]); found != "" && block[1] != "console" {
				t.Errorf("%s: %q is not in a console block", page, found)
			}
		}
	}
}
