package cli_test

import (
	"bytes"
	"compress/gzip"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/crdwright/crdwright/internal/cli"
	"github.com/crdwright/crdwright/internal/testmod"
)

var update = flag.Bool("update", false, "rewrite the want section of each script")

// TestScripts runs each testdata/*/*.txtar in a module of its own, as testdata/README.md describes.
func TestScripts(t *testing.T) {
	t.Parallel()
	paths, _ := filepath.Glob("testdata/*/*.txtar")
	if len(paths) == 0 {
		t.Fatal("there are no scripts")
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(path), "testdata/"), ".txtar"), func(t *testing.T) {
			t.Parallel()
			runScript(t, path)
		})
	}
}

func runScript(t *testing.T, path string) {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	want := testmod.Files(archive)["want"]
	archive.Files = slices.DeleteFunc(archive.Files, func(f txtar.File) bool { return f.Name == "want" })
	s := &shell{t: t, root: testmod.FromFiles(t, testmod.Files(archive))}
	s.dir = s.root
	for line := range strings.Lines(string(archive.Comment)) {
		if command, ok := strings.CutPrefix(strings.TrimSpace(line), "$ "); ok {
			s.run(command)
		}
	}
	got := strings.TrimPrefix(s.transcript.String(), "\n")
	if got == "" {
		t.Fatal("the script never runs crdwright")
	}
	if *update {
		archive.Files = append(archive.Files, txtar.File{Name: "want", Data: []byte(got)})
		if err := os.WriteFile(path, txtar.Format(archive), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(strings.Split(want, "\n"), strings.Split(got, "\n")); diff != "" {
		t.Errorf("%s (-want +got; -update accepts it):\n%s", path, diff)
	}
}

// A shell runs the lines of one script.
type shell struct {
	t          *testing.T
	root, dir  string
	transcript strings.Builder
}

func (s *shell) run(line string) {
	command, filter, _ := strings.Cut(line, " | ")
	env, words := splitCommand(strings.ReplaceAll(command, "$WORK", s.root))
	stdin := ""
	if i := slices.Index(words, "<"); i > 0 {
		stdin, words = s.read(words[i+1]), words[:i]
	}
	switch args := words[1:]; words[0] {
	case "crdwright":
		fmt.Fprintf(&s.transcript, "\n$ %s\n", line)
		s.crdwright(func() result { return runWith(s.dir, env, stdin, args...) }, filter)
	case "cd":
		s.dir = filepath.Join(s.dir, args[0])
	case "widget":
		s.write(args[0]+"/widget.go", testmod.Widget)
	case "cp":
		s.write(args[1], s.read(args[0]))
	case "rm":
		if err := os.Remove(filepath.Join(s.dir, args[0])); err != nil {
			s.t.Fatal(err)
		}
	case "replace":
		if !strings.Contains(s.read(args[0]), args[1]) {
			s.t.Fatalf("%s: the file does not hold that text", line)
		}
		s.write(args[0], strings.ReplaceAll(s.read(args[0]), args[1], args[2]))
	case "crlf":
		for _, name := range args {
			s.write(name, strings.ReplaceAll(s.read(name), "\n", "\r\n"))
		}
	case "bom":
		for _, name := range args {
			s.write(name, "\uFEFF"+s.read(name))
		}
	case "gzip":
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		if _, err := io.WriteString(w, s.read(args[0])); err != nil || w.Close() != nil {
			s.t.Fatal(line, err)
		}
		s.write(args[0]+".gz", packed.String())
	case "go", "git":
		cmd := exec.Command(words[0], args...)
		cmd.Dir, cmd.Env = s.dir, append(os.Environ(), testmod.GitEnv...)
		if out, err := cmd.CombinedOutput(); err != nil {
			s.t.Fatalf("%s: %v\n%s", line, err, out)
		}
	default:
		s.t.Fatalf("%s: there is no such command", line)
	}
}

// splitCommand separates the variables that a line starts with from its words.
func splitCommand(line string) (env map[string]string, words []string) {
	env, words = map[string]string{}, splitWords(line)
	for strings.Contains(words[0], "=") {
		name, value, _ := strings.Cut(words[0], "=")
		env[name], words = value, words[1:]
	}
	return env, words
}

// splitWords splits at spaces, except between single quotes.
func splitWords(line string) []string {
	words := regexp.MustCompile(`(?:[^\s']|'[^']*')+`).FindAllString(line, -1)
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, "'", "")
	}
	return words
}

