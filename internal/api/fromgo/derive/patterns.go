package derive

import (
	"fmt"
	"math/big"
	"strings"
)

const jsonStringPattern = `^"([^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"$`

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
	choices = append(choices, naturals(least, most)...)
	if len(choices) == 0 {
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
		fraction = fmt.Sprintf("%d%s", digit, fraction)
		if digit > 0 {
			fraction = digits(0, digit-1) + `\d*|` + fraction
		}
		fraction = "(" + fraction + ")?"
	}
	whole := int64(mantissa[0] - '0')
	smaller := strings.Join(naturals(new(big.Int), big.NewInt(exponent-1)), "|")
	return fmt.Sprintf(`^-?((0|[1-9]\d{0,20})(\.\d+)?|\d(\.\d+)?[eE](-\d{1,3}|\+?(%s))|(%s(\.\d+)?|%d(\.%s)?)[eE]\+?%d)$`,
		smaller, digits(0, whole-1), whole, fraction, exponent)
}
