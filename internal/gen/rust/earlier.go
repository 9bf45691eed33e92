package rust

import (
	"bytes"
	"cmp"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen"
)

// An enumTable holds the value of each variant, as a Rust literal.
type enumTable map[string]string

// enumsIn reads the enums of a crate back from its printed modules, under every path that leads to one.
func enumsIn(files []gen.File) map[string]enumTable {
	enums, targets := map[string]enumTable{}, map[string]string{}
	for _, f := range files {
		module := "crate::" + strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(f.Name, "src/"), ".rs"), "/", "::") + "::"
		for _, rest := range bytes.Split(f.Data, []byte("\nenumeration! {"))[1:] {
			body, _, _ := bytes.Cut(rest, []byte("\n    }"))
			name, entries, _ := strings.Cut(string(body), "{")
			table := enumTable{}
			for line := range strings.Lines(entries) {
				if variant, value, ok := strings.Cut(strings.TrimSpace(line), ": "); ok {
					table[variant] = strings.TrimSuffix(value, ",")
				}
			}
			enums[module+strings.TrimSpace(name)] = table
		}
		for _, rest := range bytes.Split(f.Data, []byte("\npub use "))[1:] {
			line, _, _ := bytes.Cut(rest, []byte(";"))
			target, name, _ := strings.Cut(string(line), " as ")
			if !strings.HasPrefix(target, "crate::") {
				target = module + target
			}
			targets[module+cmp.Or(name, target[strings.LastIndexByte(target, ':')+1:])] = target
		}
	}
	for name, target := range targets {
		enums[name] = enums[target]
	}
	return enums
}

// movedVariants returns an error for each variant of the crate in a folder that would stand for another value, while its own remains.
// Code that names such a variant still compiles, and no longer matches the objects that it did.
func movedVariants(tree fs.FS, sources []string, crate []gen.File) (ds []diag.Diagnostic) {
	var old []gen.File
	for _, name := range sources {
		if base := path.Base(name); base != "crds.rs" && base != patchName+".rs" {
			data, _ := fs.ReadFile(tree, name)
			old = append(old, gen.File{Name: name, Data: data})
		}
	}
	before := enumsIn(old)
	if len(before) == 0 {
		return nil
	}
	after, reported := enumsIn(crate), map[[2]string]bool{}
	for _, enum := range slices.Sorted(maps.Keys(before)) {
		for variant, was := range before[enum] {
			now := after[enum][variant]
			if now == "" || now == was || reported[[2]string{was, now}] || !slices.Contains(slices.Collect(maps.Values(after[enum])), was) {
				continue
			}
			reported[[2]string{was, now}] = true
			name, setting := strings.TrimPrefix(enum, "crate::")+"::"+variant, strings.TrimSuffix(was, `"`)+"="+variant+`"`
			ds = append(ds, diag.Errorf(diag.Range{}, nameVariant, "%s stands for %s, and would stand for %s", name, was, now).
				WithHint("keep it in crdwright.yaml, as in rust: {variants: [%s]}\n"+
					"or check the code that names it, and run once with --prune", setting))
		}
	}
	return ds
}
