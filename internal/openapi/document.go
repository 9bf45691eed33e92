// Package openapi reads OpenAPI documents, adds integer ranges to them, and makes them from Go packages.
package openapi

import (
	"bytes"
	"encoding/json"
	"net/url"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/jsonval"
	"github.com/crdwright/crdwright/internal/yamlout"
)

// Version is a major version of the specification.
type Version uint8

// The versions. V2 is also called Swagger.
const (
	V2 Version = 2
	V3 Version = 3
)

// Format is how a document is spelt.
type Format uint8

// The formats.
const (
	IndentedJSON Format = iota
	CompactJSON
	YAML
)

// A Document is a whole OpenAPI document, with its order and its unknown parts intact.
type Document struct {
	Root    jsonval.Value
	Version Version
	// Format is that of the input.
	Format Format
}

// schemasPath returns the keys that lead to the named schemas.
func (d *Document) schemasPath() []string {
	if d.Version == V2 {
		return []string{"definitions"}
	}
	return []string{"components", "schemas"}
}

// Schemas returns the named schemas, in the order of the document.
func (d *Document) Schemas() []jsonval.Member {
	v := d.Root
	for _, key := range d.schemasPath() {
		v, _ = v.Get(key)
	}
	return v.Members
}

// Resolve returns what a $ref within the document points to, and the last step of the way there, which for a schema is its name.
func (d *Document) Resolve(ref string) (name string, target jsonval.Value, ok bool) {
	pointer, err := url.PathUnescape(ref)
	if err != nil || pointer != "#" && !strings.HasPrefix(pointer, "#/") {
		return "", jsonval.Value{}, false
	}
	target = d.Root
	for _, step := range strings.Split(pointer, "/")[1:] {
		name = strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")
		if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < len(target.Items) {
			target = target.Items[i]
		} else if target, ok = target.Get(name); !ok {
			return "", jsonval.Value{}, false
		}
	}
	return name, target, true
}

// Encode returns the document as text that ends with a line end.
func (d *Document) Encode(f Format) []byte {
	if f == YAML {
		w := yamlout.NewWriter(nil)
		d.Root.Write(w)
		return w.Bytes()
	}
	var e jsonval.Encoder
	d.Root.Write(&e)
	var indented bytes.Buffer
	if f == IndentedJSON && json.Indent(&indented, e.Bytes(), "", "  ") == nil {
		return append(indented.Bytes(), '\n')
	}
	return append(e.Bytes(), '\n')
}
