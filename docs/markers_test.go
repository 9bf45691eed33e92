// Package docs_test keeps the manual true: it generates the reference, and runs the examples. Run it with -update to rewrite both.
package docs_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdwright/crdwright/internal/golang/marker"
)

var update = flag.Bool("update", false, "rewrite the generated pages")

func checkPage(t *testing.T, name, want string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(name, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(got), want); diff != "" {
		t.Errorf("%s is out of date; run go test ./docs -update\n%s", name, diff)
	}
}

const markersIntro = `# Markers

<!-- Generated from the marker registry by "go test ./docs -update". -->

A marker is a line comment that starts with ~+~. It belongs to the type or field whose doc comment holds it, or to the
one below the nearest comment that a blank line sets apart. A package's markers are above the package clause, or in
a top-level comment that touches no declaration. In a trailing comment, or on or in a function, a marker has no effect.

A line that ends in a space and a backslash continues on the next comment line, with the break read as one space. gofmt
keeps such a marker whole, and no line of it reaches the description. controller-gen and ~--compat~ read only its first line.

~~~go
// +kubebuilder:validation:XValidation:rule="!has(self.min) || !has(self.max) || \
// self.min <= self.max", \
// message="min must not exceed max"
~~~

| Value | Syntax |
|---|---|
| string | ~bare words~, ~"Go string"~, or in backquotes. Quote a value that holds ~,~ ~;~ or ~}~ |
| int, number, bool | ~3~, ~0.5~, ~true~ |
| []string, []any | ~a;b~ or ~{a,b}~ |
| any | A scalar, ~{a,b}~ or ~{key: value}~. Its syntax decides its kind, so quote ~"1.3"~ for a string |
| json | JSON |

"Applies to" is the kind of the value's JSON, however its Go type is written: through pointers, aliases, named and
imported types, and after a ~Type~ marker. Each marker with a † also has the form
~+kubebuilder:validation:items:NAME~, which applies it to every item of a list.
`

var cell = strings.NewReplacer("|", `\|`, "*", `\*`, "<", "&lt;")

func TestMarkerReference(t *testing.T) {
	var page strings.Builder
	page.WriteString(strings.ReplaceAll(markersIntro, "~", "`"))
	var categories []string
	for _, d := range marker.Builtin.Defs() {
		if !slices.Contains(categories, d.Category) {
			categories = append(categories, d.Category)
		}
	}
	for _, category := range categories {
		fmt.Fprintf(&page, "\n## %s%s\n\n| Marker | On | Meaning |\n|---|---|---|\n", strings.ToUpper(category[:1]), category[1:])
		for _, d := range marker.Builtin.Defs() {
			if d.Category == category && d.Each == nil {
				page.WriteString(markerRow(d))
			}
		}
	}
	checkPage(t, "reference/markers.md", page.String())
}

func markerRow(d *marker.Def) string {
	name, meaning := "`+"+d.Syntax()+"`", cell.Replace(strings.TrimSpace(d.Help+" "+d.Details()))
	if len(d.Args) > 0 {
		name = "`+" + d.Name + ":...`"
	}
	if marker.Builtin.ForItems(d) != nil {
		name += " †"
	}
	for _, a := range d.Args {
		required := ", required"
		if a.Optional {
			required = ""
		}
		meaning += fmt.Sprintf("<br>`%s` (%s%s): %s", a.Name, a.Type, required, cell.Replace(a.Help))
	}
	return fmt.Sprintf("| %s | %s | %s |\n", name, strings.Join(d.Scope.Names(), ", "), meaning)
}
