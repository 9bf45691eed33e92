package kube

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
)

// A Refusal is one reason why the API server would not create a CRD.
type Refusal struct {
	// Version is nil if the cause lies outside the versions.
	Version *api.Version
	// Field is a field of the CRD, such as "spec.names.plural". It is "" if the cause lies in the version's schema.
	Field string
	// Path leads from the version's schema to the one at fault. Keyword is its keyword, or "" for the whole of it.
	Path    schema.Path
	Keyword string
	// Index is that of the rule, printer column or selectable field at fault, and else 0.
	Index int
	// Below is the part of a default that is at fault, as in "retry.attempts", or "".
	Below  string
	Cause  Cause
	Detail string
	// Since is the first version that accepts what an older one refuses. It is zero if the newest refuses it too.
	Since Version
}

// A Cause tells apart the refusals that call for advice of their own.
type Cause uint8

// The causes.
const (
	OtherCause Cause = iota
	// RuleCost is a CEL rule over the limit for one rule, and TotalCost one that adds much to a total that is over its limit.
	RuleCost
	TotalCost
	// UndefinedField is a CEL rule that selects a field which does not exist.
	UndefinedField
	// OptionalListKey is a key of a list of type map that an item may lack.
	OptionalListKey
	// KeysWithoutMap is a list that has keys, and another type than map.
	KeysWithoutMap
	// MissingField is a required field that a default lacks.
	MissingField
)

// KeywordRules is the keyword of CEL rules.
const KeywordRules = "x-kubernetes-validations"

// A rawRefusal is a refusal in the server's own terms.
type rawRefusal struct {
	// Version is an index into the versions, or -1.
	Version int
	// InSchema is set if Path starts at the version's schema, as in ".properties[spec].default".
	InSchema     bool
	Path, Detail string
	Since        Version
}

// in returns the refusal in the terms of the kind that caused it.
func (raw rawRefusal) in(k *api.Kind) Refusal {
	r := Refusal{Field: raw.Path, Detail: raw.Detail, Since: raw.Since}
	if raw.Version >= 0 {
		r.Version = k.Versions[raw.Version]
	}
	rest := raw.Path
	if raw.InSchema {
		r.Field = ""
		r.Path, rest = follow(r.Version.Schema, raw.Path)
		if strings.HasPrefix(rest, "allOf") {
			rest = rest[strings.LastIndexByte(rest, '.')+1:]
		}
		r.Keyword = rest[:strings.IndexAny(rest+".", ".[")]
		if r.Keyword == "default" {
			r.Below = strings.TrimPrefix(rest[len(r.Keyword):], ".")
		}
	}
	for _, list := range []string{KeywordRules, "additionalPrinterColumns", "selectableFields"} {
		if _, index, ok := strings.Cut(rest, list+"["); ok {
			_, _ = fmt.Sscanf(index, "%d", &r.Index)
		}
	}
	switch {
	case r.Keyword == KeywordRules && strings.Contains(r.Detail, "estimated") && strings.Contains(r.Detail, "cost"):
		r.Cause = RuleCost
		if strings.HasPrefix(r.Detail, "contributed to") {
			r.Cause = TotalCost
		}
		r.Detail, _, _ = strings.Cut(r.Detail, " (try simplifying")
	case r.Keyword == KeywordRules:
		if strings.Contains(r.Detail, "undefined field") {
			r.Cause = UndefinedField
		}
		// The lines after the first draw the rule with a caret.
		r.Detail, _, _ = strings.Cut(r.Detail, "\n")
		r.Detail = strings.NewReplacer("ERROR: <input>:", "at ", " (in container '')", "").Replace(r.Detail)
	case strings.Contains(r.Detail, "must be map if x-kubernetes-list-map-keys"):
		r.Cause = KeysWithoutMap
	case r.Keyword == "default" && r.Detail == "(required value)":
		r.Cause = MissingField
	case raw.InSchema && strings.Contains(r.Detail, "is in x-kubernetes-list-map-keys") && len(r.Path) >= 2:
		r.Cause = OptionalListKey
	}
	return r
}

// follow walks one of the server's field paths through a schema, and returns the rest of it, which starts at a keyword.
func follow(n *schema.Node, field string) (path schema.Path, rest string) {
	for step, child := range n.Children() {
		prefix := ".properties[" + step.Name + "]"
		switch step.Kind {
		case schema.ItemsStep:
			prefix = ".items"
		case schema.ValuesStep:
			prefix = ".additionalProperties"
		}
		if below, ok := strings.CutPrefix(field, prefix); ok {
			path, rest = follow(child, below)
			return slices.Insert(path, 0, step), rest
		}
	}
	return nil, strings.TrimPrefix(field, ".")
}

// Keys returns the keys and indices that lead to a refusal's cause in the manifest of its kind.
func (r Refusal) Keys(k *api.Kind) []string {
	if r.Field != "" {
		// Only a label or an annotation has dots in its key, and the server does not name those.
		return strings.FieldsFunc(r.Field, func(c rune) bool { return c == '.' || c == '[' || c == ']' })
	}
	keys := []string{"spec", "versions", strconv.Itoa(slices.Index(k.Versions, r.Version)), "schema", "openAPIV3Schema"}
	for _, step := range r.Path {
		switch step.Kind {
		case schema.ItemsStep:
			keys = append(keys, "items")
		case schema.ValuesStep:
			keys = append(keys, "additionalProperties")
		default:
			keys = append(keys, "properties", step.Name)
		}
	}
	switch r.Keyword {
	case "":
		return keys
	case KeywordRules:
		return append(keys, r.Keyword, strconv.Itoa(r.Index))
	}
	return append(keys, r.Keyword)
}
