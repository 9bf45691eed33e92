package cli

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/crdwright/crdwright/internal/check/verify"
)

// The first progress is shown after progressDelay, so that a quick run shows none. It is then renewed every progressInterval.
const (
	progressDelay    = time.Second
	progressInterval = 200 * time.Millisecond
)

// A progressLine is a line on a terminal that says how far a run has got. It is rewritten in place, and makes way for any other output.
type progressLine struct {
	// terminal is standard error, and isLive says whether it really is one.
	terminal io.Writer
	isLive   bool

	mu sync.Mutex
	// stage is "" while nothing is under way.
	stage       string
	done, total int
	started     time.Time
	timer       *time.Timer
	// isShown is set while the line is on the screen, and isMidLine while other output has begun a line.
	isShown, isMidLine bool
}

// withProgress returns the environment with a progress line, which its streams erase before they write.
func (e Env) withProgress() Env {
	e.progress = &progressLine{terminal: e.Stderr, isLive: isTerminal(e.Stderr) && e.Getenv("TERM") != "dumb"}
	if e.progress.isLive {
		e.Stdout, e.Stderr = erasingWriter{e.Stdout, e.progress}, erasingWriter{e.Stderr, e.progress}
	}
	return e
}

// start begins to time a run. stop ends it.
func (p *progressLine) start() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stage, p.done, p.total, p.started = "working", 0, 0, time.Now()
	if p.isLive && p.timer == nil {
		p.timer = time.AfterFunc(progressDelay, p.draw)
	}
}

func (p *progressLine) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer != nil {
		p.timer.Stop()
	}
	p.erase()
	p.stage, p.timer = "", nil
}

// manyPackages is how many the compiler must have built before a log is told why it waits.
const manyPackages = 100

// show notes the stage of the run. total is zero if it is not known.
func (p *progressLine) show(stage string, done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if stage == verify.StageCompiling && done == manyPackages && !p.isLive {
		fmt.Fprintln(p.terminal, "crdwright: compiling the packages and their imports; later runs take them from Go's build cache")
	}
	p.stage, p.done, p.total = stage, done, total
}

func (p *progressLine) draw() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer == nil {
		return
	}
	p.timer.Reset(progressInterval)
	if p.isMidLine {
		return
	}
	text := p.stage
	if p.total > 0 {
		text += fmt.Sprintf(": %d of %d", p.done, p.total)
	} else if p.done > 0 {
		text += fmt.Sprintf(": %d so far", p.done)
	}
	fmt.Fprintf(p.terminal, "%s%s (%d s)", eraseLine, text, int(time.Since(p.started).Seconds()))
	p.isShown = true
}

const eraseLine = "\r\x1b[K"

func (p *progressLine) erase() {
	if p.isShown {
		fmt.Fprint(p.terminal, eraseLine)
		p.isShown = false
	}
}

// An erasingWriter is a stream that may share a terminal with a progress line. While a pager keeps it waiting, no line is drawn.
type erasingWriter struct {
	io.Writer
	line *progressLine
}

func (w erasingWriter) Write(data []byte) (int, error) {
	w.line.mu.Lock()
	defer w.line.mu.Unlock()
	w.line.erase()
	if len(data) > 0 {
		w.line.isMidLine = data[len(data)-1] != '\n'
	}
	return w.Writer.Write(data)
}
