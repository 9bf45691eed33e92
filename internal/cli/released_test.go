package cli_test

import (
	"encoding/json"
	"flag"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/crdwright/crdwright/internal/testmod"
)

var record = flag.String("record", "", "record the answers of this released `binary`")

// An answer is what a Makefile or a program can rely on after a run.
type answer struct {
	Line  string   `json:"line"`
	Exit  int      `json:"exit"`
	Files []string `json:"files,omitempty"`
	// Keys are the paths in the JSON on standard output, each with its JSON kind.
	Keys []string `json:"keys,omitempty"`
}

func TestReleasedCommandLinesKeepWorking(t *testing.T) {
	t.Parallel()
	paths, _ := filepath.Glob("testdata/released-*.txtar")
	if len(paths) == 0 {
		t.Fatal("no release is recorded")
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(strings.TrimPrefix(filepath.Base(path), "released-"), ".txtar"), func(t *testing.T) {
			t.Parallel()
			replayRelease(t, path)
		})
	}
}

func replayRelease(t *testing.T, path string) {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	recorded := testmod.Files(archive)["recorded"]
	archive.Files = slices.DeleteFunc(archive.Files, func(f txtar.File) bool { return f.Name == "recorded" })
	dir := testmod.FromFiles(t, testmod.Files(archive))
	var answers []answer
	for line := range strings.Lines(string(archive.Comment)) {
		if line, ok := strings.CutPrefix(strings.TrimSpace(line), "$ "); ok {
			answers = append(answers, answerTo(t, dir, line))
		}
	}
	if *record != "" {
		var data []byte
		for _, a := range answers {
			line, _ := json.Marshal(a)
			data = append(append(data, line...), '\n')
		}
		archive.Files = append(archive.Files, txtar.File{Name: "recorded", Data: data})
		if err := os.WriteFile(path, txtar.Format(archive), 0o666); err != nil {
			t.Fatal(err)
		}
		return
	}
	wants := json.NewDecoder(strings.NewReader(recorded))
	for _, got := range answers {
		var want answer
		if err := wants.Decode(&want); err != nil || want.Line != got.Line {
			t.Fatalf("%s was not recorded (%v)", got.Line, err)
		}
		if got.Exit != want.Exit {
			t.Errorf("%s: exit %d, but the release gave %d", got.Line, got.Exit, want.Exit)
		}
		for _, part := range slices.Concat(want.Files, want.Keys) {
			if !slices.Contains(got.Files, part) && !slices.Contains(got.Keys, part) {
				t.Errorf("%s: %s is gone", got.Line, part)
			}
		}
	}
}

func answerTo(t *testing.T, dir, line string) answer {
	env, words := splitCommand(line)
	before := testmod.Read(t, dir)
	var r result
	if *record == "" {
		r = runIn(dir, env, words[1:]...)
	} else {
		cmd := exec.Command(*record, words[1:]...)
		cmd.Dir, cmd.Env = dir, os.Environ()
		for name, value := range env {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
		out, err := cmd.Output()
		if cmd.ProcessState == nil {
			t.Fatal(err)
		}
		r = result{code: cmd.ProcessState.ExitCode(), stdout: string(out)}
	}
	a := answer{Line: line, Exit: r.code}
	for name, text := range testmod.Read(t, dir) {
		if before[name] != text {
			a.Files = append(a.Files, name)
		}
	}
	slices.Sort(a.Files)
	var document any
	if json.Unmarshal([]byte(r.stdout), &document) == nil {
		keys := map[string]bool{}
		collectKeys(document, "", keys)
		a.Keys = slices.Sorted(maps.Keys(keys))
	}
	return a
}

func collectKeys(value any, path string, keys map[string]bool) {
	switch v := value.(type) {
	case map[string]any:
		// In an OpenAPI document these hold the user's API, and not the format.
		if path == ".components.schemas" || path == ".paths" {
			keys[path+":object"] = true
			return
		}
		for key, member := range v {
			collectKeys(member, path+"."+key, keys)
		}
	case []any:
		keys[path+":array"] = true
		for _, item := range v {
			collectKeys(item, path+"[]", keys)
		}
	case string:
		keys[path+":string"] = true
	case float64:
		keys[path+":number"] = true
	case bool:
		keys[path+":boolean"] = true
	}
}
