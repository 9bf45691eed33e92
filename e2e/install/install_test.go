// Package install tries each way of installing on a git repository of the working tree.
package install

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

const (
	module  = "github.com/crdwright/crdwright"
	command = module + "/cmd/crdwright"
	git     = harness.Tool("git")
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func goEnv(t *testing.T, name string) string {
	return strings.TrimSpace(harness.Go.In("", "env", name).MustRun(t).Stdout)
}

// generates checks that a command writes the example's CRD, outside the checkout, and that it knows its version.
func generates(t *testing.T, tool harness.Tool, version string) {
	t.Helper()
	dir := harness.CopyDir(t, harness.Root(t, "examples", "widget"))
	got, _ := tool.In(dir, "crd:omitToolVersion=true", "paths=./...").Generate(t)
	if diff := harness.Diff(harness.ReadFiles(t, filepath.Join(dir, "config", "crd", "bases")), got); diff != "" {
		t.Error(diff)
	}
	if out := tool.In(dir, "--version").MustRun(t).Stdout; !strings.Contains(out, version) {
		t.Errorf("--version lacks %s: %s", version, out)
	}
}

// head returns the checkout's commit as a pseudo-version spells it, or its tag.
func head(t *testing.T) string {
	if r := git.In(harness.Root(t), "describe", "--tags", "--exact-match", "--match=v*").Run(t); r.ExitCode == 0 {
		return strings.TrimSpace(r.Stdout)
	}
	r := git.In(harness.Root(t), "rev-parse", "HEAD").Run(t)
	if r.ExitCode != 0 {
		t.Skip("the version comes from git, and this is no clone")
	}
	return r.Stdout[:12]
}

func TestFromClone(t *testing.T) {
	version, bin := head(t), t.TempDir()
	install := harness.Go.In(harness.Root(t), "install", "-buildvcs=true", "-ldflags=-s -w", "./cmd/crdwright")
	install.Env = []string{"GOBIN=" + bin}
	install.MustRun(t)
	generates(t, harness.Tool(filepath.Join(bin, "crdwright")), version)
}

func TestReleaseArchive(t *testing.T) {
	version, dist := head(t), t.TempDir()
	release := harness.Tool("bash").In(dist, harness.Root(t, "scripts", "release"), "-o", ".")
	if r := release.With("linux/none").Run(t); r.ExitCode == 0 || len(harness.ReadFiles(t, dist)) > 0 {
		t.Errorf("an unknown target gives exit %d: %s", r.ExitCode, r.Stderr)
	}
	// Another target, or the release's own settings, would compile every dependency again.
	release.Env = []string{"GOFLAGS=-trimpath=false", "CGO_ENABLED=" + goEnv(t, "CGO_ENABLED")}
	release.With(runtime.GOOS + "/" + runtime.GOARCH).MustRun(t)
	files := harness.ReadFiles(t, dist)
	if len(files) != 2 {
		t.Fatalf("want one archive and the checksums, got %v", files.Names())
	}
	archive := files.Names()[1]
	if want := fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(files[archive])), archive); files["checksums.txt"] != want || !strings.Contains(archive, version) {
		t.Errorf("checksums.txt is %q; want %q, for %s", files["checksums.txt"], want, version)
	}
	harness.Tool("tar").In(dist, "-xzf", archive, "crdwright", "LICENSE").MustRun(t)
	generates(t, harness.Tool(filepath.Join(dist, "crdwright")), version)
}

// repository commits the working tree to a new repository. It returns the commit,
// and the environment in which the go command fetches crdwright from there.
func repository(t *testing.T) (commit string, env []string) {
	dir, cache := t.TempDir(), goEnv(t, "GOMODCACHE")
	// A fixed date gives equal trees equal versions, whose builds are then cached.
	env = []string{
		"GIT_CONFIG_GLOBAL=" + filepath.Join(dir, "config.test"), "GIT_CONFIG_NOSYSTEM=1", "GOPRIVATE=github.com/crdwright",
		"GIT_AUTHOR_DATE=2000-01-01T00:00:00Z", "GIT_COMMITTER_DATE=2000-01-01T00:00:00Z",
	}
	harness.Files{"config.test": fmt.Sprintf(`[url "file://%s"]
insteadOf = https://%s
[protocol "https"]
allow = never
[user]
name = test
email = test@example.test
`, dir, module)}.Write(t, dir)
	run := func(args ...string) string {
		c := git.In(harness.Root(t), "--git-dir="+dir).With(args...)
		c.Env = env
		return c.MustRun(t).Stdout
	}
	run("init", "--bare", "--initial-branch=main")
	run("--work-tree=.", "add", ".")
	run("--work-tree=.", "commit", "--message=test")
	commit = run("rev-parse", "HEAD")[:12]

	// A module cache of the test's own would compile every dependency again, so it tidies the shared one.
	added := func() (paths []string) {
		download, clone := "cache/download/"+module+"/@v/", fmt.Sprintf("cache/vcs/%x*", sha256.Sum256([]byte("git3:https://"+module)))
		for _, pattern := range []string{module + "@*" + commit, download + "*" + commit + ".*", download + "list", clone} {
			matches, err := filepath.Glob(filepath.Join(cache, pattern))
			must(t, err)
			paths = append(paths, matches...)
		}
		return paths
	}
	t.Cleanup(func() {
		for _, path := range added() {
			must(t, filepath.WalkDir(path, func(path string, _ fs.DirEntry, err error) error { return errors.Join(err, os.Chmod(path, 0o700)) }))
			must(t, os.RemoveAll(path))
		}
	})
	return commit, env
}

