package reference

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen/docs/prose"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/project/config"
)

// settings apply the configuration: what is hidden, and what is documented elsewhere.
type settings struct {
	config.Docs
	used map[config.Text]bool
}

func newSettings(c config.Docs, server kube.Version, diags *diag.List) *settings {
	if v := c.LinkedRelease; v.Value != "" && !regexp.MustCompile(`^v?1\.\d+$`).MatchString(v.Value) {
		diags.Add(diag.Errorf(v.At, diagName, "%s is no minor release of Kubernetes", v.Value).WithHint("write it as in \"%s\"", kube.Newest))
	}
	for _, l := range c.Links {
		if l.URL.At.IsValid() && !prose.IsURL(expandURL(l.URL.Value, "example.com/v1", "Name")) {
			diags.Add(diag.Errorf(l.URL.At, diagName, "%s is no http or https address", l.URL.Value).
				WithHint("percent-encode special characters; only {name}, {lowerName}, {package} and {version} are replaced"))
		}
	}
	// The reference of an old release goes offline.
	const published = 5
	c.LinkedRelease.Value = cmp.Or(c.LinkedRelease.Value, max(cmp.Or(server, kube.Newest), kube.Newest-published+1).String())
	return &settings{c, map[config.Text]bool{}}
}

// matchAny reports whether a pattern matches one of the names, and notes each that does.
func (s *settings) matchAny(patterns []config.Text, names ...string) (found bool) {
	for _, p := range patterns {
		if slices.ContainsFunc(names, p.Matches) {
			s.used[p], found = true, true
		}
	}
	return found
}

// typeNames returns the names by which the configuration can call a type, each with a suffix.
func typeNames(t *model.Type, suffix string) (names []string) {
	if t != nil && t.Deref().Kind == model.Named {
		names = declNames(t.Deref().Decl, suffix)
	}
	return names
}

func declNames(d *model.Decl, suffix string) []string {
	return []string{d.Name + suffix, d.ID() + suffix}
}

func (s *settings) hidesKind(k *api.Kind, v *api.Version) bool {
	names := []string{k.Names.Kind, k.GVK(v).GroupVersion.String() + "." + k.Names.Kind}
	if v.Decl != nil {
		names = append(names, v.Decl.ID())
	}
	return s.matchAny(s.HideTypes, names...)
}

// hidesField takes the path and the Go type of the field's object, and the field's innermost Go type.
func (s *settings) hidesField(objectPath, key string, object *model.Type, m model.Member, inner *model.Type) bool {
	if len(s.HideTypes)+len(s.HideFields) == 0 {
		return false
	}
	fields, types := append(typeNames(object, "."+key), objectPath+"."+key), typeNames(inner, "")
	if m.Field != nil {
		fields = append(fields, declNames(m.Field.Owner, "."+key)...)
	}
	for _, embedded := range m.Via {
		types = append(types, typeNames(embedded.Type(), "")...)
	}
	byField := s.matchAny(s.HideFields, fields...)
	return s.matchAny(s.HideTypes, types...) || byField
}

// reportUnused warns of each pattern that matched nothing.
func (s *settings) reportUnused(fromGo bool, diags *diag.List) {
	report := func(p config.Text, what, hint string) {
		if !fromGo {
			hint = "CRDs name no Go types: hide a kind by its name, and a field by its path, as in Widget.spec.debug"
		}
		if !s.used[p] {
			diags.Add(diag.Warnf(p.At, NameUnmatched, "%s matches no %s that is documented", p.Value, what).WithHint("%s", hint))
		}
	}
	for _, p := range s.HideTypes {
		report(p, "type", "write Name or import/path.Name")
	}
	for _, p := range s.HideFields {
		report(p, "field", "write the field's JSON name after its Go type or its path, as in WidgetSpec.debug or Widget.spec.debug")
	}
	for _, l := range s.Links {
		if fromGo {
			report(l.Types, "type", "write import/path.Name, or import/path.* for a whole package")
		}
	}
}

// link returns where a named type is documented, or "".
func (s *settings) link(t *model.Type) string {
	d := t.Decl
	for _, l := range s.Links {
		if url := expandURL(l.URL.Value, d.Pkg.Path, d.Name); s.matchAny([]config.Text{l.Types}, d.ID()) && prose.IsURL(url) {
			return url
		}
	}
	if t.Underlying().Kind != model.Struct || d.Pkg.Root {
		return ""
	}
	version := path.Base(d.Pkg.Path)
	switch {
	case d.Pkg.Path == metaPackage && slices.Contains(documentedMeta, d.Name):
		return s.builtinURL(d.Name, version, "meta")
	// The reference drops an alpha or beta version when Kubernetes does, and has no entry for a type that is only embedded.
	case strings.HasPrefix(d.Pkg.Path, "k8s.io/api/") && (version == "v1" || version == "v2") && !slices.Contains(undocumented, d.Name):
		group, _, _ := d.Pkg.GroupVersion()
		return s.builtinURL(d.Name, version, cmp.Or(group, path.Base(path.Dir(d.Pkg.Path))))
	}
	return ""
}

const metaPackage = "k8s.io/apimachinery/pkg/apis/meta/v1"

var (
	documentedMeta = []string{
		"Condition", "DeleteOptions", "FieldSelectorRequirement", "LabelSelector", "LabelSelectorRequirement", "ListMeta",
		"ManagedFieldsEntry", "ObjectMeta", "OwnerReference", "Preconditions", "Status", "StatusCause", "StatusDetails",
	}
	undocumented = []string{
		"AvoidPods", "EphemeralContainerCommon", "IngressRuleValue", "PersistentVolumeSource", "PodLogOptions", "PodSignature",
		"PreferAvoidPodsEntry", "ProbeHandler", "Rule", "SerializedReference", "VolumeSource",
	}
)

func (s *settings) builtinURL(name, version, group string) string {
	release := strings.TrimPrefix(s.LinkedRelease.Value, "v")
	anchor := strings.ToLower(name) + "-" + version + "-" + strings.ReplaceAll(group, ".", "-")
	return "https://kubernetes.io/docs/reference/generated/kubernetes-api/v" + release + "/#" + anchor
}

func (s *settings) objectMeta() *Named {
	return &Named{ID: knowntype.ObjectMeta, Name: "ObjectMeta", Package: metaPackage, URL: s.builtinURL("ObjectMeta", "v1", "meta")}
}

func expandURL(url, pkg, name string) string {
	return strings.NewReplacer("{name}", name, "{lowerName}", strings.ToLower(name), "{package}", pkg, "{version}", path.Base(pkg)).Replace(url)
}
