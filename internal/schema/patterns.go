package schema

import (
	"fmt"
	"math/big"
	"strings"
	"sync"
)

// maxNumeral is the most characters of a quantity or a duration. Far longer ones stall their decoders.
const maxNumeral = 64

const (
	// The exponent is an integer of three digits at most: 1e-2147483647 hangs the decoder.
	quantityPattern = `^[+-]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?$`

	// Nine short terms cannot overflow. Beyond them come the longer forms that Go writes, up to its limit.
	durationPattern = `^([+-]?(0|(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?[mnuµμ]s|\.\d+([hms]|[mnuµμ]s)){1,9}` +
		`|(1?\d{6}|2[0-4]\d{5}|25[0-5]\d{4}|256[01]\d{3}|25620[0-3]\d|256204[0-6])h([0-5]?\dm)?([0-5]?\d(\.\d*)?s)?` +
		`|2562047h(([1-3]?\d|4[0-6])m[0-5]?\d(\.\d*)?s|47m((1[0-5]|\d)(\.\d*)?s` +
		`|16(\.([0-7]\d*|8([0-4]\d*|5([0-3]\d*|4([0-6]\d*|7([0-6]\d*|7([0-4]\d*|5([0-7]\d*|8(0[0-7])?)?)?)?)?)?)?))?s))?)` +
		`|-2562047h47m16\.854775808s)$`

	// The format date-time checks the calendar. These add the spelling on which Go insists.
	clock            = `^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d`
	zone             = `(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$`
	timePattern      = clock + `(\.\d+)?` + zone
	microTimePattern = clock + `\.\d{6}` + zone

	base64Pattern     = `^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$`
	jsonStringPattern = `^"([^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"$`

	octet = `(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`
	ipv4  = `(` + octet + `\.){3}` + octet
)

func literal(pattern string) func() string { return func() string { return pattern } }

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

// integerPattern matches the decimal integers from least to most, as Go writes them.
func integerPattern(least, most *big.Int) string {
	var choices []string
	if least.Sign() < 0 && least.Cmp(most) <= 0 {
		nearest := big.NewInt(1)
		if most.Sign() < 0 {
			nearest.Neg(most)
		}
		choices = append(choices, "-("+strings.Join(naturals(nearest, new(big.Int).Neg(least)), "|")+")")
	}
	if least.Sign() < 0 {
		least = new(big.Int)
	}
	if choices = append(choices, naturals(least, most)...); len(choices) == 0 {
		return `^[^\s\S]$`
	}
	return "^(" + strings.Join(choices, "|") + ")$"
}

// naturals covers a range with blocks such as 12[0-4]\d\d, each as large as its start allows.
func naturals(least, most *big.Int) []string {
	var blocks []string
	ten := big.NewInt(10)
	// whole counts the run of blocks [1-9]\d{n} just written, which make one.
	whole := 0
	for at := new(big.Int).Set(least); at.Cmp(most) <= 0; {
		text := at.String()
		left := new(big.Int).Sub(most, at)
		left.Add(left, big.NewInt(1))
		free, size := 0, big.NewInt(1)
		for free < len(text)-1 && text[len(text)-1-free] == '0' && new(big.Int).Mul(size, ten).Cmp(left) <= 0 {
			free++
			size.Mul(size, ten)
		}
		prefix, first := text[:len(text)-1-free], int64(text[len(text)-1-free]-'0')
		count := 10 - first
		if room := left.Div(left, size); room.Cmp(big.NewInt(count)) < 0 {
			count = room.Int64()
		}
		block := prefix + digits(first, first+count-1) + anyDigits(free, free)
		if prefix == "" && first == 1 && count == 9 {
			blocks = blocks[:len(blocks)-min(whole, 1)]
			block = "[1-9]" + anyDigits(free-whole, free)
			whole++
		}
		blocks = append(blocks, block)
		at.Add(at, size.Mul(size, big.NewInt(count)))
	}
	return blocks
}

func digits(first, last int64) string {
	if first == last {
		return fmt.Sprint(first)
	}
	return fmt.Sprintf("[%d-%d]", first, last)
}

func anyDigits(least, most int) string {
	switch {
	case most == 0:
		return ""
	case least == most:
		return fmt.Sprintf(`\d{%d}`, most)
	}
	return fmt.Sprintf(`\d{%d,%d}`, least, most)
}

// floatPattern matches numbers up to mantissa × 10^exponent, in the forms that Go writes.
func floatPattern(mantissa string, exponent int64) string {
	fraction := "0*"
	for i := len(mantissa) - 1; i > 1; i-- {
		digit := int64(mantissa[i] - '0')
		if fraction = fmt.Sprintf("%d%s", digit, fraction); digit > 0 {
			fraction = digits(0, digit-1) + `\d*|` + fraction
		}
		fraction = "(" + fraction + ")?"
	}
	whole := int64(mantissa[0] - '0')
	smaller := strings.Join(naturals(new(big.Int), big.NewInt(exponent-1)), "|")
	return fmt.Sprintf(`^-?((0|[1-9]\d{0,20})(\.\d+)?|\d(\.\d+)?[eE](-\d{1,3}|\+?(%s))|(%s(\.\d+)?|%d(\.%s)?)[eE]\+?%d)$`,
		smaller, digits(0, whole-1), whole, fraction, exponent)
}
