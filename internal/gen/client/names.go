package client

import (
	"go/token"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen/naming"
	"github.com/crdwright/crdwright/internal/golang/marker"
)

func isExportedName(name string) bool { return token.IsIdentifier(name) && token.IsExported(name) }

// isPathSegment reports whether a group, a version or a resource can be part of a request's path.
func isPathSegment(name string) bool {
	return name != "" && strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789.-_") == ""
}

// goPlural returns the plural in a kind's Go names. Callers know it from client-gen, so it is not always English, as in Settingses.
func goPlural(name string) string {
	endsIn := func(suffixes ...string) bool {
		return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
	}
	last := len(name) - 1
	switch {
	case last < 1:
		return name
	case endsIn("s", "x", "z", "ch", "sh"):
		return name + "es"
	case endsIn("y") && strings.IndexByte("bcdfghjklmnpqrstvwxyz", name[last-1]) >= 0:
		return name[:last] + "ies"
	case endsIn("f", "fe"):
		return name[:strings.LastIndexByte(name, 'f')] + "ves"
	}
	return name + "s"
}

// pluralExceptions returns the plurals that the user gave, by kind.
func pluralExceptions(options *marker.Marker, diags *diag.List) map[string]string {
	plurals := map[string]string{}
	for _, entry := range options.Arg("pluralExceptions").Strings() {
		name, plural, _ := strings.Cut(entry, ":")
		if !isExportedName(name) || !isExportedName(naming.UpperFirst(plural)) {
			diags.Add(diag.Errorf(diag.Range{}, "usage", "client:pluralExceptions: %q is not Kind:Plural", entry).WithHint("for example Endpoints:Endpoints"))
			continue
		}
		plurals[name] = naming.UpperFirst(plural)
	}
	return plurals
}

// checkKindNames reports two kinds of a package whose clients would declare the same name, or be written to the same file.
func (t *tree) checkKindNames(v *groupVersion) {
	owners := map[string]string{v.goName() + "Interface": "the group", "RESTClient": "the group", "Fake": "the group"}
	for _, k := range v.kinds {
		name := k.decl.Name
		names := []string{k.plural, name + "Interface", name + "Lister", name + "Informer", k.fileName(), "the resource " + k.resource}
		if k.namespaced {
			names = append(names, name+"NamespaceLister")
		}
		if t.clientGo >= typedInformers {
			names = append(names, name+"IndexInformer", "Typed"+name+"Informer", "Filtered"+name+"Informer")
		}
		for _, taken := range names {
			if owner := owners[taken]; owner != "" {
				t.fail(k.decl.At, "rename the kind, or write no client for it", "%s and %s both need the name %s", owner, name, taken)
				break
			}
			owners[taken] = name
		}
	}
}
