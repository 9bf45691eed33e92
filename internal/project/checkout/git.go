package checkout

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// ErrNoCommit is the error for a ref that names no commit.
var ErrNoCommit = errors.New("the repository has no such commit")

// linkMode is the mode of a symbolic link in a tree.
const linkMode = "120000"

// Git writes the files of a commit to the folder to, if wanted accepts their slash-separated paths from the repository's root.
// It writes all links, follows the submodules that are at hand, and returns what is missing. It leaves the repository's work tree and index alone.
func Git(ctx context.Context, repository, ref, to string, wanted func(file string) bool) ([]Gap, error) {
	git := command{ctx: ctx, dir: repository}
	if _, err := git.run("git", "rev-parse", "--git-dir"); err != nil {
		return nil, err
	}
	out, err := git.run("git", "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if err != nil {
		return nil, ErrNoCommit
	}
	commit := strings.TrimSpace(string(out))
	if out, err = git.run("git", "ls-tree", "-r", "-z", "--full-tree", commit); err != nil {
		return nil, err
	}
	var files strings.Builder
	t := tree{paths: map[string]bool{}}
	for entry := range strings.SplitSeq(string(out), "\x00") {
		header, file, ok := strings.Cut(entry, "\t")
		if !ok {
			continue
		}
		// The header has the mode, the type and the object's name.
		fields := strings.Fields(header)
		switch {
		case fields[1] == "commit":
			t.submodules = append(t.submodules, [2]string{file, fields[2]})
			continue
		case fields[0] == linkMode:
			t.links = append(t.links, file)
		}
		t.add(file)
		if fields[0] == linkMode || wanted(file) {
			files.WriteString(file + "\x00")
		}
	}
	if err := os.MkdirAll(to, 0o700); err != nil {
		return nil, err
	}
	// git archive would leave out what is marked export-ignore, so the files go through an index of our own.
	git.env = []string{"GIT_INDEX_FILE=" + filepath.Join(to, ".crdwright-index")}
	plain := []string{"-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull}
	if _, err := git.run("git", append(plain, "read-tree", commit)...); err != nil {
		return nil, err
	}
	git.stdin = strings.NewReader(files.String())
	if _, err = git.run("git", append(plain, "checkout-index", "-z", "--stdin", "--prefix="+filepath.ToSlash(to)+"/")...); err != nil {
		return nil, err
	}
	gaps := t.addSubmodules(ctx, repository, to, wanted)
	stray, err := t.dropStrayLinks(to)
	return append(gaps, stray...), err
}
