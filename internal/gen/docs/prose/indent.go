package prose

import (
	"slices"
	"strings"
)

// commonMark indents a comment's lines as CommonMark wants them. In a comment, two spaces set off an example, which needs no
// blank line after a colon, and a list may have any indentation.
func commonMark(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	var w indenter
	w.Grow(len(text) + len(text)/8)
	for len(lines) > 0 {
		lines = lines[w.take(lines):]
	}
	return w.String()
}

type indenter struct {
	strings.Builder
	// items holds the open items of lists, the outermost first.
	items []item
	// previous is the line before, if that is running text.
	previous string
}

// An item has the columns at which its mark and its text start in the comment.
type item struct{ mark, text int }

// tab is the width of one level in the output.
const tab = "    "

func (w *indenter) write(line string) {
	for range w.items {
		w.WriteString(tab)
	}
	w.WriteString(line)
	w.WriteByte('\n')
}

// take writes one line or a whole example, and returns how many lines that was.
func (w *indenter) take(lines []string) int {
	indent := indentOf(lines[0])
	line := lines[0][indent:]
	if line == "" {
		w.previous = ""
		w.WriteByte('\n')
		return 1
	}
	if before, opening, ok := strings.Cut(line, ": ```"); ok && !strings.ContainsAny(opening, "` ") && !strings.Contains(before, "`") {
		// The fence gets a line of its own.
		w.take([]string{lines[0][:indent] + before + ":"})
		lines[0] = strings.Repeat(" ", w.margin()) + "```"
		return 0
	}
	mark, rest := w.cutMark(line)
	fence := fenceOf(line)
	if w.previous == "" || fence != "" {
		w.closeItems(indent)
	}
	switch {
	case fence != "":
		closes := func(l string) bool { return strings.Contains(l, fence) && strings.Trim(l, " "+fence[:1]) == "" }
		end := 1 + indexOrLen(lines[1:], closes)
		w.example(lines[1:end])
		return min(end+1, len(lines))
	case w.startsExample(lines, mark != ""):
		end := indexOrLen(lines, func(l string) bool { return l != "" && indentOf(l) <= w.margin() })
		w.example(lines[:end])
		return end
	case mark != "":
		w.closeItems(indent)
		w.items = w.items[:min(len(w.items), maxNesting-1)]
		if w.previous != "" {
			w.WriteByte('\n')
		}
		w.write(mark + tab[len(mark):] + rest)
		w.items = append(w.items, item{indent, indent + len(mark) + 1})
	case strings.HasPrefix(w.previous, "|") && !strings.Contains(line, "|"):
		// The line would be a row of the table.
		w.WriteByte('\n')
		w.write(line)
	case w.previous != "" && !strings.Contains(line, "|"):
		// So deep a line continues its paragraph, whatever it starts with.
		w.write(tab + line)
	default:
		w.write(line)
	}
	w.previous = line
	return 1
}

// closeItems ends the items that a line with some indentation is not within. One space more is a slip, and not a level.
func (w *indenter) closeItems(indent int) {
	w.items = w.items[:indexOrLen(w.items, func(i item) bool { return indent < i.mark+2 })]
}

// margin returns the column at which running text starts.
func (w *indenter) margin() int {
	if len(w.items) == 0 {
		return 0
	}
	return w.items[len(w.items)-1].text
}

// cutMark returns the mark of a list's item and its text, or "" if the line is no item.
func (w *indenter) cutMark(line string) (mark, rest string) {
	mark, rest, _ = strings.Cut(line, " ")
	rest = strings.TrimLeft(rest, " ")
	isNumber := len(mark) > 1 && len(mark) < len(tab) && slices.Contains([]string{".", ")"}, strings.TrimLeft(mark, "0123456789"))
	switch {
	case rest == "":
	case mark == "-" || mark == "*" || mark == "•":
		return "-", rest
	// A number may also end a wrapped sentence, as in "defaults to\n10. It".
	case isNumber && (w.previous == "" || len(w.items) > 0 || mark[:len(mark)-1] == "1" && strings.ContainsAny(last(w.previous), ":.")):
		return mark[:len(mark)-1] + ".", rest
	}
	return "", ""
}

// startsExample reports whether the first of some lines opens an indented example.
func (w *indenter) startsExample(lines []string, isItem bool) bool {
	line := strings.TrimLeft(lines[0], " ")
	switch {
	case indentOf(lines[0]) < w.margin()+2, w.previous != "" && last(w.previous) != ":":
		return false
	case line[0] == '|', len(leadingAddress(line)) == len(line):
		return false
	case isItem:
		// A list in YAML has a key both after its dash and on the next line.
		return len(lines) > 1 && line[0] == '-' && startsWithKey(line[1:]) && startsWithKey(lines[1])
	}
	// The text of an item is often indented further after its first line.
	return w.previous == "" || len(w.items) == 0 || startsWithKey(line) || line[0] == '{'
}

func startsWithKey(line string) bool {
	word, _, _ := strings.Cut(strings.TrimLeft(line, " "), " ")
	return len(word) > 1 && word[0] >= 'a' && word[0] <= 'z' && last(word) == ":"
}

// example writes lines in a fence that none of them closes.
func (w *indenter) example(lines []string) {
	lines = dedented(lines)
	longest := 2
	for _, line := range lines {
		longest = max(longest, strings.Count(line, "~"))
	}
	fence := strings.Repeat("~", longest+1)
	for _, line := range slices.Concat([]string{fence}, lines, []string{fence}) {
		w.write(line)
	}
	w.previous = ""
}

// fenceOf returns the backticks or tildes with which a line opens a block, in any language, or "".
func fenceOf(line string) string {
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	language := strings.TrimLeft(line, line[:1])
	if strings.Contains(language, line[:1]) {
		return ""
	}
	return line[:len(line)-len(language)]
}

func last(text string) string { return text[len(text)-1:] }

func indexOrLen[T any](list []T, holds func(T) bool) int {
	if i := slices.IndexFunc(list, holds); i >= 0 {
		return i
	}
	return len(list)
}
