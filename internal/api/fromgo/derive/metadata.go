package derive

import (
	"slices"

	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// nestedMeta returns the schema of an ObjectMeta below the root.
func (b *Builder) nestedMeta() *draft {
	var names []string
	switch b.options.NestedMeta {
	case DefaultMeta:
		names = b.dialect.nestedMeta()
	case NamedMeta:
		names = []string{"annotations", "finalizers", "labels", "name", "namespace"}
	}
	d := typed(schema.Object, "")
	d.properties = metaProperties(names)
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

// keepObjectName gives the metadata of a whole object, such as a claim in a list of templates, the names without which it is of no use.
func (b *Builder) keepObjectName(slots []slot) {
	embeds := func(id string) func(slot) bool {
		return func(s slot) bool {
			return s.field.Embedded && s.draft != nil && s.draft.base != nil && s.field.Type().Deref().ID() == id
		}
	}
	if b.options.NestedMeta != DefaultMeta || b.options.References || !slices.ContainsFunc(slots, embeds(knowntype.TypeMeta)) {
		return
	}
	if i := slices.IndexFunc(slots, embeds(knowntype.ObjectMeta)); i >= 0 && slots[i].key != "" {
		slots[i].draft.properties = metaProperties(b.dialect.objectMeta())
	}
}