func TestFromGitURL(t *testing.T) {
	commit, env := repository(t)
	bin := t.TempDir()
	env = append(env, "GOBIN="+bin, "GOFLAGS=-ldflags=-w")
	run := func(t *testing.T, tool harness.Tool, dir string, args ...string) string {
		t.Helper()
		c := tool.In(dir, args...)
		c.Env = env
		return c.MustRun(t).Stdout
	}
	t.Run("go install", func(t *testing.T) {
		run(t, harness.Go, bin, "install", command+"@"+commit)
		generates(t, harness.Tool(filepath.Join(bin, "crdwright")), commit)
	})
	runsInModule(t, harness.CopyDir(t, harness.Root(t, "examples", "widget")), commit, env)
	t.Run("pinned in a Makefile", func(t *testing.T) {
		dir := harness.Scaffold(t)
		harness.Files{"Makefile": harness.FollowGuide(t, 1, harness.ReadFiles(t, dir)["Makefile"])}.Write(t, dir)
		run(t, "make", dir, "manifests", "CRDWRIGHT_VERSION="+commit, "CRDWRIGHT_COMPAT=0")
		if crds := harness.ReadFiles(t, filepath.Join(dir, "config", "crd", "bases")); !strings.Contains(crds["apps.example.com_widgets.yaml"], commit) {
			t.Errorf("no CRD names the version: %v", crds)
		}
	})
}

// runsInModule checks each way to run crdwright from a user's module: that it generates, and leaves the module's requirements alone.
func runsInModule(t *testing.T, dir, commit string, env []string) {
	const modfile = "-modfile=crdwright.mod"
	before := harness.ReadFiles(t, dir)
	for name, commands := range map[string][]string{
		"go run":  {"run " + command + "@" + commit},
		"go tool": {"mod init " + modfile + " tools", "get " + modfile + " -tool " + command + "@" + commit, "tool " + modfile + " crdwright"},
	} {
		t.Run(name, func(t *testing.T) {
			commands[len(commands)-1] += " crd:omitToolVersion=false paths=./... output:stdout"
			var out string
			for _, args := range commands {
				c := harness.Go.In(dir, strings.Fields(args)...)
				c.Env = env
				out = c.MustRun(t).Stdout
			}
			if !strings.Contains(out, commit) {
				t.Errorf("the CRD does not name the version:\n%s", out)
			}
			if after := harness.ReadFiles(t, dir); after["go.mod"] != before["go.mod"] || after["go.sum"] != before["go.sum"] {
				t.Errorf("the module's requirements have changed:\n%s", after["go.mod"])
			}
		})
	}
}

// A module that shared its requirements with crdwright would have the oldest libraries raised, and fail to build crdwright with the newest.
func TestLibrariesStayApart(t *testing.T) {
	all := harness.AllLibraries(t)
	commit, env := repository(t)
	for _, libraries := range []harness.Libraries{all[0], all[len(all)-1]} {
		t.Run(libraries.Version, func(t *testing.T) {
			dir := harness.CopyDir(t, harness.Root(t, "examples", "widget"))
			libraries.Require(t, dir, "example.test/widget", "api", "apimachinery")
			if libraries.Toolchain != "" {
				libraries.In(harness.Go, dir, "mod", "edit", "-toolchain="+libraries.Toolchain).MustRun(t)
			}
			// As by default, each go command chooses its toolchain by the module that it works in.
			runsInModule(t, dir, commit, append(env, "GOTOOLCHAIN=auto", "GOFLAGS=-ldflags=-w"))
		})
	}
}

func TestBashCompletion(t *testing.T) {
	const script = `eval "$("$0" completion bash)"
COMP_WORDBREAKS=' =:' COMP_LINE=$1 COMP_POINT=${#1}
_crdwright "$0"
printf '[%s]' "${COMPREPLY[@]}"`
	for line, want := range map[string]string{
		"crdwright crd:maxD": "[maxDescLen=]", "crdwright crd paths=./a": "[./api/]", "crdwright --compa": "[--compat ]", "crdwright zz": "[]",
	} {
		bash := harness.Tool("bash").In(harness.Root(t, "examples", "widget"), "-c", script, string(harness.Crdwright(t)), line)
		if got := bash.MustRun(t).Stdout; got != want {
			t.Errorf("%q completes to %s, want %s", line, got, want)
		}
	}
}
