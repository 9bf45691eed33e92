package crd

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/kube"
)

const (
	nameRefused = "serverrefusal"
	nameCost    = "celcost"
	refuses     = "the API server will reject the CRD: "
)

// WithServer runs the API server's own validation on kinds from Go, and warns about each refusal at the
// line that caused it. It passes over a kind that an error has left incomplete, whose refusals would only repeat that. cache may be nil.
func WithServer(kinds []*api.Kind, oldest kube.Version, cache *kube.RuleCache) (ds []diag.Diagnostic) {
	kinds = slices.DeleteFunc(slices.Clone(kinds), func(k *api.Kind) bool { return !k.IsWhole() })
	type cause struct {
		at   diag.Range
		name string
	}
	said := map[cause]bool{}
	for i, refusals := range oldest.CheckCRDsWith(kinds, cache) {
		// Of a rule's own cost and its share in the total, the first says more.
		isShare := func(r kube.Refusal) bool { return r.Cause == kube.TotalCost }
		own := slices.DeleteFunc(slices.Clone(refusals), isShare)
		shares := slices.DeleteFunc(refusals, func(r kube.Refusal) bool { return !isShare(r) })
		for _, r := range slices.Concat(own, shares) {
			// The marker has an error of its own.
			if r.Cause == kube.KeysWithoutMap {
				continue
			}
			d := explain(kinds[i], r)
			if r.Since != 0 {
				d = sinceVersion(d, r, oldest)
			}
			d.Hint = cmp.Or(gateHint(kinds[i], r), d.Hint)
			d.About = diag.About{Group: kinds[i].Group, Kind: kinds[i].Names.Kind, Path: r.Path.String()}
			if c := (cause{d.Range, d.Name}); !said[c] {
				said[c], ds = true, append(ds, d)
			}
		}
	}
	return ds
}

// sinceVersion rewords a refusal that later servers do not share.
func sinceVersion(d diag.Diagnostic, r kube.Refusal, oldest kube.Version) diag.Diagnostic {
	d.Message = fmt.Sprintf("Kubernetes %s will reject the CRD: %s; %s is the first that accepts it", oldest, strings.TrimPrefix(d.Message, refuses), r.Since)
	if d.Hint == correctRule {
		d.Hint = "write the rule without that"
	}
	return d.WithHint("%s\nor support only later servers, with --kubernetes-version=%s", d.Hint, r.Since)
}

func explain(k *api.Kind, r kube.Refusal) diag.Diagnostic {
	if r.Field == "" {
		return explainSchema(r)
	}
	v := cmp.Or(r.Version, k.Versions[0])
	at, hint := v.At, "correct the kind's markers"
	for field, def := range map[string]*marker.Def{
		"additionalPrinterColumns": marker.PrintColumn, "selectableFields": marker.SelectableField, "subresources.scale": marker.Scale,
		"deprecationWarning": marker.DeprecatedVersion, "metadata.annotations": marker.Metadata, "metadata.labels": marker.Metadata,
	} {
		if markers := slices.Collect(v.Markers.All(def)); strings.Contains(r.Field, field) && len(markers) > 0 {
			at, hint = markers[min(r.Index, len(markers)-1)].At, "correct the marker; its form is +"+def.Syntax()
		}
	}
	switch {
	case r.Field == "spec.group", r.Field == "metadata.name" && !strings.Contains(k.Group, "."):
		hint = "give the package a group with a dot in it: // +groupName=widgets.example.com"
		if m := v.Decl.Pkg.Markers(marker.GroupName).First(marker.GroupName); m != nil {
			at = m.At
		}
	case strings.HasPrefix(r.Field, "spec.names"), r.Field == "spec.scope", r.Field == "metadata.name":
		at, hint = cmp.Or(k.NamesAt, at), "set the names with +"+marker.Resource.Syntax()
	case strings.Contains(r.Field, "api-approved.kubernetes.io"):
		hint = `use a group of your own, or add +kubebuilder:metadata:annotations="api-approved.kubernetes.io=<URL of the approval>"`
	case strings.HasPrefix(r.Field, "spec.conversion") && k.Conversion != nil:
		at, hint = k.Conversion.At, "correct the address of the webhook"
	case r.Field == "spec.versions", r.Field == "status.storedVersions":
		hint = "give each package its own +versionName, and one version +kubebuilder:storageversion"
	case r.Field == "spec.version", strings.HasSuffix(r.Field, "].name") && r.Version != nil && !strings.Contains(r.Field, "Columns"):
		hint = "name the version with +versionName=v1"
	}
	return diag.Warnf(at, nameRefused, refuses+"%s: %s", r.Field, r.Detail).WithHint("%s", hint)
}

