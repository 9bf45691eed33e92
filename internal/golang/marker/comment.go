package marker

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"github.com/crdwright/crdwright/internal/diag"
)

// Continues ends a line of a marker that goes on in the next.
const Continues = ` \`

// IsOurs reports whether the text of a marker is that of a known one, or was meant to be.
func (r *Registry) IsOurs(text string) bool {
	m := r.Parse(text, diag.Range{}).Unconditional()
	if m.Def != nil {
		return m.Def.Generator != ""
	}
	meant, _ := r.Misspelt(m)
	return meant
}

// IsContinued reports whether the marker takes more than one line.
func (m *Marker) IsContinued() bool { return strings.Contains(m.At.Text(), "\n") }

// WithoutPlus returns a marker with LacksPlus if the text of a comment line is a known marker but for its "+", or else nil.
// A plain word, such as "optional", and "default=..." are taken for prose.
func (r *Registry) WithoutPlus(text string, at diag.Range) *Marker {
	word, _, _ := strings.Cut(text, " ")
	if !strings.ContainsAny(word, ":=") || strings.HasPrefix(word, JSONDefault.Name) {
		return nil
	}
	m := r.Parse(text, at)
	if m.Def == nil || m.Err != nil {
		return nil
	}
	return &Marker{Text: text, At: at, Name: m.Name, Placement: Astray, LacksPlus: true}
}

// commentedOut matches a field with a json tag, and the first line of an exported type or constant, in a comment.
var commentedOut = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("`json:\"|" + `^\s*//\s*((type|const) \p{Lu}\w*(\[.*\])? (= )?\S+( ?\{\}?| = .*)?|(type|const) \()\s*$`)
})

// IsTombstone reports whether a marker that has no effect is in one comment with commented-out
// code below it. Kubernetes keeps such code so that a name or a number is not used again.
func (m *Marker) IsTombstone(on Scope) bool {
	// Above a declaration, even such a marker applies to it.
	if m.Placement != Astray && (m.Placement != Above || m.Def != nil && m.Def.AllScopes()&on != 0) || !m.At.IsValid() {
		return false
	}
	_, below, _ := bytes.Cut(m.At.Source.Text[m.At.End:], []byte("\n"))
	for line := range bytes.Lines(below) {
		if !bytes.HasPrefix(bytes.TrimSpace(line), []byte("//")) {
			break
		}
		if commentedOut().Match(line) {
			return true
		}
	}
	return false
}
