package schemapatch

import (
	"bytes"
	"errors"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/fromfile"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
)

// A file is a YAML file of which at least one document is a CRD.
type file struct {
	source    *diag.Source
	documents []*yaml.Node
}

func identify(doc *yaml.Node) (fromfile.CRDIdentity, bool) {
	return fromfile.Identify(func(keys ...string) string { return text(doc, keys...) })
}

func isCRD(doc *yaml.Node) bool {
	_, ok := identify(doc)
	return ok
}

// readFile returns nil if the file holds no CRD. As with controller-gen, one that is not YAML, such as a template, is passed over.
func readFile(path string, d dialect, diags *diag.List) *file {
	data, err := manifest.SchemaLimits.ReadFile(path)
	if err != nil {
		diags.Add(diag.Errorf(diag.Range{}, name, "%v", err))
		return nil
	}
	if !bytes.Contains(data, []byte(api.CRDKind)) {
		return nil
	}
	if !d.keepsCRLF {
		data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	}
	f := &file{source: &diag.Source{Path: path, Text: data}}
	var problem *diag.Diagnostic
	f.documents, problem = manifest.SchemaLimits.ParseNodes(f.source)
	if d.firstDocumentOnly && len(f.documents) > 0 {
		if i := slices.IndexFunc(f.documents[1:], func(doc *yaml.Node) bool { return text(doc, "kind") != "" }); i >= 0 && slices.ContainsFunc(f.documents, isCRD) {
			diags.Add(diag.Warnf(f.at(f.documents[1+i]), name, "this document is left out: like controller-gen, --compat reads only the first of a file").
				WithHint("move it to a file of its own, or drop --compat"))
		}
		f.documents, problem = f.documents[:1], nil
	}
	if problem != nil {
		diags.Add(diag.Warnf(problem.Range, name, "this file is not patched: %s", problem.Message).WithHint("correct it, or move it out of the directory"))
		return nil
	}
	for i, doc := range f.documents {
		// controller-gen fails only on the document that it reads.
		if id, ok := identify(doc); i == 0 && ok && id.APIVersion != api.CRDAPIVersion {
			diags.Add(diag.Errorf(f.at(lookup(doc, "apiVersion")), name, "no supported Kubernetes serves CRDs of %s", id.APIVersion).WithHint("convert the file to %s", api.CRDAPIVersion))
		}
	}
	if !slices.ContainsFunc(f.documents, isCRD) {
		return nil
	}
	return f
}

// at returns the rest of the line on which a node starts.
func (f *file) at(n *yaml.Node) diag.Range {
	if n.Kind == yaml.DocumentNode && len(n.Content) > 0 {
		n = n.Content[0]
	}
	at := manifest.NodeRange(f.source, n)
	at.End = max(at.Start, f.source.Offset(n.Line, 1)+len(f.source.Line(n.Line)))
	return at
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
