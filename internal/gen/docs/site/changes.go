package site

import (
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen/docs/reference"
)

// ChangesFile lists what each release changed. Only a site with a history has it.
const ChangesFile = "changes.html"

func (w *pageWriter) history(history []reference.ReleaseNotes) {
	w.printf("<h1>Changes</h1>\n")
	for _, release := range history {
		id := idOf(strings.Split(release.Title, "."))
		w.printf(`<h2 class="release" id="%[1]s"><a href="#%[1]s">%[2]s</a></h2>`+"\n", id, release.Title)
		if len(release.Entries) == 0 {
			w.printf("<p>No kind or field has changed.</p>\n")
		}
		for entries := release.Entries; len(entries) > 0; {
			kind := entries[0].GroupVersionKind
			end := slices.IndexFunc(entries, func(e reference.Entry) bool { return e.GroupVersionKind != kind })
			if end < 0 {
				end = len(entries)
			}
			w.printf(`<h3 class="changed-kind">%s <span>%s</span></h3>`+"\n", breakable(kind.Kind), kind.GroupVersion.String())
			w.entries(entries[:end], true)
			entries = entries[end:]
		}
	}
}

// historyByKind returns, for each kind, the releases that changed its fields, each with only the entries of that kind.
func historyByKind(history []reference.ReleaseNotes) map[*reference.Kind][]reference.ReleaseNotes {
	byKind := map[*reference.Kind][]reference.ReleaseNotes{}
	for _, release := range history {
		entries := map[*reference.Kind][]reference.Entry{}
		for _, e := range release.Entries {
			if len(e.Path) > 0 {
				entries[e.Owner] = append(entries[e.Owner], e)
			}
		}
		for k, own := range entries {
			byKind[k] = append(byKind[k], reference.ReleaseNotes{Title: release.Title, Entries: own})
		}
	}
	return byKind
}

// kindHistory lists the changes of a kind above its tree, in which most of them are folded away.
func (w *pageWriter) kindHistory(history []reference.ReleaseNotes) {
	for _, release := range history {
		w.printf(`<details class="more history"><summary>%s: %s</summary>`, release.Title, diag.Count(len(release.Entries), "change"))
		w.entries(release.Entries, false)
		w.printf("</details>\n")
	}
}

// entries links to the page of each entry's kind if that is another, and else only to the field.
func (w *pageWriter) entries(entries []reference.Entry, isElsewhere bool) {
	w.printf(`<ul class="entries">` + "\n")
	for _, e := range entries {
		name, address := breakable(e.Kind), ""
		if isElsewhere && e.Owner != nil {
			address = w.root + fileName(e.Owner)
		}
		if len(e.Path) > 0 {
			name, address = breakable(strings.Join(e.Path, ".")), address+"#"+idOf(e.Path)
		}
		w.printf(`<li><span class="flag verb-%s">%s</span> <span>`, strings.ToLower(string(e.Verb)), string(e.Verb))
		if e.Target != nil {
			w.printf(`<a class="path" href="%s">%s</a>`, address, name)
		} else {
			w.printf(`<span class="path">%s</span>`, name)
		}
		if e.Detail != "" {
			w.printf(` <span class="detail">%s</span>`, e.Detail)
		}
		w.printf("</span></li>\n")
	}
	w.printf("</ul>\n")
}

// idOf returns the id of the field at a path.
func idOf(path []string) string {
	var parts []string
	for _, name := range path {
		parts = append(parts, idPart(name))
	}
	return strings.Join(parts, ".")
}
