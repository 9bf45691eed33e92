package roundtrip

import (
	"regexp"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

func defaultedZero(p *rule.Pass) {
	eachField(p, func(f *model.Field, n *schema.Node, _ bool) {
		zero, ok := zeroScalar(f)
		if !ok || zero.Kind == jsonval.String || !f.JSON.Omits() || n.Default == nil || n.Default.Equal(zero) || rule.ZeroRefusal(zero, n) != "" {
			return
		}
		if n.Type == schema.Boolean || zeroIsMeant(f, n) {
			p.Report(rule.Finding(f.At, "a Go client cannot set %s to %s: the value is left out, and the default %s takes its place", f, zero, n.Default).
				WithHint("make the field a pointer"))
		}
	})
}

// zeroIsMeant reports whether the author of a number that admits 0 shows that users will want to set it to 0.
func zeroIsMeant(f *model.Field, n *schema.Node) bool {
	isListed := rule.States(n, marker.Minimum) || len(n.Flattened().Enum) > 0
	// A default of -1 stands for "no limit", and is chosen because 0 is a limit.
	hasNegativeDefault := n.Default.Int64() < 0
	return isListed || hasNegativeDefault || strings.HasSuffix(strings.ToLower(f.Key()), "replicas") || describesZero(f.Doc)
}

// describesZero reports whether a description gives 0 a meaning, as "0 disables the check" does.
// "If 0, the default is used" and "must be greater than 0" give it none.
func describesZero(doc string) bool {
	zero := regexp.MustCompile("(^|[\\s(\"'`])(0|zero)($|[\\s)\"'`,:])")
	dismissal := regexp.MustCompile(`default|than|unset|not set|non.zero|(not|never) be`)
	sentences := regexp.MustCompile(`[.;](\s|$)`).Split(strings.ToLower(doc), -1)
	return slices.ContainsFunc(sentences, func(s string) bool { return zero.MatchString(s) && !dismissal.MatchString(s) })
}
