package output

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

const (
	contextLines = 3
	// searchDepth bounds the time and memory of one search. A diff with more edits is right, but may not be the shortest.
	searchDepth = 512
)

// A line is one line of a diff: its text after ' ', '-' or '+'.
type line struct {
	mark byte
	text string
}

// Diff returns the unified diff between two texts, or "" if they are equal.
func Diff(oldName, newName string, before, after []byte) string {
	if bytes.Equal(before, after) {
		return ""
	}
	lines := align(slices.Collect(strings.Lines(string(before))), slices.Collect(strings.Lines(string(after))))
	var b strings.Builder
	fmt.Fprintf(&b, "--- %s\n+++ %s\n", oldName, newName)
	var oldLine, newLine int
	for done := 0; ; {
		start, end := nextHunk(lines, done)
		if start == end {
			return b.String()
		}
		oldLine, newLine = oldLine+start-done, newLine+start-done
		oldCount, newCount := countWithout(lines[start:end], '+'), countWithout(lines[start:end], '-')
		// An empty range is named by the line before it.
		fmt.Fprintf(&b, "@@ -%d,%d +%d,%d @@\n", oldLine+min(oldCount, 1), oldCount, newLine+min(newCount, 1), newCount)
		for _, l := range lines[start:end] {
			b.WriteByte(l.mark)
			b.WriteString(l.text)
			if !strings.HasSuffix(l.text, "\n") {
				b.WriteString("\n\\ No newline at end of file\n")
			}
		}
		oldLine, newLine, done = oldLine+oldCount, newLine+newCount, end
	}
}

// nextHunk returns the next run of changes with its context. It is empty if there is none.
func nextHunk(lines []line, from int) (start, end int) {
	first := slices.IndexFunc(lines[from:], func(l line) bool { return l.mark != ' ' })
	if first < 0 {
		return 0, 0
	}
	first += from
	last := first
	for i := first; i < len(lines) && i-last <= 2*contextLines+1; i++ {
		if lines[i].mark != ' ' {
			last = i
		}
	}
	return max(first-contextLines, from), min(last+1+contextLines, len(lines))
}

func countWithout(lines []line, mark byte) (n int) {
	for _, l := range lines {
		if l.mark != mark {
			n++
		}
	}
	return n
}

// align returns the lines of both texts in one list.
func align(a, b []string) []line {
	var lines []line
	for len(a) > 0 && len(b) > 0 {
		part := alignStart(a, b)
		lines, a, b = append(lines, part...), a[countWithout(part, '+'):], b[countWithout(part, '-'):]
	}
	for _, text := range a {
		lines = append(lines, line{'-', text})
	}
	for _, text := range b {
		lines = append(lines, line{'+', text})
	}
	return lines
}

// alignStart is Myers's search. It returns the path that gets furthest with searchDepth edits.
func alignStart(a, b []string) []line {
	// reach[d][i] is how many lines of a are used up after d edits, of which i are deletions; -1 if there is no such path.
	var reach [][]int
	// step returns where such a path stands just after its last edit.
	step := func(d, i int) (x int, deletes bool) {
		if d == 0 {
			return 0, false
		}
		x = -1
		if i < d && reach[d-1][i] >= 0 && reach[d-1][i]+d-2*i <= len(b) {
			x = reach[d-1][i]
		}
		if i > 0 && reach[d-1][i-1] >= max(x, 0) && reach[d-1][i-1] < len(a) {
			return reach[d-1][i-1] + 1, true
		}
		return x, false
	}
	var edits, deletions, furthest int
	for d := 0; d <= searchDepth && furthest < len(a)+len(b); d++ {
		row := make([]int, d+1)
		for i := range row {
			x, _ := step(d, i)
			for x >= 0 && x < len(a) && x+d-2*i < len(b) && a[x] == b[x+d-2*i] {
				x++
			}
			row[i] = x
			if x >= 0 && 2*x+d-2*i >= furthest {
				edits, deletions, furthest = d, i, 2*x+d-2*i
			}
		}
		reach = append(reach, row)
	}
	var lines []line
	for d, i := edits, deletions; d >= 0; d-- {
		x, deletes := step(d, i)
		for _, text := range slices.Backward(a[x:reach[d][i]]) {
			lines = append(lines, line{' ', text})
		}
		if deletes {
			lines, i = append(lines, line{'-', a[x-1]}), i-1
		} else if d > 0 {
			lines = append(lines, line{'+', b[x+d-2*i-1]})
		}
	}
	slices.Reverse(lines)
	return lines
}
