package kube

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"

	"k8s.io/apimachinery/pkg/util/version"
)

// A Version is a minor release of Kubernetes 1. The zero Version is one that nobody has named, and acts as Newest.
type Version int

// The range of versions.
const (
	Oldest Version = 30
	Newest Version = 38
	// linked is the version of the k8s.io libraries in go.mod. Those of a later one need a later Go.
	linked Version = 37
)

// The first versions whose servers behave in some way.
const (
	// SelectableFieldsSince keeps a CRD's selectableFields, which earlier servers drop.
	SelectableFieldsSince Version = 31
	// libraryCostSince knows the cost of comparing quantities, addresses and URLs, and the size of a URL.
	libraryCostSince Version = 32
	// optionalListsSince has first, last and unwrap, which came with cel-go and not with a versioned library.
	optionalListsSince Version = 33
	// derivedSizesSince knows that an optional number or boolean is small, and that dyn keeps the size of its argument.
	derivedSizesSince Version = 33
	// intOrStringLengthSince counts the maxLength of an int-or-string in the cost of a rule.
	intOrStringLengthSince Version = 34
	// numberFormatsSince checks the formats int32, int64, float and double.
	numberFormatsSince Version = 36
	// nameLengthSince counts the longest metadata.name in the cost of a rule.
	nameLengthSince Version = 37
	// urlPartSizesSince knows that a part of a URL, such as its host, is bounded by the size of the whole.
	urlPartSizesSince Version = 38
)

var versionSyntax = regexp.MustCompile(`^v?1\.(\d{1,3})(\.(\d+|x)([-+].*)?)?$`)

// ParseVersion reads "1.30". It also takes what a cluster reports, such as "v1.30.3-eks-1".
// It returns Newest for any later version.
func ParseVersion(text string) (Version, error) {
	switch v, ok := minorOf(text); {
	case !ok:
		return 0, fmt.Errorf("%q is not a version of Kubernetes; use %s to %s", text, Oldest, Newest)
	case v < Oldest:
		return 0, fmt.Errorf("this release knows Kubernetes %s to %s, not %s", Oldest, Newest, text)
	default:
		return min(v, Newest), nil
	}
}

// IsAfterNewest reports whether a text names a version that is later than any that is known.
func IsAfterNewest(text string) bool {
	v, _ := minorOf(text)
	return v > Newest
}

func minorOf(text string) (Version, bool) {
	parts := versionSyntax.FindStringSubmatch(text)
	if parts == nil {
		return 0, false
	}
	minor, _ := strconv.Atoi(parts[1])
	return Version(minor), true
}

func (v Version) String() string { return "1." + strconv.Itoa(int(cmp.Or(v, Newest))) }

// Before reports whether v is older than another version.
func (v Version) Before(other Version) bool { return cmp.Or(v, Newest) < cmp.Or(other, Newest) }

// compatibility returns the version whose CEL libraries and formats a server allows
// in a new CRD. It is the one before, to which the cluster may be rolled back.
func (v Version) compatibility() *version.Version {
	return version.MajorMinor(1, uint(cmp.Or(v, Newest)-1))
}
