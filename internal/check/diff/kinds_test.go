package diff

import (
	"fmt"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/project/config"
)

const (
	names   = "scope: Cluster, names: {kind: Widget, plural: widgets}"
	webhook = ", conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {name: a, namespace: a}}}}"

	stored   = "served: true, storage: true"
	served   = "served: true, storage: false"
	unserved = "served: false, storage: false"
	scale    = ", subresources: {scale: {specReplicasPath: .spec.a, statusReplicasPath: .status.a}}"
	columns  = ", additionalPrinterColumns: [{name: A, type: integer, jsonPath: .spec.a}, {name: A, type: integer, jsonPath: .spec.b}]"
	status   = ", subresources: {status: {}}"
)

// crd returns a CRD with some members of its spec.
func crd(spec string, versions ...string) string {
	return "---\n{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com}, spec: {group: example.com, " +
		spec + ", versions: [" + strings.Join(versions, ", ") + "]}}\n"
}

func version(name, members, spec string) string {
	return versionWithRoot(name, members, with("spec: {"+spec+"}"))
}

func versionWithRoot(name, members, root string) string {
	return expand(fmt.Sprintf("{name: %s, %s, schema: {openAPIV3Schema: {%s}}}", name, members, root))
}

// inCluster returns a CRD as kubectl prints it.
func inCluster(crd, storedVersions string) string {
	return strings.Replace(crd, "spec: {group", "status: {storedVersions: ["+storedVersions+"]}, spec: {group", 1)
}

// summarise compares the last CRDs with the others, the newest first, and lists the findings with who is hurt.
func summarise(t *testing.T, o Options, crds ...string) string {
	t.Helper()
	var releases []Release
	for _, old := range crds[:len(crds)-1] {
		releases = append(releases, Release{API: readCRDs(t, old)})
	}
	r, problems := Compare(releases, readCRDs(t, crds[len(crds)-1]), o)
	if problems != nil {
		t.Fatal(problems)
	}
	var got []string
	for _, f := range r.Findings {
		got = append(got, strings.TrimSpace(fmt.Sprint(f.Waiver, " ", f.Verdict, " ", f.Name, " ", f.Affects)))
	}
	return strings.Join(append(got, r.Unchecked...), "; ")
}

