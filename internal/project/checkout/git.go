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

// Git writes the files of a commit to the folder to, if wanted accepts their slash-separated paths from the repository's root.
// It leaves the repository's work tree and index alone.
func Git(ctx context.Context, repository, ref, to string, wanted func(file string) bool) error {
	git := command{ctx: ctx, dir: repository}
	if _, err := git.run("git", "rev-parse", "--git-dir"); err != nil {
		return err
	}
	out, err := git.run("git", "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if err != nil {
		return ErrNoCommit
	}
	commit := strings.TrimSpace(string(out))
	if out, err = git.run("git", "ls-tree", "-r", "-z", "--full-tree", commit); err != nil {
		return err
	}
	var files strings.Builder
	for entry := range strings.SplitSeq(string(out), "\x00") {
		if mode, file, ok := strings.Cut(entry, "\t"); ok && strings.Contains(mode, " blob ") && wanted(file) {
			files.WriteString(file + "\x00")
		}
	}
	if err := os.MkdirAll(to, 0o700); err != nil {
		return err
	}
	// git archive would leave out what is marked export-ignore, so the files go through an index of our own.
	git.env = []string{"GIT_INDEX_FILE=" + filepath.Join(to, ".crdwright-index")}
	plain := []string{"-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull}
	if _, err := git.run("git", append(plain, "read-tree", commit)...); err != nil {
		return err
	}
	git.stdin = strings.NewReader(files.String())
	_, err = git.run("git", append(plain, "checkout-index", "-z", "--stdin", "--prefix="+filepath.ToSlash(to)+"/")...)
	return err
}
