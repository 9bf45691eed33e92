package validate

import (
	"archive/tar"
	"compress/gzip"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

const (
	chartFile    = "charts/shop/Chart.yaml"
	valuesFile   = "charts/shop/values.yaml"
	templateFile = "charts/shop/templates/web.yaml"
)

// shop is a chart with a CRD and a local library.
var shop = harness.Files{
	".git/HEAD": "",
	chartFile: "apiVersion: v2\nname: shop\nversion: 1.0.0\n" +
		"dependencies: [{name: common, version: 1.0.0, repository: 'file://../common'}]\n",
	valuesFile: "port: 80\nsize: 1\nresources: {}\n",
	templateFile: `apiVersion: example.com/v1
kind: Site
metadata:
  name: {{ include "name" . }}
spec:
  size: {{ .Values.size }}
---
apiVersion: {{ if .Capabilities.APIVersions.Has "apps/v1/Deployment" }}apps/v1{{ else }}extensions/v1beta1{{ end }}
kind: Deployment
metadata:
  name: {{ include "name" . }}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - name: proxy
        image: proxy
        ports:
        - containerPort: 8080
      - name: web
        image: web
        {{- with .Values.resources }}
        resources:
          {{- toYaml . | nindent 10 }}
        {{- end }}
        ports:
        - containerPort: {{ .Values.port }}
`,
	"charts/shop/crds/site.yaml": `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: sites.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Site, plural: sites}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer, maximum: 5}}}}}
`,
	"charts/common/Chart.yaml":           "apiVersion: v2\nname: common\nversion: 1.0.0\ntype: library\n",
	"charts/common/templates/_names.tpl": `{{ define "name" }}{{ .Release.Name }}{{ end }}`,
}

// released returns a file with a HelmRelease of the chart.
func released(name, sourceKind, chart, rest string) fileEdit {
	return fileEdit{"apps/" + name + ".yaml", "",
		"apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: " + name + "}\nspec:\n" +
			"  chart: {spec: {chart: " + chart + ", sourceRef: {kind: " + sourceKind + ", name: flux-system}}}\n" + rest}
}

func packed(t *testing.T, files harness.Files) string {
	t.Helper()
	var text strings.Builder
	compressed := gzip.NewWriter(&text)
	archive := tar.NewWriter(compressed)
	for name, content := range files {
		if err := archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(content)), Mode: 0o644}); err != nil {
			t.Fatal(err)
		}
		must(archive.Write([]byte(content)))
	}
	if archive.Close() != nil || compressed.Close() != nil {
		t.Fatal("cannot pack the chart")
	}
	return text.String()
}

