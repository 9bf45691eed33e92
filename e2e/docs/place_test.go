package docs

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/crdwright/crdwright/e2e/browser"
	"github.com/crdwright/crdwright/e2e/harness"
)

const deepField = "spec.rules.filters.requestHeaderModifier.set"

// openAt loads a page anew, even if the tab shows it already, with an anchor.
func openAt(tab browser.Tab, site, page, anchor string) {
	tab.Do(chromedp.Navigate("about:blank"), chromedp.Navigate("file://"+site+"/"+page+"#"+anchor))
}

// topOf is the distance of an element from the top of the window, once the browser has drawn a few frames.
func topOf(tab browser.Tab, selector string) int {
	return browser.Eval[int](tab, fmt.Sprintf(`new Promise(done => setTimeout(done, 100)).then(() =>
		Math.round(document.querySelector(%q).getBoundingClientRect().top))`, selector))
}

func back(tab browser.Tab) { browser.Eval[bool](tab, `!setTimeout(() => history.back())`) }

// keepsItsPlace types into the search box of a page that the reader has scrolled away from the field in its address.
func keepsItsPlace(t *testing.T, tab browser.Tab, site string) {
	const page = "gateway.networking.k8s.io/v1/httproute.html"
	openAt(tab, site, page, deepField)
	tab.Await(isAt(page, deepField))
	tab.Do(click(field("spec.hostnames") + " .more > summary"))
	browser.Eval[bool](tab, fmt.Sprintf(`(document.getElementById(%q).scrollIntoView(), scrollBy(0, 120), true)`, deepField))
	want := topOf(tab, field(deepField))
	stays := func(after string) {
		t.Helper()
		if got := topOf(tab, field(deepField)); got < want-1 || got > want+1 {
			t.Errorf("after %s, the field is at %d px, and not at %d", after, got, want)
		}
	}
	tab.Do(slash, chromedp.KeyEvent("timeouts.request"+kb.ArrowDown+kb.ArrowUp))
	stays("typing")
	tab.Do(chromedp.KeyEvent(kb.Escape))
	stays("Escape")
	tab.Do(chromedp.KeyEvent(kb.ArrowDown + kb.Enter))
	tab.Await(isAt(page, "spec.rules.timeouts.request"))
	back(tab)
	tab.Await(fmt.Sprintf(`document.querySelector(".current")?.id == %q`, deepField))
	stays("Back from a field")
	tab.Do(slash, chromedp.KeyEvent("gatewayclass"+kb.Enter))
	tab.Await(`location.pathname.endsWith("/gatewayclass.html")`)
	back(tab)
	tab.Await(fmt.Sprintf(`document.querySelector(".current")?.id == %q`, deepField))
	stays("Back from another page")
}

// findsByAnyName holds the first result of some queries.
func findsByAnyName(t *testing.T, tab browser.Tab, first map[string]string) {
	for query, want := range first {
		tab.Do(chromedp.KeyEvent(kb.Tab), slash, chromedp.KeyEvent(query))
		tab.Await(fmt.Sprintf(`document.querySelector(".search input").value == %q`, query))
		if got := browser.Eval[string](tab, `document.querySelector(".results .path")?.textContent ?? ""`); got != want {
			t.Errorf("%q finds %q first, want %q", query, got, want)
		}
	}
}

