package checkout

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/semver"
)

// ErrShallow is the error for a clone whose history ends before any release.
var ErrShallow = errors.New("this is a shallow clone, and no release tag is in its part of the history")

// LastRelease returns the newest release tag that HEAD descends from, or "" if there is none.
//
// A release tag is a semantic version, with or without its v. A pre-release counts only if there is no other. folders are those
// of the project's modules, from the root of the repository: Go's tags for those start with the folder, as in api/v1.2.0.
func LastRelease(ctx context.Context, repository string, folders []string) (string, error) {
	git := command{ctx: ctx, dir: repository}
	out, err := git.run("git", "tag", "--merged", "HEAD")
	if err != nil {
		if _, isBroken := git.run("git", "rev-parse", "--git-dir"); isBroken != nil {
			return "", isBroken
		}
		// Only a repository without a commit has no HEAD.
		if _, noHead := git.run("git", "rev-parse", "--verify", "--quiet", "HEAD"); noHead == nil {
			return "", err
		}
	}
	best := ""
	for tag := range strings.FieldsSeq(string(out)) {
		isOurs := !strings.Contains(tag, "/") || slices.Contains(folders, path.Dir(tag))
		if isOurs && strings.Contains(path.Base(tag), ".") && semver.IsValid(versionOf(tag)) && (best == "" || isNewer(versionOf(tag), versionOf(best))) {
			best = tag
		}
	}
	if best != "" {
		return best, nil
	}
	out, err = git.run("git", "rev-parse", "--is-shallow-repository")
	if strings.TrimSpace(string(out)) == "true" {
		return "", ErrShallow
	}
	return "", err
}

func versionOf(tag string) string { return "v" + strings.TrimPrefix(path.Base(tag), "v") }

func isNewer(a, b string) bool {
	if isFinal := semver.Prerelease(a) == ""; isFinal != (semver.Prerelease(b) == "") {
		return isFinal
	}
	return semver.Compare(a, b) > 0
}
