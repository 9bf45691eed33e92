package cli

import (
	"fmt"
	"time"
)

// A progressLine is a line on a terminal that is rewritten in place.
type progressLine struct {
	env   Env
	stage string
	shown time.Time
}

func (p *progressLine) show(stage string, done, total int) {
	if stage == p.stage && time.Since(p.shown) < 100*time.Millisecond {
		return
	}
	p.stage, p.shown = stage, time.Now()
	if total > 0 {
		stage += fmt.Sprintf(": %d of %d", done, total)
	}
	p.write(stage)
}

func (p *progressLine) clear() { p.write("") }

func (p *progressLine) write(text string) {
	if isTerminal(p.env.Stderr) && p.env.Getenv("TERM") != "dumb" {
		fmt.Fprint(p.env.Stderr, "\r\x1b[K", text)
	}
}
