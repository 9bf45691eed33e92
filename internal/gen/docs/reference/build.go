package reference

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen/docs/prose"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/project/config"
)

const diagName = "docs"

// The names of the warnings: of an entry of the configuration that matches nothing, and of a kind without an example.
const NameUnmatched, NameNoExample = "unmatcheddocs", "noexample"

// Options are all that a reference depends on, besides the API.
type Options struct {
	Config config.Docs
	// Kubernetes is the oldest supported server, or zero. Built-in types link to its reference.
	Kubernetes kube.Version
	// Release names the present release, or is "". Earlier holds those before it, the newest first.
	Release string
	Earlier []Release
}

// Build returns the reference of an API's kinds. After an error in diags, it returns nil.
func Build(a *api.API, options Options, diags *diag.List) *Reference {
	b := newBuilder(newSettings(options.Config, options.Kubernetes, diags))
	for _, k := range a.Kinds {
		diags.Add(check(k)...)
	}
	if diags.HasErrors() {
		return nil
	}
	r := &Reference{Title: cmp.Or(strings.Join(strings.Fields(options.Config.Title), " "), "API reference")}
	var kinds []*Kind
	for _, crd := range a.Kinds {
		for _, v := range crd.Versions {
			if v.Schema != nil && !b.hidesKind(crd, v) {
				kinds = append(kinds, &Kind{CRD: crd, Version: v, About: about(crd, v), Warning: warning(v)})
			}
		}
	}
	if len(kinds) == 0 {
		diags.Add(diag.Errorf(diag.Range{}, diagName, "there is no kind to document").
			WithHint("name the API's packages, as in ./api/..., and see that docs.hideTypes leaves a kind"))
		return nil
	}
	var examples sync.WaitGroup
	examples.Go(func() { addExamples(kinds, diags) })
	for _, k := range kinds {
		k.Field = b.root(k.CRD, k.Version)
	}
	b.reportUnused(a.Go != nil, diags)
	examples.Wait()
	r.Pages = paginate(kinds, diags)
	r.History = b.addHistory(a, kinds, options, diags)
	if diags.HasErrors() {
		return nil
	}
	return r
}

// check reports what keeps a kind from being documented. Its names become those of files.
func check(k *api.Kind) []diag.Diagnostic {
	ds := k.CheckForClients(diagName)
	names := []string{k.Group, k.Names.Kind}
	for _, v := range k.Versions {
		names = append(names, v.Name)
	}
	valid := regexp.MustCompile(`^[A-Za-z0-9]([-.A-Za-z0-9]*[A-Za-z0-9])?$`)
	if i := slices.IndexFunc(names, func(name string) bool { return !valid.MatchString(name) }); i >= 0 && len(ds) == 0 {
		ds = append(ds, diag.Errorf(k.At, diagName, "the API server would reject %q as a group, a version or a kind", names[i]).
			WithHint("use ASCII letters, digits and -, and dots in a group"))
	}
	return ds
}

func paginate(kinds []*Kind, diags *diag.List) (pages []*Page) {
	slices.SortStableFunc(kinds, func(a, b *Kind) int {
		return cmp.Or(cmp.Compare(a.CRD.Group, b.CRD.Group), kube.CompareVersions(b.Version.Name, a.Version.Name),
			cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)))
	})
	ofCRD, ofGroup := map[*api.Kind][]*Kind{}, map[string][]*Page{}
	for i, k := range kinds {
		gv := k.CRD.GVK(k.Version).GroupVersion
		if i == 0 || kinds[i-1].Page.GroupVersion != gv {
			pages = append(pages, &Page{GroupVersion: gv})
			ofGroup[gv.Group] = append(ofGroup[gv.Group], pages[len(pages)-1])
		} else if strings.EqualFold(kinds[i-1].Name, k.Name) {
			diags.Add(diag.Errorf(k.CRD.At, diagName, "the kinds %s and %s differ only in case", kinds[i-1].Name, k.Name).
				WithHint("rename one, or list it under docs.hideTypes"))
		}
		k.Page = pages[len(pages)-1]
		k.Page.Kinds, ofCRD[k.CRD] = append(k.Page.Kinds, k), append(ofCRD[k.CRD], k)
	}
	for _, k := range kinds {
		k.Versions, k.Page.Versions = ofCRD[k.CRD], ofGroup[k.CRD.Group]
	}
	return pages
}

