package conventions

import (
	"maps"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

func unions() *rule.Rule {
	return &rule.Rule{
		Name:    "unions",
		Summary: "A union has one required discriminator, and its members are optional.",
		Reason: "The discriminator tells a client which member is set, even one that the client does not know. A member that is " +
			"required or has a default is set whatever the discriminator says. The rule reads `+union`, `+unionDiscriminator` and " +
			"`+unionMember`; where a `+union` marks no member, all its other fields are members. It also reads " +
			"`+k8s:unionDiscriminator` and `+k8s:unionMember`. Such a union needs no discriminator, nor does one with " +
			"`ExactlyOneOf` or `AtMostOneOf`.",
		Check: rule.Plain(func(p *rule.Pass) {
			for _, d := range p.Types {
				if d.IsStruct {
					checkUnions(p, d)
				}
			}
		}),
	}
}

// A union is the fields of a struct that take part in one choice.
type union struct{ discriminators, members []field }

func checkUnions(p *rule.Pass, d *model.Decl) {
	var plain union
	var unmarked []field
	// One struct may hold several unions of tags, each under the name in their "union" argument.
	tagged := map[string]union{}
	for _, declared := range d.Type().Fields {
		if declared.Role() != model.Keyed {
			continue
		}
		f := field{declared, d.Type(), p.Input}
		switch ms := f.marks(); {
		case ms.has("unionDiscriminator"):
			plain.discriminators = append(plain.discriminators, f)
		case ms.has("unionMember", "unionMember,optional"):
			plain.members = append(plain.members, f)
		default:
			unmarked = append(unmarked, f)
		}
		for _, m := range f.marks().named("k8s:unionDiscriminator", "k8s:unionMember") {
			name := m.Attributes(m.Name)["union"]
			u := tagged[name]
			if strings.HasSuffix(m.Name, "Member") {
				u.members = append(u.members, f)
			} else {
				u.discriminators = append(u.discriminators, f)
			}
			tagged[name] = u
		}
	}
	s := typeSubject(p.Input, d)
	if s.own.has("union") && len(plain.members) == 0 && len(tagged) == 0 {
		plain.members = unmarked
	}
	if len(plain.members) > 0 && len(plain.discriminators) == 0 && !s.own.has(marker.ExactlyOneOf.Name, marker.AtMostOneOf.Name) {
		p.Report(s.finding("is a union, and has no discriminator").
			WithHint("add a required field that names the member which is set, and mark it +unionDiscriminator"))
	}
	for _, u := range append(slices.Collect(maps.Values(tagged)), plain) {
		u.check(p)
	}
}

func (u union) check(p *rule.Pass) {
	for i, f := range u.discriminators {
		switch {
		case i > 0:
			p.Report(f.finding("is a second discriminator of its union, beside %s", u.discriminators[0].Name).
				WithHint("keep one, and move the other with its members to a struct of their own"))
		case !p.Field(f.Field).Required && f.value().Default == nil:
			p.Report(f.finding("is the discriminator of a union, and is optional").WithHint("mark it +%s instead", required))
		}
	}
	for _, f := range u.members {
		switch {
		case p.Field(f.Field).Required:
			p.Report(f.finding("is a member of a union, and is required").WithHint("mark it +%s instead", optional))
		case f.value().Default != nil:
			p.Report(f.finding("is a member of a union, and has a default, so it is always set").
				WithHint("remove the default, or move it to a field inside the member"))
		}
	}
}
