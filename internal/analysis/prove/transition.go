package prove

import (
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/kube/celrule"
)

// correlate ties the locations on the question's path to those of the stored object, and returns the first of those.
// Within a value that was immutable, the stored location is the location itself.
func (p *problem) correlate(trail []*location) *location {
	stored := p.follow("oldSelf")
	if p.request != laterValue {
		// There may be no stored object, so no other transition rule is known to have run.
		return stored[0]
	}
	for i, l := range trail {
		l.before = stored[i]
	}
	wasImmutable := slices.ContainsFunc(trail, func(l *location) bool { return l.old != nil && l.old.Freezes() })
	compared, isEquality := celrule.Parse(p.Constraint.Value).Comparison("_==_")
	isPlainPath := !strings.Contains(p.Path.String(), "__")
	// Values that were equal need not be so once they have another type, as "1h" and "60m" show.
	staysEqual := !holdsRetyped(p.subject.old, p.subject.new, true)
	if wasImmutable && isPlainPath && staysEqual && (isEquality && compared == nil || equalsExactly(p.subject.old)) {
		p.subject.before = p.subject
	}
	return stored[0]
}

// stored returns the location of the value that an update replaces, or nil if that is not known.
func (p *problem) stored(l *location) *location {
	if l.before == nil && l.parent != nil && p.stored(l.parent) != nil {
		l.before = p.field(l.parent.before, l.name)
	}
	return l.before
}

// equalsExactly reports whether no rule can tell apart two values that are equal in CEL.
// That equality ignores the order of a set or a keyed list, and passes over a null and a name that looks escaped.
func equalsExactly(n *schema.Node) bool {
	if n == nil || n.ListType == "set" || n.ListType == "map" || n.PreserveUnknownFields || n.EmbeddedResource {
		return false
	}
	for step, child := range n.Children() {
		if child.Nullable || strings.Contains(step.Name, "__") || !equalsExactly(child) {
			return false
		}
	}
	return true
}
