package docs_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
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
	name        string
	Description string
	Const       string
	Enum        []string
	Required    []string
	Properties  keys
	Items       *key
	OneOf       []key
}

// keys holds the properties of an object in the order of their declaration, on which their descriptions rely.
type keys []key

func (ks *keys) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		name, nameErr := decoder.Token()
		k := key{name: fmt.Sprint(name)}
		err = errors.Join(nameErr, decoder.Decode(&k))
		*ks = append(*ks, k)
	}
	return err
}

func (ks keys) get(name string) key {
	if i := slices.IndexFunc(ks, func(k key) bool { return k.name == name }); i >= 0 {
		return ks[i]
	}
	return key{}
}

func TestConfigReference(t *testing.T) {
	var root key
	if err := json.Unmarshal(configSchema(), &root); err != nil {
		t.Fatal(err)
	}
	const header = "\n| Key | Meaning |\n|---|---|\n"
	var plain, sections strings.Builder
	for _, k := range root.Properties {
		name := k.name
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
	if k.Enum != nil && !strings.Contains(meaning, k.Enum[len(k.Enum)-1]) {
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
	for _, p := range k.Properties {
		rows += p.row(path+"."+p.name, slices.Contains(k.Required, p.name)) + p.rowsBelow(path+"."+p.name)
	}
	return rows
}

// entryTables lists the keys that every entry of generate has, and then those of each generator.
func entryTables(header string, entries []key) string {
	isCommon := func(name string) bool {
		return !slices.ContainsFunc(entries, func(e key) bool { return e.Properties.get(name).name == "" })
	}
	rows := func(e key, common bool) (rows string) {
		for _, p := range e.Properties {
			if isCommon(p.name) == common {
				rows += p.row(p.name, slices.Contains(e.Required, p.name))
			}
		}
		return rows
	}
	tables := header + rows(entries[0], true)
	for _, e := range entries {
		tables += "\n### generator: " + e.Properties.get("generator").Const + "\n" + header + rows(e, false)
	}
	return tables
}
