package accept

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/project/config"
)

func TestConditions(t *testing.T) {
	const text = "package v1\n\ntype Spec struct {\n\t// +marker\n\tPorts []int\n}\n"
	base := t.TempDir()
	at := strings.Index(text, "+marker")
	d := diag.Diagnostic{
		Name: "some", Range: diag.Range{Source: &diag.Source{Path: filepath.Join(base, "api", "v1", "a.go"), Text: []byte(text)}, Start: at, End: at},
		About: diag.About{Group: "example.com", Version: "v1", Kind: "Widget", Path: ".spec.ports[*].labels.*.name"},
	}
	for conditions, want := range map[string]bool{
		"": true, "file: api": true, "file: ./api/v1/a.go": true, "file: api/v": false, "file: api/v1/b.go": false,
		"type: Spec, field: Ports": true, "type: Widget": false, "field: Spec": false,
		"group: example.com, kind: Widget, version: v1": true, "kind: Spec": false, "version: v2": false, "group: com": false,
		"path: spec": true, "path: .spec.ports.labels.name": true, `path: "spec.ports[*]"`: true, "path: spec.port": false, "path: ports": false,
	} {
		var diags diag.List
		file := &config.File{}
		doc, _ := config.ParseDocument(&diag.Source{Path: filepath.Join(base, config.Name), Text: []byte("{version: 1, accept: [{name: some, reason: r, " + conditions + "}]}")}, &diags)
		doc.Decode(file, &diags)
		if diags.HasErrors() {
			t.Fatal(diags.Sorted())
		}
		list := New(file, "")
		if got := list.Accepts(d); got != want {
			t.Errorf("{%s} accepts it: %v", conditions, got)
		}
		if unmatched := list.Unmatched(Scope{Names: []string{"some"}}); (len(unmatched) == 0) != want {
			t.Errorf("{%s} gives %v", conditions, unmatched)
		}
	}
}
