package crd

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/kube"
)

// checkPaths resolves the paths in a version's markers that the API server takes on trust.
func checkPaths(v *api.Version, server kube.Version) (ds []diag.Diagnostic) {
	if !v.Decl.Pkg.Own {
		return nil
	}
	for m := range v.Markers.All(marker.PrintColumn) {
		ds = append(ds, checkColumn(m, v.Schema)...)
	}
	if m := v.Markers.Last(marker.Scale); m != nil {
		ds = append(ds, checkScale(m, v.Schema)...)
	}
	if m := v.Markers.First(marker.SelectableField); m != nil && server.Before(kube.SelectableFieldsSince) {
		ds = append(ds, diag.Warnf(m.At, "ignoredmarker", "Kubernetes %s drops selectableFields from a CRD; %s is the first that keeps them", server, kube.SelectableFieldsSince).
			WithHint("remove the marker and select by a label, or support only later servers with --kubernetes-version=%s", kube.SelectableFieldsSince))
	}
	return ds
}

// metadataTypes holds the types of what every object has under "metadata", whatever its schema says.
var metadataTypes = map[string]string{
	"name": schema.String, "generateName": schema.String, "namespace": schema.String, "uid": schema.String,
	"resourceVersion": schema.String, "creationTimestamp": schema.String, "deletionTimestamp": schema.String,
	"generation": schema.Integer, "deletionGracePeriodSeconds": schema.Integer,
	"labels": schema.Object, "annotations": schema.Object,
	"finalizers": schema.Array, "ownerReferences": schema.Array, "managedFields": schema.Array,
}

// A deadEnd is why a path selects nothing. If a field is misspelt, wrong and meant are its two spellings.
type deadEnd struct{ why, hint, wrong, meant string }

// resolve returns the type of the value at the end of a path, which starts below at. It is "" where the schema does not say.
func resolve(n *schema.Node, steps []kube.Selector, at string) (schemaType string, _ *deadEnd) {
	for i, step := range steps {
		isResource := at == "" || n.EmbeddedResource
		isOpen := n.PreserveUnknownFields || n.Type == "" && !n.IntOrString
		switch next := n.Property(step.Name); {
		case step.Kind == kube.SelectAny:
			return "", nil
		case isResource && step.Name == "metadata":
			return resolveMetadata(steps[i+1:], at+".metadata")
		case isResource && (step.Name == "apiVersion" || step.Name == "kind"):
			return schema.String, nil
		case step.Kind == kube.SelectItems && n.Items != nil:
			n, at = n.Items, at+"[*]"
			for _, operand := range step.Operands {
				if _, end := resolve(n, operand, at); end != nil {
					return "", end
				}
			}
		case step.Kind == kube.SelectField && next != nil:
			n, at = next, at+"."+step.Name
		case step.Kind == kube.SelectField && n.AdditionalProperties != nil:
			n, at = n.AdditionalProperties, at+"."+step.Name
		case isOpen:
			return "", nil
		case step.Kind == kube.SelectItems:
			return "", &deadEnd{why: at + " is not a list", hint: "remove the brackets"}
		case n.Type == schema.Array:
			return "", &deadEnd{why: at + " is a list", hint: "select an item, as in " + at + "[0]." + step.Name}
		default:
			return "", missingField(n.PropertyNames(), step.Name, at)
		}
	}
	return n.Type, nil
}

func resolveMetadata(steps []kube.Selector, at string) (schemaType string, _ *deadEnd) {
	if len(steps) == 0 {
		return schema.Object, nil
	}
	schemaType, exists := metadataTypes[steps[0].Name]
	switch {
	case !exists && steps[0].Kind == kube.SelectField:
		return "", missingField(slices.Sorted(maps.Keys(metadataTypes)), steps[0].Name, at)
	case len(steps) == 1:
		return schemaType, nil
	case schemaType == schema.Object && len(steps) > 2 && steps[2].Kind == kube.SelectField:
		return "", &deadEnd{why: "the values of " + at + "." + steps[0].Name + " are strings", hint: `write each dot within a key as \., in a path between backquotes`}
	case schemaType == schema.Object:
		return schema.String, nil
	}
	return "", nil
}

