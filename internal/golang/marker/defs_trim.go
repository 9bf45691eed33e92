package marker

// The markers that leave something out of a schema.
var (
	DropDescriptions = crd(catCRD, Def{
		Name: "crdwright:dropDescriptions", Scope: OnField | OnType,
		Help: "Drops the descriptions of everything below the field or type. Its own stays.",
	})
	Omit = crd(catCRD, Def{
		Name: "crdwright:omit", Scope: OnField,
		Help: "Leaves the field out of the schema, so that the API server prunes it.",
	})
)
