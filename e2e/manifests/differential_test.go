// Package manifests holds roles, webhook configurations and patched CRDs against controller-gen and the real server.
package manifests

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

var seeds = flag.Uint64("seeds", 3, "how many modules to generate")

func TestMain(m *testing.M) { harness.Main(m) }

type dice struct{ *rand.Rand }

func (d dice) pick(among ...string) string { return among[d.IntN(len(among))] }

// list returns one to three entries, which may repeat.
func (d dice) list(among ...string) string {
	entries := make([]string, 1+d.IntN(3))
	for i := range entries {
		entries[i] = d.pick(among...)
	}
	return strings.Join(entries, ";")
}

func (d dice) sometimes(text string) string { return d.pick("", "", "", text) }

// rule keeps clear of what controller-gen decides at random: lists of groups or URLs that others' rules could merge into.
func (d dice) rule() string {
	verbs := "verbs=" + d.list("get", "list", "watch", "create", "lsit", d.pick("*", "patch"))
	where := d.sometimes(",namespace="+d.pick("a", "a-b", "n")) + d.sometimes(",roleName="+d.pick("manager", "a", "z"))
	switch d.IntN(8) {
	case 0:
		return "rbac:urls=" + d.pick("/a", "/a/b", "/*") + "," + verbs + where
	case 1:
		return fmt.Sprintf("rbac:groups=%s,resources=own%d,%s%s", d.list("a", "core", "z"), d.Uint32(), verbs, where)
	}
	return "rbac:groups=" + d.pick(`""`, "core", "a", "a.b", "a-b", "*") + ",resources=" + d.list("x", "x/status", "x-1", "y", "*") +
		d.sometimes(",resourceNames="+d.list("n1", "n2", `"a b"`)) + "," + verbs + where
}

func (d dice) hook() string {
	client := "path=/p" + d.sometimes(",serviceName=s") + d.sometimes(",serviceNamespace=on") + d.sometimes(",servicePort=8443")
	return fmt.Sprintf("webhook:name=%s%d.example.com,", d.pick("a", "B", "a-"), d.Uint32()) + "mutating=" + d.pick("true", "false") +
		",groups=" + d.list(`""`, "core", "apps", "*") + ",versions=" + d.pick("v1", "v1;v2", "*", "{}") + ",resources=" + d.list("x", "x/status", "*") +
		",verbs=" + d.list("create", "UPDATE", "Delete", "connect", "*", "patch") + ",failurePolicy=" + d.pick("fail", "Ignore", "other") +
		",sideEffects=" + d.pick("None", "noneondryrun") + ",admissionReviewVersions=" + d.list("v1", "v1beta1") +
		"," + d.pick(client, client, `url="https://example.com:8443/p"`) + d.sometimes(",matchPolicy="+d.pick("exact", "Equivalent")) +
		d.sometimes(",reinvocationPolicy="+d.pick("never", "IfNeeded", "other")) + d.sometimes(",timeoutSeconds="+d.pick("0", "1", "30")) +
		d.sometimes(",webhookVersions=v1") + d.sometimes(",patch=`"+d.pick(
		`{"objectSelector":{"matchLabels":{"b":"1","a":"yes"}},"namespaceSelector":{}}`,
		`{"matchConditions":[{"name":"b","expression":"1 < 2 && 'a' != 'b'"},{"name":"a"}]}`,
		`{"rules":[{"operations":["CREATE"],"scope":"*"}],"failurePolicy":null}`,
		`{"clientConfig":{"$patch":"replace","url":"https://example.com","caBundle":"YQ=="}}`,
	)+"`")
}

