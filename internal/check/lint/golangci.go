package lint

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/project/config"
)

// LinterNames returns the names by which golangci-lint and nolint comments know this linter.
func LinterNames() []string { return []string{ownName, peerName} }

const ownName, peerName = "crdwright", "kubeapilinter"

// dig follows keys, in any case, and returns the zero Node where they end.
func dig(n config.Node, keys ...string) config.Node {
	for _, key := range keys {
		entries := n.Entries()
		i := slices.IndexFunc(entries, func(e config.Entry) bool { return strings.EqualFold(e.Key.Text(), key) })
		if i < 0 {
			return config.Node{}
		}
		n = entries[i].Value
	}
	return n
}

func isGolangci(path string, doc config.Node) bool {
	return strings.Contains(filepath.Base(path), "golangci") || !dig(doc, "linters").IsNull() || !dig(doc, "linters-settings").IsNull()
}

// ourEntry finds the custom linter whose settings we read.
func ourEntry(doc config.Node) (config.Entry, bool) {
	entries := slices.Concat(dig(doc, "linters", "settings", "custom").Entries(), dig(doc, "linters-settings", "custom").Entries())
	for _, name := range LinterNames() {
		for _, e := range entries {
			plugin := strings.ReplaceAll(filepath.Base(dig(e.Value, "path").Text()), "-", "")
			if strings.EqualFold(e.Key.Text(), name) || strings.HasPrefix(plugin, name) {
				return e, true
			}
		}
	}
	return config.Entry{}, false
}

// FromPlugin returns the settings that golangci-lint hands to a plugin that it knows by a name.
func FromPlugin(name string, n config.Node, file *config.File, diags *diag.List) *Settings {
	var plugin struct {
		Linters struct {
			Enable  []config.Text `json:"enable"`
			Disable []config.Text `json:"disable"`
		} `json:"linters"`
		LintersConfig config.Node `json:"lintersConfig"`
		Preset        string      `json:"preset" enum:"bugs,crd,default"`
		UnsafeFixes   bool        `json:"unsafeFixes"`
	}
	s := &Settings{File: file, foreign: true, inherited: !strings.EqualFold(name, ownName)}
	n.Lenient().Decode(&plugin, diags)
	s.Enable, s.Disable, s.Options = plugin.Linters.Enable, plugin.Linters.Disable, plugin.LintersConfig
	s.Preset, s.UnsafeFixes = plugin.Preset, plugin.UnsafeFixes
	return s
}

// fromGolangci reads a golangci file of version 1 or 2. Of the rest of the file it reads only what chooses findings.
func fromGolangci(doc config.Node, dir string, file *config.File, diags *diag.List) *Settings {
	entry, ok := ourEntry(doc)
	if !ok {
		diags.Add(diag.Errorf(doc.At(), nameConfig, "this golangci file has no custom linter named kubeapilinter or crdwright").
			WithHint("add one under linters.settings.custom, or use %s", config.Name))
	}
	s := FromPlugin(entry.Key.Text(), dig(entry.Value, "settings"), file, diags)
	exclusions, issues := dig(doc, "linters", "exclusions"), dig(doc, "issues")
	for _, list := range []config.Node{dig(exclusions, "paths"), dig(issues, "exclude-files"), dig(issues, "exclude-dirs")} {
		s.skip = append(s.skip, texts(list, diags)...)
	}
	for _, path := range s.skip {
		s.shared = append(s.shared, path.At)
	}
	s.keep = texts(dig(exclusions, "paths-except"), diags)
	s.path, s.BuildTags = doc.At().Path(), buildTags(doc, diags)
	s.Generated = cmp.Or(dig(exclusions, "generated").Text(), dig(issues, "exclude-generated").Text())
	for _, n := range slices.Concat(dig(exclusions, "rules").Items(), dig(issues, "exclude-rules").Items()) {
		linters := texts(dig(n, "linters"), diags)
		if len(linters) > 0 && !slices.ContainsFunc(linters, func(t config.Text) bool { return strings.EqualFold(t.Value, entry.Key.Text()) }) {
			continue
		}
		if len(linters) == 0 {
			s.shared = append(s.shared, n.At())
		}
		e := config.LintExclude{Position: config.Position{At: n.At()}}
		for key, to := range map[string]*config.Text{"path": &e.Path, "path-except": &e.PathExcept, "text": &e.Text, "source": &e.Source} {
			dig(n, key).Decode(to, diags)
		}
		s.Exclude = append(s.Exclude, e)
	}
	bases := map[string]string{"wd": dir, "gomod": locate.ModuleRoot(dir), "gitroot": locate.RepositoryRoot(dir)}
	s.base = cmp.Or(bases[dig(doc, "run", "relative-path-mode").Text()], filepath.Dir(doc.At().Path()))
	return s
}

// texts reads a list of strings, or one by itself, as golangci-lint does.
func texts(n config.Node, diags *diag.List) (list []config.Text) {
	if n.Text() != "" && !n.IsNull() {
		return []config.Text{{Value: n.Text(), At: n.At()}}
	}
	n.Decode(&list, diags)
	return list
}
