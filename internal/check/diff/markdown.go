package diff

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
)

// WriteMarkdown writes the changelog of the API. Accepted changes are part of it, since they break users all the same.
func (r *Report) WriteMarkdown(w io.Writer) {
	fmt.Fprintf(w, "# API changes since %s\n\n%s.\n", code(r.Against[0]), escape(r.total()))
	for _, note := range r.Unchecked {
		fmt.Fprintf(w, "\n%s.\n", escape(note))
	}
	onlyImporters := func(f *Finding) bool { return slices.Equal(f.Affects, []Party{Importers}) }
	for _, section := range []struct {
		title string
		holds func(*Finding) bool
	}{
		{"Breaking changes", func(f *Finding) bool { return f.Verdict == Breaking && !onlyImporters(f) }},
		{"Breaking changes to the Go types", func(f *Finding) bool { return f.Verdict == Breaking && onlyImporters(f) }},
		{"Changes that may be breaking", func(f *Finding) bool { return f.Verdict == Undecided }},
		{"Deprecations", func(f *Finding) bool { return f.Name == nameVersionDeprecated }},
		{"Additions", func(f *Finding) bool { return isAddition(f.Name) && f.Name != nameVersionDeprecated }},
		{"Compatible changes", func(f *Finding) bool { return f.Verdict == Safe && !isAddition(f.Name) }},
	} {
		findings := slices.DeleteFunc(slices.Concat(r.Findings, r.Additions), func(f *Finding) bool { return !section.holds(f) })
		if len(findings) > 0 {
			fmt.Fprintf(w, "\n## %s\n\n", section.title)
		}
		for _, f := range findings {
			f.writeMarkdown(w)
		}
	}
}

func (f *Finding) writeMarkdown(w io.Writer) {
	fmt.Fprintf(w, "- **%s**", escape(Place{GroupVersionKind: f.GroupVersionKind}.String()))
	if f.Path != "" {
		fmt.Fprintf(w, " %s", code(f.Path))
	}
	fmt.Fprintf(w, ": %s.", escape(f.Message))
	if len(f.Places) > 1 {
		fmt.Fprintf(w, " It reaches %d paths, in %s.", len(f.Places), escape(strings.Join(f.kinds(), ", ")))
	}
	if f.Verdict != Safe {
		fmt.Fprintf(w, " Affects %s", f.parties())
		if f.Ratchet != "" {
			fmt.Fprintf(w, "; %s", escape(strings.Join(ratcheting(f.Ratchet, f.BlocksStatus), ", ")))
		}
		fmt.Fprint(w, map[Waiver]string{"": ".", Accepted: ". Accepted.", Alpha: ". Allowed in an alpha version."}[f.Waiver])
	}
	fmt.Fprintln(w)
	if f.OldExample != nil {
		fmt.Fprintf(w, "  - Stored: %s\n  - Update that is now rejected: %s\n", code(shown(f.OldExample)), code(shown(f.Example)))
	} else if f.Example != nil {
		fmt.Fprintf(w, "  - Now rejected: %s\n", code(shown(f.Example)))
	}
}

// escape keeps text from being read as markup. A word that has any goes into a code span, which also keeps GitHub from linking a mention or an address.
func escape(text string) string {
	words := strings.Split(diag.Printable(text), " ")
	var parts []string
	for i := 0; i < len(words); i++ {
		word := words[i]
		// A rule comes between backticks already.
		if end := slices.IndexFunc(words[i:], func(w string) bool { return strings.HasSuffix(w, "`") }); strings.HasPrefix(word, "`") && end >= 0 {
			if rule := strings.Join(words[i:i+end+1], " "); len(rule) > 2 {
				parts, i = append(parts, code(rule[1:len(rule)-1])), i+end
				continue
			}
		}
		if bare := strings.TrimRight(word, ",;:"); strings.ContainsAny(bare, "\\`*_[]<>&|~#@$!:^") || strings.Contains(bare, "www.") {
			word = code(bare) + word[len(bare):]
		}
		parts = append(parts, word)
	}
	return strings.Join(parts, " ")
}

// code returns a code span whose delimiter is longer than any run of backticks in it.
func code(text string) string {
	text, fence := diag.Printable(text), "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}
