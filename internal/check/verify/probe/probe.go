// Package probe builds and drives a program that decodes and encodes JSON with the user's own types.
package probe

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"
)

// A Target is a Go type, as reached from a kind.
type Target struct {
	// Root is the kind, as "import/path.Name".
	Root string
	// Steps are names of fields, and "" for the element of a list or a map.
	Steps []string
	// Options are those of the field's json tag, such as ",omitempty,string".
	Options string
	// ByValue is set where the encoder cannot take the value's address.
	ByValue bool
	// Convert is set if a whole object is converted before it is encoded.
	Convert *Conversion
}

// A Conversion names the kind, as Target.Root does, to which an object is converted: from the hub, or else to it.
type Conversion struct {
	To, APIVersion, Kind string
	FromHub              bool
	// Function is the ID of a converter function, or "" for the spoke's method.
	Function string
}

// Zero stands for no input: the target keeps its zero value.
const Zero = ""

// An End is how decoding ended.
type End uint8

// The ends.
const (
	Decoded End = iota
	Failed
	// Panicked includes all else that ends the process.
	Panicked
	Hung
)

// A Result is what became of one value.
type Result struct {
	End   End
	Error string
	// Written is the value encoded again, or "" if it was left out or cannot be encoded.
	Written string
}

// A Probe is a built program. It starts on first use, and again after a crash or a hang.
// It is not safe for concurrent use.
type Probe struct {
	path, dir string
	running   *process
}

type process struct {
	cmd     *exec.Cmd
	in      io.WriteCloser
	answers chan string
	stderr  *lastWords
}

// startLimit is the time that the init functions of the user's packages may take.
const startLimit = time.Minute

func (p *Probe) start(ctx context.Context) error {
	r := &process{cmd: exec.CommandContext(ctx, p.path), answers: make(chan string, 256), stderr: &lastWords{}}
	r.cmd.Dir, r.cmd.Stderr, r.cmd.WaitDelay = p.dir, r.stderr, time.Second
	var err error
	if r.in, err = r.cmd.StdinPipe(); err != nil {
		return err
	}
	out, err := r.cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := r.cmd.Start(); err != nil {
		return err
	}
	go func() {
		defer close(r.answers)
		lines := bufio.NewScanner(out)
		lines.Buffer(nil, 64<<20)
		for lines.Scan() {
			// The user's code may print too.
			if answer, ok := strings.CutPrefix(lines.Text(), "crdwright-probe "); ok {
				r.answers <- answer
			}
		}
	}()
	p.running = r
	if _, result := p.next(startLimit); result.End != Decoded {
		return fmt.Errorf("the packages cannot be initialised: %s", result.Error)
	}
	return nil
}

// next waits for an answer. If there is none, it stops the process and says why.
func (p *Probe) next(limit time.Duration) (string, Result) {
	r := p.running
	// The limit is counted in ticks, so that a machine that was suspended or starved does not look like a hang.
	const ticks = 20
	for range ticks {
		select {
		case answer, ok := <-r.answers:
			if ok {
				return answer, Result{}
			}
			p.Stop()
			return "", Result{End: Panicked, Error: r.stderr.cause(r.cmd.ProcessState.String())}
		case <-time.After(limit / ticks):
		}
	}
	p.Stop()
	return "", Result{End: Hung, Error: fmt.Sprintf("no answer within %v", limit)}
}

// Fork returns a probe of the same program, with a process of its own.
func (p *Probe) Fork() *Probe { return &Probe{path: p.path, dir: p.dir} }

// Stop ends the process, if there is one.
func (p *Probe) Stop() {
	r := p.running
	if r == nil {
		return
	}
	p.running = nil
	// Both fail if the process has crashed, which the caller knows.
	_ = r.cmd.Process.Kill()
	_ = r.cmd.Wait()
	for range r.answers {
	}
}

// Try decodes each JSON value into the target, and with write encodes it again. It ends early, with
// fewer results than values, after one that crashed the probe or took longer than the limit.
func (p *Probe) Try(ctx context.Context, target Target, values []string, write bool, limit time.Duration) ([]Result, error) {
	if p.running == nil {
		if err := p.start(ctx); err != nil {
			return nil, err
		}
	}
	// A failed write means a crash, which the answers show.
	_ = json.NewEncoder(p.running.in).Encode(struct {
		Target
		Write  bool
		Values []string
	}{target, write, values})
	results := make([]Result, 0, len(values))
	for len(results) < len(values) && p.running != nil {
		line, result := p.next(limit)
		if line != "" && line != "{}" {
			var answer struct {
				Error, Written string
				Panic          bool
			}
			if err := json.Unmarshal([]byte(line), &answer); err != nil {
				return nil, fmt.Errorf("the probe's answer cannot be read: %w", err)
			}
			result = Result{Error: strings.TrimPrefix(answer.Error, "error: "), Written: answer.Written}
			if answer.Panic {
				result.End = Panicked
			} else if answer.Error != "" {
				result.End = Failed
			}
		}
		results = append(results, result)
	}
	return results, ctx.Err()
}

// lastWords keeps the end of a stream.
type lastWords struct{ text []byte }

func (w *lastWords) Write(data []byte) (int, error) {
	const keep = 256 << 10
	w.text = append(w.text, data...)
	if len(w.text) > 2*keep {
		w.text = append(w.text[:0], w.text[len(w.text)-keep:]...)
	}
	return len(data), nil
}

// cause returns the runtime's own line about a crash, or else the exit status.
func (w *lastWords) cause(status string) string {
	for line := range strings.Lines(string(w.text)) {
		if strings.HasPrefix(line, "fatal error: ") || strings.HasPrefix(line, "panic: ") {
			return strings.TrimSpace(line)
		}
	}
	return "the process ended: " + status
}
