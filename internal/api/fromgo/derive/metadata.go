package derive

import (
	"slices"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// metaFields are the fields of an ObjectMeta that mean something in a template.
var metaFields = []string{"annotations", "finalizers", "labels", "name", "namespace"}

// nestedMeta returns the schema of an ObjectMeta below the root.
func (b *Builder) nestedMeta() *draft {
	var names []string
	switch b.options.NestedMeta {
	case DefaultMeta:
		names = b.dialect.nestedMeta()
	case NamedMeta:
		names = metaFields
	}
	d := typed(schema.Object, "")
	d.properties = slices.DeleteFunc(metaProperties(names), func(p property) bool { return !b.scope.keeps(p.name) })
	return d
}

func metaProperties(names []string) (properties []property) {
	for _, name := range names {
		p := typed(schema.String, "")
		switch name {
		case "annotations", "labels":
			p = &draft{Keywords: schema.Keywords{Type: schema.Object}, values: p}
		case "finalizers":
			p = &draft{Keywords: schema.Keywords{Type: schema.Array}, items: p}
		}
		properties = append(properties, property{name, p})
	}
	return properties
}

// admitNullTimestamp adds creationTimestamp to the schema of an ObjectMeta that always writes it, as apimachinery's does before v0.34.
func (b *Builder) admitNullTimestamp(d *draft, meta *model.Decl) {
	for _, f := range meta.Type().Fields {
		if f.Name == "CreationTimestamp" && !f.JSON.OmitZero {
			timestamp := typed(schema.String, dateTime)
			timestamp.Nullable, timestamp.leaf = true, b.leafOf(f.Type())
			d.properties = append(d.properties, property{f.Key(), timestamp})
		}
	}
}