// A builder walks each schema together with its Go type, if it has one.
type builder struct {
	*settings
	values  map[valueKey]*Value
	members map[string][]model.Member
	named   map[string]*Named
	texts   map[string]prose.Text
}

func newBuilder(s *settings) *builder {
	return &builder{s, map[valueKey]*Value{}, map[string][]model.Member{}, map[string]*Named{}, map[string]prose.Text{}}
}

type valueKey struct {
	node  *schema.Node
	field *model.Field
}

func (b *builder) root(crd *api.Kind, v *api.Version) *Field {
	var t *model.Type
	if v.Decl != nil {
		t = v.Decl.Named()
	}
	root := &Field{Name: crd.Names.Kind, Value: b.value(v.Schema, t, nil), Gates: v.Gates}
	b.addFields(root, root.Name, v.Schema, t)
	// The server, and not the schema, rules these.
	fixed := func(value string) *Value { return &Value{JSONType: schema.String, Constant: value} }
	for _, f := range root.Fields {
		switch f.Name {
		case "apiVersion":
			f.Required, f.Value = true, fixed(crd.GVK(v).GroupVersion.String())
		case "kind":
			f.Required, f.Value = true, fixed(crd.Names.Kind)
		case "metadata":
			f.Required, f.Value = true, new(*f.Value)
			f.Doc, f.Named = prose.Parse("The object's name, labels, annotations and other standard metadata."), b.objectMeta()
		}
	}
	slices.SortStableFunc(root.Fields, func(x, y *Field) int { return compareRootKeys(x.Name, y.Name) })
	return root
}

// addFields gives a field those of its innermost object, n.
func (b *builder) addFields(parent *Field, path string, n *schema.Node, t *model.Type) {
	if len(n.Properties) == 0 {
		return
	}
	members := b.membersOf(t)
	indexOf := make(map[string]int, len(members))
	for i, m := range slices.Backward(members) {
		indexOf[m.Key] = i
	}
	positions := make(map[*Field]int, len(n.Properties))
	for _, p := range n.Properties {
		var member model.Member
		var fieldType *model.Type
		at, isMember := indexOf[p.Name]
		if isMember {
			member = members[at]
			fieldType = member.Field.Type()
		} else {
			at = len(members)
		}
		f := &Field{Name: p.Name, Parent: parent, Required: n.Requires(p.Name), Value: b.value(p.Schema, fieldType, member.Field)}
		levels, innerType := unwrap(p.Schema, fieldType)
		if b.hidesField(path, p.Name, t, member, innerType) {
			continue
		}
		f.Gates = gatesOf(n, schema.GateNote{Property: p.Name})
		f.Immutable = p.Schema.Freezes() && !n.MayLose(p.Name) || n.Freezes(p.Name)
		b.addFields(f, path+"."+p.Name, levels[len(levels)-1], innerType)
		parent.Fields, positions[f] = append(parent.Fields, f), at
	}
	slices.SortStableFunc(parent.Fields, func(x, y *Field) int { return positions[x] - positions[y] })
}

// membersOf returns the keys of a struct in the order of the source, those of an embedded struct in its place.
func (b *builder) membersOf(t *model.Type) []model.Member {
	if t == nil || t.Deref().Underlying().Kind != model.Struct {
		return nil
	}
	t = t.Deref()
	if members, ok := b.members[t.ID()]; ok && t.Kind == model.Named {
		return members
	}
	offsets := func(m model.Member) (path []int) {
		for _, f := range m.Via {
			path = append(path, f.At.Start)
		}
		return append(path, m.Field.At.Start)
	}
	members := t.Members()
	slices.SortStableFunc(members, func(x, y model.Member) int { return slices.Compare(offsets(x), offsets(y)) })
	b.members[t.ID()] = members
	return members
}

// unwrap returns a schema and the elements of the lists and maps that it is, and the Go type of the last.
func unwrap(n *schema.Node, t *model.Type) (levels []*schema.Node, inner *model.Type) {
	for levels = append(levels, n); n.Element() != nil && len(n.Properties) == 0; levels = append(levels, n) {
		n = n.Element()
		if t != nil {
			t = t.Deref().Underlying().Elem
		}
	}
	return levels, t
}
