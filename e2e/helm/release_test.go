package helm

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

// largeChart returns a module whose four kinds each have a pod template, and a chart with files of its own, of which Helm ignores some.
func largeChart(t *testing.T, group string) string {
	source := "// +groupName=" + group + `
package v1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

type RunSpec struct {
	Template corev1.PodTemplateSpec 'json:"template"'
	// NEXT
}
`
	for _, kind := range []string{"Backup", "Restore", "Repair", "Export"} {
		source += "\ntype " + kind + " struct {\nmetav1.TypeMeta 'json:\",inline\"'\n" +
			"metav1.ObjectMeta 'json:\"metadata\"'\nSpec RunSpec 'json:\"spec\"'\n}\n"
	}
	random := rand.NewChaCha8([32]byte{})
	noise := func(size int) string {
		data := make([]byte, size)
		_, _ = random.Read(data)
		return string(data)
	}
	return harness.TempModule(t, harness.Files{
		"v1/types.go":       strings.ReplaceAll(source, "'", "`"),
		"chart/Chart.yaml":  "apiVersion: v2\nname: large\nversion: 1.0.0\n",
		"chart/values.yaml": "# A comment.\ncrds: {enabled: true}\n",
		"chart/logo.png":    noise(20_000), "chart/ci/large.bin": noise(200_000), "chart/notes.bak": noise(200_000),
		"chart/.helmignore": "# Not shipped.\nci/\n*.bak\n",
		"crdwright.yaml": "version: 1\nhelm:\n  objects:\n" +
			"  - {if: .Values.crds.enabled, labels: [{key: chart, value: '{{ .Chart.Name }}'}]}\n",
	})
}

// sizeAfter returns the number that follows some words in a warning.
func sizeAfter(t *testing.T, warning, words string) int {
	t.Helper()
	found := regexp.MustCompile(regexp.QuoteMeta(words) + `\D*(\d+) bytes`).FindStringSubmatch(warning)
	if found == nil {
		t.Fatalf("no size follows %q in:\n%s", words, warning)
	}
	size, _ := strconv.Atoi(found[1])
	return size
}

func assertClose(t *testing.T, computed, actual int) {
	t.Helper()
	off := 100 * float64(computed-actual) / float64(actual)
	t.Logf("computed %d, and Helm has %d: %+.2f%%", computed, actual, off)
	if math.Abs(off) > 3 {
		t.Error("that is off by more than 3%")
	}
}

func get(t *testing.T, server *harness.Server, path string) string {
	t.Helper()
	answer, err := server.Do(http.MethodGet, path, "")
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

// TestReleaseSize follows each remedy for a chart that is too large, and installs and upgrades the result.
func TestReleaseSize(t *testing.T) {
	t.Parallel()
	server, tool := harness.SharedServer(t), harness.Crdwright(t)
	dir := largeChart(t, "large.example.com")
	warning := tool.In(dir, "crd", "paths=./...", "output:helm=chart/templates").MustRun(t).Stderr

	t.Run("as it is", func(t *testing.T) {
		t.Parallel()
		install := helm(t, dir, "install", "large", "chart", "--kubeconfig", server.Kubeconfig)
		if r := install.Run(t); r.ExitCode == 0 || !strings.Contains(r.Stderr, "1048576") {
			t.Errorf("want the Secret rejected, got:\n%s", r.Stderr)
		}
		// No Secret holds this release, so it is packed here.
		var packed bytes.Buffer
		w, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression)
		_, _ = w.Write([]byte(install.With("--dry-run=client", "--output=json").MustRun(t).Stdout))
		_ = w.Close()
		assertClose(t, sizeAfter(t, warning, "cannot be installed: its release"), base64.StdEncoding.EncodedLen(packed.Len()))
	})

	shorter := regexp.MustCompile(`crd:maxDescLen=\d+`).FindString(warning[strings.Index(warning, "[helmsize]")+1:])
	for name, c := range map[string]struct{ hint, generator, rule string }{
		"subchart":  {"subchart in place of helm", "crd", "output:subchart=chart/templates"},
		"own":       {"crd:descriptions=own", "crd:descriptions=own", "output:helm=chart/templates"},
		"shorter":   {shorter, shorter, "output:helm=chart/templates"},
		"unmanaged": {"chart/charts/crds/crds", "crd", "output:dir=chart/charts/crds/crds"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			_, hints, _ := strings.Cut(warning, "[helmsize]")
			computed, group := sizeAfter(t, hints, c.hint), name+".example.com"
			dir := largeChart(t, group)
			if name == "unmanaged" {
				harness.Files{"chart/charts/crds/Chart.yaml": "apiVersion: v2\nname: crds\nversion: 1.0.0\n"}.Write(t, dir)
			}
			for revision, verb := range []string{"install", "upgrade"} {
				if r := tool.In(dir, c.generator, "paths=./...", c.rule).MustRun(t); strings.Contains(r.Stderr, "[helmsize]") {
					t.Errorf("the warning remains:\n%s", r.Stderr)
				}
				helm(t, dir, verb, name, "chart", "--kubeconfig", server.Kubeconfig).MustRun(t)
				var secret struct{ Data struct{ Release []byte } }
				path := fmt.Sprintf("/api/v1/namespaces/default/secrets/sh.helm.release.v1.%s.v%d", name, revision+1)
				if err := json.Unmarshal([]byte(get(t, server, path)), &secret); err != nil {
					t.Fatal(err)
				}
				assertClose(t, computed, len(secret.Data.Release))
				source := harness.ReadFiles(t, filepath.Join(dir, "v1"))["types.go"]
				source = strings.Replace(source, "// NEXT", "Added string `json:\"addedLater,omitempty\"`", 1)
				harness.Files{"v1/types.go": source}.Write(t, dir)
			}
			if name == "unmanaged" {
				if strings.Contains(get(t, server, harness.CRDs+"/backups."+group), `"addedLater"`) {
					t.Error("Helm has upgraded the CRD, though the hint says that it never does")
				}
				server.Kubectl(t, "apply", "--server-side", "--force-conflicts",
					"-f", filepath.Join(dir, "chart/charts/crds/crds")).MustRun(t)
			}
			crd := get(t, server, harness.CRDs+"/backups."+group)
			if !strings.Contains(crd, `"addedLater"`) || strings.Contains(crd, `"chart":"large"`) == (name == "unmanaged") {
				t.Errorf("the CRD was not upgraded, or has the wrong labels: %.500s", crd)
			}
		})
	}
}

// TestSubchartRendersTheSame holds that the templates in the subchart see the values, the name and the named templates of the chart.
func TestSubchartRendersTheSame(t *testing.T) {
	t.Parallel()
	dir := harness.CopyDir(t, example(t))
	render := helm(t, dir, "template", "demo", "chart", "--set", "crds.alpha=true,certManager.enabled=true")
	want := parse(t, render.MustRun(t).Stdout)
	harness.Crdwright(t).In(dir, "--strict", "crd", "paths=./...", "output:subchart=chart/templates").MustRun(t)
	metadata, err := os.ReadFile(filepath.Join(dir, "chart", "Chart.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	harness.Files{"chart/Chart.yaml": string(metadata) + "dependencies:\n- {name: crd-templates, version: 1.0.0}\n"}.Write(t, dir)
	compare(t, want, parse(t, render.MustRun(t).Stdout))
	helm(t, dir, "lint", "--strict", "chart").MustRun(t)
	helm(t, dir, "package", "chart", "--dependency-update", "--version", "9.0.0").MustRun(t)
	render.Args[2] = "backup-9.0.0.tgz"
	compare(t, want, parse(t, render.MustRun(t).Stdout))
}
