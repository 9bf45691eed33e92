package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/analysis/compare"
	"github.com/crdwright/crdwright/internal/analysis/prove"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

var narrowing = []Party{Stored, Writers}

// widening is the argument for a change that only admits more.
const widening = "what was valid still is, but older clients may meet values that they do not expect"

// compareValues returns what has changed for a value itself, apart from its default and from the values within it.
func (p *kindPair) compareValues(n compare.Pair) (changes []*change) {
	oldType, newType := prove.TypeOf(n.Old), prove.TypeOf(n.New)
	if oldType.Value != newType.Value {
		if t, _ := p.question(n, newType); t != nil {
			c := breaking(nameType, []Party{Stored, Writers, Readers}, "the type goes from %s to %s, so a typed client cannot list the objects that are stored", oldType.Value, newType.Value)
			return []*change{c.at(prove.KeywordType, 0).with(t)}
		}
	}
	if c := compareMerging(n); c != nil {
		changes = append(changes, c)
	}
	if n.New.EmbeddedResource && !n.Old.EmbeddedResource {
		c := breaking(nameType, narrowing, "is an embedded resource now, so it needs apiVersion and kind, and its metadata is validated and pruned")
		values := []any{object{}, object{"apiVersion": "v1", "kind": "-"}}
		return append(changes, c.at("x-kubernetes-embedded-resource", 0).with(&exampleQuery{values: values}))
	}
	if keyword := prove.UnfitBound(n.New); keyword != "" && prove.UnfitBound(n.Old) == "" {
		c := breaking(nameNarrowed, narrowing, "its %s does not fit its type or format, so the API server rejects every value", keyword)
		return append(changes, c.at(keyword, 0).with(&exampleQuery{}).unproven())
	}
	narrowed, harmless := p.compareConstraints(n)
	changes = append(changes, narrowed...)
	if slices.ContainsFunc(narrowed, func(c *change) bool { return c.name != nameFieldRequired }) {
		return changes
	}
	widened := p.findWidenings(n)
	// That a widened constraint admits the old values goes without saying.
	harmless = slices.DeleteFunc(harmless, func(c *change) bool {
		return c.name == nameImplied && slices.ContainsFunc(widened, func(w *change) bool { return w.keyword == c.keyword })
	})
	return slices.Concat(changes, widened, harmless)
}

// question asks whether the old schema implies a constraint. If not it returns a query for an example.
// Else decoder is the Go type that the proof needed, or byFormat, or "".
func (p *kindPair) question(n compare.Pair, c prove.Constraint) (t *exampleQuery, decoder string) {
	q := prove.Question{Old: n.Old, New: n.New, Constraint: c}
	answer := p.prover.Prove(q)
	q.Decoder = p.decoderOf(n, c)
	// A Go type says better than the format which numbers are in use, unless it is only a guess.
	if !answer.Proved && prove.HasNumberFormat(n.Old) && (q.Decoder == "" || isGuess(n, q.Decoder)) {
		answer, decoder = p.prover.Prove(prove.Question{Old: n.Old, New: n.New, Constraint: c, TrustsFormat: true}), byFormat
	}
	if !answer.Proved && q.Decoder != "" {
		answer, decoder = p.prover.Prove(q), q.Decoder
	}
	if answer.Proved {
		return nil, decoder
	}
	return &exampleQuery{constraint: &c, answer: answer, decoder: q.Decoder}, ""
}

// isAffected reports whether a constraint that both sides have may now refuse a value that it admitted.
func isAffected(c prove.Constraint, n compare.Pair) bool {
	switch c.Keyword {
	case prove.KeywordRules:
		return prove.SeesChange(n.Old, n.New, c.Value)
	case "maxProperties":
		return len(prove.NewDefaults(n.Old, n.New)) > 0
	case "allOf", "anyOf", "oneOf", "not", prove.KeywordEnum:
		return prove.GainsDefaults(n.Old, n.New)
	}
	return c.Keyword == "format" && n.Old.Type != n.New.Type
}

