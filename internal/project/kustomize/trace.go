package kustomize

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
	"github.com/crdwright/crdwright/internal/golang/locate"
)

const originAnnotation = "config.kubernetes.io/origin"

// An Origin says where a built object comes from.
type Origin struct {
	// File is that of the resource, or of the kustomization that generates it.
	File   string
	build  *Build
	object jsonval.Value
}

// TakeOrigin removes from one of the build's documents the annotation that names its file.
func (b *Build) TakeOrigin(d *manifest.Document) *Origin {
	file := filepath.Base(b.root.File)
	for note := range manifest.Read("", strings.NewReader(d.Text("metadata", "annotations", originAnnotation)), manifest.Options{}) {
		if note != nil {
			file = cmp.Or(note.Text("path"), note.Text("configuredIn"), file)
		}
	}
	if annotations, ok := d.Root().Find("metadata", "annotations"); ok {
		annotations.Members = slices.DeleteFunc(annotations.Members, func(m jsonval.Member) bool { return m.Key == originAnnotation })
	}
	return &Origin{locate.Abs(filepath.Dir(b.root.File), file), b, d.Value}
}

// Cursor is Find for a caller that needs only the nearest place. The fallback is the built document.
func (o *Origin) Cursor(built *manifest.Document, path []string) manifest.Cursor {
	if d, keys := o.Find(path); d != nil {
		built, path = d, keys
	}
	c, _ := built.Root().Find(path...)
	return c
}

// Find returns the document and the path in it that give the value at a path of the object. That is the last
// patch that sets this very value, or else the nearest place in the resource. The document is nil if none can be read.
func (o *Origin) Find(path []string) (*manifest.Document, []string) {
	if len(path) > 0 {
		for k := range o.build.root.All() {
			for _, p := range slices.Backward(k.patches) {
				for _, d := range p.documents() {
					if keys, ok := o.setBy(p, d.Value, path); ok {
						return d, keys
					}
				}
			}
		}
	}
	// The longest name is the best match, since a prefix or a suffix may have been added.
	var best *manifest.Document
	for _, d := range o.build.loader.documents(o.File) {
		if o.isNamedBy(d.Value) && (best == nil || len(d.Text("metadata", "name")) > len(best.Text("metadata", "name"))) {
			best = d
		}
	}
	if best == nil {
		if all := o.build.loader.documents(o.File); len(all) > 0 {
			return all[0], nil
		}
		return nil, nil
	}
	keys, _, _ := manifest.Follow(o.object, best.Value, path)
	return best, keys
}

func (o *Origin) isNamedBy(v jsonval.Value) bool {
	return v.Lookup("kind").Equal(o.object.Lookup("kind")) && strings.Contains(o.object.Lookup("metadata", "name").Text, v.Lookup("metadata", "name").Text)
}

// setBy returns the path in a patch that holds the object's value at a path.
func (o *Origin) setBy(p patch, v jsonval.Value, path []string) ([]string, bool) {
	if p.kind != "" && p.kind != o.object.Lookup("kind").Text {
		return nil, false
	}
	want, _ := o.object.Find(path...)
	if v.Kind != jsonval.Array {
		keys, got, found := manifest.Follow(o.object, v, path)
		return keys, found && got.Equal(want) && (p.hasTarget || o.isNamedBy(v))
	}
	for i, operation := range slices.Backward(v.Items) {
		steps, ok := within(path, operation.Lookup("path").Text)
		target, _ := o.object.Find(path[:steps]...)
		keys, got, found := manifest.Follow(target, operation.Lookup("value"), path[steps:])
		if ok && found && got.Equal(want) {
			return append([]string{strconv.Itoa(i), "value"}, keys...), true
		}
	}
	return nil, false
}

// within reports whether a path lies at or below a JSON pointer, and returns the pointer's length.
func within(path []string, pointer string) (int, bool) {
	steps := strings.Split(pointer, "/")[1:]
	for i, step := range steps {
		if i == len(path) || step != "-" && strings.NewReplacer("~1", "/", "~0", "~").Replace(step) != path[i] {
			return 0, false
		}
	}
	return len(steps), len(steps) > 0
}

// A patch is a strategic merge patch or a JSON patch.
type patch struct {
	documents func() []*manifest.Document
	// kind and name are those of the target, or "".
	kind, name string
	hasTarget  bool
}

// notePatch notes a patch that is in a file, or else in a string of the kustomization.
func (l localizer) notePatch(file string, text manifest.Cursor, target jsonval.Value) {
	read := sync.OnceValue(func() []*manifest.Document {
		if file == "" {
			return l.inline(text)
		}
		return l.documents(l.Abs(locate.Abs(l.dir(), file)))
	})
	l.k.patches = append(l.k.patches, patch{read, target.Lookup("kind").Text, target.Lookup("name").Text, target.Kind == jsonval.Object})
}

// inline reads the YAML in a string. If that is a literal block, the positions are those of the file; else its lines count from the string's.
func (l localizer) inline(c manifest.Cursor) []*manifest.Document {
	start := c.At()
	line, _ := start.Position()
	text, indent := c.Text, ""
	if strings.HasPrefix(start.Text(), "|") {
		data, _ := os.ReadFile(locate.Abs(l.Loader.dir, start.Path()))
		first := (&diag.Source{Text: data}).Line(line + 1)
		line, indent = line+1, string(first[:len(first)-len(bytes.TrimLeft(first, " "))])
	}
	// A separator must stay at the start of its line.
	text = strings.ReplaceAll(strings.ReplaceAll("\n"+text, "\n", "\n"+indent), "\n"+indent+"---", "\n---")
	text = strings.Repeat("\n", max(line-1, 0)) + text[1:]
	return collect(manifest.Read(start.Path(), strings.NewReader(text), manifest.Options{AsSent: true}))
}
