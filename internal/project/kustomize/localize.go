package kustomize

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
	"github.com/crdwright/crdwright/internal/golang/locate"
)

// A localizer copies a kustomization without the entries that are not local, and notes what the others name.
type localizer struct {
	*Loader
	k *Kustomization
}

// value returns the copy of a value, or false to leave it out. A field is the path of keys to the value, in
// lower case, since kustomize reads keys in any case. Those of a plugin's configuration start with "plugin".
func (l localizer) value(c manifest.Cursor, field string) (jsonval.Value, bool) {
	switch {
	case field == ".helmcharts" || field == ".helmchartinflationgenerator":
		for i, chart := range c.Items {
			l.omit(Chart, cmp.Or(chart.Lookup("name").Text, chart.Lookup("chartName").Text), c.Item(i))
		}
		return jsonval.List(), true
	case c.Kind == jsonval.Array:
		list := jsonval.List()
		for i := range c.Items {
			if item, keep := l.value(c.Item(i), field); keep {
				list.Items = append(list.Items, item)
			}
		}
		return list, true
	case c.Kind == jsonval.Object:
		return l.object(c, field)
	case c.Kind != jsonval.String || c.Text == "":
		return *c.Value, true
	}
	return l.text(c, field)
}

func (l localizer) object(c manifest.Cursor, field string) (jsonval.Value, bool) {
	object := jsonval.Obj()
	for i, m := range c.Members {
		// Upper case first folds "ſ" too, as encoding/json does.
		v, keep := l.value(c.Member(i), field+"."+strings.ToLower(strings.ToUpper(m.Key)))
		if keep {
			object.Set(m.Key, v)
		} else if field != "" {
			return object, false
		}
	}
	if field == ".patches" || field == ".patchesjson6902" {
		l.notePatch(c.Child("path").Text, c.Child("patch"), c.Lookup("target"))
	}
	return object, true
}

// text handles a string. These are all the fields from which kustomize loads something.
func (l localizer) text(c manifest.Cursor, field string) (jsonval.Value, bool) {
	switch field {
	case ".resources", ".bases", ".components":
		return l.resource(c)
	case ".generators", ".transformers", ".validators":
		return l.plugins(c)
	case ".patchesstrategicmerge", "plugin.paths":
		if isInline(c.Text) {
			l.screenInline(c)
			l.notePatch("", c, jsonval.Value{})
			return *c.Value, true
		}
		l.notePatch(c.Text, c, jsonval.Value{})
		return l.patchFile(c)
	case ".patches.path", "plugin.path":
		return l.patchFile(c)
	case ".patches.patch", ".patchesjson6902.patch", "plugin.patch", "plugin.patches", "plugin.jsonop":
		l.screenInline(c)
	case ".configmapgenerator.files", ".secretgenerator.files", "plugin.files":
		if key, path, named := strings.Cut(c.Text, "="); named && !strings.Contains(key, "/") {
			return l.file(c, key+"=", path)
		}
		return l.file(c, "", c.Text)
	case ".crds", ".configurations", ".patchesjson6902.path", ".replacements.path", "plugin.targetfilepath", "plugin.replacements.path":
		return l.yamlFile(c)
	case ".openapi.path", ".configmapgenerator.envs", ".configmapgenerator.env", ".secretgenerator.envs", ".secretgenerator.env",
		"plugin.envs", "plugin.env":
		return l.file(c, "", c.Text)
	}
	return *c.Value, true
}

// isInline tells YAML from a path. No such text parses as a URL.
func isInline(text string) bool { return strings.Contains(text, "\n") || strings.HasPrefix(text, "{") }

func (l localizer) omit(reason Reason, entry string, c manifest.Cursor) {
	l.k.Omissions = append(l.k.Omissions, Omission{reason, entry, c.At()})
}

func (l localizer) dir() string { return l.k.dir() }

// reference returns a path from the kustomization's folder, which kustomize cannot take for an address.
func (l localizer) reference(path string) string {
	rel, _ := filepath.Rel(l.dir(), path)
	return "./" + filepath.ToSlash(rel)
}

// address matches the spellings of a URL or a git repository.
const address = `://|^git::|^[\w.-]+@[\w.-]+[:/]|^[\w-]+(\.[\w-]+)*\.(com|org|io|net)[:/]|\?(ref|version)=`

// file notes a file, and returns its reference after a prefix. One that does not exist is remote, or a problem.
func (l localizer) file(c manifest.Cursor, prefix, path string) (jsonval.Value, bool) {
	switch full := l.Abs(locate.Abs(l.dir(), path)); {
	case isFile(full):
		l.k.Files = append(l.k.Files, full)
		return jsonval.Str(prefix + l.reference(full)), true
	case regexp.MustCompile(address).MatchString(path):
		l.omit(Remote, path, c)
	default:
		l.k.Problems = append(l.k.Problems, diag.Errorf(c.At(), Name, "there is no file %s", path).WithHint("a path starts at the kustomization's directory"))
	}
	return jsonval.Value{}, false
}

