package docs_test

import (
	"context"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/mod/modfile"

	"github.com/crdwright/crdwright/internal/testmod"
)

const root = ".."

var online = flag.Bool("online", false, "also follow the blocks that need a network, kubectl or Helm; e2e/manual sets those up")

var (
	// step matches a comment for the test, with its verb and argument, or a fenced block, with its info string and its content.
	step     = regexp.MustCompile("(?ms)^<!-- test: (copy|run|apply) ([^\n]*) -->$|^```([^\n]*)\n(.*?)^```$")
	fileName = regexp.MustCompile(`\bfile=(\S+)`)
)

// A reader follows a page of the manual as its reader would, and compares the output that the page shows.
//
// A page starts in an empty directory. These fenced blocks are acted on, in order:
//
//	```console            Each line after "$ " is run by sh. The lines below it are its output.
//	```go file=PATH       The block is written to the file, whatever its language.
//	```diff file=PATH     The lines with "-" or " " are replaced by those with "+" or " ".
//
// A block with needs=WHAT is followed only under -online, since it needs a network, a server or another tool.
// With needs=clone it runs in the repository itself.
// Comments set up what the reader is taken to have already:
//
//	<!-- test: copy DIR -->          Copies a directory of the repository into the working directory.
//	<!-- test: run COMMAND -->       Runs a command.
//	<!-- test: apply CRDS FILES -->  Puts CRDs and objects in the cluster, if there is one.
type reader struct {
	t   *testing.T
	dir string
	// env is added to the environment of each command.
	env []string
}

// followPage runs the steps of a page, whose text is given.
func followPage(t *testing.T, page, text string, env []string) {
	r := &reader{t, t.TempDir(), env}
	if updated := step.ReplaceAllStringFunc(text, r.follow); *update && updated != text {
		testmod.Write(t, root, map[string]string{page: updated})
	}
}

// follow takes one step, and returns its text as it should be.
func (r *reader) follow(text string) string {
	match := step.FindStringSubmatch(text)
	verb, argument, info, content := match[1], match[2], match[3], match[4]
	language, _, _ := strings.Cut(info, " ")
	switch file := fileName.FindStringSubmatch(info); {
	case verb == "copy":
		r.write(testmod.Read(r.t, filepath.Join(root, argument)))
	case verb == "run":
		r.mustRun(argument)
	case verb == "apply" && *online:
		crds, objects, _ := strings.Cut(argument, " ")
		r.mustRun("kubectl apply -f " + crds + " && kubectl wait --for condition=established -f " + crds + " && kubectl apply -f " + objects)
		r.t.Cleanup(func() { r.mustRun("kubectl delete -f " + crds) })
	case !*online && strings.Contains(info, "needs="):
		// What the block would have downloaded is among crdwright's own requirements.
		if _, module, ok := strings.Cut(content, "$ go mod init "); ok {
			r.write(map[string]string{"go.mod": "module " + strings.Fields(module)[0]})
		}
	case file != nil && language == "diff":
		r.patch(file[1], content)
	case file != nil:
		r.write(map[string]string{file[1]: content})
	case language == "console":
		if strings.Contains(info, "needs=clone") {
			defer func(dir string) { r.dir = dir }(r.dir)
			r.dir = root
		}
		got := r.transcript(content)
		if got != content && !*update {
			r.t.Errorf("the page shows\n%s\nbut the commands print this; -update accepts it:\n%s", content, got)
		}
		return "```" + info + "\n" + got + "```"
	}
	return text
}

func (r *reader) write(files map[string]string) {
	for name, text := range files {
		if !*online && filepath.Base(name) == "go.mod" {
			files[name] = "module " + modfile.ModulePath([]byte(text)) + "\n\ngo 1.26.0\n\n" + testmod.Require + "\n"
			delete(files, strings.TrimSuffix(name, "mod")+"sum")
		}
	}
	testmod.Write(r.t, r.dir, files)
}

func (r *reader) patch(name, diff string) {
	var before, after string
	for line := range strings.Lines(diff) {
		if line[0] != '+' {
			before += line[1:]
		}
		if line[0] != '-' {
			after += line[1:]
		}
	}
	text, err := os.ReadFile(filepath.Join(r.dir, name))
	if err != nil || strings.Count(string(text), before) != 1 {
		r.t.Fatalf("%s does not have these lines exactly once (%v):\n%s", name, err, before)
	}
	r.write(map[string]string{name: strings.Replace(string(text), before, after, 1)})
}

// transcript runs the commands of a console block, and returns each with its output.
func (r *reader) transcript(block string) string {
	var got strings.Builder
	for line := range strings.Lines(block) {
		command, ok := strings.CutPrefix(strings.TrimSpace(line), "$ ")
		if !ok {
			continue
		}
		got.WriteString(line)
		out, err := r.run(command)
		if err != nil && out == "" {
			r.t.Errorf("%s fails without a word: %v", command, err)
		}
		got.WriteString(out)
	}
	return got.String()
}

// progress matches the lines that depend on what the machine has cached.
var progress = regexp.MustCompile(`(?m)^(crdwright: compiling the packages|go: (downloading|added|finding|found|creating|to add)|\tgo mod tidy).*\n`)

func (r *reader) run(command string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, "sh", "-c", command)
	cmd.Dir, cmd.Env = r.dir, slices.Concat(os.Environ(), testmod.GitEnv, []string{"KUBECONFIG=" + os.DevNull, "CRDWRIGHT_COMPAT="}, r.env)
	out, err := cmd.CombinedOutput()
	return progress.ReplaceAllString(string(out), ""), err
}

func (r *reader) mustRun(command string) {
	if out, err := r.run(command); err != nil {
		r.t.Fatalf("%s: %v\n%s", command, err, out)
	}
}
