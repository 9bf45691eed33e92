package harness

import (
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// GatewayWithGates returns a copy of Gateway API in which crdwright's markers replace the tags of its own generator.
// Its crdwright.yaml writes both channels, to out/standard and out/experimental.
func GatewayWithGates(t testing.TB) string {
	t.Helper()
	dir := API{Name: "gateway"}.Source(t)
	for _, top := range []string{"apis", "apisx"} {
		for name, text := range ReadFiles(t, filepath.Join(dir, top)) {
			if strings.HasSuffix(name, "_types.go") || path.Base(name) == "doc.go" {
				Files{path.Join(top, name): withGates(path.Join(top, name), text)}.Write(t, dir)
			}
		}
	}
	Files{"crdwright.yaml": `compat: true
packages: [./apis/..., ./apisx/...]
gates: [Experimental, Notes]
variants:
- {name: standard, annotations: {gateway.networking.k8s.io/channel: standard}}
- {name: experimental, gates: Experimental, annotations: {gateway.networking.k8s.io/channel: experimental}}
generate:
- {generator: crd, variant: standard, out: out/standard}
- {generator: crd, variant: experimental, out: out/experimental}
`}.Write(t, dir)
	return dir
}

var (
	channelTag = regexp.MustCompile(`<gateway:(standard|experimental):validation:(.*)>\s*$`)
	conditions = map[string]string{"standard": "+k8s:ifDisabled(Experimental)=", "experimental": "+k8s:ifEnabled(Experimental)="}
	// textTags open text that needs a gate. No variant has the gate Notes.
	textTags = map[string]string{"<gateway:experimental:description>": "Experimental", "<gateway:util:excludeFromCRD>": "Notes"}
)

// withGates does what the manual's migration says.
func withGates(name, source string) string {
	const gate = "+crdwright:gate=Experimental"
	var lines []string
	textGate, startsParagraph := "", false
	for line := range strings.SplitSeq(source, "\n") {
		indent, comment, _ := strings.Cut(line, "//")
		comment = strings.TrimSpace(comment)
		add := func(marker string) { lines = append(lines, indent+"// "+marker) }
		switch match := channelTag.FindStringSubmatch(comment); {
		case strings.HasPrefix(line, "package ") && strings.HasPrefix(name, "apisx/v1alpha1/doc"):
			lines = append(lines, "// "+gate, line)
		case comment == "<gateway:experimental>":
			add(gate)
		case match != nil:
			add(conditions[match[1]] + "+kubebuilder:validation:" + match[2])
		case textTags[comment] != "":
			textGate, startsParagraph = textTags[comment], true
		case strings.HasPrefix(comment, "</gateway:"):
			textGate = ""
			add("")
		case comment == "<gateway:validateIPAddress>":
		default:
			if textGate != "" && startsParagraph && comment != "" {
				add("+k8s:ifEnabled(" + textGate + ")=+crdwright:paragraph")
			}
			startsParagraph, lines = comment == "", append(lines, line)
			if comment == "+kubebuilder:object:root=true" && strings.HasPrefix(name, "apis/v1alpha") {
				add(conditions["standard"] + "+kubebuilder:unservedversion")
			}
		}
	}
	return strings.Join(lines, "\n")
}
