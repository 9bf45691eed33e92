package conventions

import (
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
)

// Markers are matched by name, as the options name them, so that those of other tools count too.
const (
	validation = "kubebuilder:validation:"

	optional            = "optional"
	kubebuilderOptional = validation + "Optional"
	tagOptional         = "k8s:optional"
	required            = "required"
	kubebuilderRequired = validation + "Required"
	tagRequired         = "k8s:required"
	plainDefault        = "default"
	kubebuilderDefault  = "kubebuilder:default"
	tagDefault          = "k8s:default"
)

// A markerName is the name of a marker in an option, where it may have its "+".
type markerName string

func (n markerName) String() string { return strings.TrimPrefix(string(n), "+") }

func plainNames(names []markerName) []string {
	plain := make([]string, len(names))
	for i, n := range names {
		plain[i] = n.String()
	}
	return plain
}

// marks are markers that appear where they count.
type marks []*marker.Marker

func marksOf(set marker.Set) marks {
	return marks(set).where(func(m *marker.Marker) bool { return m.Placement <= marker.Above })
}

func (ms marks) where(keep func(*marker.Marker) bool) (kept marks) {
	for _, m := range ms {
		if keep(m) {
			kept = append(kept, m)
		}
	}
	return kept
}

func (ms marks) named(names ...string) marks {
	return ms.where(func(m *marker.Marker) bool { return slices.ContainsFunc(names, m.Is) })
}

func (ms marks) has(names ...string) bool { return len(ms.named(names...)) > 0 }
func (ms marks) optional() marks          { return ms.named(optional, kubebuilderOptional, tagOptional) }
func (ms marks) required() marks          { return ms.named(required, kubebuilderRequired, tagRequired) }

func (ms marks) removal() (edits []diag.Edit) {
	for _, m := range ms {
		edits = append(edits, rule.RemoveMarker(m))
	}
	return edits
}

// joinMarkers lists marker names for a message.
func joinMarkers(names []string, conjunction string) string {
	return "+" + strings.Join(names, " "+conjunction+" +")
}

// mark returns the edit that gives a field a marker. There is none if its author has chosen one of the contrary markers.
func (f field) mark(name string, contrary marks) []diag.Edit {
	// Where the configuration takes a marker away, it might take this one too.
	if ms := f.marks(); len(contrary) > 0 || slices.ContainsFunc(marksOf(f.Markers), func(m *marker.Marker) bool { return !slices.Contains(ms, m) }) {
		return nil
	}
	return []diag.Edit{rule.AddMarker(f.At, name)}
}

// markAsIs returns the edit that writes down whether the schema requires a field.
func (f field) markAsIs(optionalMarker, requiredMarker string) []diag.Edit {
	if f.in.Field(f.Field).Required {
		return f.mark(requiredMarker, nil)
	}
	return f.mark(optionalMarker, nil)
}
