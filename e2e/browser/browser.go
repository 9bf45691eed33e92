// Package browser drives a headless Chromium on pages from disk.
package browser

import (
	"context"
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/crdwright/crdwright/e2e/harness"
)

// A Tab is the one tab of a browser that ends with the test.
type Tab struct {
	t   testing.TB
	ctx context.Context
}

// Start starts the browser that CHROMIUM_BIN names, or else one from PATH.
func Start(t testing.TB) Tab {
	t.Helper()
	path := string(harness.Installed(t, "CHROMIUM_BIN", "chromium", "google-chrome", "chromium-browser"))
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		// A cold start on a loaded machine takes longer than chromedp would wait.
		chromedp.WSURLReadTimeout(2*time.Minute),
		// Chromium does not start as root with its sandbox.
		chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	limited, cancel := context.WithTimeout(context.Background(), 10*time.Minute)
	t.Cleanup(cancel)
	allocator, stop := chromedp.NewExecAllocator(limited, options...)
	t.Cleanup(stop)
	ctx, closeTab := chromedp.NewContext(allocator)
	t.Cleanup(closeTab)
	tab := Tab{t, ctx}
	tab.Do(chromedp.EmulateViewport(1360, 900))
	return tab
}

// With returns the tab for a subtest.
func (tab Tab) With(t testing.TB) Tab { return Tab{t, tab.ctx} }

// Do runs actions, and fails the test if one fails.
func (tab Tab) Do(actions ...chromedp.Action[chromedp.Void]) {
	tab.t.Helper()
	if err := chromedp.Do(tab.ctx, actions...); err != nil {
		tab.t.Fatal(err)
	}
}

// Open loads a file.
func (tab Tab) Open(path ...string) {
	tab.t.Helper()
	tab.Do(chromedp.Navigate((&url.URL{Scheme: "file", Path: filepath.ToSlash(filepath.Join(path...))}).String()))
}

// Eval returns the value of a JavaScript expression, or of the promise that it gives.
func Eval[T any](tab Tab, expression string) T {
	tab.t.Helper()
	value, err := chromedp.Run(tab.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	if err != nil {
		tab.t.Fatalf("%s: %v", expression, err)
	}
	return value
}

// Await waits until a page has loaded and a JavaScript condition holds on it.
func (tab Tab) Await(condition string) {
	tab.t.Helper()
	var err error
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		// An error may only mean that the tab is between two pages.
		var holds bool
		if holds, err = chromedp.Run(tab.ctx, chromedp.Evaluate[bool](`document.readyState == "complete" && Boolean(`+condition+`)`)); holds {
			return
		}
	}
	tab.t.Fatalf("%s does not hold on %s (%v)", condition, Eval[string](tab, "location.href"), err)
}
