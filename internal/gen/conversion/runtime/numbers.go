package runtime

import (
	"fmt"
	"reflect"
	"strconv"
)

// convertNumberExactly converts a number to a type that may not hold it. It fails unless JSON writes the same number for both.
func convertNumberExactly[In, Out any](in In, out *Out, field string) error {
	decimal := func(v reflect.Value) string {
		switch {
		case v.CanInt():
			return strconv.FormatInt(v.Int(), 10)
		case v.CanUint():
			return strconv.FormatUint(v.Uint(), 10)
		case v.Float() == 0:
			return "0"
		}
		return strconv.FormatFloat(v.Float(), 'f', -1, v.Type().Bits())
	}
	var result Out
	text, target := decimal(reflect.ValueOf(in)), reflect.ValueOf(&result).Elem()
	// A text that does not parse, or a number that overflows, gives another number, which the comparison finds.
	switch {
	case target.CanInt():
		n, _ := strconv.ParseInt(text, 10, 64)
		target.SetInt(n)
	case target.CanUint():
		n, _ := strconv.ParseUint(text, 10, 64)
		target.SetUint(n)
	default:
		n, _ := strconv.ParseFloat(text, target.Type().Bits())
		target.SetFloat(n)
	}
	if decimal(target) != text {
		return fmt.Errorf("%s is %s, which the other version cannot hold in its %s", field, text, target.Kind())
	}
	*out = result
	return nil
}
