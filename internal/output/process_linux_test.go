package output_test

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/crdwright/crdwright/internal/output"
	"github.com/crdwright/crdwright/internal/testmod"
)

const fileSize = 1 << 20

// TestMain lets the test binary be the process that writes, and that meets a fate.
func TestMain(m *testing.M) {
	dir, fate, isChild := strings.Cut(os.Getenv("OUTPUT_TEST_CHILD"), "\n")
	if !isChild {
		m.Run()
		return
	}
	var err error
	switch {
	case fate == "full disk":
		// As on a full disk, a write stores some bytes and then fails.
		err = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: fileSize / 2, Max: fileSize / 2})
	case fate == "read-only" && os.Geteuid() == 0:
		// Permissions do not bind root.
		const nobody = 65534
		err = syscall.Setuid(nobody)
	}
	fmt.Println("ready")
	for round := byte(0); err == nil && (round == 0 || fate == "signal" && round < 200); round++ {
		data := bytes.Repeat([]byte{'a' + round%26}, fileSize)
		err = output.Write([]output.File{
			{Path: filepath.Join(dir, "small"), Data: data[:1]}, {Path: filepath.Join(dir, "old"), Data: data},
			{Path: filepath.Join(dir, "made", "new"), Data: data}, {Path: filepath.Join(dir, "locked", "old"), Data: data},
		})
	}
	fmt.Println(err)
}

// childFolder returns a folder that any user can write to.
func childFolder(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	testmod.Write(t, dir, files)
	for _, path := range []string{filepath.Dir(dir), dir} {
		must(t, os.Chmod(path, 0o777))
	}
	return dir
}

func child(t *testing.T, dir, fate string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env = append(os.Environ(), "OUTPUT_TEST_CHILD="+dir+"\n"+fate)
	return cmd
}

func TestFullDiskAndReadOnlyFolder(t *testing.T) {
	for fate, want := range map[string]string{"full disk": "old: file too large", "read-only": "locked/old: permission denied"} {
		t.Run(fate, func(t *testing.T) {
			before := map[string]string{"small": "s", "old": "old", "locked/old": "old"}
			dir := childFolder(t, before)
			must(t, os.Chmod(filepath.Join(dir, "locked"), 0o555))
			out, err := child(t, dir, fate).Output()
			must(t, err)
			must(t, os.Chmod(filepath.Join(dir, "locked"), 0o755))
			if !strings.Contains(string(out), want) {
				t.Errorf("the error is %q, want %q", out, want)
			}
			if diff := cmp.Diff(before, testmod.Read(t, dir)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestKilledRunLeavesOnlyWholeFiles(t *testing.T) {
	for round := range 30 {
		signal := []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM}[round%2]
		old := strings.Repeat("0", fileSize)
		dir := childFolder(t, map[string]string{"old": old, "locked/old": old})
		cmd := child(t, dir, "signal")
		out, err := cmd.StdoutPipe()
		must(t, err)
		must(t, cmd.Start())
		_, err = bufio.NewReader(out).ReadString('\n')
		must(t, err)
		time.Sleep(time.Duration(round) * 300 * time.Microsecond)
		must(t, cmd.Process.Signal(signal))
		_ = cmd.Wait() // How it ended does not matter.
		files := testmod.Read(t, dir)
		for name, text := range files {
			temporary := strings.HasSuffix(name, ".tmp")
			switch {
			case signal == syscall.SIGTERM && (temporary || text[0] != files["old"][0]):
				t.Errorf("%v: %s is left of a run that did not finish", signal, name)
			case temporary:
			case len(text) != fileSize && len(text) != 1:
				t.Errorf("%v: %s has %d bytes", signal, name, len(text))
			}
		}
	}
}

func TestManyFilesAndOldTemporaryFiles(t *testing.T) {
	dir, want := t.TempDir(), map[string]string{".crdwright-young.tmp": "x"}
	testmod.Write(t, dir, map[string]string{".crdwright-young.tmp": "x", ".crdwright-old.tmp": "x"})
	must(t, os.Chtimes(filepath.Join(dir, ".crdwright-old.tmp"), time.Time{}, time.Now().Add(-time.Hour)))
	var files []output.File
	for i := range 600 {
		name := fmt.Sprint(i)
		want[name], files = name, append(files, output.File{Path: filepath.Join(dir, name), Data: []byte(name)})
	}
	must(t, output.Write(files))
	if diff := cmp.Diff(want, testmod.Read(t, dir)); diff != "" {
		t.Error(diff)
	}
}
