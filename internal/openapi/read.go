package openapi

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/jsonval"
	"github.com/crdwright/crdwright/internal/manifest"
)

const nameOpenAPI = "openapi"

// maxBytes bounds a document after decompression. A cluster with a thousand CRDs serves about half of that.
const maxBytes = 256 << 20

// Read reads a swagger v2 or OpenAPI v3 document: JSON or YAML, gzipped or not. It returns nil if it reports an error.
func Read(name string, from io.Reader, diags *diag.List) *Document {
	data, err := decompressed(from)
	switch {
	case err != nil:
		diags.Add(diag.Errorf(diag.Range{}, nameOpenAPI, "reading %s: %v", name, err))
		return nil
	case len(data) > maxBytes:
		diags.Add(diag.Errorf(diag.Range{}, nameOpenAPI, "%s is larger than %d MiB", name, maxBytes>>20).
			WithHint("use the document of one group, from /openapi/v3"))
		return nil
	}
	var source *manifest.Document
	for next, problem := range manifest.Read(name, bytes.NewReader(data), manifest.Options{MaxBytes: maxBytes, KeepLists: true}) {
		switch {
		case problem != nil:
			diags.Add(*problem)
			return nil
		case source != nil:
			diags.Add(diag.Errorf(next.At(), nameOpenAPI, "a second document starts here").WithHint("give one document at a time"))
			return nil
		}
		source = next
	}
	if source == nil {
		diags.Add(diag.Errorf(diag.Range{}, nameOpenAPI, "%s is empty", name).WithHint(whereFrom))
		return nil
	}
	diags.Add(source.Warnings...)
	c := checker{source: source, doc: &Document{Root: source.Value, Format: formatOf(data)}}
	if c.check(); len(c.problems) > 0 {
		diags.Add(c.problems...)
		return nil
	}
	return c.doc
}

const whereFrom = "a cluster serves its document at: kubectl get --raw /openapi/v2"

func decompressed(from io.Reader) ([]byte, error) {
	buffered := bufio.NewReader(from)
	from = buffered
	// A failure to peek is met again by the read.
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		unzipped, err := gzip.NewReader(buffered)
		if err != nil {
			return nil, err
		}
		from = unzipped
	}
	return io.ReadAll(io.LimitReader(from, maxBytes+1))
}

func formatOf(data []byte) Format {
	switch data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\uFEFF"))); {
	case !bytes.HasPrefix(data, []byte("{")):
		return YAML
	case bytes.Contains(data, []byte("\n")):
		return IndentedJSON
	}
	return CompactJSON
}

// A checker finds what would make a reader of the document go wrong.
type checker struct {
	source   *manifest.Document
	doc      *Document
	resolved map[string]bool
	problems []diag.Diagnostic
}

func (c *checker) fail(path []string, hint, format string, args ...any) {
	c.problems = append(c.problems, diag.Errorf(c.source.At(path...), nameOpenAPI, format, args...).WithHint("%s", hint))
}

func (c *checker) check() {
	const supported = "the versions that can be read are swagger 2.0, and openapi 3.0 and 3.1"
	swagger, isV2 := c.doc.Root.Get("swagger")
	openapi, isV3 := c.doc.Root.Get("openapi")
	switch {
	case isV2 && isV3:
		c.fail([]string{"openapi"}, "remove one of them", "the document has both swagger and openapi")
	case isV2 && swagger.Text != "2.0" && (swagger.Kind != jsonval.Number || swagger.Float64() != 2):
		c.fail([]string{"swagger"}, supported, "the version swagger %s is unknown", swagger)
	case isV3 && !strings.HasPrefix(openapi.Text+".", "3.0.") && !strings.HasPrefix(openapi.Text+".", "3.1."):
		c.fail([]string{"openapi"}, supported, "the version openapi %s is unknown", openapi)
	case isV2:
		c.doc.Version = V2
	case isV3:
		c.doc.Version = V3
	default:
		c.fail(nil, whereFrom+", or one group's at /openapi/v3/apis/GROUP/VERSION", "this is not an OpenAPI document: it has no key swagger or openapi")
	}
	if c.doc.Version != 0 {
		c.resolved = map[string]bool{}
		c.walk(c.doc.Root, nil, keywordsOfDocument)
	}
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
	isAnchor := strings.HasPrefix(c.source.Text("openapi"), "3.1") && !strings.Contains(ref.Text, "/")
	if !strings.HasPrefix(ref.Text, "#") || isAnchor || c.resolved[ref.Text] {
		return
	}
	if _, _, c.resolved[ref.Text] = c.doc.Resolve(ref.Text); !c.resolved[ref.Text] {
		c.fail(path, "add what it names, or correct it", "$ref %s points to nothing in the document", ref)
	}
}
