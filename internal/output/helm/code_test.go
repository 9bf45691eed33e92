package helm

import (
	"strings"
	"testing"
)

func TestAction(t *testing.T) {
	for text, want := range map[string]string{
		"{{ .Release.Name }}":                       `{{ .Release.Name | quote }}`,
		"{{- $.Values.a.b.c -}}":                    `{{ ((.Values.a).b).c | quote }}`,
		`a"{{ .Values.a.b | default "c" }}`:         `{{ list "a\"" ((.Values.a).b | default "c") | join "" | quote }}`,
		`{{ upper (or .Values.a.b .Chart.Name) }}/`: `{{ list (upper (or (.Values.a).b .Chart.Name)) "/" | join "" | quote }}`,
	} {
		if c, err := parseValue(text); err != nil || c.action() != want {
			t.Errorf("%s gives %s (%v), want %s", text, c.action(), err, want)
		}
	}
}

func TestBadCode(t *testing.T) {
	for text, want := range map[string]string{
		"{{ .a":                           "does not parse",
		`{{ define "a" }}b{{ end }}`:      "cannot be defined",
		"{{ $a := 1 }}":                   "does not just give a value",
		"{{ range .Values.a }}{{ end }}":  "does not just give a value",
		"{{ .Values.a }} {{ .Values.b }}": "one pipeline",
		"{{/* nothing */}}":               "one pipeline",
		"Values.a":                        "starts with .Values",
	} {
		if _, err := parseCondition(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives the error %v, want %q", text, err, want)
		}
	}
}

// FuzzParseValue holds that whatever is accepted becomes one action that parses.
func FuzzParseValue(f *testing.F) {
	for _, seed := range []string{`a-{{ include "b" . | trunc 3 }}`, "{{ (.Values.a.b).c }}{{ `}}` }}", "{{ $.Values }}\n{{-1}}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		c, err := parseValue(text)
		if _, isLiteral := c.literal(); err != nil || isLiteral {
			return
		}
		if again, err := parseValue(c.action()); err != nil || len(again) != 1 {
			t.Errorf("%q gives %s: %v", text, c.action(), err)
		}
	})
}
