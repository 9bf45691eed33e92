package docs_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/internal/check/lint"
	"github.com/crdwright/crdwright/internal/output/plan"
	"github.com/crdwright/crdwright/internal/project/config"
)

func configSchema() []byte {
	options := map[string]reflect.Type{}
	for _, r := range lint.Rules() {
		options[r.Name] = reflect.TypeOf(cmp.Or(r.Check.Defaults(), any(struct{}{})))
	}
	return []byte(config.Schema(options, plan.EntryOptions()).String())
}

func TestConfigSchema(t *testing.T) {
	var page bytes.Buffer
	if err := json.Indent(&page, configSchema(), "", "  "); err != nil {
		t.Fatal(err)
	}
	checkPage(t, "crdwright.schema.json", page.String()+"\n")
}

const configIntro = `# Configuration

<!-- Generated from the structs of internal/project/config by "go test ./docs -update". -->

These are the keys of ~crdwright.yaml~. [Set up a project](../guides/project.md) shows a whole file, and
[Input and output](input-and-output.md#the-configuration) says which commands read it. Paths are relative to the file.
An unknown key or a wrong value is an error at its line. [~crdwright.schema.json~](../crdwright.schema.json) describes the same keys to editors.

In a key, ~[]~ stands for each entry of a list.
`

// A key is the part of a JSON Schema that the reference shows.
type key struct {
	Description string
	Const       string
	Enum        []string
	Required    []string
	Properties  map[string]key
	Items       *key
	OneOf       []key
}

func TestConfigReference(t *testing.T) {
	var root key
	if err := json.Unmarshal(configSchema(), &root); err != nil {
		t.Fatal(err)
	}
	const header = "\n| Key | Meaning |\n|---|---|\n"
	var plain, sections strings.Builder
	for _, name := range slices.Sorted(maps.Keys(root.Properties)) {
		k := root.Properties[name]
		switch below := k.rowsBelow(name); {
		case name == "generate":
			fmt.Fprintf(&sections, "\n## generate\n\n%s\n%s", k.Description, entryTables(header, k.Items.OneOf))
		case below == "":
			plain.WriteString(k.row(name, false))
		default:
			fmt.Fprintf(&sections, "\n## %s\n\n%s\n%s%s", name, k.Description, header, below)
		}
	}
	checkPage(t, "reference/configuration.md", strings.ReplaceAll(configIntro, "~", "`")+header+plain.String()+sections.String())
}

func (k key) row(path string, isRequired bool) string {
	meaning := cell.Replace(k.Description)
	if k.Enum != nil {
		meaning += " One of `" + strings.Join(k.Enum, "`, `") + "`."
	}
	if isRequired {
		meaning += " Required."
	}
	return fmt.Sprintf("| `%s` | %s |\n", path, strings.TrimSpace(meaning))
}

func (k key) rowsBelow(path string) (rows string) {
	switch {
	case path == "lint.options":
		return "| `lint.options.RULE` | [Each rule's entry](findings.md) lists its options. |\n"
	case k.Items != nil:
		return k.Items.rowsBelow(path + "[]")
	}
	for _, name := range slices.Sorted(maps.Keys(k.Properties)) {
		rows += k.Properties[name].row(path+"."+name, slices.Contains(k.Required, name)) + k.Properties[name].rowsBelow(path+"."+name)
	}
	return rows
}

// entryTables lists the keys that every entry of generate has, and then those of each generator.
func entryTables(header string, entries []key) string {
	isCommon := func(name string) bool {
		return !slices.ContainsFunc(entries, func(e key) bool { return e.Properties[name].Description == "" })
	}
	rows := func(e key, common bool) (rows string) {
		for _, name := range slices.Sorted(maps.Keys(e.Properties)) {
			if isCommon(name) == common {
				rows += e.Properties[name].row(name, slices.Contains(e.Required, name))
			}
		}
		return rows
	}
	tables := header + rows(entries[0], true)
	for _, e := range entries {
		tables += "\n### generator: " + e.Properties["generator"].Const + "\n" + header + rows(e, false)
	}
	return tables
}
