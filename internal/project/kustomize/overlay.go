package kustomize

// This file makes the kustomization that Flux's kustomize-controller builds for a folder.

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
	"github.com/crdwright/crdwright/internal/golang/locate"
)

// An Overlay is what a Flux Kustomization adds to the folder that it names.
type Overlay struct {
	// Spec is that of the Flux Kustomization, and Source returns where the user wrote the value at a path in it.
	Spec   jsonval.Value
	Source func(path ...string) manifest.Cursor
	// Ignores reports whether a file is kept out of a kustomization that is generated.
	Ignores func(file string) bool
	// HasSecret is set if a secret value has been substituted into the spec.
	HasSecret bool
}

// overlayFields are the fields of a Flux Kustomization that change what is built.
var overlayFields = []string{"targetNamespace", "namePrefix", "nameSuffix", "components", "patches", "images", "commonMetadata"}

func (o *Overlay) mayHoldSecret() bool {
	return o.HasSecret || slices.ContainsFunc(o.Spec.Lookup("patches").Items, func(patch jsonval.Value) bool {
		return manifest.MayHoldSecret([]byte(patch.Lookup("patch").Text))
	})
}

// cursor returns a value of the spec, at the place where it was written. A variable may have been substituted since.
func (o *Overlay) cursor(path ...string) manifest.Cursor {
	c := o.Source(path...)
	v, _ := o.Spec.Find(path...)
	c.Value = &v
	return c
}

// LoadFor returns the kustomization that Flux builds for a folder: the folder's own or else one of all its files, with the overlay added.
// If the overlay adds nothing, that is the one that Load returns.
func (l *Loader) LoadFor(folder string, o Overlay) *Kustomization {
	folder = withoutLinks(locate.Abs(l.dir, folder))
	own := l.Load(folder)
	addsSomething := slices.ContainsFunc(overlayFields, func(field string) bool { return o.Spec.Lookup(field).Kind != jsonval.Null })
	if own != nil && !own.isEmpty && !addsSomething {
		return own
	}
	k := &Kustomization{File: filepath.Join(folder, FileNames[0]), local: jsonval.Obj()}
	to := localizer{l, k}
	if own == nil {
		to.listFiles(o.Ignores)
	} else {
		*k = own.clone()
	}
	if k.isEmpty {
		k.Problems = nil
	}
	k.overlay = &o
	for _, field := range [][2]string{{"targetNamespace", "namespace"}, {"namePrefix", "namePrefix"}, {"nameSuffix", "nameSuffix"}} {
		if v := o.Spec.Lookup(field[0]); v.Kind == jsonval.String {
			k.local.Set(field[1], v)
		}
	}
	to.addComponents()
	to.addPatches()
	to.addImages()
	to.addCommonMetadata()
	return k
}

// clone returns a copy whose lists can grow, and whose fields can be set.
func (k *Kustomization) clone() Kustomization {
	c := *k
	c.Bases, c.Resources, c.Files, c.parsed = slices.Clip(k.Bases), slices.Clip(k.Resources), slices.Clip(k.Files), slices.Clip(k.parsed)
	c.Omissions, c.Problems, c.patches = slices.Clip(k.Omissions), slices.Clip(k.Problems), slices.Clip(k.patches)
	c.local = jsonval.Obj(slices.Clone(k.local.Members)...)
	return c
}

// add appends an entry to one of the kustomization's lists.
func (l localizer) add(field string, entry jsonval.Value) {
	l.k.local.Set(field, jsonval.List(append(slices.Clip(l.k.local.Lookup(field).Items), entry)...))
}

