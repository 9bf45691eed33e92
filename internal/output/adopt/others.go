package adopt

import (
	"bytes"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/output"
)

// This file finds the entries of all generators but crd.

// findGoCode adds an entry for the deep copies of each header, and one for apply configurations.
func (s *search) findGoCode() {
	var entries []*Entry
	byHeader := map[string]*Entry{}
	for _, path := range s.copies {
		header, _, _ := bytes.Cut(readWhole(path), []byte(gen.GeneratedBy))
		if byHeader[string(header)] == nil {
			byHeader[string(header)] = &Entry{Generator: string(marker.Object)}
			entries = append(entries, byHeader[string(header)])
		}
		byHeader[string(header)].folders = append(byHeader[string(header)].folders, filepath.Dir(path))
	}
	for _, e := range entries {
		p := s.on(e.folders, s.compat)
		s.improve(e, p, s.headersOf(readWhole(filepath.Join(e.folders[0], copiesFile))))
		// A file that is patched afterwards gets an entry of its own, so that the others can be generated.
		files, _ := s.run(e, p)
		differences, _ := output.Check(files)
		if len(differences) > 0 && len(differences) < len(files) {
			patched := &Entry{Generator: e.Generator, arguments: e.arguments}
			for _, d := range differences {
				patched.folders = append(patched.folders, filepath.Dir(d.Path))
			}
			e.folders, entries = without(e.folders, patched.folders), append(entries, patched)
		}
	}
	for _, e := range entries {
		e.others = without(s.copied, e.folders)
	}
	if len(s.built) > 0 {
		e := &Entry{Generator: string(marker.ApplyConfig), folders: s.built}
		p := s.on(e.folders, s.compat)
		if files, _ := s.run(e, p); len(files) > 0 {
			s.improve(e, p, s.headersOf(readWhole(files[0].Path)))
			entries = append(entries, e)
		}
	}
	s.Entries = append(entries, s.Entries...)
}

// findManifests adds an entry for each generated file of roles or webhooks.
func (s *search) findManifests() {
	for _, path := range s.roles.files {
		e := &Entry{Generator: string(marker.RBAC), arguments: jsonval.Obj()}
		for d := range manifest.Read(path, bytes.NewReader(readWhole(path)), manifest.Options{}) {
			if d != nil {
				e.arguments.Set("roleName", jsonval.Str(d.Text("metadata", "name")))
				break
			}
		}
		if filepath.Base(path) != "role.yaml" {
			e.arguments.Set("fileName", jsonval.Str(filepath.Base(path)))
		}
		s.findManifest(e, path, s.roles, filepath.Base(path) == "role.yaml" && filepath.Base(filepath.Dir(path)) == "rbac")
	}
	for _, path := range s.webhooks.files {
		s.findManifest(&Entry{Generator: string(marker.Webhook)}, path, s.webhooks, true)
	}
}

// findManifest finds the packages whose markers give a file. Unless the file is where a generated one usually is, a miss is not reported.
func (s *search) findManifest(e *Entry, path string, kind manifestKind, isUsual bool) {
	if len(kind.folders) == 0 {
		return
	}
	e.Out = s.relative(filepath.Dir(path))
	text, base := readWhole(path), e.arguments
	granted := itemsOf(text)
	contained := slices.DeleteFunc(slices.Clone(kind.folders), func(dir string) bool {
		files, _ := s.run(e, s.on([]string{dir}, s.compat))
		return len(files) == 0 || slices.ContainsFunc(itemsOf(files[0].Data), func(item string) bool { return !slices.Contains(granted, item) })
	})
	// In a repository of several operators, each has its own folder config, and the packages around it.
	owner := func(dir string) (nearest string) {
		for _, file := range kind.files {
			if home, _, ok := strings.Cut(file, string(filepath.Separator)+"config"+string(filepath.Separator)); ok && locate.IsWithin(dir, home) && len(home) > len(nearest) {
				nearest = home
			}
		}
		return nearest
	}
	isElsewhere := func(dir string) bool { return owner(dir) != owner(path) }
	near := slices.DeleteFunc(slices.Clone(kind.folders), isElsewhere)
	for _, folders := range [][]string{near, slices.DeleteFunc(slices.Clone(contained), isElsewhere), contained} {
		e.folders, e.others, e.arguments = folders, without(kind.folders, folders), base
		if len(folders) > 0 && s.improve(e, s.on(folders, s.compat), s.headersOf(text)) == 0 {
			s.Entries = append(s.Entries, e)
			return
		}
	}
	if isUsual && len(near) > 0 {
		e.folders, e.others, e.Problem = near, without(kind.folders, near), "it differs"
		s.Entries = append(s.Entries, e)
	}
}

// itemsOf returns the name of each webhook in a file, and each verb that its roles grant on a resource or a URL.
func itemsOf(text []byte) (items []string) {
	for d := range manifest.Read("", bytes.NewReader(text), manifest.Options{}) {
		if d == nil {
			continue
		}
		for _, hook := range d.Value.Lookup("webhooks").Items {
			items = append(items, hook.Lookup("name").Text)
		}
		for _, rule := range d.Value.Lookup("rules").Items {
			targets := rule.Lookup("nonResourceURLs").Strings()
			for _, group := range rule.Lookup("apiGroups").Strings() {
				for _, resource := range rule.Lookup("resources").Strings() {
					targets = append(targets, resource+"."+group)
				}
			}
			for _, target := range targets {
				for _, verb := range rule.Lookup("verbs").Strings() {
					items = append(items, verb+" "+target)
				}
			}
		}
	}
	return items
}

// findPublished adds an entry for each folder that one of crdwright's own commands has written, and notes the code of other generators.
func (s *search) findPublished() {
	for _, generator := range slices.Sorted(maps.Keys(s.published)) {
		for _, dir := range s.published[generator] {
			e := &Entry{Generator: generator, Out: s.relative(dir), arguments: jsonval.Obj()}
			if generator == "docs" && len(readStart(filepath.Join(dir, "index.md"))) == 0 {
				e.arguments.Set("format", jsonval.Str("html"))
			}
			s.Entries = append(s.Entries, e)
		}
	}
	for _, generator := range slices.Sorted(maps.Keys(s.foreign)) {
		files := s.foreign[generator]
		dir := filepath.Dir(files[0])
		for !locate.IsWithin(files[len(files)-1], dir) {
			dir = filepath.Dir(dir)
		}
		s.unmatched(dir, "%s of %s, which you still need to run", diag.Count(len(files), "file"), generator)
	}
}
