package applyconfig

import (
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/gen/gowrite"
)

const (
	runtimePath       = "k8s.io/apimachinery/pkg/runtime"
	managedFieldsPath = "k8s.io/apimachinery/pkg/util/managedfields"
)

// index returns the file at the top of a tree.
func (t *tree) index() *gowrite.File {
	f := newFile(t.path)
	gvk := f.Qualify(runtimePath+"/schema", "GroupVersionKind")
	f.Linef(`
		// ForKind returns an empty apply configuration of a kind, or nil if there is none.
		func ForKind(kind %s) interface{} {
			switch kind {`, gvk)
	// Two packages may serve one version, and a switch cannot have a case twice.
	listed := map[string]bool{}
	for _, a := range t.apis {
		for _, d := range a.types {
			if id := a.apiVersion() + "/" + d.Name; !listed[id] {
				listed[id] = true
				f.Linef("case %s{Group: %q, Version: %q, Kind: %q}:\nreturn &%s{}", gvk, a.group, a.version, d.Name, gen.TypeExpr(f, a.builderOf(d.Named())))
			}
		}
	}
	f.Linef(`}
			return nil
		}

		// NewTypeConverter returns a converter that knows how the kinds' lists and maps are merged.
		func NewTypeConverter(scheme *%s) %s {
			return %s(scheme, %s())
		}`, f.Qualify(runtimePath, "Scheme"), f.Qualify(managedFieldsPath, "TypeConverter"),
		f.Qualify(managedFieldsPath, "NewSchemeTypeConverter"), f.Qualify(t.path+"/internal", "Parser"))
	return f
}
