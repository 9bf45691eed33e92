package validate

// This file explains why an object has no schema.

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/kube/builtin"
)

// checkTypeKeys handles a document that lacks its apiVersion, its kind or both.
func (r *objectCheck) checkTypeKeys() {
	misspelt := func(key string) string {
		var keys []string
		for _, m := range r.value.Members {
			keys = append(keys, m.Key)
		}
		near, _ := diag.Nearest(key, slices.DeleteFunc(keys, func(k string) bool { return k == key }), len(key)/4)
		return near
	}
	missing := "apiVersion"
	if r.object.APIVersion != "" {
		missing = "kind"
	}
	switch near := misspelt(missing); {
	case r.object.APIVersion != "" || r.object.Kind != "":
		hint := ""
		if near != "" {
			hint = "is " + near + " a misspelling of it?"
		}
		r.refuse(nameKind, "this field is required", hint, missing)
		return
	case near != "":
		r.notes = append(r.notes, note{path: []string{near}, atKey: true, severity: diag.Error, name: nameKind,
			message: "the document has no apiVersion and no kind, so it is not checked", hint: "did you mean apiVersion? Keys are case-sensitive"})
	case r.value.Lookup("metadata", "name").Kind == jsonval.String:
		r.notes = append(r.notes, note{name: nameKind, message: "the document has a metadata.name, but no apiVersion and no kind",
			hint: "add them, or leave the file out with --exclude"})
	}
	r.outcome = notObject
	r.omit(reasonNotObject, "documents without apiVersion and kind", "")
}

func (r *objectCheck) refuseVersion(k *customKind) {
	var served []string
	for _, v := range k.Versions {
		if v.Served {
			served = append(served, k.Group+"/"+v.Name)
		}
	}
	r.refuse(nameKind, fmt.Sprintf("%q is not served", r.object.APIVersion), "the CRD serves "+cmp.Or(enumerate(served, "and"), "no version"), "apiVersion")
}

// checkUnknownKind refuses an object that no CRD could make valid, and leaves any other unchecked.
func (r *objectCheck) checkUnknownKind() {
	near := r.Catalog.nearMiss(r.gvk)
	if builtin.HasGroup(r.gvk.Group) && r.refuseUnserved(near) {
		return
	}
	if near.field != "" {
		r.notes = append(r.notes, note{path: []string{near.field}, name: nameKind, message: "there is no schema for this kind", hint: near.hint})
	}
	r.outcome = noSchema
	r.omit(reasonNoSchema, r.object.APIVersion+" "+r.object.Kind+", which has no schema",
		waysToSchema+"\nor leave it out with --skip "+r.gvk.Kind+"."+r.gvk.Group, "kind")
}

// refuseUnserved refuses a kind in a built-in group, unless a CRD could add it there.
func (r *objectCheck) refuseUnserved(near suggestion) bool {
	c := r.Catalog
	server := "Kubernetes " + c.server.String()
	if c.clusterIsAll {
		server = "the server of --openapi"
	}
	unserved := fmt.Sprintf("%s does not serve %s in %s", server, r.gvk.Kind, r.object.APIVersion)
	if l, _ := builtin.LifecycleOf(r.gvk); c.isRemoved(r.gvk) {
		r.refuse(nameRemoved, fmt.Sprintf("%s %s was removed in Kubernetes %s", r.object.APIVersion, r.gvk.Kind, l.Removed), c.successor(r.gvk), "apiVersion")
	} else if since := builtin.Since(c.server, r.gvk); since != 0 {
		r.refuse(nameKind, unserved, "it is new in Kubernetes "+since.String(), "apiVersion")
	} else if near.field == "apiVersion" || !strings.Contains(r.gvk.Group, ".") {
		// The group of a CRD has a dot.
		r.refuse(nameKind, unserved, near.hint, cmp.Or(near.field, "kind"))
	} else {
		return false
	}
	return true
}

// successor says what to use in place of a version of a built-in kind.
func (c *Catalog) successor(gvk api.GroupVersionKind) string {
	l, _ := builtin.LifecycleOf(gvk)
	for _, other := range c.served() {
		if other.Kind == gvk.Kind && other != gvk && (other.GroupVersion.String() == l.Successor || other.Group == gvk.Group && isStable(other.Version)) {
			return "use " + other.GroupVersion.String()
		}
	}
	return ""
}

func isStable(version string) bool {
	return !strings.Contains(version, "alpha") && !strings.Contains(version, "beta")
}

// warnOfLifecycle warns of a built-in kind's version that will be removed, or that a server may have turned off.
func (r *objectCheck) warnOfLifecycle(embedded bool) {
	m := note{path: []string{"apiVersion"}, name: nameDeprecated, hint: r.Catalog.successor(r.gvk)}
	if l, ends := builtin.LifecycleOf(r.gvk); ends && l.Deprecated <= r.Catalog.server {
		m.message = fmt.Sprintf("%s %s is deprecated, and is removed in Kubernetes %s", r.object.APIVersion, r.gvk.Kind, l.Removed)
	} else if embedded {
		m.name, m.message = nameKind, r.object.APIVersion+" is served only if it is turned on with --runtime-config"
	} else {
		return
	}
	r.notes = append(r.notes, m)
}

// served returns all kinds that have a schema.
func (c *Catalog) served() (all []api.GroupVersionKind) {
	for _, key := range slices.SortedFunc(maps.Keys(c.kinds), func(a, b groupKind) int { return cmp.Or(cmp.Compare(a.group, b.group), cmp.Compare(a.kind, b.kind)) }) {
		k := c.kinds[key][0]
		for _, v := range k.Versions {
			if v.Served {
				all = append(all, k.GVK(v))
			}
		}
	}
	for _, s := range c.builtinSchemas() {
		all = append(all, slices.DeleteFunc(s.Kinds(), c.isRemoved)...)
	}
	return all
}

// A suggestion names the field that is likely misspelt. It is zero if there is none.
type suggestion struct{ field, hint string }

func (c *Catalog) nearMiss(gvk api.GroupVersionKind) suggestion {
	known, ok := c.nearMisses.Load(gvk)
	if !ok {
		known, _ = c.nearMisses.LoadOrStore(gvk, suggest(gvk, c.served()))
	}
	return known.(suggestion)
}

func suggest(gvk api.GroupVersionKind, served []api.GroupVersionKind) suggestion {
	var kinds, sameGroup, otherGroups []string
	for _, other := range served {
		switch near, _ := diag.Nearest(gvk.Group, []string{other.Group}, 2); {
		case other.Kind == gvk.Kind && other.Group == gvk.Group:
			sameGroup = append(sameGroup, other.GroupVersion.String())
		case other.Group == gvk.Group:
			kinds = append(kinds, other.Kind)
		case other.Kind == gvk.Kind && (near != "" || !strings.Contains(gvk.Group, ".") || strings.HasPrefix(other.Group, gvk.Group+".")):
			otherGroups = append(otherGroups, other.GroupVersion.String())
		}
	}
	if kind, _ := diag.Nearest(gvk.Kind, kinds, 1+len(gvk.Kind)/16); kind != "" && sameGroup == nil {
		return suggestion{"kind", "did you mean " + kind + "?"}
	}
	if sameGroup == nil {
		sameGroup = otherGroups
	}
	if sameGroup == nil {
		return suggestion{}
	}
	return suggestion{"apiVersion", "did you mean " + enumerate(slices.Compact(slices.Sorted(slices.Values(sameGroup))), "or") + "?"}
}
