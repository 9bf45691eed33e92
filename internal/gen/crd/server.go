package crd

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/jsonschema"
	"github.com/crdwright/crdwright/internal/jsonval"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/marker"
)

const (
	nameRefused = "serverrefusal"
	nameCost    = "celcost"
	refuses     = "the API server will refuse the CRD: "
)

// CheckWithServer runs the API server's own validation, and warns about each refusal at the Go line that caused it.
func CheckWithServer(defs []*Definition, diags *diag.List) {
	// A schema that has errors is incomplete, and would draw refusals that only repeat them.
	if diags.HasErrors() {
		return
	}
	crds := make([]kube.CRD, len(defs))
	for i, d := range defs {
		crds[i].Envelope = d.envelope()
		for _, v := range d.Versions {
			crds[i].Schemas = append(crds[i].Schemas, v.Schema)
		}
	}
	type cause struct {
		at   diag.Range
		name string
	}
	said := map[cause]bool{}
	for i, refusals := range kube.CheckCRDs(crds) {
		// Of a rule's own cost and its share in the total, the first says more.
		isShare := func(r kube.Refusal) bool { return strings.HasPrefix(r.Detail, "contributed to") }
		own := slices.DeleteFunc(slices.Clone(refusals), isShare)
		shares := slices.DeleteFunc(slices.Clone(refusals), func(r kube.Refusal) bool { return !isShare(r) })
		for _, r := range slices.Concat(own, shares) {
			d := defs[i].explain(r)
			if c := (cause{d.Range, d.Name}); !said[c] {
				said[c] = true
				diags.Add(d)
			}
		}
	}
}

func (d *Definition) explain(r kube.Refusal) diag.Diagnostic {
	v := d.Versions[max(r.Version, 0)]
	if r.InSchema {
		return explainSchema(v, r)
	}
	at, hint := v.Decl.At, "correct the kind's markers"
	// nth points at the marker that made an entry of a list.
	nth := func(def *marker.Def, list string) {
		if markers := slices.Collect(v.Decl.Markers.All(def)); strings.Contains(r.Path, list) && len(markers) > 0 {
			index, _ := indexAfter(r.Path, list)
			at, hint = markers[min(index, len(markers)-1)].At, "correct the marker; its form is +"+def.Syntax()
		}
	}
	nth(marker.PrintColumn, "additionalPrinterColumns")
	nth(marker.SelectableField, "selectableFields")
	nth(marker.Scale, "subresources.scale")
	nth(marker.DeprecatedVersion, "deprecationWarning")
	nth(marker.Metadata, "metadata.annotations")
	nth(marker.Metadata, "metadata.labels")
	packageMarkers := v.Decl.Pkg.Markers(marker.GroupName, marker.VersionName)
	switch {
	case r.Path == "spec.group", r.Path == "metadata.name" && !strings.Contains(d.Group, "."):
		hint = "give the package a group with a dot in it: // +groupName=widgets.example.com"
		if m := packageMarkers.First(marker.GroupName); m != nil {
			at = m.At
		}
	case strings.HasPrefix(r.Path, "spec.names"), r.Path == "spec.scope", r.Path == "metadata.name":
		at, hint = cmp.Or(d.resourceAt, at), "set the names with +"+marker.Resource.Syntax()
	case strings.Contains(r.Path, "api-approved.kubernetes.io"):
		hint = `use a group of your own, or add +kubebuilder:metadata:annotations="api-approved.kubernetes.io=<URL of the approval>"`
	case r.Path == "spec.versions", r.Path == "status.storedVersions":
		hint = "give each package its own +versionName, and one version +kubebuilder:storageversion"
	case strings.HasSuffix(r.Path, "].name") && r.Version >= 0 && !strings.Contains(r.Path, "Columns"):
		hint = "name the version with +versionName=v1"
	}
	return diag.Warnf(at, nameRefused, refuses+"%s: %s", r.Path, r.Detail).WithHint("%s", hint)
}

