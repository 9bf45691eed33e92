package compare

import (
	"fmt"
	"slices"

	"github.com/crdwright/crdwright/internal/analysis/prove"
	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
)

// A Mismatch is a place where an object that is written in one version of a kind does not reach another whole.
type Mismatch struct {
	// Reader is the storage version if the field is dropped, and else one that cannot decode it.
	Writer, Reader *api.Version
	// Trail has the reader as its old side, and the writer as its new one.
	Trail
	// Value describes what the writer admits and the reader cannot decode. It is "" if the field is dropped.
	Value string
}

// Describe says what goes wrong for an object of a kind.
func (m Mismatch) Describe(kind string) string {
	if m.Value == "" {
		return fmt.Sprintf("%s serves %s, but the storage version %s lacks it, so the API server drops it from every %s",
			m.Writer.Name, m.Path, m.Reader.Name, kind)
	}
	return fmt.Sprintf("%s admits %s at %s, which %s cannot decode, so one such %s fails every list of %[4]s",
		m.Writer.Name, m.Value, m.Path, m.Reader.Name, kind)
}

// Versions returns where the versions of a kind disagree, if no webhook converts between them. The API server then changes
// only apiVersion: it prunes an object by the storage version, and serves that to every other.
// stored names further versions in which clusters may hold objects.
func Versions(k *api.Kind, stored ...string) (found []Mismatch) {
	storage := k.StorageVersion()
	for _, writer := range k.Versions {
		if storage == nil || storage.Schema == nil || !writer.Served && !writer.Storage && !slices.Contains(stored, writer.Name) {
			continue
		}
		for _, reader := range k.Versions {
			if reader != writer && (reader.Served || reader.Storage) && reader.Schema != nil && writer.Schema != nil {
				w := versionWalk{writer: writer, reader: reader, storage: storage, fits: map[Pair]bool{}}
				w.visit(Root(reader.Schema, writer.Schema))
				found = append(found, w.found...)
			}
		}
	}
	return found
}

type versionWalk struct {
	writer, reader, storage *api.Version
	// fits holds the pairs in which nothing is amiss, since a type may be used at many paths.
	fits  map[Pair]bool
	found []Mismatch
}

// visit reports whether all that the writer admits at a trail reaches the reader.
func (w *versionWalk) visit(t Trail) (fits bool) {
	if t.New == nil || t.Old == t.New || t.Old.IsImplied() && t.New.IsImplied() || w.fits[t.Pair] {
		return true
	}
	if t.Old == nil {
		if w.reader.Storage {
			w.found = append(w.found, Mismatch{w.writer, w.reader, t, ""})
		}
		return !w.reader.Storage
	}
	if value := undecodable(t.New, t.Old); value != "" {
		if w.isStored(t.Path) && (w.reader.Served || !prove.Holds(t.Old, t.New)) {
			w.found = append(w.found, Mismatch{w.writer, w.reader, t, value})
		}
		return false
	}
	fits = true
	for _, step := range t.Steps() {
		// The API server itself answers for apiVersion, kind and metadata.
		if isResource := len(t.Path) == 0 || t.Old.EmbeddedResource; !isResource || !schema.IsResourceField(step.Name) {
			fits = w.visit(t.Child(step)) && fits
		}
	}
	w.fits[t.Pair] = fits
	return fits
}

// isStored reports whether the storage version leaves the values at a path unpruned.
func (w *versionWalk) isStored(path schema.Path) bool {
	n := w.storage.Schema
	for _, step := range path {
		n = n.Child(step)
	}
	return n != nil
}
