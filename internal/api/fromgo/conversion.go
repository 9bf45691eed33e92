package fromgo

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/project/config"
)

// setConversion gives a kind the conversion that the configuration states, or else its markers.
func setConversion(k *api.Kind, o Options) {
	c := o.Conversions.For(k.Group, k.Names.Kind, len(k.Versions))
	if c == nil {
		c = markedConversion(k)
	}
	switch {
	case c == nil:
		k.Patched = len(k.Versions) > 1 && o.IsPatched != nil && o.IsPatched(k)
	case c.Patched, problemOf(c) != "":
		k.Patched = true
	default:
		webhook := &api.Webhook{
			Service:        &api.Service{Namespace: c.Namespace, Name: c.Service, Path: cmp.Or(c.Path, "/convert"), Port: c.Port},
			ReviewVersions: c.ReviewVersions,
		}
		if len(webhook.ReviewVersions) == 0 {
			webhook.ReviewVersions = []string{"v1"}
		}
		k.Conversion = &api.Conversion{Strategy: "Webhook", Webhook: webhook, At: c.At}
	}
}

// markedConversion returns what the markers of a kind's versions say, or nil.
func markedConversion(k *api.Kind) (first *config.Conversion) {
	var all []*marker.Marker
	for _, v := range k.Versions {
		all = slices.AppendSeq(all, v.Markers.All(marker.Conversion))
	}
	for _, m := range all {
		c := &config.Conversion{}
		// The marker's parser has checked the type of each argument.
		_ = json.Unmarshal([]byte(m.Value.String()), c)
		if first == nil {
			first = c
		}
		if problem := problemOf(c); problem != "" {
			k.Problems = k.Problems.Add(diag.Errorf(m.At, "markervalue", "+%s %s", m.Name, problem).WithHint("its form is +%s", m.Def.Syntax()))
		} else if !reflect.DeepEqual(c, first) {
			k.Problems = k.Problems.Add(diag.Warnf(m.At, "ignoredmarker", "%s has one conversion for all its versions, and that of an earlier marker is used", k.Names.Kind).
				WithHint("write +%s on one version only", m.Name))
		}
	}
	if first != nil {
		first.At = all[0].At
	}
	return first
}

// problemOf says what a conversion lacks, or returns "". The API server's own validation checks the values.
func problemOf(c *config.Conversion) string {
	switch {
	case c.Patched && (c.Service != "" || c.Namespace != "" || c.Path != "" || c.Port != 0 || len(c.ReviewVersions) > 0):
		return "is either patched or names a service, not both"
	case !c.Patched && (c.Service == "" || c.Namespace == ""):
		return "needs a service and its namespace, unless it is patched"
	}
	return ""
}

// checkConversions reports the entries of the configuration that are malformed, or name a kind that the project lacks. siblings may be nil.
func checkConversions(entries config.Conversions, roots []*model.Package, siblings func() []*model.Package) (ds []diag.Diagnostic) {
	for _, c := range entries {
		if problem := problemOf(&c); problem != "" {
			ds = append(ds, diag.Errorf(c.At, nameConfig, "a conversion %s", problem).WithHint("write service and namespace, or patched: true"))
		}
		for _, kind := range c.Kinds {
			declares := func(p *model.Package) bool { return p.Lookup(kind.Value) != nil }
			if siblings != nil && !slices.ContainsFunc(roots, declares) && !slices.ContainsFunc(siblings(), declares) {
				ds = append(ds, diag.Errorf(kind.At, nameConfig, "the project has no kind %s", kind.Value).WithHint("write the name of its Go type"))
			}
		}
	}
	return ds
}
