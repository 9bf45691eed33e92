package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// These match the generated methods of k8s.io/api, of which one program can link only one release.
var (
	groupName   = regexp.MustCompile(`const GroupName = "(.*)"`)
	milestone   = regexp.MustCompile(`func \(in \*(\w+)\) APILifecycle(Deprecated|Removed)\(\).*\n\s*return 1, (\d+)`)
	replacement = regexp.MustCompile(`func \(in \*(\w+)\) APILifecycleReplacement\(\).*\n.*Group: "(.*)", Version: "(.*)", Kind:`)
)

type lifecycle struct{ deprecated, removed, replacement string }

// lifecycles returns the table of deprecated kinds. Of several releases that know a kind, the last counts.
func lifecycles(releases []string) ([]byte, error) {
	kinds := map[string]lifecycle{}
	for _, release := range releases {
		dir, err := download("k8s.io/api@v0" + strings.TrimPrefix(release, "1"))
		if err != nil {
			return nil, err
		}
		files, _ := filepath.Glob(filepath.Join(dir, "*", "*", "zz_generated.prerelease-lifecycle.go"))
		for _, file := range files {
			if err := readLifecycles(file, kinds); err != nil {
				return nil, err
			}
		}
	}
	table := []byte("# From k8s.io/api. Columns: apiVersion, kind, the minor releases that deprecate and that remove it, and its successor.\n")
	for _, name := range slices.Sorted(maps.Keys(kinds)) {
		if l := kinds[name]; l.removed != "" && !strings.HasSuffix(name, "List") {
			table = fmt.Appendln(table, strings.TrimSpace(strings.Join([]string{name, l.deprecated, l.removed, l.replacement}, "\t")))
		}
	}
	return table, nil
}

func readLifecycles(file string, kinds map[string]lifecycle) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	register, err := os.ReadFile(filepath.Join(filepath.Dir(file), "register.go"))
	group := groupName.FindSubmatch(register)
	if group == nil {
		return fmt.Errorf("%s has no group: %w", file, err)
	}
	apiVersion := strings.TrimPrefix(string(group[1])+"/"+filepath.Base(filepath.Dir(file)), "/")
	update := func(kind string, change func(*lifecycle)) {
		l := kinds[apiVersion+"\t"+kind]
		change(&l)
		kinds[apiVersion+"\t"+kind] = l
	}
	for _, m := range milestone.FindAllStringSubmatch(string(text), -1) {
		update(m[1], func(l *lifecycle) {
			if m[2] == "Removed" {
				l.removed = m[3]
			} else {
				l.deprecated = m[3]
			}
		})
	}
	for _, m := range replacement.FindAllStringSubmatch(string(text), -1) {
		update(m[1], func(l *lifecycle) { l.replacement = m[2] + "/" + m[3] })
	}
	return nil
}
