package knowntype

import (
	"fmt"
	"strings"
	"sync"
)

// MaxNumeralLength is the most characters of a quantity or a duration. Far longer ones stall their decoders.
const MaxNumeralLength = 64

const (
	// The exponent is an integer of three digits at most: 1e-2147483647 hangs the decoder.
	quantityPattern = `^[+-]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?$`

	// Nine short terms cannot overflow. Beyond them come the longer forms that Go writes, and single terms, up to its limit.
	durationPattern = `^([+-]?(0|` + shortTerms + `|` + manyHours + `(` + fraction + `h|h` + restOfHour + `)` +
		`|2562047h(([1-3]?\d|4[0-6])m([0-5]?\d` + fraction + `s)?|47m` + lastSeconds + `?)?` +
		`|` + manyMinutes + fraction + `m|153722867m` +
		`|` + manySeconds + `(` + fraction + `s|\d{3}` + fraction + `ms|\d{3,6}` + fraction + `[uµμ]s|\d{3,9}ns)` +
		`|9223372036(s|854ms|854775[uµμ]s|854775807ns))|` + leastDuration + `)$`
	// formerDurationPattern is in the CRDs of earlier releases.
	formerDurationPattern = `^([+-]?(0|` + shortTerms + `|` + manyHours + `h` + restOfHour +
		`|2562047h(([1-3]?\d|4[0-6])m[0-5]?\d` + fraction + `s|47m` + lastSeconds + `)?)|` + leastDuration + `)$`

	fraction   = `(\.\d*)?`
	shortTerms = `(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?[mnuµμ]s|\.\d+([hms]|[mnuµμ]s)){1,9}`
	// These are the numbers below 2562047, 153722867 and 9223372036, the most whole hours, minutes and seconds that fit.
	manyHours   = `(1?\d{6}|2[0-4]\d{5}|25[0-5]\d{4}|256[01]\d{3}|25620[0-3]\d|256204[0-6])`
	manyMinutes = `(\d{8}|1([0-4]\d{7}|5([0-2]\d{6}|3([0-6]\d{5}|7([01]\d{4}|2([01]\d{3}|2([0-7]\d\d|8([0-5]\d|6[0-6]))))))))`
	manySeconds = `([0-8]?\d{9}|9([01]\d{8}|2([01]\d{7}|2([0-2]\d{6}|3([0-2]\d{5}|3([0-6]\d{4}|7([01]\d{3}|20([0-2]\d|3[0-5]))))))))`
	restOfHour  = `([0-5]?\dm)?([0-5]?\d(\.\d*)?s)?`
	lastSeconds = `((1[0-5]|\d)(\.\d*)?s` +
		`|16(\.([0-7]\d*|8([0-4]\d*|5([0-3]\d*|4([0-6]\d*|7([0-6]\d*|7([0-4]\d*|5([0-7]\d*|8(0[0-7])?)?)?)?)?)?)?))?s)`
	leastDuration = `-2562047h47m16\.854775808s`

	// The format date-time checks the calendar. These add the spelling on which Go insists.
	clock            = `^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d`
	zone             = `(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$`
	timePattern      = clock + `(\.\d+)?` + zone
	microTimePattern = clock + `\.\d{6}` + zone

	base64Pattern = `^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$`

	octet = `(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`
	ipv4  = `(` + octet + `\.){3}` + octet
)

// The zero value of each of these types is written as "".
var (
	ipPattern     = sync.OnceValue(func() string { return `^(` + ipv4 + `|` + ipv6() + `)?$` })
	addrPattern   = sync.OnceValue(func() string { return `^(` + ipv4 + `|` + ipv6() + `(%.+)?)?$` })
	prefixPattern = sync.OnceValue(func() string {
		return `^(` + ipv4 + `/(3[0-2]|[12]?\d)|` + ipv6() + `/(12[0-8]|1[01]\d|[1-9]?\d))?$`
	})
)

// ipv6 follows the grammar of RFC 3986: eight groups, of which "::" stands for one or more.
func ipv6() string {
	const group = `[0-9a-fA-F]{1,4}`
	upTo := func(n int) string {
		if n == 0 {
			return ""
		}
		return fmt.Sprintf(`((%s:){0,%d}%[1]s)?`, group, n-1)
	}
	heads := []string{`(` + group + `:){6}`}
	for before := range 6 {
		heads = append(heads, fmt.Sprintf(`%s::(%s:){%d}`, upTo(before), group, 5-before))
	}
	return fmt.Sprintf(`((%s)(%s:%[2]s|%s)|%s::%[2]s|%[5]s::)`, strings.Join(heads, "|"), group, ipv4, upTo(6), upTo(7))
}

// ControllerGenQuantity is the pattern that controller-gen gives a Quantity. It admits a fraction in the exponent.
const ControllerGenQuantity = `^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$`

// Pattern returns the regular expression for the strings that a known type decodes, or "" if it has none.
func Pattern(goType string) string {
	switch goType {
	case Quantity:
		return quantityPattern
	case Duration:
		return durationPattern
	case Time, GoTime:
		return timePattern
	case MicroTime:
		return microTimePattern
	case Bytes:
		return base64Pattern
	case IP:
		return ipPattern()
	case Addr:
		return addrPattern()
	case Prefix:
		return prefixPattern()
	}
	return ""
}

// OfPattern is the inverse of Pattern, and also knows ControllerGenQuantity and the patterns of earlier releases.
// It lets a reader of CRDs tell a Quantity from any other int-or-string.
func OfPattern(pattern string) string {
	switch pattern {
	case "":
		return ""
	case ControllerGenQuantity:
		return Quantity
	case formerDurationPattern:
		return Duration
	}
	for _, goType := range []string{Quantity, Duration, Time, MicroTime, Bytes, IP, Addr, Prefix} {
		if Pattern(goType) == pattern {
			return goType
		}
	}
	return ""
}
