package docs

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

// mkDocs builds a folder of Markdown with a theme that adds nothing, and returns the site's folder.
// MkDocs itself fails on a link to a page or an anchor that it does not have.
func mkDocs(t *testing.T, markdown string) string {
	t.Helper()
	dir := t.TempDir()
	harness.Files{"theme/main.html": "<main>{{ page.content }}</main>", "mkdocs.yml": fmt.Sprintf(`site_name: test
docs_dir: %q
use_directory_urls: false
plugins: []
theme: {name: null, custom_dir: theme}
markdown_extensions: [attr_list]
validation: {anchors: warn, unrecognized_links: warn}
`, markdown)}.Write(t, dir)
	harness.Installed(t, "MKDOCS_BIN", "mkdocs").In(dir, "build", "--strict").MustRun(t)
	return filepath.Join(dir, "site")
}

// TestMkDocs takes the corpus API that has the most types of one name in several versions.
func TestMkDocs(t *testing.T) {
	t.Parallel()
	api := harness.API{Name: "gateway"}
	out := generate(t, api.Dir(t), "markdown", api.Packages(t)...)
	readsTheSame(t, harness.ReadFiles(t, out), harness.ReadFiles(t, mkDocs(t, out)), "MkDocs")
}