func gatewayCases(t *testing.T, tab browser.Tab, site string) {
	const group = "gateway.networking.k8s.io/"
	for _, size := range [][2]int64{{1360, 900}, {360, 740}} {
		tab.Do(chromedp.EmulateViewport(size[0], size[1]))
		keepsItsPlace(t, tab, site)

		openAt(tab, site, group+"v1alpha2/tlsroute.html", "spec.rules.backendRefs.weight")
		tab.Await(isVisible(".trail .version") +
			` && /v1alpha2\s*(deprecated|not served)/.test(document.querySelector(".trail").innerText)` +
			` && document.querySelector(".trail .flag").getBoundingClientRect().right <= innerWidth`)

		for anchor, want := range map[string]string{
			"spec.rules.nmae": "HTTPRoute v1 has no field spec.rules.nmae. The nearest is spec.rules.",
			"sepc":            "HTTPRoute v1 has no field sepc.",
		} {
			openAt(tab, site, group+"v1/httproute.html", anchor)
			tab.Await(fmt.Sprintf(`%s && document.querySelector(".missing").textContent == %q && !document.querySelector(".current")`,
				isVisible(".missing"), want))
		}
	}

	// On a phone, the menu makes way for a result.
	tab.Do(click(".menu"), click(".search input"), chromedp.KeyEvent("timeouts.request"), click(".results a"))
	tab.Await(isAt("httproute.html", "spec.rules.timeouts.request") + ` && !` + isVisible(".kinds"))
	tab.Await(`!document.querySelector(".missing")`)

	tab.Do(chromedp.EmulateViewport(1360, 900))
	tab.Await(fmt.Sprintf(`[...document.querySelectorAll(%q)].some(e => e.textContent.startsWith("set:\n- name:"))`,
		field(deepField)+" pre"))
	tab.Open(site, group+"v1/gateway.html")
	tab.Await(fmt.Sprintf(`document.querySelector(%q)`, field("spec.listeners.hostname")+" li li"))
	tab.Open(site, "index.html")
	findsByAnyName(t, tab, map[string]string{
		"httproutes": "HTTPRoute", "gtw": "Gateway", "gateway.networking.k8s.io": "Gateway", "grpc route": "GRPCRoute",
		"HTTPPathMatch": "HTTPRoute.spec.rules.matches.path", "gtw.spec.listeners": "Gateway.spec.listeners",
	})
}

// crdOf returns a kind of example.com/v1 with the properties of its spec.
func crdOf(kind, properties string) string {
	return fmt.Sprintf(`---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[2]ss.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: %[1]s, plural: %[2]ss}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {%[3]s}}}}}}
`, kind, strings.ToLower(kind), properties)
}

// largeGroupCases takes a group of more kinds than a menu lists, and its release before.
func largeGroupCases(t *testing.T, tab browser.Tab) {
	common := crdOf("FirebaseStorageBucket", "") + crdOf("StorageBucketAccessControl", "")
	for i := range 150 {
		common += crdOf(fmt.Sprintf("Kind%03d", i), "")
	}
	dir := t.TempDir()
	harness.Files{
		"v1.0.0.yaml": common + crdOf("StorageBucket", "a: {type: object, properties: {gone: {type: string}}}"),
		"now.yaml": common + crdOf("StorageBucket", `a: {type: object, properties: {b: {type: string, default: "x  y\u3000z"}}},
      name: {type: string, description: "Name ראשון Kubernetes אחרון"}`),
	}.Write(t, dir)
	site := generate(t, dir, "html", "--from", "now.yaml", "--against", "v1.0.0.yaml", "--release", "v1.1.0")
	files := harness.ReadFiles(t, site)
	checkLinks(t, files, parsePages(t, files))

	tab.Do(chromedp.EmulateViewport(360, 740))
	tab.Open(site, "example.com/v1/kind120.html")
	tab.Do(click(".menu"))
	tab.Await(isVisible(".kinds [aria-current]") + ` && document.querySelectorAll(".kinds a").length < 110`)
	findsByAnyName(t, tab, map[string]string{"storage bucket": "StorageBucket", "storagebuck": "StorageBucket"})

	tab.Do(chromedp.KeyEvent(kb.Escape), click(".menu"), click(".kinds .pages a"))
	tab.Await(`/v1.1.0\s+StorageBucket example.com.v1\s+Added\s+spec.a.b\s+Removed\s+spec.a.gone\s+Added\s+spec.name/
		.test(document.body.innerText)`)
	tab.Do(click(".entries a"))
	tab.Await(isAt("storagebucket.html", "spec.a.b") + ` && document.querySelector(".current dd").innerText == "x  y\u3000z"`)
	// The word that comes first is to the right of the last.
	tab.Await(`(text => {
		const left = (word) => {
			const range = new Range(), at = text.data.indexOf(word);
			range.setStart(text, at);
			range.setEnd(text, at + word.length);
			return range.getBoundingClientRect().left;
		};
		return left("ראשון") > left("אחרון");
	})(document.querySelector("[id='spec.name'] p").firstChild)`)
}
