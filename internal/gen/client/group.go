package client

import (
	"bytes"
	"cmp"
	"go/constant"
	"go/token"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/gen/naming"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/project/config"
)

// A groupVersion is an API package that has kinds with clients.
type groupVersion struct {
	pkg            *model.Package
	group, version string
	// goGroup and goVersion are the two parts of a name such as ShopV1. groupDir and versionDir are those of its directories.
	goGroup, goVersion   string
	groupDir, versionDir string
	// at is the marker that gave goGroup.
	at    diag.Range
	kinds []*kind
}

func (v *groupVersion) dir() string { return v.groupDir + "/" + v.versionDir }

func (v *groupVersion) goName() string { return v.goGroup + v.goVersion }

// A crdVersion is the place of a Go type in the API.
type crdVersion struct {
	kind    *api.Kind
	version *api.Version
}

// findVersions decides which types get a client, and reports all that would keep one from compiling or from matching its CRD.
func (t *tree) findVersions(r gen.Request, options *marker.Marker) {
	// The apply configurations ask for the same API, so it is built once.
	source := r.APIWith(config.CRD{IgnoreUnexportedFields: new(true)})
	crds := map[*model.Decl]crdVersion{}
	for _, k := range slices.Concat(source.Kinds, source.Omitted) {
		for _, v := range slices.Concat(k.Versions, k.Skipped) {
			crds[v.Decl] = crdVersion{k, v}
		}
	}
	anyTagged := slices.ContainsFunc(r.Roots, func(p *model.Package) bool { return slices.ContainsFunc(p.Decls(), isTagged) })
	plurals := pluralExceptions(options, t.diags)
	for _, p := range r.Roots {
		r.CheckMarkers(p, marker.Client, marker.GroupGoName.Name)
		var kinds []*kind
		for _, d := range p.Decls() {
			t.checkTagNames(d)
			crd, isKind := crds[d]
			switch {
			case isTagged(d) && !isKind:
				t.diags.Add(d.Meta().Unresolved...)
				t.fail(d.Markers.First(marker.GenClient).At, "embed metav1.TypeMeta and metav1.ObjectMeta, or name the package that declares its struct too",
					"%s cannot have a client, because it is not a kind of the named packages", d.Name)
			case isTagged(d), isKind && !anyTagged && !d.Markers.Has(marker.SkipVersion, marker.GenClient) && d.Markers.IsRoot():
				kinds = append(kinds, t.newKind(d, crd, plurals))
			}
		}
		if len(kinds) > 0 {
			t.versions = append(t.versions, t.newGroupVersion(p, kinds))
		}
	}
	if len(t.versions) == 0 && !t.diags.HasErrors() {
		t.fail(diag.Range{}, "name the packages of the API", "the named packages have no kind to write a client for")
	}
	t.separateGroups()
}

func (t *tree) fail(at diag.Range, hint, format string, args ...any) {
	t.diags.Add(diag.Errorf(at, "client", format, args...).WithHint("%s", hint))
}

