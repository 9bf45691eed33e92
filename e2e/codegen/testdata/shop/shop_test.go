package shop

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"reflect"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/kube-openapi/pkg/builder"
	"k8s.io/kube-openapi/pkg/builder3"
	"k8s.io/kube-openapi/pkg/common"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"sigs.k8s.io/randfill"

	"example.com/backup/shop/old"
	"example.com/backup/shop/openapi"
	v1 "example.com/backup/shop/v1"
	v2 "example.com/backup/shop/v2"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func text(v any) string {
	data, _ := json.Marshal(v)
	return string(data)
}

func TestRoundTrips(t *testing.T) {
	for seed := range int64(300) {
		filler := randfill.NewWithSeed(seed).NilChance(0.3).NumElements(1, 3).Funcs(
			func(n *int64, c randfill.Continue) { *n = int64(c.Int31()) },
			func(w *v2.Window, c randfill.Continue) { *w = v2.Window{Hours: c.Int31n(9), Rest: c.Int31n(60)} },
			// Few names, so that items are often equal.
			func(s *string, c randfill.Continue) { *s = []string{"", "a", `b"]`}[c.Intn(3)] },
			func(n *int32, c randfill.Continue) { *n = c.Int31n(2) },
		)
		var hub, hubBack, via v2.Shop
		var spoke, spokeBack, back v1.Shop
		filler.Fill(&hub.Spec)
		filler.Fill(&hub.Annotations)
		before := text(hub)
		must(t, back.ConvertFrom(&hub))
		must(t, back.ConvertTo(&hubBack))
		if !reflect.DeepEqual(hub, hubBack) || text(hub) != before {
			t.Fatalf("seed %d: %s came back as %s, and is now %s", seed, before, text(hubBack), text(hub))
		}
		filler.Fill(&spoke.Spec)
		must(t, spoke.ConvertTo(&via))
		must(t, spokeBack.ConvertFrom(&via))
		if !reflect.DeepEqual(spoke, spokeBack) {
			t.Fatalf("seed %d: %s came back as %s", seed, text(spoke), text(spokeBack))
		}
	}
}

func TestEditsWin(t *testing.T) {
	ports := func() []v2.Port { return []v2.Port{{"a", 1, "TCP"}, {"b", 2, "UDP"}} }
	for name, c := range map[string]struct {
		edit         func([]v1.Port) []v1.Port
		keyed, plain string
	}{
		"swapped":  {func(p []v1.Port) []v1.Port { return []v1.Port{p[1], p[0]} }, "[{b 2 UDP} {a 1 TCP}]", "[{b 2 UDP} {a 1 TCP}]"},
		"removed":  {func(p []v1.Port) []v1.Port { return p[1:] }, "[{b 2 UDP}]", "[{b 2 UDP}]"},
		"inserted": {func(p []v1.Port) []v1.Port { return append([]v1.Port{{"c", 3}}, p...) }, "[{c 3 } {a 1 TCP} {b 2 UDP}]", "[{c 3 } {a 1 TCP} {b 2 UDP}]"},
		"edited":   {func(p []v1.Port) []v1.Port { return []v1.Port{{"a", 9}, p[1]} }, "[{a 9 TCP} {b 2 UDP}]", "[{a 9 TCP} {b 2 UDP}]"},
		"shifted":  {func(p []v1.Port) []v1.Port { return []v1.Port{p[1], {"c", 3}} }, "[{b 2 UDP} {c 3 }]", "[{b 2 UDP} {c 3 }]"},
		"replaced": {func(p []v1.Port) []v1.Port { return []v1.Port{{"c", 3}, p[1]} }, "[{c 3 } {b 2 UDP}]", "[{c 3 TCP} {b 2 UDP}]"},
	} {
		var spoke v1.Shop
		var back v2.Shop
		must(t, spoke.ConvertFrom(&v2.Shop{Spec: v2.Spec{Ports: ports(), Steps: ports(), Main: &ports()[0], ByName: map[v2.Name]*v2.Port{"x": &ports()[0]}}}))
		spoke.Spec = v1.Spec{Ports: c.edit(spoke.Spec.Ports), Steps: c.edit(spoke.Spec.Steps)}
		must(t, spoke.ConvertTo(&back))
		if s := back.Spec; fmt.Sprint(s.Ports) != c.keyed || fmt.Sprint(s.Steps) != c.plain || s.Main != nil || s.ByName != nil || back.Annotations != nil {
			t.Errorf("%s: got %s", name, text(back))
		}
	}
}

