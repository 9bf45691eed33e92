package knowntype

import "math"

// An IntegerRange holds the inclusive bounds of an integer type.
type IntegerRange struct {
	Min int64
	Max uint64
}

// RangeOf returns the range of a predeclared integer type. It takes int and uint as 64 bits wide, as they are wherever Kubernetes runs.
func RangeOf(name string) (r IntegerRange, isInteger bool) {
	switch name {
	case "int8":
		return IntegerRange{math.MinInt8, math.MaxInt8}, true
	case "int16":
		return IntegerRange{math.MinInt16, math.MaxInt16}, true
	case "int32":
		return IntegerRange{math.MinInt32, math.MaxInt32}, true
	case "int64", "int":
		return IntegerRange{math.MinInt64, math.MaxInt64}, true
	case "uint8":
		return IntegerRange{0, math.MaxUint8}, true
	case "uint16":
		return IntegerRange{0, math.MaxUint16}, true
	case "uint32":
		return IntegerRange{0, math.MaxUint32}, true
	case "uint64", "uint", "uintptr":
		return IntegerRange{0, math.MaxUint64}, true
	}
	return IntegerRange{}, false
}

// Bounds returns the range as a schema's minimum and maximum. A 64-bit bound is nil: the API server enforces that one itself.
func (r IntegerRange) Bounds() (minimum, maximum *float64) {
	if r.Min > math.MinInt64 {
		minimum = new(float64(r.Min))
	}
	if r.Max < math.MaxInt64 {
		maximum = new(float64(r.Max))
	}
	return minimum, maximum
}
