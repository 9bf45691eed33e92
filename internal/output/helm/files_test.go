package helm

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestReadFiles(t *testing.T) {
	chart := t.TempDir()
	for name := range strings.FieldsSeq(".helmignore a.bak b/c.bak b/ci b/top ci/d top templates/.swp templates/e.yaml") {
		path := filepath.Join(chart, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte("\uFEFF*.bak\r\n# b\r\n\r\nci/\r\n/top\r\n[\r\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for link, target := range map[string]string{"b/loop": "..", "linked": "top", "broken": "nowhere"} {
		if err := os.Symlink(target, filepath.Join(chart, link)); err != nil {
			t.Skip(err)
		}
	}
	got := slices.Sorted(maps.Keys(ReadFiles(chart)))
	if want := strings.Fields(".helmignore b/ci b/top linked templates/e.yaml"); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
