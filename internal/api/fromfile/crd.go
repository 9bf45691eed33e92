package fromfile

import (
	"strings"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
	"github.com/crdwright/crdwright/internal/parallel"
)

// A CRDIdentity is what tells one CRD from another. Kind is "" in a kustomize patch.
type CRDIdentity struct{ APIVersion, Group, Kind string }

// Identify reports whether a document is a CRD, given a function that returns its string at a path of keys.
func Identify(text func(keys ...string) string) (CRDIdentity, bool) {
	id := CRDIdentity{text("apiVersion"), text("spec", "group"), text("spec", "names", "kind")}
	// The API server leaves the type out of the items of a CustomResourceDefinitionList.
	if id.APIVersion == "" && text("kind") == "" && id.Kind != "" && text("metadata", "name") == text("spec", "names", "plural")+"."+id.Group {
		id.APIVersion = api.CRDAPIVersion
		return id, true
	}
	return id, text("kind") == api.CRDKind && strings.HasPrefix(id.APIVersion, "apiextensions.k8s.io/")
}

// HasVersions tells a whole CRD from most patches of one.
func HasVersions(crd *manifest.Document) bool {
	return len(crd.Value.Lookup("spec", "versions").Items) > 0
}

// addCRDs adds a kind for each distinct CRD that was found.
func (r *reader) addCRDs() {
	defined := map[string]bool{}
	for _, d := range r.crds {
		if HasVersions(d) && d.Text("spec", "group") != "" {
			defined[d.Text("metadata", "name")] = true
		}
	}
	var distinct []*manifest.Document
	byKind := map[CRDIdentity]*manifest.Document{}
	for _, d := range r.crds {
		id, _ := Identify(d.Text)
		switch first := byKind[id]; {
		case (!HasVersions(d) || id.Group == "") && defined[d.Text("metadata", "name")]:
			// This is a patch of another CRD, although it names the kind.
		case id.APIVersion != api.CRDAPIVersion:
			r.diags.Add(diag.Errorf(d.At("apiVersion"), NameCRD, "no supported Kubernetes serves CRDs of %s", id.APIVersion).WithHint("convert it to %s", api.CRDAPIVersion))
		case first == nil:
			byKind[id], distinct = d, append(distinct, d)
		case !first.Value.Lookup("spec").Equal(d.Value.Lookup("spec")):
			r.diags.Add(diag.Errorf(d.At("spec", "names", "kind"), NameCRD, "%s.%s has a different CRD at %s", id.Kind, id.Group, first.At()).
				WithHint("name a directory or a file that holds only one of them"))
		}
	}
	r.api.Kinds = parallel.Map(distinct, Kind)
}

// Kind reads a document that is a CRD.
func Kind(document *manifest.Document) *api.Kind {
	d := &decoder{name: NameCRD}
	root := document.Root()
	spec := d.object(root, "spec")
	names := d.object(spec, "names")
	k := &api.Kind{
		Name: d.text(root.Child("metadata"), "name"), Group: d.text(spec, "group"), Scope: api.Scope(d.text(spec, "scope")),
		Annotations: d.textMap(root.Child("metadata"), "annotations"), Labels: d.textMap(root.Child("metadata"), "labels"),
		Names: api.Names{
			Kind: d.text(names, "kind"), ListKind: d.text(names, "listKind"), Plural: d.text(names, "plural"), Singular: d.text(names, "singular"),
			ShortNames: d.texts(names, "shortNames"), Categories: d.texts(names, "categories"),
		},
		Conversion: d.conversion(d.object(spec, "conversion")), StoredVersions: d.texts(root.Child("status"), "storedVersions"),
		At: names.At("kind"), Manifest: document.Value,
	}
	if spec.Child("preserveUnknownFields").Kind != jsonval.Null {
		k.PreserveUnknownFields = new(d.flag(spec, "preserveUnknownFields"))
	}
	for v := range d.objects(spec, "versions") {
		k.Versions = append(k.Versions, d.version(v))
	}
	k.Problems = d.problems
	return k
}

func (d *decoder) conversion(c manifest.Cursor) *api.Conversion {
	if c.Kind != jsonval.Object {
		return nil
	}
	conversion := &api.Conversion{Strategy: d.text(c, "strategy")}
	webhook := d.object(c, "webhook")
	if webhook.Kind != jsonval.Object {
		return conversion
	}
	client := d.object(webhook, "clientConfig")
	conversion.Webhook = &api.Webhook{URL: d.text(client, "url"), CABundle: d.text(client, "caBundle"), ReviewVersions: d.texts(webhook, "conversionReviewVersions")}
	if s := d.object(client, "service"); s.Kind == jsonval.Object {
		conversion.Webhook.Service = &api.Service{Namespace: d.text(s, "namespace"), Name: d.text(s, "name"), Path: d.text(s, "path"), Port: d.integer(s, "port")}
	}
	return conversion
}

func (d *decoder) version(c manifest.Cursor) *api.Version {
	v := &api.Version{
		Name: d.text(c, "name"), Served: d.flag(c, "served"), Storage: d.flag(c, "storage"),
		Deprecated: d.flag(c, "deprecated"), DeprecationWarning: d.optionalText(c, "deprecationWarning"), At: c.At("name"),
	}
	if root := d.object(d.object(c, "schema"), "openAPIV3Schema"); root.Kind == jsonval.Object {
		v.Schema = d.schema(root)
	}
	if sub := d.object(c, "subresources"); sub.Kind == jsonval.Object {
		v.Subresources = &api.Subresources{Status: d.object(sub, "status").Kind == jsonval.Object}
		if s := d.object(sub, "scale"); s.Kind == jsonval.Object {
			v.Subresources.Scale = &api.Scale{
				SpecPath: d.text(s, "specReplicasPath"), StatusPath: d.text(s, "statusReplicasPath"), SelectorPath: d.optionalText(s, "labelSelectorPath"),
			}
		}
	}
	for column := range d.objects(c, "additionalPrinterColumns") {
		v.Columns = append(v.Columns, api.Column{
			Name: d.text(column, "name"), Type: d.text(column, "type"), JSONPath: d.text(column, "jsonPath"),
			Description: d.text(column, "description"), Format: d.text(column, "format"), Priority: d.integer(column, "priority"),
		})
	}
	for field := range d.objects(c, "selectableFields") {
		v.SelectableFields = append(v.SelectableFields, d.text(field, "jsonPath"))
	}
	return v
}