func (t *tree) newGroupVersion(p *model.Package, kinds []*kind) *groupVersion {
	slices.SortFunc(kinds, func(a, b *kind) int { return cmp.Compare(a.decl.Name, b.decl.Name) })
	v := &groupVersion{pkg: p, kinds: kinds, at: kinds[0].decl.At}
	v.group, v.version, _ = p.GroupVersion()
	v.groupDir = strings.ToLower(path.Base(path.Dir(p.Path)))
	v.versionDir = strings.ToLower(path.Base(p.Path))
	label, _, _ := strings.Cut(v.group, ".")
	v.goGroup, v.goVersion = goName(label), goName(path.Base(p.Path))
	markers := p.Markers(marker.GroupName, marker.GroupGoName)
	if m := markers.First(marker.GroupName); m != nil {
		v.at = m.At
	}
	if registered := registeredGroup(p); registered != "" && v.group != "" && registered != v.group {
		// A client can encode an object only in the group under which the scheme has its type.
		t.diags.Add(diag.Warnf(v.at, "client", "the clients ask for the group %s, in which the package registers its kinds, and not for %s", registered, v.group).
			WithHint("write +%s=%s, and keep the Go names with +%s=%s", marker.GroupName.Name, registered, marker.GroupGoName.Name, v.goGroup))
		v.group = registered
	}
	if !isPathSegment(v.group) || !isPathSegment(v.version) {
		t.fail(v.at, "write +groupName=example.com above the package clause", "%q is not an API group and version", v.group+"/"+v.version)
		return v
	}
	if m := markers.First(marker.GroupGoName); m != nil {
		v.goGroup, v.at = naming.UpperFirst(m.Value.Text), m.At
	}
	reserved := []string{"Start", "StartWithContext", "Shutdown", "InformerFor", "InformerName", "ForResource", "WaitForCacheSync"}
	if !isExportedName(v.goGroup) || !isExportedName(v.goVersion) || slices.Contains(reserved, v.goGroup) {
		t.fail(v.at, "choose another with +groupGoName=NAME", "%s cannot be the name of the group's clients in Go", v.goName())
	}
	t.checkKindNames(v)
	return v
}

var groupLiteral = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\s*(?:var )?(?:Scheme)?GroupVersion\s*= \w+\.GroupVersion\{\s*Group:\s*(?:"([^"]*)"|(\w+))\s*[,}]`)
})

// registeredGroup returns the group of the package's variable SchemeGroupVersion or GroupVersion.
// It returns "" unless that is a string literal or one of the package's own constants.
func registeredGroup(p *model.Package) string {
	for _, source := range p.Sources() {
		if !bytes.Contains(source.Text, []byte(".GroupVersion{")) {
			continue
		}
		match := groupLiteral().FindSubmatch(source.Text)
		if match == nil {
			continue
		}
		for _, c := range p.Consts() {
			if c.Name == string(match[2]) && c.Value().Kind() == constant.String {
				return constant.StringVal(c.Value())
			}
		}
		return string(match[1])
	}
	return ""
}

// separateGroups gives each group a directory and a Go name of its own.
// A directory is named after the API package's parent, unless two groups share that name or it is a host's.
func (t *tree) separateGroups() {
	shared := map[string]bool{}
	owners := map[string]string{}
	for _, v := range t.versions {
		if owner, taken := owners[v.groupDir]; taken && owner != v.goGroup {
			shared[v.groupDir] = true
		}
		owners[v.groupDir] = v.goGroup
	}
	for _, v := range t.versions {
		if shared[v.groupDir] || strings.Contains(v.groupDir, ".") {
			v.groupDir = strings.ToLower(v.goGroup)
		}
	}
	slices.SortStableFunc(t.versions, func(a, b *groupVersion) int { return cmp.Compare(a.goName(), b.goName()) })
	for i, v := range t.versions {
		for _, other := range t.versions[:i] {
			switch {
			case v.group == other.group && v.version == other.version && slices.ContainsFunc(v.kinds, other.hasResourceOf):
				t.fail(v.at, "name only one of them", "%s and %s declare the same resource", other.pkg.Path, v.pkg.Path)
			case v.goName() == other.goName() || v.dir() == other.dir() || (v.goGroup == other.goGroup) != (v.groupDir == other.groupDir):
				t.fail(v.at, "give one of them another +groupGoName=NAME", "the clients of %s and %s would have the same name", other.pkg.Path, v.pkg.Path)
			}
		}
	}
}

func (v *groupVersion) hasResourceOf(k *kind) bool {
	return slices.ContainsFunc(v.kinds, func(own *kind) bool { return own.resource == k.resource })
}

// goName returns the exported Go name for a label or a directory, such as MyShop for my-shop.
func goName(name string) string {
	if token.IsIdentifier(naming.UpperFirst(name)) {
		return naming.UpperFirst(name)
	}
	return naming.Pascal(name)
}
