package rule

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// ZeroRefusal says why a schema refuses "", 0 or false, or returns "". It evaluates no CEL rule.
func ZeroRefusal(zero jsonval.Value, n *schema.Node) string {
	isString, isNumber := zero.Kind == jsonval.String, zero.Kind == jsonval.Number
	switch {
	case len(n.Enum) > 0 && !slices.ContainsFunc(n.Enum, zero.Equal):
		return zero.String() + " is not in the enum"
	case isString && n.MinLength != nil && *n.MinLength > 0:
		return fmt.Sprintf(`"" is shorter than %d`, *n.MinLength)
	case isString && refusesEmpty(n.Pattern):
		return `"" does not match the pattern`
	case isString && slices.Contains([]string{"date", "date-time", "datetime", "duration", "uri", "email", "hostname", "ipv4", "ipv6", "cidr", "mac", "uuid"}, n.Format):
		return `"" is not of the format ` + n.Format
	case isNumber && n.Minimum != nil && (*n.Minimum > 0 || *n.Minimum == 0 && n.ExclusiveMinimum):
		return "0 does not meet the minimum"
	case isNumber && n.Maximum != nil && (*n.Maximum < 0 || *n.Maximum == 0 && n.ExclusiveMaximum):
		return "0 does not meet the maximum"
	}
	for _, part := range n.AllOf {
		if why := ZeroRefusal(zero, part); why != "" {
			return why
		}
	}
	return ""
}

// refusesEmpty leaves a pattern that does not compile to the rule serverrefusal.
func refusesEmpty(pattern string) bool {
	matches, err := regexp.MatchString(pattern, "")
	return err == nil && !matches
}
