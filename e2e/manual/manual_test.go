// Package manual follows the pages of the manual that need a network, a real API server or Helm.
package manual

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

var update = flag.Bool("update", false, "write the output of the commands into the pages")

func TestMain(m *testing.M) { harness.Main(m) }

// The test that follows the pages is in docs. This one gives it a kubectl that is tied to our server, and Helm.
func TestPagesOnline(t *testing.T) {
	bin, home := t.TempDir(), t.TempDir()
	for name, c := range map[string]harness.Command{
		"kubectl": harness.SharedServer(t).Kubectl(t),
		"helm":    harness.Installed(t, "HELM_BIN", "helm").In("."),
	} {
		script := fmt.Sprintf("#!/bin/sh\nexec '%s' \"$@\"\n", strings.Join(append([]string{string(c.Tool)}, c.Args...), "' '"))
		if err := os.WriteFile(filepath.Join(bin, name), []byte(script), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	test := harness.Tool("go").In(harness.Root(t), "test", "-count=1", "./docs", "-run", "PagesShow", "-online", fmt.Sprint("-update=", *update))
	test.Env = []string{
		"PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH"), "HELM_CACHE_HOME=" + home, "HELM_CONFIG_HOME=" + home, "HELM_DATA_HOME=" + home,
	}
	if r := test.Run(t); r.ExitCode != 0 {
		t.Error(r.Stdout, r.Stderr)
	}
}