func TestChartsAreRendered(t *testing.T) {
	remote := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s is fetched", r.URL) }))
	t.Cleanup(remote.Close)
	local := func(name, rest string) fileEdit { return released(name, "GitRepository", "./charts/shop", rest) }
	required := fileEdit{templateFile, ".Values.size", `required "give a count" .Values.count`}
	secret := fileEdit{"apps/secret.yaml", "", "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {port: hunter2}}\n"}
	fromSecret := local("a", "  valuesFrom: [{kind: Secret, name: s, valuesKey: port, targetPath: port}]\n")
	subchart := packed(t, harness.Files{
		"db/Chart.yaml": "apiVersion: v2\nname: db\nversion: 1.0.0\n", "db/values.schema.json": `{"$ref": "` + remote.URL + `/values.json"}`,
		"db/templates/map.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: db}\ndta: {}\n",
	})
	runTreeCases(t, shop, []string{"--ignore-missing-schemas", "."}, []treeCase{
		{name: "valid", want: []string{"exit 0"}, shows: `"valid":3,`},
		{name: "own values", edits: []fileEdit{{valuesFile, "80", "80000"}}, want: []string{templateFile + ":29 invalid", "exit 1"}},
		{name: "CRLF", want: []string{templateFile + ":29 invalid", "exit 1"}, edits: []fileEdit{
			{valuesFile, "", "\uFEFFport: 80000\r\nsize: 1\r\n"},
			{templateFile, "", "\uFEFF" + strings.ReplaceAll(shop[templateFile], "\n", "\r\n")},
		}},
		{name: "own CRD", edits: []fileEdit{{valuesFile, "size: 1", "size: 6"}}, want: []string{templateFile + ":6 invalid", "exit 1"}},
		{name: "toYaml", edits: []fileEdit{{valuesFile, "{}", "{limts: {cpu: 1}}"}},
			want: []string{templateFile + ":25 unknownfield", "exit 1"}},
		{name: "broken", edits: []fileEdit{{templateFile, "toYaml", "toYml"}}, want: []string{templateFile + ":26 chart", "exit 1"}},
		{name: "needs values", edits: []fileEdit{required}, want: []string{"chart", "exit 2"}, shows: "give a count"},
		{name: "has values", edits: []fileEdit{required, local("a", "  values: {count: 1}\n")}, want: []string{"exit 0"}},
		{name: "lacks values", edits: []fileEdit{required, local("a", "")}, want: []string{templateFile + ":6 chart", "exit 1"}},
		{name: "files of values", want: []string{templateFile + ":6 chart", "exit 1"}, shows: "give a size", edits: []fileEdit{
			{templateFile, ".Values.size", `required "give a size" .Values.size`}, {"prod.values", "", "port: 80\n"},
			released("a", "GitRepository", "./charts/shop, valuesFiles: [prod.values]", ""),
		}},
		{name: "two releases", edits: []fileEdit{local("a", "  values: {size: 6}\n"), local("b", "  values: {size: 6}\n")},
			want: []string{templateFile + ":6 invalid", "exit 1"}, shows: "for apps/b.yaml"},
		{name: "secret", edits: []fileEdit{secret, fromSecret, {templateFile, ".Values.port", ".Values.port | upper"}},
			want: []string{templateFile + ":29 invalid", "exit 1"}, hides: "HUNTER2"},
		{name: "secret in an error", edits: []fileEdit{secret, fromSecret, {templateFile, ".Values.port", "fail .Values.port"}},
			want: []string{templateFile + ":29 chart", "exit 1"}, hides: "hunter2"},
		{name: "unknown values", edits: []fileEdit{fromSecret, {templateFile, "image: web", "image: {{ .Values.image }}"}},
			want: []string{"flux", "chart", "exit 2"}},
		{name: "no chart", edits: []fileEdit{released("a", "GitRepository", "./charts/shp", "")},
			want: []string{"apps/a.yaml:5 flux", "exit 1"}},
		{name: "remote", edits: []fileEdit{released("a", "HelmRepository", "store", "")}, want: []string{"chart", "exit 2"}},
		{name: "left out", edits: []fileEdit{released("a", "HelmRepository", "store", "")}, args: []string{"--exclude=chart:store"},
			want: []string{"exit 0"}},
		{name: "mapped", edits: []fileEdit{released("a", "HelmRepository", "store", "  values: {size: 6}\n")},
			args: []string{"--chart=store=charts/shop"}, want: []string{templateFile + ":6 invalid", "exit 1"}},
		{name: "remote dependency", edits: []fileEdit{{chartFile, "file://../common", remote.URL}}, want: []string{"chart", "exit 2"}},
		{name: "remote schema", edits: []fileEdit{{"charts/shop/charts/db-1.0.0.tgz", "", subchart}},
			want: []string{"charts/shop/charts/db-1.0.0.tgz/templates/map.yaml:4 unknownfield", "values", "exit 1"}},
	})
	site := fileEdit{"site.yaml", "", "{apiVersion: example.com/v1, kind: Site, metadata: {name: a}, spec: {size: 6}}\n"}
	templated := strings.Replace(shop["charts/shop/crds/site.yaml"], "maximum: 5", "maximum: {{ .Values.size }}", 1)
	runTreeCases(t, shop, []string{"--crds=charts/shop", "site.yaml"}, []treeCase{
		{name: "CRDs of a directory", edits: []fileEdit{site}, want: []string{"site.yaml:1 invalid", "exit 1"}, shows: "the most is 5"},
		{name: "CRDs of a template", want: []string{"site.yaml:1 invalid", "exit 1"}, shows: "the most is 1", edits: []fileEdit{
			site, {"charts/shop/crds/site.yaml", "", "# moved\n"}, {"charts/shop/templates/crd.yaml", "", templated},
		}},
	})
}