// A location is a schema within that of a version, with the Go field that is responsible for it.
type location struct {
	node *schema.Node
	// owner is the nearest node at or above this one that is the user's own, and below is the path from there.
	owner schema.Origin
	below schema.Path
}

func (l location) down(step schema.Step, n *schema.Node) location {
	if n.Origin.At.IsValid() && step.Kind == schema.KeyStep {
		return location{node: n, owner: n.Origin}
	}
	return location{n, l.owner, l.below.With(step)}
}

// name says what the node is in Go's terms.
func (l location) name() string { return l.owner.Name + l.below.String() }

// locations returns each location from the root of a version's schema to the end of a path.
func locations(v *api.Version, path schema.Path) []location {
	all := []location{{node: v.Schema, owner: schema.Origin{At: v.At, Name: v.Decl.Name}}}
	for i, step := range path {
		all = append(all, all[i].down(step, all[i].node.Lookup(path[i:i+1])))
	}
	return all
}

func explainSchema(r kube.Refusal) diag.Diagnostic {
	trail := locations(r.Version, r.Path)
	here := trail[len(trail)-1]
	hint := "correct the markers of the field or its type"
	switch {
	case r.Keyword == kube.KeywordRules && r.Index < len(here.node.Rules):
		return explainRule(trail, here.node.Rules[r.Index], r)
	case r.Cause == kube.OptionalListKey:
		// The refusal names a key of the items, but the cause is the list's marker.
		list := trail[len(trail)-3]
		at, _ := list.node.Origin.Marked(marker.ListMapKey.Keyword)
		return diag.Warnf(cmp.Or(at, list.owner.At), nameRefused, refuses+"%s is a key of the list %s: %s", here.name(), list.name(), r.Detail).
			WithHint("mark the key's field +required or give it a default, or use +listType=atomic")
	case r.Keyword == marker.ListMapKey.Keyword && here.node.Items != nil && len(here.node.Items.Properties) > 0:
		hint = "keys use JSON names; the fields of an item are " + strings.Join(here.node.Items.PropertyNames(), ", ")
	case r.Keyword == "uniqueItems":
		hint = "use +listType=set, or +listType=map with +listMapKey"
	case r.Keyword == "pattern":
		hint = "patterns have Go's syntax, without lookahead or backreferences; say the rest in a CEL rule"
	case r.Keyword == "default" && here.node.Type == schema.String && here.node.Default != nil && here.node.Default.Kind != jsonval.String:
		hint = "put the value in double quotes"
	case r.Keyword == "default" && r.Below != "" && r.Cause == kube.MissingField:
		r.Detail = fmt.Sprintf("%s lacks the required %s", here.node.Default, r.Below)
		hint = "give it a value in the default, or give that field a default of its own"
	case r.Keyword == "default":
		if r.Below != "" && !strings.HasPrefix(r.Detail, r.Below) {
			r.Detail = "at " + r.Below + ": " + r.Detail
		}
		hint = "a default must pass the field's own schema"
	case r.Keyword == "type":
		hint = "state the type with +kubebuilder:validation:Type, or keep anything with +kubebuilder:pruning:PreserveUnknownFields"
	}
	at, _ := here.node.Origin.Marked(r.Keyword)
	return diag.Warnf(cmp.Or(at, here.owner.At), nameRefused, refuses+"%s of %s: %s", cmp.Or(r.Keyword, "the schema"), here.name(), r.Detail).WithHint("%s", hint)
}
