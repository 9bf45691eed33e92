package manifest

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestLinkedFoldersAreEnteredOnce(t *testing.T) {
	dir := t.TempDir()
	at := func(name string) string { return filepath.Join(dir, name) }
	err := errors.Join(
		os.Mkdir(at("in"), 0o777), os.Mkdir(at("shared"), 0o777), os.WriteFile(at("in/a.yaml"), nil, 0o666), os.WriteFile(at("shared/b.yaml"), nil, 0o666),
		os.Symlink("../shared", at("in/first")), os.Symlink("../shared", at("in/second")), os.Symlink("../in", at("shared/back")),
		os.Symlink("nowhere", at("in/lost")), os.Symlink("nowhere", at("in/lost.yaml")),
	)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for file, problem := range Files(dir, "in", Options{}, nil) {
		if problem != nil {
			file = problem.Message
		}
		got = append(got, filepath.ToSlash(file))
	}
	if diff := cmp.Diff([]string{"in/a.yaml", "in/first/b.yaml", "cannot read in/lost.yaml: no such file or directory"}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
