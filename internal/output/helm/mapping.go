package helm

import (
	"slices"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/encoding/yamlout"
	"github.com/crdwright/crdwright/internal/project/config"
)

// A mapping is the labels or the annotations of an object. Its template never renders a key twice.
type mapping struct {
	keys []string
	// values holds the candidates for each key. The first whose condition holds is rendered.
	values map[string][]candidate
	// templates are named templates. Their keys yield to all others.
	templates []string
	changed   bool
}

type candidate struct {
	value code
	// condition is empty for the last resort.
	condition code
}

func newMapping(own jsonval.Value) *mapping {
	m := &mapping{values: map[string][]candidate{}}
	for _, e := range own.Members {
		m.put(e.Key, candidate{value: code{{text: e.Value.Text}}})
	}
	return m
}

func (m *mapping) put(key string, c candidate) {
	earlier, known := m.values[key]
	if !known {
		m.keys = append(m.keys, key)
	}
	if c.condition == nil {
		earlier = nil
	}
	m.values[key] = append([]candidate{c}, earlier...)
}

func (m *mapping) add(c *Chart, entries []config.HelmEntry, from config.Text) {
	for _, e := range entries {
		m.put(e.Key.Value, candidate{c.code[e.Value], c.code[e.If]})
	}
	if from.Value != "" && !slices.Contains(m.templates, from.Value) {
		m.templates = append(m.templates, from.Value)
	}
	m.changed = m.changed || len(entries) > 0 || from.Value != ""
}

// store puts the mapping into the metadata, if the configuration has added to it.
func (m *mapping) store(s *slots, metadata *jsonval.Value, name string) {
	if !m.changed {
		return
	}
	var body strings.Builder
	var conditions []segment
	always := len(m.templates) > 0
	for _, key := range m.keys {
		// The condition of a sole entry stands around the whole mapping.
		isSole := len(m.templates) == 0 && len(m.keys) == 1 && len(m.values[key]) == 1
		for i, c := range m.values[key] {
			switch {
			case isSole:
			case c.condition != nil && i == 0:
				body.WriteString("    {{- if " + c.condition[0].pipeline + " }}\n")
			case c.condition != nil:
				body.WriteString("    {{- else if " + c.condition[0].pipeline + " }}\n")
			case i > 0:
				body.WriteString("    {{- else }}\n")
			}
			conditions, always = append(conditions, c.condition...), always || c.condition == nil
			entry := jsonval.Obj(jsonval.Member{Key: key, Value: s.scalar(c.value)})
			for line := range strings.Lines(s.expand(yamlout.Append(nil, s.protect(entry)))) {
				body.WriteString("    " + line)
			}
		}
		if m.values[key][0].condition != nil && !isSole {
			body.WriteString("    {{- end }}\n")
		}
	}
	text := "  " + name + ":\n" + body.String() + m.includes()
	if !always {
		text = "  {{- if " + combine("or", conditions) + " }}\n" + text + "  {{- end }}\n"
	}
	metadata.Set(name, s.lines(text))
}

// includes returns the lines that render the named templates.
func (m *mapping) includes() string {
	switch {
	case len(m.templates) == 0:
		return ""
	case len(m.templates) == 1 && len(m.keys) == 0:
		return "    {{- " + includeOf(m.templates[0]) + " | nindent 4 }}\n"
	}
	var maps []string
	for _, name := range m.templates {
		maps = append(maps, "("+includeOf(name)+" | fromYaml)")
	}
	all := maps[0]
	if len(maps) > 1 {
		all = "(mergeOverwrite " + strings.Join(maps, " ") + ")"
	}
	for _, key := range m.keys {
		all += " " + strconv.Quote(key)
	}
	return "    {{- with omit " + all + " }}\n    {{- toYaml . | nindent 4 }}\n    {{- end }}\n"
}

func includeOf(template string) string { return "include " + strconv.Quote(template) + " ." }

// combine joins conditions with the function "and" or "or".
func combine(function string, conditions []segment) string {
	conditions = slices.Compact(conditions)
	if len(conditions) == 1 {
		return conditions[0].pipeline
	}
	for _, c := range conditions {
		function += " " + c.operand()
	}
	return function
}
