package manifest

import (
	"bytes"
	"regexp"
	"sync"
)

var secretSyntax = sync.OnceValue(func() (r struct{ kind, secret, data *regexp.Regexp }) {
	r.kind, r.secret = regexp.MustCompile(`kind["']?\s*:`), regexp.MustCompile(`kind["']?\s*:\s*["']?Secret(List)?\b`)
	r.data = regexp.MustCompile(`(?i)\b(string)?data["']?\s*[:/]`)
	return r
})

// MayHoldSecret reports whether a text may have the values of a Secret. It goes by the look of the text, since that may not parse,
// or may be a patch or a generator of kustomize.
func MayHoldSecret(text []byte) bool {
	r := secretSyntax()
	// A search is many times faster for a text whose first letter is rare.
	hasGenerator := bytes.Contains(text, []byte("Generator")) && bytes.Contains(text, []byte("ecretGenerator"))
	return hasGenerator || (r.secret.Match(text) || !r.kind.Match(text)) && r.data.Match(text)
}

// hidden returns how many bytes at the start of one of the excerpt's lines must not be quoted.
func (e excerpt) hidden(s location, line []byte) int {
	switch {
	case e.isSecret || MayHoldSecret(e.text[e.start:]):
		return len(line)
	case s.line == 0 && len(bytes.Trim(e.text[:min(e.start, 256)], " \t"+bom)) > 0:
		// Other documents stand before this one on its line.
		return min(e.start, len(line))
	}
	return 0
}

// withoutValues returns the message of a syntax error in a Secret. Only the parser's fixed phrases are sure to quote nothing.
func withoutValues(message string) string {
	if regexp.MustCompile(`^this is not valid YAML: (did not find|could not find|found |mapping |block )`).MatchString(message) {
		return message
	}
	return "this is not valid YAML or JSON; the cause is not shown, since it may quote a Secret"
}
