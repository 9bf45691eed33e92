package diag

import "strings"

// Nearest returns the candidate that word is most likely a misspelling of, and
// the number of edits between them. Case is free, and a swap of neighbours is
// one edit. It returns "" if no candidate is within limit edits.
func Nearest(word string, candidates []string, limit int) (best string, edits int) {
	word = strings.ToLower(word)
	edits = limit + 1
	for _, c := range candidates {
		if gap := len(c) - len(word); gap > limit || -gap > limit {
			continue
		}
		if d := distance(word, strings.ToLower(c)); d < edits {
			best, edits = c, d
		}
	}
	return best, edits
}

func distance(a, b string) int {
	older, last, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := 1; i <= len(a); i++ {
		older, last, row = last, row, older
		row[0] = i
		for j := 1; j <= len(b); j++ {
			substitute := last[j-1]
			if a[i-1] != b[j-1] {
				substitute++
			}
			row[j] = min(substitute, last[j]+1, row[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
	}
	return row[len(b)]
}

// OrNearest returns d with a hint that offers the candidate of which a word is likely a misspelling. If there is none, d keeps its hint.
func (d Diagnostic) OrNearest(word string, candidates []string) Diagnostic {
	if near, _ := Nearest(word, candidates, min(len(word)/2, 3)); near != "" {
		return d.WithHint("did you mean %s?", near)
	}
	return d
}