func TestKindsAndVersions(t *testing.T) {
	v1 := version("v1", stored, pair)
	one := func(members string) string { return crd(names, version("v1", stored+members, pair)) }
	two := func(members, spec string) string { return crd(names, v1, version("v1beta1", members, spec)) }
	named := func(more string) string { return crd(strings.Replace(names, "}", ", "+more+"}", 1), v1) }
	plain, onlyA := one(""), with("a: {type: integer}")
	gadget := strings.NewReplacer("Widget", "Gadget", "widget", "gadget").Replace(plain)
	foreign := strings.ReplaceAll(plain, "example.com", "example.org")
	withStatus := func(root, status string) string {
		return crd(names, versionWithRoot("v1", stored+", subresources: {status: {}}", root+with("status: {"+pair+status+"}")))
	}
	for name, c := range map[string]struct {
		crds []string
		want string
	}{
		"a new kind":                    {[]string{plain, plain + gadget}, ""},
		"a removed kind":                {[]string{plain + gadget, plain}, "breaking kindremoved [stored writers readers]"},
		"a removed group":               {[]string{plain + foreign, plain}, "breaking kindremoved [stored writers readers]"},
		"a whole cluster":               {[]string{inCluster(plain, "v1") + inCluster(foreign, "v1"), plain}, "the cluster's kinds of other groups are not compared: example.org"},
		"a renamed group":               {[]string{inCluster(foreign, "v1"), plain}, "breaking kindremoved [stored writers readers]"},
		"a renamed kind":                {[]string{plain, strings.Replace(plain, "Widget", "Gadget", 1)}, "breaking nameschanged [upgrade writers readers]"},
		"another plural":                {[]string{plain, strings.ReplaceAll(plain, "widgets", "things")}, "breaking nameschanged [upgrade stored writers readers]"},
		"another scope":                 {[]string{plain, strings.Replace(plain, "Cluster", "Namespaced", 1)}, "breaking scopechanged [upgrade writers readers]"},
		"names spelt out":               {[]string{plain, named("singular: widget, listKind: WidgetList, shortNames: [wd]")}, ""},
		"another list kind":             {[]string{plain, named("listKind: Widgets")}, "breaking nameschanged [readers]"},
		"a removed shortcut":            {[]string{named("shortNames: [wd]"), plain}, "breaking nameschanged [readers]"},
		"a removed category":            {[]string{named("categories: [all]"), plain}, "breaking nameschanged [readers]"},
		"a new version":                 {[]string{plain, two(served, pair)}, ""},
		"a deprecation":                 {[]string{plain, one(", deprecated: true")}, ""},
		"a removed version":             {[]string{two(served, pair), plain}, "breaking versionremoved [writers readers]"},
		"an unserved version":           {[]string{two(served, pair), two(unserved, pair)}, "breaking versionunserved [writers readers]"},
		"a version that was not served": {[]string{two(unserved, pair), plain}, "safe versionremoved []"},
		"one that a cluster stored":     {[]string{inCluster(two(unserved, pair), "v1beta1, v1"), plain}, "breaking storedversionremoved [upgrade]"},
		"one that a release stored": {
			[]string{two(unserved, pair), crd(names, version("v1beta1", stored, pair)), plain}, "breaking storedversionremoved [upgrade]",
		},
		"an unserved version still prunes": {
			[]string{inCluster(two(unserved, pair), "v1beta1, v1"), two(unserved, onlyA)}, "breaking fieldremoved [stored writers readers]",
		},
		"but does not validate": {
			[]string{inCluster(two(unserved, pair), "v1beta1, v1"), two(unserved, pair+", required: [a]")}, "safe constraintimplied []",
		},
		"another stored version": {[]string{two(served, pair), crd(names, version("v1", served, pair), version("v1beta1", stored, pair))}, "safe storagechanged []"},
		"one that lacks a field": {
			[]string{two(served, onlyA), crd(names, version("v1", served, pair), version("v1beta1", stored, onlyA))},
			"breaking fieldnotstored [stored writers]; safe storagechanged []",
		},
		"a field that is not stored":    {[]string{two(served, onlyA), two(served, with("a: {type: integer}, c: {type: integer}"))}, "breaking fieldnotstored [stored writers]"},
		"a type that is not stored":     {[]string{two(served, onlyA), two(served, with("a: {type: integer}, b: {type: string}"))}, "breaking fieldnotstored [stored readers]; breaking fieldnotstored [stored readers]"},
		"versions that differed before": {[]string{two(served, with("c: {type: integer}")), two(served, with("c: {type: integer}"))}, ""},
		"and differ further":            {[]string{two(served, with("c: {type: integer}")), two(served, with("c: {type: integer}, d: {type: integer}"))}, "breaking fieldnotstored [stored writers]"},
		"a field behind a webhook":      {[]string{crd(names+webhook, v1), crd(names+webhook, v1, version("v2", served, textMap))}, ""},
		"a new webhook":                 {[]string{two(served, pair), crd(names+webhook, v1, version("v1beta1", served, pair))}, "safe conversionchanged []"},
		"a removed webhook":             {[]string{crd(names+webhook, v1, version("v1beta1", served, pair)), two(served, pair)}, "breaking conversionchanged [stored writers readers]"},
		"a new status subresource":      {[]string{plain, one(status)}, "breaking subresourcechanged [writers]"},
		"a removed status":              {[]string{one(status), plain}, "breaking subresourcechanged [writers]"},
		"another default status":        {[]string{withStatus("", ", default: {a: 1}"), withStatus("", ", default: {a: 2}")}, "safe defaultchanged [readers]"},
		"a first default status":        {[]string{withStatus("", ""), withStatus("", ", default: {a: 2}")}, "breaking defaultchanged [stored writers readers]"},
		"a required default status":     {[]string{withStatus("", ", default: {}"), withStatus("required: [status], ", ", default: {}")}, "breaking fieldrequired [stored writers]"},
		"a scale that rejects values":   {[]string{plain, one(scale)}, "breaking subresourcechanged [stored writers]"},
		"a scale on a string": {
			[]string{crd(names, version("v1", stored, textMap)), crd(names, version("v1", stored+scale, textMap))}, "breaking subresourcechanged [stored writers]",
		},
		"a harmless scale": {
			[]string{
				crd(names, version("v1", stored, with("a: {type: integer, format: int32, minimum: 0}"))),
				crd(names, version("v1", stored+scale, with("a: {type: integer, format: int32, minimum: 0}"))),
			}, "",
		},
		"a removed scale":            {[]string{one(scale), plain}, "breaking subresourcechanged [writers readers]"},
		"a removed selectable field": {[]string{one(", selectableFields: [{jsonPath: .spec.a}]"), plain}, "breaking selectablefieldremoved [readers]"},
		"two columns of one name":    {[]string{one(columns), one(columns)}, ""},
		"a removed column":           {[]string{one(columns), plain}, "safe columnchanged [readers]"},
		"a bound on the name": {
			[]string{plain, strings.Replace(plain, "properties: {spec", "properties: {metadata: {"+with("name: {type: string, maxLength: 63}")+"}, spec", 1)},
			"breaking valuesnarrowed [stored writers]",
		},
	} {
		if got := summarise(t, Options{}, c.crds...); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestPatchedWebhook(t *testing.T) {
	v1, v2 := version("v1", stored, pair), version("v2", served, textMap)
	o := Options{Conversions: config.Conversions{{Patched: true}}}
	for _, old := range []string{crd(names, v1), crd(names+webhook, v1, v2)} {
		if got := summarise(t, o, old, crd(names, v1, v2)); got != "" {
			t.Errorf("got %q from %s", got, old)
		}
	}
}

func TestAlphaVersionsMayBreak(t *testing.T) {
	o := Options{Diff: config.Diff{AlphaMayBreak: true}}
	both := func(spec string) string {
		return crd(names, version("v1", served, spec), version("v1alpha1", stored, spec))
	}
	const want = "breaking valuesnarrowed [stored writers]; alpha breaking valuesnarrowed [stored writers]"
	if got := summarise(t, o, both(text), both(text+", minLength: 1")); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := summarise(t, o, both(text), crd(names, version("v1", stored, text))), "breaking storedversionremoved [upgrade writers readers]"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOLM(t *testing.T) {
	for _, c := range []struct {
		old, updated string
		blocks       bool
	}{
		{text + ", description: a", text + ", description: b", false},
		{text + ", enum: [a]", text + ", enum: [a, b]", false},
		{text + ", enum: [a, b]", text + ", enum: [a]", true},
		{text + ", enum: [a]", text + ", enum: [a], maxLength: 5", true},
		{text + ", maxLength: 5", text + ", maxLength: 4", true},
		{text + ", maxLength: 5", text + ", maxLength: 6", false},
		{text + ", pattern: a", text, true},
		{text + ", pattern: '[a]'", text + ", pattern: a", true},
		{integer + rules("self > 5"), integer + rules("self > 0"), true},
		{textList, textList + ", list: atomic", true},
		{with("a: {type: integer}"), pair, false},
		{pair, with("a: {type: integer}"), true},
		{pair + ", required: [a]", pair, false},
		{pair, pair + ", required: [a]", true},
	} {
		got := summarise(t, Options{OLM: true}, crd(names, version("v1", stored, c.old)), crd(names, version("v1", stored, c.updated)))
		if want := map[bool]string{true: "breaking olmblocked [upgrade]"}[c.blocks]; got != want {
			t.Errorf("from %s to %s: got %q, want %q", c.old, c.updated, got, want)
		}
	}
}

func TestWhatTheServerDoesAroundTheSchema(t *testing.T) {
	a := func(keywords string) string { return with("a: {type: integer" + keywords + "}") }
	one := func(members, spec string) string { return crd(names, version("v1", stored+members, spec)) }
	moved := func(v1, v2 string) string { return crd(names, version("v1", served, v1), version("v2", stored, v2)) }
	unmoved := func(v1, v2 string) string { return crd(names, version("v1", stored, v1), version("v2", served, v2)) }
	withStatus := func(root, status string) string {
		return crd(names, versionWithRoot("v1", stored+", subresources: {status: {}}", with("spec: {"+pair+"}, status: {"+pair+status+"}")+root))
	}
	frozen := func(more string) string { return with("b: {type: integer}, "+more) + rules("self == oldSelf") }
	twoStatuses := func(value string) string {
		root := with("status: {" + pair + ", default: " + value + "}")
		return crd(names, versionWithRoot("v1", stored+status, root), versionWithRoot("v2", served+status, root))
	}
	const (
		replicas   = ", format: int32, minimum: 0"
		storage    = "; safe storagechanged []"
		newDefault = "breaking defaultchanged [writers readers]"
	)
	readsStatus := rules("!has(self.status) || self.status.a < 2")
	for name, c := range map[string][3]string{
		"null replicas":            {one(scale, a("")), one(scale, a(", nullable: true")), "breaking nullablechanged [writers]"},
		"a scale on null replicas": {one("", a(replicas+", nullable: true")), one(scale, a(replicas+", nullable: true")), "breaking subresourcechanged [stored writers]"},
		"negative replicas":        {one("", "type: object"), one(scale, a(", default: -1")), "breaking subresourcechanged [stored writers]"},
		"one replica":              {one("", "type: object"), one(scale, a(", default: 1")), ""},
		"a scale below a string":   {one("", text), one(scale, text), "breaking subresourcechanged [stored writers]"},

		"the default of a new storage version": {one("", a("")), moved(a(""), a(", default: 3")), newDefault + storage},
		"of one that was served":               {unmoved(a(""), a(", default: 3")), moved(a(""), a(", default: 3")), newDefault + storage},
		"of one that no longer stores":         {moved(a(""), a(", default: 3")), unmoved(a(""), a(", default: 3")), newDefault + storage},
		"for a field with its own":             {one("", a(", default: 1")), moved(a(", default: 1"), a(", default: 3")), storage[2:]},
		"for a required field":                 {one("", a("")+", required: [a]"), moved(a("")+", required: [a]", a(", default: 3")), storage[2:]},
		"for one that only the storage version required": {
			moved(a(""), a("")+", required: [a]"), moved(a(""), a(", default: 3")+", required: [a]"), newDefault + "; safe defaultchanged []",
		},
		"a new default that stored objects lack": {
			moved(frozen(""), frozen("")), moved(frozen("a: {type: integer, default: 1}"), frozen("a: {type: integer}")), "undecided defaultchanged [writers]",
		},
		"one that they get": {
			moved(frozen(""), frozen("")), moved(frozen("a: {type: integer, default: 1}"), frozen("a: {type: integer, default: 1}")), "",
		},
		"a null that is not stored": {one("", a(", nullable: true")), moved(a(", nullable: true"), a("")), "breaking nullablechanged [writers readers]" + storage},
		"a narrower integer":        {one("", a(", format: int64")), moved(a(", format: int64"), a(", format: int32")), "breaking fieldnotstored [stored readers]" + storage},
		"behind a webhook": {
			one("", a("")), crd(names+webhook, version("v1", served, a("")), version("v2", stored, a(", default: 3"))), storage[2:] + "; safe conversionchanged []",
		},

		"another default status in two versions": {twoStatuses("{a: 1}"), twoStatuses("{a: 2}"), "safe defaultchanged [readers]"},
		"a default status that a rule reads": {
			withStatus(readsStatus, ", default: {a: 1}"), withStatus(readsStatus, ", default: {a: 2}"), "undecided defaultchanged [writers]",
		},
	} {
		if got := summarise(t, Options{}, c[0], c[1]); got != c[2] {
			t.Errorf("%s: got %q, want %q", name, got, c[2])
		}
	}
}

func TestEachCRDThatDiffersGetsTheServersVerdict(t *testing.T) {
	rule := func(members string) string {
		return crd(names, version("v1", stored, integer+", rules: [{rule: 'self > 0'"+members+"}]"))
	}
	old, v1 := rule(""), version("v1", stored, integer+rules("self > 0"))
	edited := func(from, to string) string { return strings.Replace(old, from, to, 1) }
	for name, updated := range map[string]string{
		"a message that does not compile": rule(`, messageExpression: '"a" + self'`),
		"a bad reason":                    rule(", reason: Invalid"),
		"a bad field path":                rule(", fieldPath: size"),
		"a bad column":                    edited(stored, stored+", additionalPrinterColumns: [{name: A, type: int, jsonPath: .spec}]"),
		"no stored version":               edited(stored, served),
		"two stored versions":             crd(names, v1, strings.Replace(v1, "v1", "v2", 1)),
		"a version without a schema":      crd(names, v1, "{name: v2, "+unserved+"}"),
		"a warning without a deprecation": edited(stored, stored+", deprecationWarning: a"),
		"a description of the metadata":   edited("properties: {spec", "properties: {metadata: {type: object, description: a}, spec"),
		"a title in a junctor":            edited(integer, integer+", not: {title: a, maximum: 0}"),
		"another name":                    edited("widgets.example.com", "widget.example.com"),
		"a new kind":                      old + strings.NewReplacer("Widget", "Gadget", "widget", "gadget", "self > 0", "self >").Replace(old),
	} {
		if got := summarise(t, Options{}, old, updated); !strings.HasPrefix(got, "breaking crdrefused [upgrade]") {
			t.Errorf("%s: got %q", name, got)
		}
	}
	if got := summarise(t, Options{}, old, rule(", message: a")); got != "" {
		t.Errorf("a message: got %q", got)
	}
}

func TestOlderServersDoNotRatchetTheStatus(t *testing.T) {
	for _, c := range []struct {
		server                kube.Version
		members, spec, inside string
		want                  bool
	}{
		{32, status, rules("self < 3"), "", true},
		{32, status, "", ", maximum: 3", true},
		{32, status, ", maximum: 3", "", false},
		{32, "", rules("self < 3"), "", false},
		{33, status, rules("self < 3"), "", false},
		{0, status, "", ", maximum: 3", false},
	} {
		release := func(spec, inside string) *api.API {
			return readCRDs(t, crd(names, versionWithRoot("v1", stored+c.members, with("spec: {"+integer+spec+"}, status: {"+with("a: {"+integer+inside+"}")+"}"))))
		}
		r, _ := Compare([]Release{{API: release("", "")}}, release(c.spec, c.inside), Options{Kubernetes: c.server})
		if f := r.Findings[0]; f.Ratchet == "" || f.BlocksStatus != c.want {
			t.Errorf("%+v: got %q, %v", c, f.Ratchet, f.BlocksStatus)
		}
	}
}
