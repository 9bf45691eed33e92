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

// The range of versions. Newest is that of the linked libraries.
const (
	Oldest Version = 30
	Newest Version = 37
)

// The first versions whose servers do what the linked libraries always do.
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
)

var versionSyntax = regexp.MustCompile(`^v?1\.(\d{1,3})(\.(\d+|x)([-+].*)?)?$`)

// ParseVersion reads "1.30". It also takes what a cluster reports, such as "v1.30.3-eks-1".
func ParseVersion(text string) (Version, error) {
	parts := versionSyntax.FindStringSubmatch(text)
	if parts == nil {
		return 0, fmt.Errorf("%q is not a version of Kubernetes; use %s to %s", text, Oldest, Newest)
	}
	minor, _ := strconv.Atoi(parts[1])
	if v := Version(minor); v >= Oldest && v <= Newest {
		return v, nil
	}
	return 0, fmt.Errorf("this release knows Kubernetes %s to %s, not %s", Oldest, Newest, text)
}

func (v Version) String() string { return "1." + strconv.Itoa(int(cmp.Or(v, Newest))) }

// Before reports whether v is older than another version.
func (v Version) Before(other Version) bool { return cmp.Or(v, Newest) < cmp.Or(other, Newest) }

// compatibility returns the version whose CEL libraries and formats a server allows
// in a new CRD. It is the one before, to which the cluster may be rolled back.
func (v Version) compatibility() *version.Version {
	return version.MajorMinor(1, uint(cmp.Or(v, Newest)-1))
}
