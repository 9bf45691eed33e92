package harness

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// A daemon is a program that runs in the background, such as etcd.
type daemon struct {
	cmd    *exec.Cmd
	log    string
	exited chan struct{}
}

// Start runs the command, whose tool must be an absolute path, until the test ends.
func (c Command) Start(t testing.TB) {
	t.Helper()
	d, err := startDaemon(c.Dir, string(c.Tool), c.Args)
	must(t, err)
	t.Cleanup(func() {
		if err := d.failure(); err != nil {
			t.Error(err)
		}
		d.kill()
	})
}

func startDaemon(dir, name string, args []string) (*daemon, error) {
	path, err := findAsset(name)
	if err != nil {
		return nil, err
	}
	log, err := os.Create(filepath.Join(dir, filepath.Base(name)+".log"))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	d := &daemon{cmd: exec.Command(path, args...), log: log.Name(), exited: make(chan struct{})}
	d.cmd.Dir, d.cmd.Stdout, d.cmd.Stderr, d.cmd.SysProcAttr = dir, log, log, dieWithParent()
	started := make(chan error)
	go func() {
		// To the kernel the parent is the thread that started the child, so that thread must last.
		runtime.LockOSThread()
		defer close(d.exited)
		err := d.cmd.Start()
		started <- err
		if err == nil {
			_ = d.cmd.Wait() // failure reports how it ended.
		}
	}()
	return d, <-started
}

// failure returns an error with the end of the log if the process has exited.
func (d *daemon) failure() error {
	select {
	case <-d.exited:
		log, _ := os.ReadFile(d.log)
		return fmt.Errorf("%s ended (%s):\n%s", d.cmd.Path, d.cmd.ProcessState, log[max(0, len(log)-2000):])
	default:
		return nil
	}
}

func (d *daemon) kill() {
	_ = d.cmd.Process.Kill() // It may have exited already.
	<-d.exited
}