func missingField(fields []string, name, at string) *deadEnd {
	if at == "" {
		at = "the object"
	}
	end := &deadEnd{why: fmt.Sprintf("%s has no field %q", at, name), hint: "correct the path, or remove the marker", wrong: name}
	end.meant, _ = diag.Nearest(name, fields, min(2, len(name)/3))
	if len(fields) > 0 {
		end.hint = "paths use JSON names; the fields there are " + strings.Join(fields, ", ")
	}
	return end
}

func (e *deadEnd) report(m *marker.Marker, argument, outcome string) []diag.Diagnostic {
	d := diag.Warnf(m.At, "markervalue", "%s, because %s", outcome, e.why).WithHint("%s", e.hint)
	path := m.Arg(argument).Text
	if i := strings.LastIndex(path, "."+e.wrong); e.meant != "" && i >= 0 {
		d = d.WithHint("did you mean %s=`%s`?", argument, path[:i+1]+e.meant+path[i+1+len(e.wrong):])
	}
	return []diag.Diagnostic{d}
}

// columnTypes lists the types of schema that each type of column shows. A string column shows them all.
var columnTypes = map[string][]string{
	"integer": {schema.Integer, schema.Number}, "number": {schema.Integer, schema.Number}, "boolean": {schema.Boolean}, "date": {schema.String},
}

func checkColumn(m *marker.Marker, root *schema.Node) []diag.Diagnostic {
	name, path, columnType := m.Arg("name").Text, m.Arg("JSONPath").Text, m.Arg("type").Text
	// The API server refuses such a path.
	if !strings.HasPrefix(path, ".") {
		return nil
	}
	steps, err := kube.ParseColumnPath(path)
	if err != nil {
		return []diag.Diagnostic{diag.Warnf(m.At, "markervalue", "kubectl get loses the column %s and those after it, because its JSONPath does not parse: %v", name, err).
			WithHint("correct the path; a filter has the form [?(@.type==\"Ready\")]")}
	}
	outcome := "the column " + name + " is always empty"
	found, end := resolve(root, steps, "")
	if end != nil {
		return end.report(m, "JSONPath", outcome)
	}
	if shown := columnTypes[columnType]; found == "" || shown == nil || slices.Contains(shown, found) {
		return nil
	}
	fitting := schema.String
	if columnTypes[found] != nil {
		fitting = found
	}
	return []diag.Diagnostic{diag.Warnf(m.At, "markervalue", "%s, because its type is %s and that of %s is %s", outcome, columnType, path, found).WithHint("write type=%s", fitting)}
}

func checkScale(m *marker.Marker, root *schema.Node) (ds []diag.Diagnostic) {
	for _, p := range []struct{ argument, schemaType string }{{"specpath", schema.Integer}, {"statuspath", schema.Integer}, {"selectorpath", schema.String}} {
		path := m.Arg(p.argument).Text
		keys, ok := strings.CutPrefix(path, ".")
		if !ok {
			continue
		}
		var steps []kube.Selector
		for key := range strings.SplitSeq(keys, ".") {
			steps = append(steps, kube.Selector{Name: key})
		}
		if found, end := resolve(root, steps, ""); end != nil {
			ds = append(ds, end.report(m, p.argument, "the scale subresource finds nothing at its "+p.argument)...)
		} else if found != "" && found != p.schemaType {
			ds = append(ds, diag.Warnf(m.At, "markervalue", "the API server rejects every object that has %s, whose type is %s, because the scale subresource needs %s there",
				path, found, marker.KindsOf(p.schemaType).WithArticle()).WithHint("name a field of that type in %s", p.argument))
		}
	}
	return ds
}