// indexAfter reads the number in "name[3]".
func indexAfter(path, name string) (int, bool) {
	_, rest, _ := strings.Cut(path, name+"[")
	digits, _, _ := strings.Cut(rest, "]")
	n, err := strconv.Atoi(digits)
	return n, err == nil
}

// A step is one node on the way from the root of a schema to a refusal.
type step struct {
	node *jsonschema.Node
	// path is the JSON path. owner is the nearest node at or above this one that is the user's own.
	path  string
	owner jsonschema.Origin
	// ownerPath is the owner's JSON path.
	ownerPath string
}

func (s step) down(n *jsonschema.Node, suffix string) step {
	s.node, s.path = n, s.path+suffix
	if n.Origin.At.IsValid() && (strings.HasPrefix(suffix, ".") || !s.owner.At.IsValid()) {
		s.owner, s.ownerPath = n.Origin, s.path
	}
	return s
}

// name says what the node is in Go's terms.
func (s step) name() string { return s.owner.Name + strings.TrimPrefix(s.path, s.ownerPath) }

// follow walks one of the server's field paths, and returns the steps and the keyword at its end.
func follow(v *Version, path string) (steps []step, keyword string) {
	at := step{owner: jsonschema.Origin{At: v.Decl.At, Name: v.Decl.Name}}.down(v.Schema, "")
	for {
		steps = append(steps, at)
		n, moved := at.node, false
		take := func(prefix string, next *jsonschema.Node, suffix string) {
			if rest, ok := strings.CutPrefix(path, prefix); ok && next != nil && !moved {
				at, path, moved = at.down(next, suffix), rest, true
			}
		}
		for _, p := range n.Properties {
			take(".properties["+p.Name+"]", p.Schema, "."+p.Name)
		}
		take(".items", n.Items, "[*]")
		take(".additionalProperties", n.AdditionalProperties, "[*]")
		if !moved {
			return steps, strings.TrimPrefix(path, ".")
		}
	}
}

func explainSchema(v *Version, r kube.Refusal) diag.Diagnostic {
	steps, keyword := follow(v, r.Path)
	here := steps[len(steps)-1]
	if i, ok := indexAfter(keyword, "x-kubernetes-validations"); ok && i < len(here.node.Rules) {
		return explainRule(steps, here.node.Rules[i], r)
	}
	if strings.HasPrefix(keyword, "allOf") {
		keyword = keyword[strings.LastIndexByte(keyword, '.')+1:]
	}
	keyword = keyword[:strings.IndexAny(keyword+".", ".[")]
	at, marked := here.node.Origin.Marked(keyword)
	hint := "correct the markers of the field or its type"
	switch {
	case strings.Contains(r.Detail, "x-kubernetes-list-map-keys") && len(steps) > 2:
		// The refusal names a key of the items, but the cause is the list's marker.
		list := steps[len(steps)-3]
		at, _ = list.node.Origin.Marked(marker.ListMapKey.Keyword)
		return diag.Warnf(cmp.Or(at, list.owner.At), nameRefused, refuses+"%s is a key of the list %s: %s", here.name(), list.name(), r.Detail).
			WithHint("mark the key's field +required or give it a default, or use +listType=atomic")
	case keyword == "uniqueItems":
		hint = "use +listType=set, or +listType=map with +listMapKey"
	case keyword == "pattern":
		hint = "patterns have Go's syntax, without lookahead or backreferences; say the rest in a CEL rule"
	case keyword == "default" && here.node.Type == jsonschema.String && here.node.Default != nil && here.node.Default.Kind != jsonval.String:
		hint = "put the value in double quotes"
	case keyword == "default":
		hint = "a default must pass the field's own schema"
	case keyword == "type":
		hint = "state the type with +kubebuilder:validation:Type, or keep anything with +kubebuilder:pruning:PreserveUnknownFields"
	}
	if !marked {
		at = here.owner.At
	}
	return diag.Warnf(at, nameRefused, refuses+"%s of %s: %s", cmp.Or(keyword, "the schema"), here.name(), r.Detail).WithHint("%s", hint)
}