// compareConstraints sorts the new constraints into those that may refuse a valid value, and those that cannot.
func (p *kindPair) compareConstraints(n compare.Pair) (narrowed, harmless []*change) {
	all := n.Constraints()
	old, gained := all.Old, map[prove.Constraint]bool{}
	for _, c := range all.Gained() {
		gained[c] = true
	}
	var keywords, implied, guards []prove.Constraint
	var queries []*exampleQuery
	var guarded string
	for _, c := range all.New {
		if !gained[c] && !isAffected(c, n) {
			continue
		}
		switch t, decoder := p.question(n, c); {
		case t == nil && decoder != "":
			guards = append(guards, c)
			if guarded == "" || decoder != byFormat {
				guarded = decoder
			}
		case t == nil && c.Keyword == prove.KeywordRequired:
			harmless = append(harmless, atField(safe(nameImplied, nil, "is now required, but has a default or was needed anyway"), c))
		case t == nil && c.Keyword == prove.KeywordRules:
			harmless = append(harmless, safe(nameImplied, nil, "the rule %s holds for all that the old schema admits", ruleText(c)).at(c.Keyword, c.Index))
		case t == nil:
			implied = append(implied, c)
		case c.Keyword == prove.KeywordRequired && n.Old.Child(schema.Key(c.Value)) == nil:
			narrowed = append(narrowed, atField(breaking(nameFieldRequired, narrowing, "is a new field, and required"), c).with(t).unproven())
		case c.Keyword == prove.KeywordRequired:
			narrowed = append(narrowed, atField(breaking(nameFieldRequired, narrowing, "is now required"), c).with(t).unproven())
		case c.Keyword == prove.KeywordRules && !gained[c]:
			affects := narrowing
			if !c.AppliesOnCreate() {
				affects = []Party{Writers}
			}
			seen := breaking(nameRule, affects, "the rule %s is the same, but a value that it reads has another type or a new default", ruleText(c))
			narrowed = append(narrowed, seen.at(c.Keyword, c.Index).with(t).unproven())
		case !c.AppliesOnCreate():
			narrowed = append(narrowed, breaking(nameRule, []Party{Writers}, "the rule %s restricts updates further", ruleText(c)).at(c.Keyword, c.Index).with(t).unproven())
		case c.Keyword == prove.KeywordRules:
			narrowed = append(narrowed, breaking(nameRule, narrowing, "the rule %s is new or stricter", ruleText(c)).at(c.Keyword, c.Index).with(t).unproven())
		default:
			keywords, queries = append(keywords, c), append(queries, t)
		}
	}
	if keywords != nil {
		narrowed = append(narrowed, breaking(nameNarrowed, narrowing, "%s", describeAll(keywords, old)).at(keywords[0].Keyword, 0).with(queries...).unproven())
	}
	if guards != nil {
		harmless = append(harmless, guardChange(n, guarded).at(guards[0].Keyword, 0))
	} else if implied != nil {
		c := safe(nameImplied, nil, "%s; all that the old schema admits meets that", describeAll(implied, old)).at(implied[0].Keyword, 0)
		c.isGeneral, harmless = true, append(harmless, c)
	}
	if guards == nil && n.Old.Format != "" && prove.GuardsType(n.New) && !prove.GuardsType(n.Old) {
		c := safe(nameUndecodable, nil, "rejects a list or a string in place of its type, which the server let pass beside a format and no typed client decodes")
		c.isGeneral, harmless = true, append(harmless, c)
	}
	return narrowed, harmless
}

func atField(c *change, required prove.Constraint) *change {
	c.field = required.Value
	return c
}

// findWidenings asks the same questions the other way round.
func (p *kindPair) findWidenings(n compare.Pair) (changes []*change) {
	isLost := func(c prove.Constraint) bool {
		return !p.prover.Prove(prove.Question{Old: n.New, New: n.Old, Constraint: c, Decoder: n.New.Origin.Decoder}).Proved
	}
	if old, updated := prove.TypeOf(n.Old), prove.TypeOf(n.New); old.Value != updated.Value && isLost(old) {
		return []*change{safe(nameWidened, []Party{Readers}, "the type goes from %s to %s; what was valid still is, but older clients may not decode the new values", old.Value, updated.Value).
			at(prove.KeywordType, 0)}
	}
	all := n.Constraints()
	updated := all.New
	var phrases []string
	keyword := ""
	if n.New.Format != "" && prove.GuardsType(n.Old) && !prove.GuardsType(n.New) {
		phrases = []string{"the guard against values of another type is gone"}
	}
	for _, c := range all.Lost() {
		isRemovedField := c.Keyword == prove.KeywordRequired && n.New.Child(schema.Key(c.Value)) == nil
		if isRemovedField || !isLost(c) {
			continue
		}
		switch successor := slices.IndexFunc(updated, func(d prove.Constraint) bool { return d.Keyword == c.Keyword }); {
		case c.Keyword == prove.KeywordRequired:
			changes = append(changes, atField(safe(nameWidened, []Party{Readers}, "is now optional; what was valid still is, but older clients may count on it"), c))
		case c.Keyword == prove.KeywordRules:
			changes = append(changes, safe(nameWidened, []Party{Readers}, "the rule %s is looser or gone; %s", ruleText(c), widening).at(c.Keyword, len(n.New.Rules)))
		case successor < 0:
			phrases, keyword = append(phrases, c.Keyword+" "+brief(c.Value)+" is gone"), cmp.Or(keyword, c.Keyword)
		default:
			phrases, keyword = append(phrases, describe(updated[successor], []prove.Constraint{c})), cmp.Or(keyword, c.Keyword)
		}
	}
	if phrases != nil {
		changes = append(changes, safe(nameWidened, []Party{Readers}, "%s; %s", strings.Join(phrases, ", and "), widening).at(keyword, 0))
	}
	return changes
}

func ruleText(c prove.Constraint) string {
	return "`" + brief(strings.Join(strings.Fields(c.Value), " ")) + "`"
}

func describeAll(constraints, old []prove.Constraint) string {
	var phrases []string
	for _, c := range constraints {
		phrases = append(phrases, describe(c, old))
	}
	return strings.Join(phrases, ", and ")
}

// describe says how a keyword differs from the old one of its name.
func describe(c prove.Constraint, old []prove.Constraint) string {
	i := slices.IndexFunc(old, func(d prove.Constraint) bool { return d.Keyword == c.Keyword })
	switch {
	case i < 0:
		return c.Keyword + " " + brief(c.Value) + " is new"
	case c.Same(old[i]):
		return c.Keyword + " " + brief(c.Value) + " now meets a new default or type"
	case c.Keyword != prove.KeywordEnum:
		from, to := differing(old[i].Value, c.Value)
		return c.Keyword + " goes from " + from + " to " + to
	}
	members := func(verb string, values []jsonval.Value) []string {
		if len(values) == 0 {
			return nil
		}
		list := jsonval.List(values...).String()
		return []string{verb + " " + brief(list[1:len(list)-1])}
	}
	before, after := old[i].Schema.Enum, c.Schema.Enum
	return "the enum " + strings.Join(append(members("loses", prove.Missing(before, after)), members("gains", prove.Missing(after, before))...), " and ")
}
