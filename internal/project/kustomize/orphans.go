package kustomize

// This file lets a kustomization build without its remote parts, although it patches their objects.

import (
	"regexp"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
	"github.com/crdwright/crdwright/internal/golang/locate"
)

// generatedKinds has the kind that each list of generators makes.
var generatedKinds = []struct{ field, kind string }{{"configMapGenerator", "ConfigMap"}, {"secretGenerator", "Secret"}}

// targets are the objects that a build has without its omissions.
type targets struct {
	loader  *Loader
	objects []target
	// mayBeRenamed is set if a kustomization adds a prefix or a suffix to names.
	mayBeRenamed bool
}

type target struct{ kind, name string }

// localTargets returns nil if nothing that makes objects is left out of a build.
func (l *Loader) localTargets(root *Kustomization) *targets {
	all := slices.Collect(root.All())
	lacksObjects := func(k *Kustomization) bool {
		return slices.ContainsFunc(k.Omissions, func(o Omission) bool { return o.Reason != Encrypted })
	}
	if !slices.ContainsFunc(all, lacksObjects) {
		return nil
	}
	t := &targets{loader: l}
	for _, k := range all {
		t.mayBeRenamed = t.mayBeRenamed || k.local.Lookup("namePrefix").Text+k.local.Lookup("nameSuffix").Text != ""
		for _, file := range k.Resources {
			for _, d := range l.documents(file) {
				t.objects = append(t.objects, target{d.Text("kind"), d.Text("metadata", "name")})
			}
		}
		for _, g := range generatedKinds {
			for _, generator := range k.local.Lookup(g.field).Items {
				if !changesAnother(generator) {
					t.objects = append(t.objects, target{g.kind, generator.Lookup("name").Text})
				}
			}
		}
	}
	return t
}

func changesAnother(generator jsonval.Value) bool {
	behavior := generator.Lookup("behavior").Text
	return behavior == "merge" || behavior == "replace"
}

func (t *targets) has(kind, name string) bool {
	return slices.ContainsFunc(t.objects, func(o target) bool {
		return o.kind == kind && (o.name == name || t.mayBeRenamed && strings.Contains(name, o.name))
	})
}

// mayBeSelected reports whether a patch's target, whose kind and name are regular expressions, may select an object.
func (t *targets) mayBeSelected(selector jsonval.Value) bool {
	matches := func(key, text string) bool {
		pattern := selector.Lookup(key).Text
		matched, err := regexp.MatchString("^(?:"+pattern+")$", text)
		return pattern == "" || matched || err != nil
	}
	return slices.ContainsFunc(t.objects, func(o target) bool {
		return matches("kind", o.kind) && (t.mayBeRenamed || matches("name", o.name))
	})
}

// dropOrphans removes from the copy of a kustomization what changes none of the targets, and returns where that stands.
func (t *targets) dropOrphans(k *Kustomization, local *jsonval.Value) (orphans []diag.Range) {
	// rewrite replaces each entry of a list by what is left of it. That is null if nothing is.
	rewrite := func(field string, left func(entry jsonval.Value) jsonval.Value) {
		entries, kept := local.Lookup(field).Items, jsonval.List()
		for _, entry := range entries {
			rest := left(entry)
			if rest.Kind != jsonval.Null {
				kept.Items = append(kept.Items, rest)
			}
			if !rest.Equal(entry) {
				orphans = append(orphans, k.fieldAt(field))
			}
		}
		if len(entries) > 0 {
			local.Set(field, kept)
		}
	}
	for _, field := range []string{"patches", "patchesJson6902"} {
		rewrite(field, func(entry jsonval.Value) jsonval.Value {
			if selector, ok := entry.Get("target"); ok && selector.Kind == jsonval.Object {
				if !t.mayBeSelected(selector) {
					return jsonval.Value{}
				}
				return entry
			}
			rest, isWhole := t.withoutOrphans(k, entry.Lookup("path").Text, entry.Lookup("patch").Text)
			if isWhole {
				return entry
			} else if rest.Kind == jsonval.Null {
				return rest
			}
			return jsonval.Obj(jsonval.Member{Key: "patch", Value: rest})
		})
	}
	rewrite("patchesStrategicMerge", func(entry jsonval.Value) jsonval.Value {
		file := entry.Text
		if isInline(file) {
			file = ""
		}
		if rest, isWhole := t.withoutOrphans(k, file, entry.Text); !isWhole {
			return rest
		}
		return entry
	})
	for _, g := range generatedKinds {
		rewrite(g.field, func(entry jsonval.Value) jsonval.Value {
			if changesAnother(entry) && !t.has(g.kind, entry.Lookup("name").Text) {
				return jsonval.Value{}
			}
			return entry
		})
	}
	return orphans
}

// withoutOrphans returns, as a string, those strategic merge patches of a file or else of a text that have a target.
// It is null if none has.
func (t *targets) withoutOrphans(k *Kustomization, file, text string) (rest jsonval.Value, isWhole bool) {
	var patches []*manifest.Document
	if file != "" {
		patches = t.loader.documents(t.loader.Abs(locate.Abs(k.dir(), file)))
	} else {
		patches = collect(manifest.Read("", strings.NewReader(text), manifest.Options{}))
	}
	var kept []string
	for _, d := range patches {
		if d.Text("kind") == "" || t.has(d.Text("kind"), d.Text("metadata", "name")) {
			kept = append(kept, "---\n"+d.Value.String()+"\n")
		}
	}
	if len(kept) > 0 {
		rest = jsonval.Str(strings.Join(kept, ""))
	}
	return rest, len(kept) == len(patches)
}

// fieldAt returns the position of one of the kustomization's fields.
func (k *Kustomization) fieldAt(field string) diag.Range {
	if k.document != nil {
		if _, ok := k.document.Lookup(field); ok {
			return k.document.KeyAt(field)
		}
	}
	if k.overlay != nil {
		return k.overlay.Source(field).At()
	}
	return k.At()
}
