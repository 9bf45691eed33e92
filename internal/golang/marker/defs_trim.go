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
	KeepFields = crd(catCRD, Def{
		Name: "crdwright:keepFields", Scope: OnField, Value: &Arg{Type: StringsArg},
		Help: "Keeps only these fields, by JSON name, of the struct that the field holds, itself or in a list or a map.",
	})
)
