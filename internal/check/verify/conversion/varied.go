package conversion

import (
	"slices"
)

// mostGroups is the number of groups into which the fields of a version are divided. The fields of a group
// get their varied values in the same objects, so that the number of objects does not grow with that of the fields.
const mostGroups = 16

// tryVaried gives each field the values that code tends to lose. It leaves out the fields that lose even a plain value.
func (s *search) tryVaried(singles []single) {
	fields := slices.DeleteFunc(slices.Clone(singles), func(f single) bool { return len(f.varied()) == 0 || s.isLossKnown(f.path) })
	for chunk := range slices.Chunk(fields, 1+len(fields)/mostGroups) {
		for _, group := range s.compatible(chunk) {
			for round := 0; len(group) > 0; round++ {
				// A field is done once it has had all its values, or has ended a conversion.
				group = slices.DeleteFunc(group, func(f single) bool { return round >= len(f.varied()) || s.endsTrip[f.path.String()] })
				s.tryTogether(group, round)
			}
		}
	}
}

func (f single) varied() []any { return f.route[len(f.route)-1].Child.Varied() }

// compatible divides fields into groups whose plain values can stand in one object, and show nothing new there.
func (s *search) compatible(fields []single) [][]single {
	if o := merged(fields); len(fields) == 1 || s.from.source.Validate(o).Admitted() && s.isQuiet(o) {
		return [][]single{fields}
	}
	half := len(fields) / 2
	return append(s.compatible(fields[:half:half]), s.compatible(fields[half:])...)
}

func merged(fields []single) object {
	o := fields[0].object
	for _, f := range fields[1:] {
		o = merge(o, f.object).(object)
	}
	return o
}

// isQuiet reports whether an object makes its whole trip, and shows no problem that is not yet known.
func (s *search) isQuiet(o object) bool {
	t := s.travel(o, s.from, s.via)
	return !t.hasEnded() && !slices.ContainsFunc(t.observations, s.isNew)
}

// tryTogether gives each of some fields its nth varied value. If that shows anything, it halves them until one is left.
// An object is validated only then, since a quiet trip needs no proof that the server would store it.
func (s *search) tryTogether(fields []single, n int) {
	if len(fields) == 0 {
		return
	}
	o := merged(fields)
	for _, f := range fields {
		o = f.route.Put(o, f.varied()[n]).(object)
	}
	switch {
	case s.isQuiet(o):
	case len(fields) == 1:
		s.tryValue(fields[0], fields[0].varied()[n])
	default:
		s.tryTogether(fields[:len(fields)/2], n)
		s.tryTogether(fields[len(fields)/2:], n)
	}
}

// tryValue tries a field alone with a value, if an object is found in which the version admits that.
func (s *search) tryValue(f single, value any) {
	o := f.route.Put(f.object, value).(object)
	ok := s.from.source.Validate(o).Admitted()
	if !ok {
		o, ok = s.from.alone(f.route, value)
	}
	if ok && s.try(o, trigger{route: f.route, isVaried: true}).hasEnded() {
		s.endsTrip[f.path.String()] = true
	}
}

// tryContainers gives each list and map that holds one of the singles other orders, lengths and keys. The inner ones
// come first, since a finding at a container stands for all that is later seen within it.
func (s *search) tryContainers(singles []single) {
	var containers []single
	seen := map[string]bool{}
	for _, f := range singles {
		for end := 1; end < len(f.route); end++ {
			if path := f.path[:end]; !seen[path.String()] && !s.isLossKnown(f.path) {
				seen[path.String()] = true
				containers = append(containers, single{f.object, f.route[:end], path})
			}
		}
	}
	for _, c := range slices.Backward(containers) {
		for n := 0; n < len(c.varied()) && !s.isLossKnown(c.path) && !s.endsTrip[c.path.String()]; n++ {
			s.tryTogether([]single{c}, n)
		}
	}
}
