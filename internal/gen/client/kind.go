package client

import (
	"cmp"
	"go/token"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/gen/applyconfig"
	"github.com/crdwright/crdwright/internal/gen/gowrite"
	"github.com/crdwright/crdwright/internal/gen/naming"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// A kind is a Go type that gets a client.
type kind struct {
	decl *model.Decl
	// list is nil if no verb needs a list. itemPointers is set if its items are pointers.
	list         *model.Decl
	itemPointers bool
	// plural is for Go names. The fields after it come from the CRD.
	plural       string
	resource     string
	namespaced   bool
	subresources []string

	verbs   []verb
	methods []method
}

func (k *kind) can(names ...string) bool {
	return slices.ContainsFunc(k.verbs, func(v verb) bool { return slices.Contains(names, v.name) })
}

func (k *kind) hasLister() bool { return k.can("list") && k.can("get", "watch") }

func (k *kind) hasInformer() bool { return k.can("list") && k.can("watch") }

func (k *kind) hasBuilder() bool {
	return k.can("apply", "applyStatus") || slices.ContainsFunc(k.methods, func(m method) bool { return m.verb == "apply" && m.input == k.decl })
}

// private returns the name of the struct that implements the kind's client.
func (k *kind) private() string {
	name := naming.LowerFirst(k.plural)
	if token.IsKeyword(name) || gowrite.IsPredeclared(name) || name == "init" {
		return name + "Client"
	}
	return name
}

// fileName returns the name of the kind's file in each package.
func (k *kind) fileName() string {
	name := strings.ToLower(k.decl.Name)
	if name == "doc" || name == "interface" || !applyconfig.IsAlwaysBuilt("_"+name+".go") && strings.Contains(name, "_") {
		name += "_"
	}
	return name + ".go"
}

// fakeFileName is fileName for the fake. The prefix would make that of a kind named Test or Windows special to the go command.
func (k *kind) fakeFileName() string {
	name := "fake_" + k.fileName()
	if !applyconfig.IsAlwaysBuilt(name) {
		return strings.TrimSuffix(name, ".go") + "_.go"
	}
	return name
}

func isTagged(d *model.Decl) bool {
	m := d.Markers.First(marker.GenClient)
	return m != nil && (m.Text == marker.GenClient.Name || m.Value.IsTrue())
}

func (t *tree) newKind(d *model.Decl, crd crdVersion, plurals map[string]string) *kind {
	k := &kind{
		decl: d, plural: cmp.Or(plurals[d.Name], goPlural(d.Name)),
		resource: crd.kind.Names.Plural, namespaced: crd.kind.Scope != api.Cluster,
	}
	// The CRD says nothing of a version that it leaves out, so there the Go type decides.
	isSkipped := slices.Contains(crd.kind.Skipped, crd.version)
	if crd.version.HasStatus() || isSkipped && field(d, "Status") != nil {
		k.subresources = append(k.subresources, "status")
	}
	if s := crd.version.Subresources; s != nil && s.Scale != nil {
		k.subresources = append(k.subresources, "scale")
	}
	if m := d.Markers.First(marker.ClientNonNamespaced); m != nil && k.namespaced {
		t.fail(m.At, "add +kubebuilder:resource:scope=Cluster, or remove the tag", "+%s contradicts the CRD, in which %s is namespaced", m.Name, d.Name)
	}
	if m := d.Markers.First(marker.ResourceName); m != nil && m.Value.Text != k.resource {
		t.fail(m.At, "add +kubebuilder:resource:path="+m.Value.Text+", or remove the tag", "+%s contradicts the CRD, which serves %s", m.Name, k.resource)
	}
	if !isPathSegment(k.resource) {
		t.fail(d.At, "name its plural with +kubebuilder:resource:path=NAME", "%q is not the name of a resource", k.resource)
	}
	t.checkObject(d)
	if d.Named().Method("GetName") == nil {
		t.fail(d.At, "embed metav1.ObjectMeta", "%s cannot have a client, because it lacks the methods of ObjectMeta", d.Name)
	}
	t.readVerbs(k)
	t.readMethods(k)
	if k.can("list", "deleteCollection") {
		t.findList(k)
	}
	if k.hasBuilder() && (field(d, "TypeMeta") == nil || field(d, "ObjectMeta") == nil) {
		t.fail(d.At, "embed both, or add +genclient:skipVerbs=apply,applyStatus",
			"%s cannot be applied, because it does not itself embed TypeMeta and ObjectMeta", d.Name)
	}
	return k
}

// checkObject reports a type that the clients cannot use as a runtime.Object, even after the object generator has run.
func (t *tree) checkObject(d *model.Decl) {
	switch {
	case d.Pkg.Name == "main" || !gen.CanName(t.path, d.Named()):
		t.fail(d.At, "export it from a package that they can import", "the clients in %s cannot name %s", t.path, d.ID())
	case !d.Markers.IsRoot() && d.Named().Method("DeepCopyObject") == nil:
		t.fail(d.At, "mark it +kubebuilder:object:root=true, and run the generator object", "a client needs the method DeepCopyObject of %s", d.Name)
	}
}

func (t *tree) findList(k *kind) {
	name := k.decl.Name
	k.list = k.decl.Pkg.Lookup(name + "List")
	if k.list == nil {
		t.fail(k.decl.At, "declare it, or add +genclient:skipVerbs=list,deleteCollection", "the client of %s needs the type %[1]sList", name)
		return
	}
	t.checkObject(k.list)
	if items := field(k.list, "Items"); items != nil && field(k.list, "ListMeta") != nil && items.Type().Unalias().Kind == model.Slice {
		item := items.Type().Unalias().Elem.Unalias()
		k.itemPointers = item.Kind == model.Pointer
		if k.itemPointers {
			item = item.Elem.Unalias()
		}
		if item.ID() == k.decl.Named().Unalias().ID() {
			return
		}
	}
	t.fail(k.list.At, "embed metav1.ListMeta, and give it the field Items []"+name, "%sList is not a list of %[1]s", name)
}

// field returns a field of the struct behind a type, or nil.
func field(d *model.Decl, name string) *model.Field {
	for _, f := range d.Named().Underlying().Fields {
		if f.Name == name {
			return f
		}
	}
	return nil
}
