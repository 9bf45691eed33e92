package chart

import (
	"strings"
	"testing"

	"github.com/crdwright/crdwright/internal/encoding/manifest"
)

const sampleTemplate = `{{- if .Values.account }}
kind: Pod
metadata:
  name: {{ .Release.Name }}-setup
spec:
  hostname: a
{{- end }}
---
kind: Pod
metadata:
  name: {{ .Release.Name }}-web
  labels:
    {{- include "labels" . | nindent 4 }}
spec:
  containers:
  {{- range .Values.sidecars }}
  - name: {{ .name }}
    image: {{ .image }}
  {{- end }}
  - name: web
    image: "web:{{ .Values.tag }}"
    env:
      {{- range $key, $value := .Values.env }}
      {{ $key }}: {{ $value }}
      {{- end }}
  hostname: {{ if .Values.short }}a{{ else }}a-long-name{{ end }}
`

const sampleRendering = `kind: Pod
metadata:
  name: shop-web
  labels:
    app: shop
spec:
  containers:
  - name: proxy
    image: proxy
  - name: web
    image: "web:1"
    env:
      A: b
  hostname: a
`

func TestValuesAreTracedToTheirLines(t *testing.T) {
	template := &Template{file{"pod.yaml", []byte(sampleTemplate)}}
	for d, problem := range manifest.Read("", strings.NewReader(sampleRendering), manifest.Options{}) {
		if problem != nil {
			t.Fatal(problem)
		}
		for path, want := range map[string]int{
			"": 9, "metadata name": 11, "metadata labels app": 12, "spec absent": 14, "spec containers 0 name": 17,
			"spec containers 0 image": 18, "spec containers 1": 20, "spec containers 1 image": 21,
			"spec containers 1 env A": 24, "spec hostname": 26,
		} {
			if got, _ := template.At(d, strings.Fields(path)).Position(); got != want {
				t.Errorf("%q is traced to line %d, not %d", path, got, want)
			}
		}
	}
}

func FuzzTrace(f *testing.F) {
	f.Add(sampleTemplate, sampleRendering, "spec containers 1 env A")
	f.Add("---", "kind: a\nkind: b", "kind")
	f.Fuzz(func(t *testing.T, text, rendered, path string) {
		template := &Template{file{"a.yaml", []byte(text)}}
		for d, problem := range manifest.Read("", strings.NewReader(rendered), manifest.Options{}) {
			if template.Relocate(d, problem); d == nil {
				continue
			}
			at := template.At(d, strings.Fields(path))
			if line, _ := at.Position(); line > strings.Count(text, "\n")+1 || !strings.Contains(text, at.Text()) {
				t.Errorf("%s is not in the template", at)
			}
		}
	})
}
