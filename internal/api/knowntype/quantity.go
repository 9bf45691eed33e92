package knowntype

import "fmt"

// QuantityComparison returns the CEL rule that a Quantity compares with a bound by an operator such as "<=".
//
// The API server runs rules even on a string that has failed its pattern, so the rule leaves a long exponent,
// on which the parser would stall, to that pattern.
func QuantityComparison(operator, bound string) string {
	return fmt.Sprintf("type(self) == int ? double(self) %[1]s quantity('%[2]s').asApproximateFloat() : "+
		"self.matches('[eE].{5}') || quantity(self).compareTo(quantity('%[2]s')) %[1]s 0", operator, bound)
}