// places are where a marker may stand. In some it counts, and in some it is dropped.
var places = []string{
	"%s\n\nvar _ = %d\n", "%s\n\n// Doc.\ntype T%d int\n", "%s\n\ntype T%d int\n", "%s\n\n// Doc.\nfunc F%d() {}\n", "%s\n\nconst C%d = 1\n",
	"%s\n\ntype (\n\tT%d int\n)\n", "%s\ntype T%d int\n", "%s\nfunc F%d() {}\n", "%s\nvar _ = %d\n", "%s\nconst C%d = 1\n",
	"func F%[2]d() {\n\t%[1]s\n\n}\n", "var _ = %[2]d %[1]s\n", "type T%[2]d struct {\n\t%[1]s\n\n\tA int\n}\n",
	"var (\n\t%s\n\n\t_ = %d\n)\n", "type (\n\t%s\n\n\tT%d int\n)\n", "func F%[2]d() {} %[1]s\n",
}

func (d dice) module() harness.Files {
	files := harness.Files{"go.mod": "module example.test/m\n\ngo 1.26\n", "header.txt": "# Made in YEAR\n"}
	comment := func() string { return d.pick("// ", "//") + "+kubebuilder:" + d.pick(d.rule(), d.rule(), d.hook()) }
	for _, name := range []string{"a/a.go", "a/b.go", "a/z/a.go", "a-b/a.go", "b/a.go"} {
		text := comment() + "\npackage p\n\n"
		for range 60 {
			text += fmt.Sprintf(d.pick(places...), comment(), d.Uint32()) + "\n"
		}
		files[name] = text + comment() + "\n" + d.sometimes("// +kubebuilder:webhookconfiguration:mutating="+fmt.Sprint(name == "a/a.go")+",name="+name[:1]+"\n")
	}
	return files
}

func TestGeneratedMarkers(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			dir := t.TempDir()
			dice{rand.New(rand.NewPCG(seed, 0))}.module().Write(t, dir)
			args := []string{"rbac:roleName=manager,headerFile=header.txt,year=2030", "webhook:headerFile=header.txt", "paths=./..."}
			want, _ := harness.ControllerGen(t).In(dir, args...).Generate(t)
			if len(want) != 2 {
				t.Fatalf("controller-gen wrote %v", want.Names())
			}
			for _, mode := range []string{"--compat", "--compat=false"} {
				got, _ := harness.Crdwright(t).In(dir, mode).With(args...).Generate(t)
				if diff := harness.Diff(want, got); diff != "" {
					t.Errorf("%s differs from controller-gen:\n%s", mode, diff)
				}
			}
		})
	}
}

func TestSchemapatch(t *testing.T) {
	dir := harness.CopyDir(t, harness.Root(t, "examples", "widget"))
	const head = "# By hand.\n---\nkind: CustomResourceDefinition # a\napiVersion: apiextensions.k8s.io/v1\n\nspec:\n    group: widgets.example.com\n    names: {kind: Widget}\n    versions:\n"
	harness.Files{
		"crds/bare.yaml":  head + "    - name: v1\n    - {name: v2, schema: {}}\n---\nkind: Dropped\n",
		"crds/flow.yaml":  head + "    - schema: {openAPIV3Schema: {}}\n      name: 'v1'\n",
		"crds/block.yaml": head + "    - name: v1\n      schema:\n        # b\n        openAPIV3Schema: # c\n          type: object # d\n",
		"crds/crlf.yaml":  "\uFEFF" + strings.ReplaceAll(head+"    - name: v1\n", "\n", "\r\n"),
		"crds/other.yaml": strings.Replace(head, "Widget", "Other", 1) + "    - {name: v1, schema: {}}\n",
		"crds/not.yaml":   "kind: Widget\n", "crds/short.yml": head,
	}.Write(t, dir)
	for _, options := range []string{"", ",maxDescLen=20,generateEmbeddedObjectMeta=true"} {
		args := []string{"schemapatch:manifests=crds" + options, "paths=./..."}
		want, _ := harness.ControllerGen(t).In(dir, args...).Generate(t)
		got, _ := harness.Crdwright(t).In(dir, "--compat").With(args...).Generate(t)
		if diff := harness.Diff(want, got); diff != "" || len(want) != 5 {
			t.Errorf("%v: controller-gen wrote %v\n%s", args, want.Names(), diff)
		}
	}
}
