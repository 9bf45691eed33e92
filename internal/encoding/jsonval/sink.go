package jsonval

import (
	"slices"
	"unicode"
)

// A Sink receives a document as a stream, so that a large one is never built in memory.
type Sink interface {
	BeginObject()
	Key(key string)
	EndObject()
	BeginArray()
	EndArray()
	// Scalar receives a value that is not an array or an object.
	Scalar(kind Kind, text string)
}

// Write sends v to s, members in their own order.
func (v Value) Write(s Sink) { v.write(s, false) }

// WriteSorted sends v to s, members in the order of CompareKeys.
func (v Value) WriteSorted(s Sink) { v.write(s, true) }

func (v Value) write(s Sink, sorted bool) {
	switch v.Kind {
	case Array:
		s.BeginArray()
		for _, item := range v.Items {
			item.write(s, sorted)
		}
		s.EndArray()
	case Object:
		members := v.Members
		if sorted {
			members = slices.Clone(members)
			slices.SortStableFunc(members, func(a, b Member) int { return CompareKeys(a.Key, b.Key) })
		}
		s.BeginObject()
		for _, m := range members {
			s.Key(m.Key)
			m.Value.write(s, sorted)
		}
		s.EndObject()
	default:
		s.Scalar(v.Kind, v.Text)
	}
}

// CompareKeys orders keys as sigs.k8s.io/yaml does: runs of digits by their
// value, and all other characters before letters.
func CompareKeys(a, b string) int {
	if i := commonASCII(a, b); i < len(a) && i < len(b) && isASCIILetter(a[i]) && isASCIILetter(b[i]) {
		return int(a[i]) - int(b[i])
	}
	x, y := []rune(a), []rune(b)
	i := 0
	for i < len(x) && i < len(y) && x[i] == y[i] {
		i++
	}
	if i == len(x) || i == len(y) {
		return len(x) - len(y)
	}
	switch xLetter, yLetter := unicode.IsLetter(x[i]), unicode.IsLetter(y[i]); {
	case xLetter && yLetter:
		return int(x[i] - y[i])
	case xLetter:
		return 1
	case yLetter:
		return -1
	}
	// A zero is significant when the shared digits before it are not all zeros.
	var lead int64
	if x[i] == '0' || y[i] == '0' {
		for j := i - 1; j >= 0 && unicode.IsDigit(x[j]); j-- {
			if x[j] != '0' {
				lead = 1
			}
		}
	}
	xValue, xDigits := digitRun(x[i:], lead)
	yValue, yDigits := digitRun(y[i:], lead)
	switch {
	case xValue < yValue:
		return -1
	case xValue > yValue:
		return 1
	case xDigits != yDigits:
		return xDigits - yDigits
	}
	return int(x[i] - y[i])
}

func commonASCII(a, b string) int {
	i := 0
	for i < len(a) && i < len(b) && a[i] == b[i] {
		i++
	}
	return i
}

func isASCIILetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

func digitRun(text []rune, lead int64) (value int64, digits int) {
	value = lead
	for ; digits < len(text) && unicode.IsDigit(text[digits]); digits++ {
		value = value*10 + int64(text[digits]-'0')
	}
	return value, digits
}
