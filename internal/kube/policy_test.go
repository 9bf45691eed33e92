package kube

import (
	"fmt"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

func TestUnknownPartsDecideNoPolicy(t *testing.T) {
	parse := func(text string) jsonval.Value {
		v, err := jsonval.Parse([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
	object := PartialOf(parse(`{"n":1,"open":{"a":"x"},"list":["a"],"texts":["a","b"],
		"items":[{"n":1},{"n":2}],"long":[0,1,2,3,4,5,6,7,8,9]}`))
	object.Set("u", &Partial{Unknown: "u"})
	object.Lookup("open").More, object.Lookup("list").More, object.Lookup("texts").Items[1].Unknown = "more", "more", "u"
	object.Lookup("items").Items[1].Set("n", &Partial{Unknown: "u"})
	request := &PolicyRequest{Resource: api.Resource{Name: "pods", Scope: api.Cluster}, Object: object}
	binding, _ := ReadPolicyBinding(parse(`{"spec":{"validationActions":["Deny"]}}`))
	costly := strings.Repeat("object.long.all(a, ", 6) + "a >= 0))))))"
	const constraints = `{"resourceRules":[{"apiGroups":["*"],"apiVersions":["*"],"operations":["*"],"resources":["*"]}]}`
	compiler := Newest.PolicyCompiler()
	for want, expressions := range map[string][]string{
		"admitted": {
			"object.u == 1 || object.n == 1", "'a' in object.open", "'a' in object.list", "object.list.exists(x, x == 'a')",
			"object != null", "object.items.exists(i, i.n == 1)", "object.open.exists(k, v, v == 'x')",
		},
		"denied": {
			"object.u == 1 && object.n == 2", "object.list.all(x, x != 'a')", "object.open.all(k, k != 'a')",
			"object.items.all(i, i.n > 1)", "object.none == 1", costly,
		},
		"unknown": {
			"has(object.u)", "'u' in object", "object.?u.orValue(1) == 1", "object.?u.hasValue()",
			"object.?u.optMap(x, x + 1) == optional.of(1)", "object.?u.or(optional.of(1)).value() == 1", "object.u.a.b == 1",
			"object.open[object.u] == 'x'", "object.none == 1 || object.u == 1", "has(object.open.b)", "size(object.open) == 1",
			"object.open == {'a': 'x'}", "{'a': 'x'} == object.open", "object.open.all(k, v, v == 'x')", "size(object.list) == 1",
			"'b' in object.list", "object.list == ['a']", "['a'] == object.list", "object.list.all(x, x == 'a')",
			"object.list.join() == 'a'", "sets.contains(object.list, ['b'])", "object.list.indexOf('b') >= 0", "object.list[3] == 'a'",
			"object.list.filter(x, x == 'a').size() == 1", "object.list.exists_one(x, x == 'a')", "'b' in object.list + ['c']",
			"'b' in ['c'] + object.list", "'b' in object.texts", "object.items.all(i, i.n == 1)", "2 in object.items.map(i, i.n)",
			"object.items[0] == object.items[1]", "object.items.sortBy(i, i.n)[0].n == 1", "object.u.split(':').size() == 2",
			"object.u.lowerAscii().replace('a', 'b') == ''", "object.u.matches('a')", "'a'.matches(object.u)",
			"object.u.find('a') == ''", "object.u.join(',') == ''", "object.u.distinct() == [1]", "sets.intersects(object.u, ['a'])",
			"quantity(object.u).isLessThan(quantity('1'))", "cidr('10.0.0.0/8').containsIP(ip(object.u))",
			"url(object.u).getHost() == ''", "'%s'.format([object.u]) == ''", "format.dns1123Label().validate(object.u).hasValue()",
			"semver(object.u).major() == 1", "object.u.sum() == 1", "object.u ? true : false",
			"request.userInfo.groups.exists(g, g == 'a')", "authorizer.group('').resource('pods').check('get').allowed()",
			"authorizer.serviceAccount('a', 'b').path('/').check('get').allowed()",
		},
	} {
		for _, expression := range expressions {
			// An expression must have the same verdict as a variable that an earlier one has computed.
			for _, form := range []string{
				`"validations":[{"expression":%s}]`,
				`"variables":[{"name":"v","expression":%s}],
				"validations":[{"expression":"variables.v == true || true"},{"expression":"variables.v == true"}]`,
			} {
				spec := fmt.Sprintf(form, jsonval.Str(expression))
				policy, err := compiler.Compile(parse(`{"spec":{"matchConstraints":` + constraints + "," + spec + `}}`))
				if err != nil || policy.Refusals != nil {
					t.Fatalf("%s: %v %v", expression, err, policy.Refusals)
				}
				got, objections := "admitted", policy.Judge(binding, request, nil)
				for _, o := range objections {
					got = map[bool]string{true: "denied", false: "unknown"}[o.Unknown == ""]
				}
				if got != want {
					t.Errorf("%s is %s, want %s: %+v", spec, got, want, objections)
				}
			}
		}
	}
}
