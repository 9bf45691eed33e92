package output

import (
	"context"
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"
	"time"
)

// A Scratch is a temporary folder that no signal leaves behind, short of SIGKILL. It may hold copies of secrets.
type Scratch struct{ Dir string }

var (
	// scratches holds the folders that exist. While there is one, the signals come to a channel.
	scratches struct {
		sync.Mutex
		dirs    []string
		signals chan os.Signal
	}
	// writing is held for reading by all that creates files, and for writing once the process is to end.
	writing         sync.RWMutex
	stopping, abort = context.WithCancel(context.Background())
)

// notifyOfStop sends the signals that ask the process to stop to a channel. One that is ignored, as under nohup, stays so.
func notifyOfStop(to chan os.Signal) {
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) {
			signal.Notify(to, s)
		}
	}
}

// NewScratch makes an empty folder, which must be removed.
func NewScratch(purpose string) (Scratch, error) {
	scratches.Lock()
	defer scratches.Unlock()
	if scratches.signals == nil {
		scratches.signals = make(chan os.Signal, 16)
		notifyOfStop(scratches.signals)
		// A write to a closed pipe then fails, and no longer ends the process.
		signal.Notify(scratches.signals, syscall.SIGPIPE)
		go watch(scratches.signals)
	}
	dir, err := os.MkdirTemp("", "crdwright-"+purpose+"-")
	if err == nil {
		scratches.dirs = append(scratches.dirs, dir)
	}
	return Scratch{dir}, err
}

// Fill runs all that writes to the folder. A signal cancels the context, and the process then ends without a return from Fill.
func (Scratch) Fill(work func(context.Context) error) error {
	writing.RLock()
	err := work(stopping)
	writing.RUnlock()
	if stopping.Err() != nil {
		select {}
	}
	return err
}

// Remove deletes the folder. A failure does not spoil the result of the run.
func (s Scratch) Remove() {
	scratches.Lock()
	defer scratches.Unlock()
	_ = os.RemoveAll(s.Dir)
	scratches.dirs = slices.DeleteFunc(scratches.dirs, func(dir string) bool { return dir == s.Dir })
	if len(scratches.dirs) == 0 && scratches.signals != nil {
		signal.Stop(scratches.signals)
		close(scratches.signals)
		scratches.signals = nil
	}
}

// watch removes all folders on a signal, and then lets that end the process.
func watch(signals chan os.Signal) {
	for s := range signals {
		if s == syscall.SIGPIPE {
			continue
		}
		abort()
		writing.Lock()
		scratches.Lock()
		for _, dir := range scratches.dirs {
			_ = os.RemoveAll(dir)
		}
		signal.Reset(s)
		if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(s) == nil {
			time.Sleep(time.Second)
		}
		os.Exit(2)
	}
}
