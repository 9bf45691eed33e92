package docs

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/crdwright/crdwright/e2e/browser"
	"github.com/crdwright/crdwright/e2e/harness"
)

// A visit is a reader's way through the site of an API.
type visit struct {
	api, query string
	// The query's first result is the field id on page, which other has too.
	page, other, id string
	// child is a field of id, and sibling another kind.
	child, sibling string
}

func TestBrowser(t *testing.T) {
	t.Parallel()
	tab := browser.Start(t)
	for _, v := range []visit{
		{"gateway", "httproute matches.path", "v1/httproute.html", "v1beta1", "spec.rules.matches.path", "value", "grpcroute"},
		{"prometheus", "AlertmanagerConfig.spec.route.matchers", "v1beta1/alertmanagerconfig.html", "v1alpha1", "spec.route.matchers", "name", "prometheus"},
	} {
		t.Run(v.api, func(t *testing.T) {
			api := harness.API{Name: v.api}
			site := generate(t, api.Dir(t), "html", api.Packages(t)...)
			t.Run("desktop", func(t *testing.T) { v.onDesktop(t, tab.With(t), site) })
			t.Run("phone", func(t *testing.T) { v.onPhone(tab.With(t), site) })
			if v.api == "gateway" {
				t.Run("place and search", func(t *testing.T) { gatewayCases(t, tab.With(t), site) })
			}
		})
	}
	t.Run("large group", func(t *testing.T) { largeGroupCases(t, tab.With(t)) })
	t.Run("odd names", func(t *testing.T) {
		tab, name := tab.With(t), `<img src=x onerror="window.ran=1">é/😀`
		tab.Open(generate(t, hostileCRD(t, []string{name}), "html", "--from", "."), "index.html")
		tab.Do(slash, chromedp.KeyEvent("onerror"))
		tab.Await(`document.querySelector(".results a")?.textContent.includes("<img") && !document.querySelector("img")`)
		tab.Do(chromedp.KeyEvent(kb.Enter))
		tab.Await(fmt.Sprintf(`document.querySelector(".current .name")?.textContent == %q && !window.ran`, name))
	})
}

// slash presses the key that starts a search. chromedp.KeyEvent types a character even if the page cancels its keydown.
var slash = chromedp.Func(func(ctx context.Context, t *chromedp.Target) error {
	_, err := cdp.Call(ctx, t, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: kb.KeyDown, Key: "/", Text: "/"})
	return err
})

func isVisible(selector string) string {
	return fmt.Sprintf(`(e => e?.checkVisibility() && e.getBoundingClientRect().top >= 0 && e.getBoundingClientRect().top < innerHeight)(document.querySelector(%q))`, selector)
}

func field(id string) string { return "[id='" + id + "']" }

func isAt(page, id string) string {
	return fmt.Sprintf(`location.pathname.endsWith(%q) && location.hash == %q && %s`, page, "#"+id, isVisible(field(id)+".current"))
}

func click(selector string) chromedp.Action[chromedp.Void] {
	return chromedp.Steps(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		// The bars at the top would take a click on what lies under them.
		_, err := chromedp.Run(ctx, chromedp.Evaluate[bool](fmt.Sprintf(`!document.querySelector(%q).scrollIntoView({block: "center"})`, selector)))
		return err
	}), chromedp.Click(chromedp.CSS(selector)))
}

func (v visit) onDesktop(t *testing.T, tab browser.Tab, site string) {
	tab.Do(chromedp.EmulateViewport(1360, 900))
	tab.Open(site, "index.html")

	// The keyboard alone searches, and opens and closes a field.
	tab.Do(slash, chromedp.KeyEvent("no such field"))
	tab.Await(`document.querySelector(".results").innerText.includes("No kind, type or field")`)
	tab.Do(chromedp.KeyEvent(kb.Escape+kb.Tab), slash, chromedp.KeyEvent(v.query+kb.ArrowDown+kb.ArrowUp+kb.Enter))
	tab.Await(isAt(v.page, v.id))
	child := field(v.id + "." + v.child)
	tab.Await(fmt.Sprintf(`!document.querySelector(%q).checkVisibility()`, child))
	for i := 0; !browser.Eval[bool](tab, `document.activeElement.matches(".current > .children > summary")`); i++ {
		if tab.Do(chromedp.KeyEvent(kb.Tab)); i > 40 {
			t.Fatal("Tab does not reach the field's children")
		}
	}
	tab.Do(chromedp.KeyEvent(kb.Enter))
	tab.Await(fmt.Sprintf(`document.querySelector(%q).checkVisibility()`, child))

	// A field's link and the version switch keep the place.
	tab.Do(click(child + " .name"))
	tab.Await(isAt(v.page, v.id+"."+v.child))
	tab.Await(fmt.Sprintf(`document.querySelector(".trail a:last-child")?.hash == %q`, "#"+v.id))
	tab.Do(click(".versions a[href*='/" + v.other + "/']"))
	_, file, _ := strings.Cut(v.page, "/")
	tab.Await(isAt(v.other+"/"+file, v.id+"."+v.child))
	tab.Do(click(".collapse"))
	tab.Await(`!document.querySelector(".children[open]")`)
	outer := strings.Join(strings.Split(v.id, ".")[:2], ".")
	tab.Do(click(".outline [href='#" + outer + "']"))
	tab.Await(isAt(v.other+"/"+file, outer) + fmt.Sprintf(` && document.querySelector(".outline [aria-current]")?.hash == %q`, "#"+outer))

	tab.Do(click(".copy"))
	tab.Await(`document.querySelector(".copy").textContent == "Copied"`)
	tab.Do(click(".search input"), chromedp.KeyEvent("v", chromedp.KeyModifiers(chromedp.ModifierCtrl)))
	tab.Await(fmt.Sprintf(`/^apiVersion: .*%s +kind: /.test(document.querySelector(".search input").value)`, v.other))

	// The choice of a theme outlasts the page.
	const background = `getComputedStyle(document.body).backgroundColor`
	before := browser.Eval[string](tab, background)
	tab.Do(click(".theme"), click(".kinds a[href$='/"+v.sibling+".html']"))
	tab.Await(fmt.Sprintf(`location.pathname.endsWith("/%s.html") && %s != %q`, v.sibling, background, before))
}

func (v visit) onPhone(tab browser.Tab, site string) {
	const fits = `document.documentElement.scrollWidth <= 360`
	tab.Do(chromedp.EmulateViewport(360, 740))
	tab.Open(site, "index.html")
	tab.Await(fits + ` && !` + isVisible(".kinds"))
	_, file, _ := strings.Cut(v.page, "/")
	tab.Do(click(".menu"), click(".kinds a[href$='/"+file+"']"))
	tab.Await(fmt.Sprintf(`location.pathname.endsWith(%q)`, v.page))
	tab.Do(click(".expand"))
	tab.Await(fits + ` && !document.querySelector(".children:not([open])")`)
	tab.Do(click(".collapse"), click(".search input"), chromedp.KeyEvent(v.query), click(".results a"))
	tab.Await(fits + " && " + isAt(v.page, v.id))
}
