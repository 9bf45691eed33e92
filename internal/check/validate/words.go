package validate

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// show returns a value as short JSON.
func show(v jsonval.Value) string { return shorten(v.String()) }

func shorten(text string) string {
	const most = 100
	if utf8.RuneCountInString(text) <= most {
		return text
	}
	return string([]rune(text)[:most]) + "..."
}

// enumerate returns "a, b and c", and abridges a long list.
func enumerate(words []string, conjunction string) string {
	const most = 12
	if len(words) > most {
		words = slices.Concat(words[:most-1], []string{fmt.Sprintf("%d more", len(words)-most+1)})
	}
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
	}
	return strings.Join(words, "")
}

// kindOfType names a schema's type. One without a type is an int-or-string.
func kindOfType(schemaType string) string {
	switch schemaType {
	case "string", "number":
		return "a " + schemaType
	case "boolean":
		return "true or false"
	case "integer":
		return "a whole number"
	case "array":
		return "a list"
	case "object":
		return "an object"
	case "", "integer,string":
		return "a whole number or a string"
	}
	return ""
}

func wrongKind(wanted string, v jsonval.Value) string {
	got := kindOfValue(v)
	if v.Kind == jsonval.Bool || v.Kind == jsonval.Number || v.Kind == jsonval.String {
		got = "the" + strings.TrimPrefix(got, "a") + " " + show(v)
	}
	return fmt.Sprintf("must be %s, not %s", wanted, got)
}

func kindOfValue(v jsonval.Value) string {
	return [...]string{
		jsonval.Null: "null", jsonval.Bool: "a boolean", jsonval.Number: "a number",
		jsonval.String: "a string", jsonval.Array: "a list", jsonval.Object: "an object",
	}[v.Kind]
}

// quoteHint says what to do about it where a string is wanted.
func quoteHint(v jsonval.Value) string {
	switch v.Kind {
	case jsonval.Bool:
		return "put it in quotes; YAML also reads y, n, yes, no, on and off as booleans"
	case jsonval.Number:
		return "put it in quotes"
	}
	return ""
}

// unquoteHint says what to do about a string where a number or a boolean is wanted.
func unquoteHint(v jsonval.Value) string {
	if inner, err := jsonval.Parse([]byte(v.Text)); v.Kind == jsonval.String && err == nil && (inner.Kind == jsonval.Bool || inner.Kind == jsonval.Number) {
		return "remove the quotes"
	}
	return ""
}

// badNumber says why a number is not one of a Go type or a format.
func badNumber(numberType string, v jsonval.Value) string {
	if f := v.Float64(); f != math.Trunc(f) && strings.Contains(numberType, "int") {
		return v.Text + " is not a whole number"
	}
	return fmt.Sprintf("%s is out of the range of %s", v.Text, numberType)
}
