package cli

import (
	"fmt"
	"sync"
	"time"

	"github.com/crdwright/crdwright/internal/check/verify"
)

// A progressLine is a line on a terminal that is rewritten in place.
type progressLine struct {
	env   Env
	mu    sync.Mutex
	stage string
	shown time.Time
}

// manyPackages is how many the compiler must have built before a log is told why it waits.
const manyPackages = 100

func (p *progressLine) show(stage string, done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if stage == verify.StageCompiling && done == manyPackages && !p.isLive() {
		fmt.Fprintln(p.env.Stderr, "crdwright: compiling the packages and their imports; later runs take them from Go's build cache")
	}
	if stage == p.stage && time.Since(p.shown) < 100*time.Millisecond {
		return
	}
	p.stage, p.shown = stage, time.Now()
	if total > 0 {
		stage += fmt.Sprintf(": %d of %d", done, total)
	} else if done > 0 {
		stage += fmt.Sprintf(": %d so far; only the first run is slow", done)
	}
	p.write(stage)
}

func (p *progressLine) clear() { p.write("") }

func (p *progressLine) isLive() bool {
	return isTerminal(p.env.Stderr) && p.env.Getenv("TERM") != "dumb"
}

func (p *progressLine) write(text string) {
	if p.isLive() {
		fmt.Fprint(p.env.Stderr, "\r\x1b[K", text)
	}
}
