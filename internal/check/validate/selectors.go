package validate

// This file holds the ways in which the user names kinds, fields and files.

import (
	"errors"
	"fmt"
	"github.com/bmatcuk/doublestar/v4"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/golang/locate"
)

// Kinds selects kinds, each as Kind, Kind.group or apiVersion/Kind.
type Kinds []string

// Add adds a kind.
func (ks *Kinds) Add(kind string) error {
	if !regexp.MustCompile(`^([a-z0-9.-]+/){0,2}[A-Z]\w*(\.[a-z0-9.-]+)?$`).MatchString(kind) {
		return errors.New("write a kind as Secret, Certificate.cert-manager.io or cert-manager.io/v1/Certificate")
	}
	*ks = append(*ks, kind)
	return nil
}

func (ks Kinds) match(gvk api.GroupVersionKind) bool {
	return slices.ContainsFunc(ks, func(k string) bool {
		return k == gvk.Kind || k == gvk.Kind+"."+gvk.Group || k == gvk.GroupVersion.String()+"/"+gvk.Kind
	})
}

// A field selects values by their paths as findings show them, in which [*] is any item and .* any key.
type field struct {
	// kinds is empty for all kinds.
	kinds Kinds
	path  schema.Path
}

// parseField reads PATH or KIND:PATH.
func parseField(text string) (f field, err error) {
	if kind, rest, ok := strings.Cut(text, ":"); ok && f.kinds.Add(kind) == nil {
		text = rest
	}
	f.path, _ = schema.ParsePath(text)
	if f.path == nil || strings.HasPrefix(text, "/") {
		return f, errors.New(`write a path as findings show it, as in spec.ports[*].name or Deployment:metadata.labels["a.b/c"]`)
	}
	return f, nil
}

func (f field) covers(gvk api.GroupVersionKind, path schema.Path) bool {
	return (f.kinds == nil || f.kinds.match(gvk)) && f.path.Covers(path)
}

// Fields selects fields, and all that is below them.
type Fields []field

// Add adds PATH or KIND:PATH.
func (fs *Fields) Add(text string) error {
	f, err := parseField(text)
	if err == nil {
		*fs = append(*fs, f)
	}
	return err
}

func (fs Fields) match(gvk api.GroupVersionKind, path schema.Path) bool {
	return slices.ContainsFunc(fs, func(f field) bool { return f.covers(gvk, path) })
}

// TypedFields states the Go types of fields.
type TypedFields []typedField

type typedField struct {
	field
	// text is the entry as the user wrote it.
	text, decoder string
	used          *atomic.Bool
}

var typeNames = map[string]string{
	"duration": knowntype.Duration, "quantity": knowntype.Quantity, "time": knowntype.Time, "microtime": knowntype.MicroTime,
	"int-or-string": knowntype.IntOrString, "ip": knowntype.IP, "string": "string", "float32": "float32",
}

// Add adds PATH=TYPE or KIND:PATH=TYPE.
func (fs *TypedFields) Add(text string) error {
	end := strings.LastIndexByte(text, '=')
	name := text[end+1:]
	decoder := typeNames[name]
	if _, isInteger := knowntype.RangeOf(name); isInteger {
		decoder = name
	}
	if end < 0 || decoder == "" {
		return fmt.Errorf("write PATH=TYPE, where TYPE is %s, or an integer type such as uint16", strings.Join(slices.Sorted(maps.Keys(typeNames)), ", "))
	}
	f, err := parseField(text[:end])
	if err == nil {
		*fs = append(*fs, typedField{f, text, decoder, new(atomic.Bool)})
	}
	return err
}

// decoderOf returns the type that was stated last for a field, or "".
func (fs TypedFields) decoderOf(gvk api.GroupVersionKind, path schema.Path) string {
	for _, f := range slices.Backward(fs) {
		if len(path) == len(f.path) && f.covers(gvk, path) {
			f.used.Store(true)
			return f.decoder
		}
	}
	return ""
}

// WasUsed reports whether an entry, as it was added, has typed a value.
func (fs TypedFields) WasUsed(text string) bool {
	return slices.ContainsFunc(fs, func(f typedField) bool { return f.text == text && f.used.Load() })
}

// Globs selects files, with all that is below them, and the addresses of remote bases.
type Globs []glob

type glob struct {
	// dir is where the pattern starts.
	dir, pattern string
}

// Add adds a pattern. One without a slash matches a name at any depth, any other starts at dir, and ** is any number of folders.
func (gs *Globs) Add(dir, pattern string) error {
	if filepath.IsAbs(pattern) {
		pattern, _ = filepath.Rel(dir, pattern)
		pattern = "./" + pattern
	}
	pattern = strings.TrimSuffix(filepath.ToSlash(pattern), "/")
	if !doublestar.ValidatePattern(pattern) || pattern == "" {
		return errors.New("write a glob, as in *.sops.yaml, vendor or clusters/**/flux-system")
	}
	if !strings.Contains(pattern, "/") {
		pattern = "**/" + pattern
	}
	*gs = append(*gs, glob{dir, path.Clean(pattern)})
	return nil
}

// matchFile reports whether a file is selected. Its path may be relative to dir.
func (gs Globs) matchFile(dir, file string) bool {
	return slices.ContainsFunc(gs, func(g glob) bool {
		rel, err := filepath.Rel(g.dir, locate.Abs(dir, file))
		return err == nil && g.match(filepath.ToSlash(rel))
	})
}

func (gs Globs) matchAddress(address string) bool {
	return slices.ContainsFunc(gs, func(g glob) bool { return g.match(path.Clean(address)) })
}

// match reports whether the pattern matches a path, or a folder above it. No wildcard stands for a step out of the pattern's folder.
func (g glob) match(name string) bool {
	if !strings.HasPrefix(g.pattern, "../") {
		for strings.HasPrefix(g.pattern, "**/") && strings.HasPrefix(name, "../") {
			name = name[len("../"):]
		}
		if name == "." || strings.HasPrefix(name+"/", "../") {
			return g.pattern == name
		}
	}
	return doublestar.MatchUnvalidated(g.pattern+"/**", name)
}
