package checkout

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// A Gap is a link or a submodule of a commit whose content cannot be had. Nothing stands in its place on disk.
type Gap struct {
	// Path is slash-separated, and starts at the repository's root.
	Path string
	// Reason completes a sentence that starts with the path.
	Reason string
}

// A tree lists the entries of a commit by their slash-separated paths.
type tree struct {
	links []string
	// submodules holds the path and the commit of each.
	submodules [][2]string
	// paths holds each file and folder.
	paths map[string]bool
}

func (t *tree) add(file string) {
	for ; file != "." && !t.paths[file]; file = path.Dir(file) {
		t.paths[file] = true
	}
}

// addSubmodules writes the files of each submodule whose repository is at hand, and returns the others.
func (t *tree) addSubmodules(ctx context.Context, repository, to string, wanted func(string) bool) (gaps []Gap) {
	for _, submodule := range t.submodules {
		folder, commit := submodule[0], submodule[1]
		var inner []Gap
		_, err := os.Stat(filepath.Join(repository, folder, ".git"))
		if err == nil {
			inner, err = Git(ctx, filepath.Join(repository, folder), commit, filepath.Join(to, folder), wanted)
		}
		if err != nil {
			gaps = append(gaps, Gap{folder, "is a submodule whose commit " + commit + " is not in this clone"})
		}
		for _, gap := range inner {
			gaps = append(gaps, Gap{path.Join(folder, gap.Path), gap.Reason})
		}
	}
	return gaps
}

// dropStrayLinks removes the links that lead out of the commit, where they would find today's files or none, and returns them.
func (t *tree) dropStrayLinks(to string) (gaps []Gap, err error) {
	root, err := filepath.EvalSymlinks(to)
	if err != nil {
		return nil, err
	}
	for _, link := range t.links {
		file := filepath.Join(root, link)
		target, err := os.Readlink(file)
		if err != nil {
			// Where the file system has no links, git writes the target as the text of a file.
			gaps = append(gaps, Gap{link, "is a link, which git does not make on this system"})
		} else if resolved, err := filepath.EvalSymlinks(file); err == nil && strings.HasPrefix(resolved+"/", root+string(filepath.Separator)) {
			continue
		} else if !filepath.IsAbs(target) && t.paths[path.Join(path.Dir(link), filepath.ToSlash(target))] {
			// Its target is in the commit, but was not wanted.
			continue
		} else {
			gaps = append(gaps, Gap{link, "is a link to " + target + ", which the commit does not hold"})
		}
		if err := os.Remove(file); err != nil {
			return nil, err
		}
	}
	return gaps, nil
}