func (s *shell) read(name string) string {
	data, err := os.ReadFile(filepath.Join(s.dir, name))
	if err != nil {
		s.t.Fatal(err)
	}
	return string(data)
}

func (s *shell) write(name, text string) { testmod.Write(s.t, s.dir, map[string]string{name: text}) }

// crdwright records a run's output and exit code, and each file that it wrote or removed.
func (s *shell) crdwright(run func() result, filter string) {
	past, before := time.Unix(1e9, 0), testmod.Read(s.t, s.root)
	for name := range before {
		if err := os.Chtimes(filepath.Join(s.root, name), past, past); err != nil {
			s.t.Fatal(err)
		}
	}
	r := run()
	// Whether verify has to compile depends on Go's build cache.
	s.record("stderr", regexp.MustCompile(`(?m)^crdwright: compiling the packages.*\n`).ReplaceAllString(r.stderr, ""))
	if r.stdout != "" {
		s.record("stdout", s.filter(filter, r.stdout))
	}
	after := testmod.Read(s.t, s.root)
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if info, err := os.Stat(filepath.Join(s.root, name)); err != nil || !info.ModTime().Equal(past) {
			fmt.Fprintf(&s.transcript, "[wrote %s]\n", name)
			s.record("", s.filter(filter, after[name]))
		}
		delete(before, name)
	}
	for _, name := range slices.Sorted(maps.Keys(before)) {
		fmt.Fprintf(&s.transcript, "[removed %s]\n", name)
	}
	fmt.Fprintf(&s.transcript, "[exit %d]\n", r.code)
}

func (s *shell) record(title, text string) {
	if text == "" {
		return
	}
	if title != "" {
		fmt.Fprintf(&s.transcript, "[%s]\n", title)
	}
	s.transcript.WriteString(strings.NewReplacer(s.root, "$WORK", "\r", `\r`, "\uFEFF", `\uFEFF`).Replace(text))
	if !strings.HasSuffix(text, "\n") {
		s.transcript.WriteString("[no newline]\n")
	}
}

func (s *shell) filter(filter, text string) string {
	var kept strings.Builder
	switch name, arg, _ := strings.Cut(filter, " "); name {
	case "":
		return text
	case "quiet":
	case "grep":
		pattern := regexp.MustCompile(arg)
		for line := range strings.Lines(text) {
			if pattern.MatchString(line) {
				kept.WriteString(line)
			}
		}
	case "spec":
		const indent = "          "
		for _, block := range regexp.MustCompile(`(?m)^`+indent+`spec:\n(`+indent+` .*\n|\n)*`).FindAllString(text, -1) {
			for line := range strings.Lines(block) {
				kept.WriteString(strings.TrimPrefix(line, indent))
			}
		}
	default:
		s.t.Fatalf("%s: there is no such filter", filter)
	}
	return kept.String()
}

type result struct {
	code           int
	stdout, stderr string
}

// runIn runs a command line in a folder, inside the test's process.
func runIn(dir string, env map[string]string, args ...string) result {
	return runWith(dir, env, "", args...)
}

func runWith(dir string, env map[string]string, stdin string, args ...string) result {
	var stdout, stderr bytes.Buffer
	getenv := func(name string) string { return env[name] }
	code := cli.Run(cli.Env{Dir: dir, Stdin: strings.NewReader(stdin), Stdout: &stdout, Stderr: &stderr, Getenv: getenv}, args)
	return result{code, stdout.String(), stderr.String()}
}
