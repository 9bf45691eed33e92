package schemapatch

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/crdwright/crdwright/internal/diag"
)

const (
	crdKind       = "CustomResourceDefinition"
	crdAPIVersion = "apiextensions.k8s.io/v1"
)

// A file is a YAML file of which at least one document is a CRD.
type file struct {
	source    *diag.Source
	documents []*yaml.Node
}

func isCRD(doc *yaml.Node) bool { return text(doc, "kind") == crdKind && text(doc, "apiVersion") != "" }

func defines(doc *yaml.Node, group, kind string) bool {
	return isCRD(doc) && text(doc, "spec", "group") == group && text(doc, "spec", "names", "kind") == kind
}

// readFile returns nil if the file holds no CRD. As with controller-gen, one that is not YAML, such as a template, is passed over.
func readFile(path string, compat bool, diags *diag.List) *file {
	data, err := os.ReadFile(path)
	if err != nil {
		diags.Add(diag.Errorf(diag.Range{}, name, "%v", err))
		return nil
	}
	if !bytes.Contains(data, []byte(crdKind)) {
		return nil
	}
	f := &file{source: &diag.Source{Path: path, Text: data}}
	if !compat {
		// The parser takes a CRLF after a comment for a blank line.
		data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	}
	f.documents, err = decode(data)
	if compat && len(f.documents) > 0 {
		if i := slices.IndexFunc(f.documents[1:], func(doc *yaml.Node) bool { return text(doc, "kind") != "" }); i >= 0 && slices.ContainsFunc(f.documents, isCRD) {
			diags.Add(diag.Warnf(f.at(f.documents[1+i]), name, "this document is left out: like controller-gen, --compat reads only the first of a file").
				WithHint("move it to a file of its own, or drop --compat"))
		}
		f.documents, err = f.documents[:1], nil
	}
	if err != nil {
		diags.Add(diag.Warnf(diag.Range{Source: f.source}, name, "this file is not patched: %v", err).WithHint("correct it, or move it out of the folder"))
		return nil
	}
	for i, doc := range f.documents {
		// controller-gen fails only on the document that it reads.
		if version := text(doc, "apiVersion"); i == 0 && isCRD(doc) && version != crdAPIVersion {
			diags.Add(diag.Errorf(f.at(lookup(doc, "apiVersion")), name, "no supported Kubernetes serves CRDs of %s", version).WithHint("convert the file to %s", crdAPIVersion))
		}
	}
	if !slices.ContainsFunc(f.documents, isCRD) {
		return nil
	}
	return f
}

// decode returns the documents up to the first error.
func decode(data []byte) ([]*yaml.Node, error) {
	var documents []*yaml.Node
	for d := yaml.NewDecoder(bytes.NewReader(data)); ; {
		doc := &yaml.Node{}
		if err := d.Decode(doc); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return documents, err
		}
		documents = append(documents, doc)
	}
}

// at returns the rest of the line on which a node starts.
func (f *file) at(n *yaml.Node) diag.Range {
	if n.Kind == yaml.DocumentNode && len(n.Content) > 0 {
		n = n.Content[0]
	}
	start, number := 0, 0
	for line := range bytes.Lines(f.source.Text) {
		if number++; number == n.Line {
			end := len(bytes.TrimRight(line, "\r\n"))
			return diag.Range{Source: f.source, Start: start + min(n.Column-1, end), End: start + end}
		}
		start += len(line)
	}
	return diag.Range{Source: f.source}
}

func (f *file) encode(diags *diag.List) []byte {
	var b bytes.Buffer
	e := yaml.NewEncoder(&b)
	e.SetIndent(2)
	var err error
	for _, doc := range f.documents {
		if lost := lostAlias(doc, map[string]bool{}); lost != nil {
			diags.Add(diag.Errorf(f.at(lost), name, "*%s refers into a schema that is replaced", lost.Value).WithHint("write the value out here"))
		}
		// What follows a last "---" is not worth a document, unless it is a comment.
		if root := doc.Content[0]; root.Tag != "!!null" || doc.HeadComment+doc.FootComment+root.HeadComment+root.FootComment != "" {
			err = errors.Join(err, e.Encode(doc))
		}
	}
	if err := errors.Join(err, e.Close()); err != nil {
		diags.Add(diag.Errorf(diag.Range{}, name, "cannot write %s: %v", filepath.Base(f.source.Path), err))
	}
	return b.Bytes()
}