func TestAnnotationThatIsStaleOrUnreadable(t *testing.T) {
	const key = "shop.example.com/v2-fields"
	for _, value := range []string{"", "[", `{".spec.main.protocol":7}`, `{".spec.ports":{}}`} {
		var hub v2.Shop
		spoke := v1.Shop{ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{key: value}}, Spec: v1.Spec{Main: &v1.Port{}, Ports: []v1.Port{{}}}}
		if must(t, spoke.ConvertTo(&hub)); hub.Spec.Main.Protocol != "" || hub.Annotations != nil {
			t.Errorf("%q gives %s", value, text(hub))
		}
	}
	var spoke v1.Shop
	must(t, spoke.ConvertFrom(&v2.Shop{ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{key: `{".spec.main.protocol":"TCP"}`}}}))
	if spoke.Annotations != nil {
		t.Errorf("a copied annotation outlives its field: %s", text(spoke))
	}
}

func TestFieldsByNameWithoutSharing(t *testing.T) {
	var hub v2.Shop
	spoke := v1.Shop{Spec: v1.Spec{Keeper: "me", Tags: v1.Tags{"a"}, Grid: [][]v1.Cell{{{X: 1, Y: 2}}}}}
	must(t, spoke.ConvertTo(&hub))
	spoke.Spec.Tags[0], spoke.Spec.Grid[0][0].X = "changed", 9
	if got, want := text(hub.Spec), `{"owner":"me","tags":["a"],"grid":[[{"y":2,"x":1}]]}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if err := spoke.ConvertFrom(&v2.Shop{Spec: v2.Spec{Size: 5 << 30}}); err == nil || !strings.Contains(err.Error(), "size is 5368709120") {
		t.Errorf("5 GiB in an int32 gives the error %v", err)
	}
}

func TestScheme(t *testing.T) {
	scheme := runtime.NewScheme()
	must(t, old.AddToScheme(scheme))
	must(t, old.RegisterDefaults(scheme))
	object, err := scheme.New(old.SchemeGroupVersion.WithKind("Options"))
	must(t, err)
	must(t, scheme.Convert(&url.Values{"follow": {"true"}, "lines": {"7"}, "args": {"a", "b"}}, object, nil))
	options := object.(*old.Options)
	options.Tree = &old.Node{Children: []old.Node{{Sealed: &old.Sealed{}}}}
	scheme.Default(options)
	if got, want := text(options), `{"path":"/","follow":true,"lines":7,"args":["a","b"]}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if child := options.Tree.Children[0]; options.Tree.Label != "+" || child.Label != "+" || child.Sealed.Node.Label != "" {
		t.Errorf("the hand-written defaulters gave %s", text(options.Tree))
	}
}

// TestDefaultsAreTheServers reads a spec as it was sent to an API server, and as that stored it.
func TestDefaultsAreTheServers(t *testing.T) {
	var sent, stored v2.Till
	must(t, json.Unmarshal([]byte(os.Getenv("SENT")), &sent))
	must(t, json.Unmarshal([]byte(os.Getenv("STORED")), &stored))
	if v2.SetObjectDefaults_Till(&sent); !reflect.DeepEqual(sent.Spec, stored.Spec) || *sent.Spec.Drawers != 2 {
		t.Errorf("Go has %s, and the server %s", text(sent.Spec), text(stored.Spec))
	}
}

func TestDefinitionsBuildBothDocuments(t *testing.T) {
	names := []string{v2.Shop{}.OpenAPIModelName(), v2.Till{}.OpenAPIModelName()}
	second, err := builder.BuildOpenAPIDefinitionsForResources(&common.Config{Info: &spec.Info{}, GetDefinitions: openapi.GetOpenAPIDefinitions}, names...)
	must(t, err)
	third, err := builder3.BuildOpenAPIDefinitionsForResources(&common.OpenAPIV3Config{Info: &spec.Info{}, GetDefinitions: openapi.GetOpenAPIDefinitions}, names...)
	must(t, err)
	const quantity, meta = "io.k8s.apimachinery.pkg.api.resource.Quantity", "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"
	for got, want := range map[string]string{
		text(third["com.example.shop.v2.Printer"].Properties["width"]):            `{"type":"integer","format":"int32","default":80,"maximum":2147483647,"minimum":40}`,
		text(third["com.example.shop.v2.TillSpec"].Properties["drawers"].Maximum): "255",
		text(third["com.example.shop.v2.Spec"].Properties["ports"].Extensions): `{"x-kubernetes-list-map-keys":["name"],"x-kubernetes-list-type":"map",` +
			`"x-kubernetes-patch-merge-key":"name","x-kubernetes-patch-strategy":"merge"}`,
		text(third[quantity].OneOf):                                               `[{"type":"string"},{"type":"number"}]`,
		text(second.Definitions[quantity].Type):                                   `"string"`,
		text(third[meta].Properties["ownerReferences"].Items.Schema.Ref.String()): `"#/components/schemas/io.k8s.apimachinery.pkg.apis.meta.v1.OwnerReference"`,
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
