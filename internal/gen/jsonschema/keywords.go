package jsonschema

import (
	"math"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/gen/regex"
	"github.com/crdwright/crdwright/internal/kube"
)

// sameFormats are those that JSON Schema has too, by the name that the server reads: without hyphens.
var sameFormats = map[string]string{"date": "date", "datetime": "date-time", "ipv4": "ipv4", "ipv6": "ipv6"}

func uuid(third, fourth string) string {
	const hex = "[0-9a-fA-F]"
	return strings.ReplaceAll("^X{8}-?X{4}-?"+third+"X{3}-?"+fourth+"X{3}-?X{12}$", "X", hex)
}

// formatPatterns are the formats that a pattern can say. JSON Schema lacks them, or means something else by them.
var formatPatterns = map[string]string{
	"byte":         `^([A-Za-z0-9+/]{4})*[A-Za-z0-9+/]{2}([A-Za-z0-9+/]{2}|[A-Za-z0-9+/]=|==)$`,
	"bsonobjectid": `^[0-9a-fA-F]{24}$`,
	"hexcolor":     `^#?([0-9a-fA-F]{3}){1,2}$`,
	"k8sshortname": `^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$`,
	"uuid":         uuid("X", "X"),
	"uuid3":        uuid("3", "X"),
	"uuid4":        uuid("4", "[89abAB]"),
	"uuid5":        uuid("5", "[89abAB]"),
}

// keywords adds those that hold no schema, and reports whether it could add them all.
func (t *translator) keywords(s *jsonval.Value, n, structure *schema.Node, null bool) bool {
	if values := slices.DeleteFunc(slices.Clone(n.Enum), func(v jsonval.Value) bool { return v.Kind == jsonval.Null }); len(n.Enum) > 0 {
		if null {
			values = append(values, jsonval.Value{})
		}
		s.Set("enum", jsonval.List(values...))
	}
	bounds(s, n)
	counts(s, n, structure)
	if n.UniqueItems || n.ListType == "set" {
		s.Set("uniqueItems", jsonval.Boolean(true))
	}
	hasPattern := t.pattern(s, n)
	return t.format(s, n) && hasPattern
}

func bounds(s *jsonval.Value, n *schema.Node) {
	if n.Type == schema.Integer && n.Format == "int32" {
		s.Set("minimum", jsonval.Int(math.MinInt32))
		s.Set("maximum", jsonval.Int(math.MaxInt32))
	}
	set := func(keyword, exclusiveKeyword string, bound *float64, exclusive bool, sign float64) {
		switch have, bounded := s.Get(keyword); {
		case bound == nil:
		case exclusive:
			s.Set(exclusiveKeyword, jsonval.Float(*bound))
		case !bounded || *bound*sign > have.Float64()*sign:
			s.Set(keyword, jsonval.Float(*bound))
		}
	}
	set("minimum", "exclusiveMinimum", n.Minimum, n.ExclusiveMinimum, 1)
	set("maximum", "exclusiveMaximum", n.Maximum, n.ExclusiveMaximum, -1)
	if n.MultipleOf != nil && *n.MultipleOf > 0 {
		s.Set("multipleOf", jsonval.Float(*n.MultipleOf))
	}
}

func counts(s *jsonval.Value, n, structure *schema.Node) {
	least := n.MinProperties
	if least != nil && structure != nil {
		// The server counts the defaults too.
		least = new(*least)
		for _, p := range structure.Properties {
			if p.Schema.Default != nil {
				*least--
			}
		}
	}
	names := [...]string{"minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties"}
	for i, count := range [...]*int64{n.MinLength, n.MaxLength, n.MinItems, n.MaxItems, least, n.MaxProperties} {
		if count != nil && *count >= 0 {
			s.Set(names[i], jsonval.Int(*count))
		}
	}
}

func (t *translator) pattern(s *jsonval.Value, n *schema.Node) bool {
	if n.Pattern == "" {
		return true
	}
	rewritten, known := t.patterns[n.Pattern]
	if !known {
		if text, err := regex.ECMAScript(n.Pattern); err != nil {
			t.diags.Add(diag.Warnf(n.Origin.Position("pattern"), diagName, "the pattern %q is left out, since %v", n.Pattern, err).
				WithHint("crdwright validate checks it"))
		} else {
			rewritten = &text
		}
		t.patterns[n.Pattern] = rewritten
	}
	if rewritten != nil {
		s.Set("pattern", jsonval.Str(*rewritten))
	}
	return rewritten != nil
}

func (t *translator) format(s *jsonval.Value, n *schema.Node) bool {
	name := strings.ReplaceAll(n.Format, "-", "")
	if name == "" || name == "password" || n.Type != "" && n.Type != schema.String {
		return true
	}
	if same := sameFormats[name]; same != "" {
		s.Set("format", jsonval.Str(same))
		return true
	}
	if text := jsonval.Str(formatPatterns[name]); text.Text != "" {
		if _, taken := s.Get("pattern"); taken {
			s.Set("if", jsonval.Obj(member("type", jsonval.Str(schema.String))))
			s.Set("then", jsonval.Obj(member("pattern", text)))
		} else {
			s.Set("pattern", text)
		}
		return true
	}
	_, checked := kube.FormatSince(schema.String, n.Format)
	if checked && !t.formats[name] {
		t.formats[name] = true
		t.diags.Add(diag.Warnf(n.Origin.Position("format"), diagName, "the format %s is left out wherever it stands, since JSON Schema has none that means the same", n.Format).
			WithHint("crdwright validate checks it"))
	}
	return !checked
}