// yamlFile is file for one that kustomize parses.
func (l localizer) yamlFile(c manifest.Cursor) (jsonval.Value, bool) {
	v, found := l.file(c, "", c.Text)
	if found {
		l.k.parsed = append(l.k.parsed, l.k.Files[len(l.k.Files)-1])
	}
	return v, found
}

// patchFile leaves out a patch whose target SOPS has encrypted. Flux decrypts it before the build.
func (l localizer) patchFile(c manifest.Cursor) (jsonval.Value, bool) {
	v, found := l.yamlFile(c)
	hidesTarget := func(d *manifest.Document) bool {
		return d.Text("sops", "version") != "" && (IsEncrypted(d.Text("kind")) || IsEncrypted(d.Text("metadata", "name")))
	}
	if found && slices.ContainsFunc(l.documents(l.k.Files[len(l.k.Files)-1]), hidesTarget) {
		l.omit(Encrypted, c.Text, c)
		return v, false
	}
	return v, found
}

// IsEncrypted reports whether a value has the form in which SOPS encrypts one.
func IsEncrypted(text string) bool { return strings.HasPrefix(text, "ENC[") }

func (l localizer) resource(c manifest.Cursor) (jsonval.Value, bool) {
	full := locate.Abs(l.dir(), c.Text)
	if !locate.IsDir(full) {
		v, found := l.yamlFile(c)
		if found {
			l.k.Resources = append(l.k.Resources, l.Abs(full))
		}
		return v, found
	}
	switch base := l.Load(full); {
	case filepath.IsAbs(c.Text):
		l.k.Problems = append(l.k.Problems, diag.Errorf(c.At(), Name, "kustomize rejects the absolute path of a directory").
			WithHint("a path starts at the kustomization's directory"))
	case base == nil:
		l.k.Problems = append(l.k.Problems, diag.Errorf(c.At(), Name, "the directory %s has no kustomization", c.Text).WithHint("add one, or list its files"))
	case slices.Contains(slices.Collect(base.All()), l.k):
		l.k.Problems = append(l.k.Problems, diag.Errorf(c.At(), Name, "%s leads back to this kustomization", c.Text).WithHint("remove one entry of the cycle"))
	default:
		return l.use(base), true
	}
	return jsonval.Value{}, false
}

func (l localizer) use(base *Kustomization) jsonval.Value {
	l.k.Bases = append(l.k.Bases, base)
	return jsonval.Str(l.reference(filepath.Dir(base.File)))
}

// plugins returns an entry's configurations inline, without those of plugins that would run a program.
func (l localizer) plugins(c manifest.Cursor) (jsonval.Value, bool) {
	var texts []string
	for _, d := range l.pluginConfigurations(c) {
		switch kind := d.Text("kind"); {
		case kind == "HelmChartInflationGenerator":
			l.omit(Chart, d.Text("name"), c)
		case d.Text("apiVersion") != "builtin":
			l.omit(Plugin, kind, c)
		default:
			if v, keep := l.value(d.Root(), "plugin"); keep {
				texts = append(texts, "---\n"+v.String()+"\n")
			}
		}
	}
	return jsonval.Str(strings.Join(texts, "")), len(texts) > 0
}

func (l localizer) pluginConfigurations(c manifest.Cursor) (documents []*manifest.Document) {
	if isInline(c.Text) {
		l.screenInline(c)
		return l.inline(c)
	}
	full := locate.Abs(l.dir(), c.Text)
	files := []string{l.Abs(full)}
	if folder := l.Load(full); folder != nil {
		l.k.Files, files = slices.Concat(l.k.Files, folder.Files, []string{folder.File}), folder.Resources
		l.k.PluginFolders = append(l.k.PluginFolders, folder)
		// A folder that changes its configurations could make an address of anything.
		if len(folder.Bases)+len(folder.Omissions)+len(folder.Problems) > 0 || !folder.OnlyLists() {
			l.omit(Plugin, c.Text, c)
			return nil
		}
	} else if _, found := l.file(c, "", c.Text); !found {
		return nil
	}
	for _, file := range files {
		for d, problem := range manifest.ReadFile(l.Loader.dir, l.Rel(file), manifest.Options{}) {
			if problem != nil {
				l.k.Problems = append(l.k.Problems, *problem)
			} else {
				documents = append(documents, d)
			}
		}
	}
	return documents
}