// listFiles makes a resource of each YAML file below the folder, and a base of each folder that has a kustomization.
func (l localizer) listFiles(ignores func(string) bool) {
	var entries []jsonval.Value
	enter := func(folder string) bool {
		if folder == l.dir() {
			return true
		}
		base := l.Load(folder)
		if base != nil && !ignores(base.File) {
			entries = append(entries, l.use(base))
		}
		return base == nil
	}
	for file, problem := range manifest.Files(l.dir(), l.dir(), manifest.Options{}, enter) {
		switch extension := filepath.Ext(file); {
		case ignores(file):
		case problem != nil:
			l.k.Problems = append(l.k.Problems, *problem)
		case extension == ".yaml" || extension == ".yml":
			file = l.Abs(file)
			l.k.Files, l.k.Resources, l.k.parsed = append(l.k.Files, file), append(l.k.Resources, file), append(l.k.parsed, file)
			entries = append(entries, jsonval.Str(l.reference(file)))
		}
	}
	l.k.local.Set("resources", jsonval.List(entries...))
	if slices.Contains(l.k.Resources, l.k.File) {
		start := diag.Range{Source: diag.OneLine(l.Rel(l.k.File), 1, nil)}
		l.k.Problems = append(l.k.Problems, diag.Errorf(start, Name,
			"Flux takes this file for the kustomization of its directory, which it is not").WithHint("rename it"))
	}
}

func (l localizer) addComponents() {
	o := l.k.overlay
	for i, name := range o.Spec.Lookup("components").Items {
		_, err := os.Stat(locate.Abs(l.dir(), name.Text))
		if name.Kind != jsonval.String || err != nil && o.Spec.Lookup("ignoreMissingComponents").IsTrue() {
			continue
		}
		if entry, found := l.resource(o.cursor("components", strconv.Itoa(i))); found {
			l.add("components", entry)
		}
	}
}

func (l localizer) addPatches() {
	o := l.k.overlay
	for i, patch := range o.Spec.Lookup("patches").Items {
		path := []string{"patches", strconv.Itoa(i), "patch"}
		l.screenInline(o.cursor(path...))
		l.notePatch("", o.Source(path...), patch.Lookup("target"))
		// No other key is passed on, so that none can name a file or an address.
		l.add("patches", only(patch, "patch", "target"))
	}
}

// addCommonMetadata patches every object. kustomize's own commonAnnotations would reach into pod templates, which Flux leaves alone.
func (l localizer) addCommonMetadata() {
	metadata := only(l.k.overlay.Spec.Lookup("commonMetadata"), "labels", "annotations")
	metadata.Members = slices.DeleteFunc(metadata.Members, func(m jsonval.Member) bool { return len(m.Value.Members) == 0 })
	if len(metadata.Members) == 0 {
		return
	}
	// A patch must have a kind and a name, although its target says where it goes.
	metadata.Set("name", jsonval.Str("all"))
	patch := jsonval.Obj(jsonval.Member{Key: "kind", Value: jsonval.Str("All")}, jsonval.Member{Key: "metadata", Value: metadata})
	target := jsonval.Obj(jsonval.Member{Key: "name", Value: jsonval.Str(".*")})
	l.add("patches", jsonval.Obj(jsonval.Member{Key: "patch", Value: jsonval.Str(patch.String())}, jsonval.Member{Key: "target", Value: target}))
}

// addImages lets each image of the overlay amend the kustomization's entry of the same name.
func (l localizer) addImages() {
	for _, image := range l.k.overlay.Spec.Lookup("images").Items {
		image = only(image, "name", "newName", "newTag", "digest")
		others := slices.Clone(l.k.local.Lookup("images").Items)
		isNamesake := func(other jsonval.Value) bool { return other.Lookup("name").Equal(image.Lookup("name")) }
		if i := slices.IndexFunc(others, isNamesake); i >= 0 {
			inherited := []string{"newName", "newTag", "digest"}
			if image.Lookup("newTag").Text+image.Lookup("digest").Text != "" {
				inherited = inherited[:1]
			}
			merged := only(others[i], inherited...)
			for _, m := range image.Members {
				merged.Set(m.Key, m.Value)
			}
			image, others = merged, slices.Delete(others, i, i+1)
		}
		l.k.local.Set("images", jsonval.List(append(others, image)...))
	}
}

// only returns an object without its other keys.
func only(object jsonval.Value, keys ...string) jsonval.Value {
	isOther := func(m jsonval.Member) bool { return !slices.Contains(keys, m.Key) }
	return jsonval.Obj(slices.DeleteFunc(slices.Clone(object.Members), isOther)...)
}
