package roundtrip

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/kube/ranges"
)

// IntegerRange returns the rule integerrange.
func IntegerRange() *rule.Rule {
	return &rule.Rule{
		Name: "integerrange", Check: rule.Plain(integerRange),
		Summary: "An integer that is named like a port, a replica count, a percentage or a number of seconds has bounds.",
		Reason: "Without them the API server and every generated client admit a port of -1. A name is only a hint, and a new bound " +
			"can reject objects that work today, so the rule suggests markers and has no fix. A bound, an enum or a CEL rule on the " +
			"field, on its type or in `crdwright.yaml` satisfies it, and so does a Go type that is narrow enough.",
	}
}

// A meaning is what a name suggests. most is 0 where there is no upper bound.
type meaning struct {
	noun        string
	name        *regexp.Regexp
	least, most int
}

func integerRange(p *rule.Pass) {
	// The names are matched as words with a space before each. The unit comes first: portTimeoutSeconds is no port.
	meanings := []meaning{
		{"a number of seconds", regexp.MustCompile(` (seconds|secs)( after .*)?$| sec$`), 0, 0},
		{"a percentage", regexp.MustCompile(` (percent|percentage|pct)$|^ percent(age)? `), 0, 100},
		{"a replica count", regexp.MustCompile(` (replicas|replica count)$`), 0, 0},
		{"a port", regexp.MustCompile(` (port|ports|port number)$`), 1, 65535},
	}
	word := regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+?(?:[A-Z][a-z]+|$)`)
	acronym := regexp.MustCompile(`([A-Z])([A-Z][a-z])`)
	uses := usesInKinds(p)
	eachField(p, func(f *model.Field, n *schema.Node, _ bool) {
		words := " " + strings.ToLower(strings.Join(word.FindAllString(acronym.ReplaceAllString(f.Key(), "$1 $2"), -1), " "))
		if cmp.Or(n.Items, n).Type != schema.Integer || ranges.FromTags(p.Field(f).Markers) != (ranges.Range{}) {
			return
		}
		for _, m := range meanings {
			if !m.name.MatchString(words) {
				continue
			}
			// A single integer that is named in the plural counts ports.
			counts := strings.HasSuffix(words, " ports") && n.Items == nil
			if !counts && !m.boundsAll(n) && !m.boundsAll(uses[f.At]...) {
				p.Report(rule.Finding(f.At, "%s is named like %s, and has no bounds", f, m.noun).WithHint("if it is one, add %s", m.markers(n)))
			}
			return
		}
	})
}

// boundsAll reports whether there are schemas, and each has bounds that someone chose or that suit the meaning.
func (m meaning) boundsAll(schemas ...*schema.Node) bool {
	for _, whole := range schemas {
		n := cmp.Or(whole.Items, whole)
		_, least := n.Origin.Marked(marker.Minimum.Keyword)
		_, most := n.Origin.Marked(marker.Maximum.Keyword)
		suits := n.Minimum != nil && *n.Minimum >= 0 && (m.most == 0 || n.Maximum != nil && *n.Maximum <= float64(m.most))
		if !least && !most && !suits && len(n.Enum)+len(n.Rules)+len(whole.Rules) == 0 {
			return false
		}
	}
	return len(schemas) > 0
}

func (m meaning) markers(n *schema.Node) string {
	prefix := "+kubebuilder:validation:"
	if n.Items != nil {
		prefix += "items:"
	}
	text := prefix + "Minimum=" + strconv.Itoa(m.least)
	if m.most > 0 {
		text += " and " + prefix + "Maximum=" + strconv.Itoa(m.most)
	}
	return text
}

// usesInKinds returns the schemas that each field has in the CRDs, where the configuration may have bounded it by its path.
func usesInKinds(p *rule.Pass) map[diag.Range][]*schema.Node {
	uses, seen := map[diag.Range][]*schema.Node{}, map[*schema.Node]bool{}
	for _, k := range p.API.Kinds {
		for _, v := range k.Versions {
			v.Schema.Walk(func(_ schema.Path, n *schema.Node) bool {
				if seen[n] {
					return false
				}
				seen[n], uses[n.Origin.At] = true, append(uses[n.Origin.At], n)
				return true
			})
		}
	}
	return uses
}
