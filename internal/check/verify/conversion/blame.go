package conversion

import (
	"fmt"
	"path/filepath"

	"github.com/crdwright/crdwright/internal/analysis/example"
)

// finding describes what a minimal object shows, and names the method and the causes of it.
func (s *search) finding(seen observation, minimal object, by trigger) Finding {
	f := Finding{
		Problem: seen.problem, From: s.from.Version, Via: s.via.Version, Object: example.Encode(minimal),
		Path: seen.path, Value: seen.value, Detail: seen.detail,
	}
	if seen.path == nil {
		f.In, f.Path = s.from.Version, s.culprit(minimal, by.route.Path())
	} else {
		f.In = seen.in.Version
	}
	source, cause := seen.source, ""
	switch {
	case seen.isLoss():
		// An item that has moved changes all its fields, and the fault is the list's.
		if by.isContainer() && len(seen.path) > len(by.route) && by.route.Path().Covers(seen.path) {
			before, _ := by.route.Get(seen.trip.kept)
			after, _ := by.route.Get(seen.trip.back)
			f.Problem, f.Path, f.Value = Changed, by.route.Path(), example.Encode(before)
			f.Detail = fmt.Sprintf("%s comes back from %s as %s", brief(before), s.via.Name, brief(after))
		}
		source, cause = s.blameLoss(seen, f)
	case seen.problem == Refused && !by.isVaried, seen.problem == Pruned, seen.problem == Metadata:
		cause = f.Path.String()
	case seen.path == nil:
		cause = seen.key().what
	}
	f.Method = source.method
	f.Causes = []Cause{{f.Method.At, cause}}
	if seen.problem == Missing {
		f.Causes = []Cause{{At: f.In.Type.At}}
	}
	if !seen.isLoss() {
		return f
	}
	// A field of a dependency's type is reported at each of the user's fields that has the type.
	if fields, _ := f.In.Fields(f.Path); len(fields) > 0 {
		f.Causes = append(f.Causes, Cause{f.Method.At, fields[len(fields)-1].At.String()})
	}
	// Where the conversions of a package do the same to an unusual value, they share a helper, or a mistake.
	if by.isVaried {
		f.Causes = append(f.Causes, Cause{What: filepath.Dir(f.Method.At.Path()) + " " + f.Detail})
	}
	return f
}

// blameLoss returns the version whose outbound method has lost a value, and the path of that value in this version.
// If the object and what came back of it convert to the same, the way there has lost it. Otherwise the other version
// still knew the difference, and the way back has lost it. So the trips in both directions name one cause alike.
func (s *search) blameLoss(seen observation, f Finding) (source *side, path string) {
	t := seen.trip
	if f.Path[0].Name == "metadata" {
		if len(metadataDifferences(t.kept, t.there)) > 0 {
			return s.from, f.Path.String()
		}
		return s.via, f.Path.String()
	}
	again, _, failure := s.send(example.With(t.back, "metadata", t.kept["metadata"]), s.from, s.via)
	if failure != nil {
		return s.via, s.from.Name + f.Path.String()
	}
	again = s.via.source.Store(again).(object)
	if ds := differences(t.there, again, s.via.Schema, true); len(ds) > 0 {
		return s.via, ds[0].path.String()
	}
	if example.Encode(t.there["metadata"]) != example.Encode(again["metadata"]) {
		return s.via, s.from.Name + f.Path.String()
	}
	return s.from, seen.path.String()
}

// brief returns a value's JSON for a message. A long one loses its middle, and gains its size.
func brief(value any) string {
	const end = 40
	text := []rune(example.Encode(value))
	if len(text) <= 3*end {
		return string(text)
	}
	size := ""
	switch v := value.(type) {
	case string:
		size = fmt.Sprintf(" (%d characters)", len([]rune(v)))
	case []any:
		size = fmt.Sprintf(" (%d items)", len(v))
	}
	return string(text[:end]) + "..." + string(text[len(text)-end:]) + size
}
