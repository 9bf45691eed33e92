package fromfile

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
)

// checkDocument finds what would make another reader of an OpenAPI document go wrong, in its operations too.
func checkDocument(doc *manifest.Document) *diag.Group {
	c := checker{doc: doc, resolved: map[string]bool{}}
	// Most references name a definition, which would otherwise be searched for among all.
	for prefix, definitions := range map[string]jsonval.Value{"#/definitions/": doc.Value.Lookup("definitions"), "#/components/schemas/": doc.Value.Lookup("components", "schemas")} {
		for _, m := range definitions.Members {
			c.resolved[prefix+m.Key] = !strings.ContainsAny(m.Key, "/~%")
		}
	}
	c.problems = c.problems.Add(doc.Warnings...)
	c.walk(doc.Value, nil, keywordsOfDocument)
	return c.problems
}

type checker struct {
	doc      *manifest.Document
	resolved map[string]bool
	problems *diag.Group
}

func (c *checker) fail(path []string, hint, format string, args ...any) {
	c.problems = c.problems.Add(diag.Errorf(c.doc.At(path...), NameOpenAPI, format, args...).WithHint("%s", hint))
}

// A role says what the keys of an object are.
type role uint8

const (
	keywordsOfDocument role = iota
	keywordsOfSchema
	// The keys of the last two are names, which may look like keywords.
	namesOfParts
	namesOfSchemas
)

// childRole returns the role of a keyword's value, or false if that is data, in which a $ref means nothing.
func childRole(parent role, key string) (role, bool) {
	switch parent {
	case namesOfSchemas:
		return keywordsOfSchema, true
	case namesOfParts:
		return keywordsOfDocument, !strings.HasPrefix(key, "x-")
	}
	switch key {
	case "default", "example", "examples", "enum", "const":
		return 0, false
	case "definitions", "schemas", "properties", "patternProperties", "$defs":
		return namesOfSchemas, true
	case "responses", "headers", "requestBodies":
		return namesOfParts, true
	case "schema":
		return keywordsOfSchema, true
	}
	return parent, !strings.HasPrefix(key, "x-")
}

func (c *checker) walk(v jsonval.Value, path []string, r role) {
	for i, item := range v.Items {
		c.walk(item, append(path, strconv.Itoa(i)), r)
	}
	for _, m := range v.Members {
		at := append(path, m.Key)
		below, isStructure := childRole(r, m.Key)
		switch {
		case !isStructure:
		case m.Key == "$ref" && r < namesOfParts:
			c.checkRef(m.Value, at)
		// OpenAPI 3.1 has true and false as schemas.
		case r == namesOfSchemas && m.Value.Kind != jsonval.Object && m.Value.Kind != jsonval.Bool:
			c.fail(at, "write a mapping, as in {type: string}", "the schema of %s is not an object", m.Key)
		case (below == namesOfSchemas || len(path) == 0 && slices.Contains([]string{"components", "paths"}, m.Key)) && m.Value.Kind != jsonval.Object:
			c.fail(at, "write a mapping, or remove the key", "%s is not an object", m.Key)
		case r == keywordsOfSchema && (m.Key == "minimum" || m.Key == "maximum") && m.Value.Kind != jsonval.Number:
			c.fail(at, "write a number, without quotes", "%s is not a number", m.Key)
		default:
			c.walk(m.Value, at, below)
		}
	}
}

// checkRef passes over a reference to another file, which is never opened.
func (c *checker) checkRef(ref jsonval.Value, path []string) {
	if ref.Kind != jsonval.String {
		c.fail(path, `quote it, as in "#/definitions/Name"`, "$ref is not a string")
		return
	}
	// OpenAPI 3.1 can also name an $anchor, which is no path.
	isAnchor := strings.HasPrefix(c.doc.Text("openapi"), "3.1") && !strings.Contains(ref.Text, "/")
	if !strings.HasPrefix(ref.Text, "#") || isAnchor || c.resolved[ref.Text] {
		return
	}
	c.resolved[ref.Text] = c.resolves(ref.Text)
	if !c.resolved[ref.Text] {
		c.fail(path, "add what it names, or correct it", "$ref %s points to nothing in the document", ref)
	}
}

// resolves reports whether a JSON pointer in a URI fragment leads to a value.
func (c *checker) resolves(ref string) bool {
	pointer, err := url.PathUnescape(ref)
	if err != nil || pointer != "#" && !strings.HasPrefix(pointer, "#/") {
		return false
	}
	steps := strings.Split(pointer, "/")[1:]
	for i, step := range steps {
		steps[i] = strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")
	}
	_, found := c.doc.Lookup(steps...)
	return found
}
