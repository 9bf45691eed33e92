package cli_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/crdwright/crdwright/internal/cli"
)

// openTerminal returns both ends of a new pseudo-terminal.
func openTerminal(t *testing.T) (screen, terminal *os.File) {
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Skip(err)
	}
	t.Cleanup(func() { _ = screen.Close() })
	number, err := unix.IoctlGetInt(int(screen.Fd()), unix.TIOCGPTN)
	if err == nil {
		err = unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0)
	}
	if err == nil {
		terminal, err = os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = terminal.Close() })
	return screen, terminal
}

func TestColourOnATerminal(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		vars map[string]string
		want bool
	}{{nil, true}, {map[string]string{"NO_COLOR": "1"}, false}, {map[string]string{"TERM": "dumb"}, false}} {
		screen, terminal := openTerminal(t)
		cli.Run(cli.Env{Dir: t.TempDir(), Stdout: terminal, Stderr: terminal, Getenv: func(name string) string { return c.vars[name] }}, []string{"nonsense"})
		line, err := bufio.NewReader(screen).ReadString('\n')
		if err != nil || strings.Contains(line, "\x1b[") != c.want {
			t.Errorf("with %v the terminal shows %q (%v)", c.vars, line, err)
		}
	}
}

// The run waits for its input until the terminal has shown its progress.
func TestProgressOnATerminal(t *testing.T) {
	t.Parallel()
	screen, terminal := openTerminal(t)
	stdin, input := io.Pipe()
	go cli.Run(cli.Env{Dir: t.TempDir(), Stdin: stdin, Stdout: terminal, Stderr: terminal, Getenv: func(string) string { return "" }}, []string{"validate", "-"})
	shown := bufio.NewReader(screen)
	if line, err := shown.ReadString(')'); err != nil || !strings.HasSuffix(line, " s)") {
		t.Fatalf("the terminal shows %q (%v)", line, err)
	}
	fmt.Fprint(input, "{apiVersion: v1, kind: Namespace, metadata: {name: a}}\n")
	_ = input.Close()
	if line, err := shown.ReadString('\n'); err != nil || !strings.Contains(line, "\r\x1b[K1 object checked") {
		t.Errorf("the summary does not replace the progress: %q (%v)", line, err)
	}
}
