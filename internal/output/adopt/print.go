package adopt

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/project/config"
)

// YAML returns the text of the configuration: the existing one, if there is any, and then the keys that it lacks.
func (p *Proposal) YAML() []byte {
	var b bytes.Buffer
	if p.Existing == nil {
		b.WriteString("version: 1\n")
	}
	if p.compat && !p.existing.Compat {
		b.WriteString("compat: true # write controller-gen's bytes, without crdwright's guards\n")
	}
	if len(p.packages) > 0 {
		fmt.Fprintf(&b, "packages: %s\n", flow(jsonval.Strs(p.packages)))
	}
	crds := slices.DeleteFunc(slices.Clone(p.Entries), func(e *Entry) bool { return e.Generator != string(marker.CRD) })
	if p.Existing == nil && len(crds) > 0 && !slices.ContainsFunc(crds, func(e *Entry) bool { return e.Problem == "" }) {
		// No entry tells the checks how the schemas are made.
		fmt.Fprintf(&b, "crd: %s\n", flow(crds[0].arguments))
	}
	b.WriteString("generate:\n")
	for _, e := range p.Entries {
		if e.Problem != "" {
			fmt.Fprintf(&b, "# The next entry is off, because %s\n# ", diag.Printable(strings.Join(strings.Fields(e.Problem), " ")))
		}
		fmt.Fprintf(&b, "- %s\n", flow(e.value()))
	}
	if !p.existing.Check.At.IsValid() {
		b.WriteString("check:\n")
		if len(p.crds) > 0 {
			fmt.Fprintf(&b, "  crds: %s\n", flow(jsonval.Strs(p.crds)))
		}
		if len(p.manifests) > 0 {
			fmt.Fprintf(&b, "  manifests: %s\n", flow(jsonval.Strs(p.manifests)))
		}
		b.WriteString("  verify: false # true also compiles and runs your types, conversions included\n")
	}
	added := b.Bytes()
	if len(p.Existing) > 0 && !bytes.HasSuffix(p.Existing, []byte("\n")) {
		added = append([]byte("\n"), added...)
	}
	if bytes.Contains(p.Existing, []byte("\r\n")) {
		added = bytes.ReplaceAll(added, []byte("\n"), []byte("\r\n"))
	}
	return slices.Concat(p.Existing, added)
}

func (e *Entry) value() jsonval.Value {
	v := jsonval.Obj()
	v.Set("generator", jsonval.Str(e.Generator))
	v.Members = append(v.Members, e.arguments.Members...)
	if e.packages != nil {
		v.Set("packages", jsonval.Strs(e.packages))
	}
	if e.omit != nil {
		v.Set("omit", jsonval.Strs(e.omit))
	}
	if e.layout != "" {
		v.Set("layout", jsonval.Str(e.layout))
	}
	if e.Out != "" {
		v.Set("out", jsonval.Str(e.Out))
	}
	return v
}

// flow returns a value in YAML's flow style, which is JSON with fewer quotes.
func flow(v jsonval.Value) string {
	var parts []string
	for _, item := range v.Items {
		parts = append(parts, flow(item))
	}
	for _, m := range v.Members {
		parts = append(parts, m.Key+": "+flow(m.Value))
	}
	switch {
	case v.Kind == jsonval.Array:
		return "[" + strings.Join(parts, ", ") + "]"
	case v.Kind == jsonval.Object:
		return "{" + strings.Join(parts, ", ") + "}"
	case v.Kind == jsonval.String && regexp.MustCompile(`^([a-z]|\./)[\w./-]*$`).MatchString(v.Text) && v.Text != "null":
		return v.Text
	}
	return v.String()
}

// Summary returns lines that say what is reproduced and what is not, and what to do next.
func (p *Proposal) Summary() (lines []string) {
	var released string
	hasNew, hasProblem := false, false
	for _, e := range p.Entries {
		state, detail := "reproduced", diag.Count(e.Files, "file")
		if e.IsNew {
			state, detail, hasNew = "new", "not generated yet", true
		} else if e.Problem != "" {
			state, detail, hasProblem = "not reproduced", e.Problem, true
		}
		where := cmp.Or(e.Out, strings.Join(e.packages, " "), strings.Join(p.packages, " "))
		lines = append(lines, fmt.Sprintf("%-15s %s %s: %s", state, e.Generator, where, detail))
		if e.Generator == string(marker.CRD) && e.Problem == "" && !e.isFixture() {
			released = cmp.Or(released, e.Out)
		}
	}
	for _, other := range p.Unmatched {
		lines = append(lines, fmt.Sprintf("%-15s %s", "not reproduced", other))
	}
	lines = append(lines, "")
	if hasProblem {
		lines = append(lines, "An entry that is not reproduced is a comment in "+config.Name+`. Turn it on, and "crdwright generate --check" shows the difference.`)
	}
	if hasNew {
		lines = append(lines, `Next: run "crdwright generate", and then "crdwright check".`)
	} else {
		lines = append(lines, `Next: run "crdwright check". If it has findings that must wait, "crdwright check --write-baseline" accepts them.`)
	}
	if p.compat && released != "" {
		lines = append(lines,
			"Then turn the guarantee on: remove compat, and give each entry of crd its out as released, as in released: "+released,
			"Your released fields stay as they are, so no upgrade is blocked, and each new field gets its guard.")
	}
	return lines
}
